ansible_user: shadowed
