# Groups within groups, ranges, ports and a repeated key.
all:
  vars:
    ansible_user: nobody
    ansible_port: 22
  hosts:
    spare:
    "192.0.2.9:2209":
  children:
    k8s_cluster:
      vars:
        ansible_user: ubuntu
      children:
        kube_control_plane:
          hosts:
            cp[1:3]:
              ansible_host: "{{ inventory_hostname }}.example.net"
            cp2:
              ansible_port: "2222"
        kube_node:
          hosts:
            w[08:12:2]:
          children:
            gpu:
              hosts: big-a
              vars: {ansible_user: first, ansible_user: cuda}
    etcd:
      hosts:
        cp3:
        cp1: {}
        store:
          ansible_ssh_host: 2001:db8::7
          ansible_host: 192.0.2.7
    calico_rr:
      hosts: {}
