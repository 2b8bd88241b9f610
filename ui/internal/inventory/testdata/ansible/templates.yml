all:
  vars:
    domain: example.net
    login: {users: [ops, root], port: 2022}
    empty: ""
    gate: "{{ hostvars[groups['gateways'][0]].ansible_host }}"
    unused: "{{ token | b64decode }}"
gateways:
  hosts:
    gw: {ansible_host: 192.0.2.254}
workers:
  vars:
    ansible_user: "{{ admin | default(login.users | first) }}"
    ansible_port: "{{ login['port'] | int }}"
    ansible_ssh_common_args: >-
      -o ProxyCommand="ssh -W %h:%p -p {{ hostvars.gw.ansible_port | default(22) }} {{ login.users[-1] }}@{{ gate }}"
    ansible_ssh_extra_args: -o StrictHostKeyChecking=accept-new
  hosts:
    w1.lab:
      ansible_host: "{{ inventory_hostname_short ~ '.' ~ domain }}"
      admin: Ann
      ansible_user: "{{ admin | lower }}"
    w2.lab:
      ansible_host: "{{ inventory_hostname.split('.')[0] + '.' + domain }}"
      ansible_private_key_file: "{{ lookup('env', 'KBTUI_TEST_UNSET') | default('~/.ssh', true) }}/id"
    w3.lab:
      ansible_host: "{{ empty or missing.field | d('192.0.2.3') }}"
