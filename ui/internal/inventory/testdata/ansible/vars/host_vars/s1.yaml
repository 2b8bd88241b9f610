ansible_user: file
ansible_host: 192.0.2.1
