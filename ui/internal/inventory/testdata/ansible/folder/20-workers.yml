workers:
  hosts:
    w1:
masters:
  hosts:
    m1: {ansible_user: late}
