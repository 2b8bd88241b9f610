ansible_user: servers
