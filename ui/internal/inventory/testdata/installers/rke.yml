nodes:
  - address: 192.0.2.1
    port: "22"
    user: rancher
    role: [etcd, controlplane]
    hostname_override: cp1
    ssh_key: ""
    ssh_key_path: ~/.ssh/own
  - address: 192.0.2.2
    user: rancher
    role:
      - worker
      - etcd
      - ingress
ssh_key_path: ~/.ssh/shared
bastion_host:
  address: gate
  port: 2222
  user: ops
  ssh_key_path: ~/.ssh/gate
