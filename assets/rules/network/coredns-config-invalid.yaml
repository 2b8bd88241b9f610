version: 1
id: coredns-config-invalid
title: CoreDNS rejects its Corefile
stage: network
severity: critical
why: >-
  The Corefile does not parse, names a plugin that this CoreDNS lacks, or forwards to a resolv.conf with no name server.
  CoreDNS exits, and the cluster has no DNS.
advice: |-
  Correct it with kubectl -n kube-system edit configmap coredns. proxy became forward in CoreDNS 1.5. For "no nameservers found", give the node a name server.
settle: kubectl -n kube-system get configmap coredns -o yaml
match:
  - decisive: 'Corefile:\d+ - (Error during parsing|Syntax error)|plugin/forward: (no nameservers found|not an IP address or file)'
    # A running CoreDNS keeps its old Corefile when a new one is bad.
    unless: 'reload|Restart failed'
    quiet: 6m
clear:
  - {line: 'CoreDNS-\d+\.\d+'}
checks:
  - {claim: a DNS pod is not ready, holds: "cluster.ailingSystemPods.exists(p, p.contains('dns'))"}
references:
  - https://kubernetes.io/docs/tasks/administer-cluster/dns-custom-nameservers/
examples:
  match:
    - '/etc/coredns/Corefile:9 - Error during parsing: Unknown directive ''forwrad'''
  ignore:
    - '[ERROR] plugin/reload: Corefile changed but reload failed: /etc/coredns/Corefile:9 - Error during parsing: Unknown directive ''forwrad'''
  clear:
    - 'CoreDNS-1.12.1'
