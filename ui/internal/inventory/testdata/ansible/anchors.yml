---
all:
  vars:
    cloud: &cloud {ansible_user: cloud, ansible_port: 2200}
    metal: &metal
      ansible_user: metal
      ansible_ssh_private_key_file: ~/.ssh/metal
server:
  hosts: &servers
    s1:
      <<: *cloud
      ansible_host: 192.0.2.1
    s2:
      ansible_user: own
      <<: [*cloud, *metal]
    s3:
      <<: [*metal, *cloud]
etcd:
  hosts: *servers
agent:
  hosts:
    a1: *metal
    a2:
      ansible_user: !unsafe plain
      ansible_password: !vault |
        $ANSIBLE_VAULT;1.1;AES256
        6162
