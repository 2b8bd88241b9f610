---
# ansible_port: 9
