zeta:
  hosts: {a: , b: , c: }
  vars: {ansible_user: zeta, ansible_port: 26}
alpha:
  hosts: {a: , b: }
  vars: {ansible_user: alpha, ansible_group_priority: 10}
parent:
  vars: {ansible_user: parent, ansible_group_priority: 99}
  children:
    child:
      hosts: {b: }
      vars: {ansible_user: child}
ungrouped:
  hosts: {c: , d: }
  vars: {ansible_ssh_user: lonely}
