ansible_port: 2200
