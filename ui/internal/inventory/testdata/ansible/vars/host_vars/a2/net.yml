ansible_host: "{{ ip }}"
ip: 192.0.2.22
