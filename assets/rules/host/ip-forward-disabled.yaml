version: 1
id: ip-forward-disabled
title: IP forwarding is off
stage: host
severity: critical
why: >-
  The node routes its pods' packets, and with forwarding off the kernel drops them. kubeadm refuses to start. On a
  running node, a hardening file in /etc/sysctl.d can turn it off again whenever the settings are reloaded.
advice: |-
  Run sysctl -w net.ipv4.ip_forward=1 (for IPv6, net.ipv6.conf.all.forwarding=1 and net.ipv6.conf.default.forwarding=1), and put the same in /etc/sysctl.d/k8s.conf.
  Look for a file that overrides it: grep -r forward /etc/sysctl.conf /etc/sysctl.d
settle: sysctl net.ipv4.ip_forward
match:
  - decisive: '\[ERROR FileContent--proc-sys-net-(ipv4-ip_forward|(?P<family>ipv6)-conf-\w+-forwarding)'
  # Without its tag, the line may be the second half of a warning.
  - hint: '(ip_forward|(?P<family>ipv6)/conf/\w+/forwarding) contents are not'
    unless: '\[WARNING FileContent'
  - hint: 'IPv4 forwarding is disabled|\[WARNING FileContent--proc-sys-net-ipv4-ip_forward'
clear:
  - milestone: kubeadm-succeeded
  - milestone: registered
when: >-
  node.settled && node.configured && node.sysctls['net/ipv4/ip_forward'] == 0 &&
  node.addresses.exists(a, a.ip.contains('.') && a.interface != 'lo')
checks:
  - claim: forwarding is set to 0
    holds: "node.sysctls['family' in subject ? 'net/ipv6/conf/all/forwarding' : 'net/ipv4/ip_forward'] == 0"
explains:
  - {rule: kubeadm-gave-up, scope: node}
  - {rule: service-network-unreachable, scope: node}
references:
  - https://kubernetes.io/docs/setup/production-environment/container-runtimes/#prerequisite-ipv4-forwarding-optional
examples:
  match:
    - '[ERROR FileContent--proc-sys-net-ipv4-ip_forward]: /proc/sys/net/ipv4/ip_forward contents are not set to 1'
    - '/proc/sys/net/ipv6/conf/default/forwarding contents are not set to 1'
    - 'level=warning msg="IPv4 forwarding is disabled. Networking will not work."'
  ignore:
    - 'I0603 09:14:50.117042 790 checks.go:329] validating the contents of file /proc/sys/net/ipv4/ip_forward'
    - 'net.ipv4.ip_forward = 1'
