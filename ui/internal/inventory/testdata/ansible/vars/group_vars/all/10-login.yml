ansible_user: all
ansible_port: 2200
