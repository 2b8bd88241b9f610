version: 1
id: karpenter-bootstrap-failed
title: Karpenter's bootstrap stopped, and the node never registered
stage: cloud-init
severity: critical
of: either
why: >-
  The IBM Cloud provider's script stopped before it had started the kubelet, or a NodeClaim has had no node for
  over five minutes. The script exits at the first failed command, often with no message: its last line names the step.
advice: |-
  Read /var/log/karpenter-bootstrap.log on the instance. If it ends at the identity token or the instance id, turn the metadata service on for the instance. Then delete the NodeClaim, so that it is replaced.
settle: tail /var/log/karpenter-bootstrap.log; cat /var/log/karpenter-bootstrap-status.json
match:
  - decisive: 'ERROR: Could not (get instance identity token|retrieve instance ID from metadata service)'
  - decisive: '\|failed\|(?P<phase>[a-z-]+)|status: failed, phase: (?P<phase>[a-z-]+)'
  - decisive: '\d{4}: Unsupported container runtime: '
  - hint: 'Getting instance identity token\.\.\.|Retrieving instance ID from IBM Cloud metadata service\.\.\.'
    quiet: 24h
clear:
  - line: 'Successfully obtained instance identity token|Successfully retrieved instance ID|\|(starting|configuring|running|completed)\|(hostname-setup|system-setup|kubelet-\w+|bootstrap-finished)'
  - milestone: kubelet-started
when: "node.name == '' ? size(cluster.overdueClaims) > 0 : present(node.karpenterLastLine) || present(node.karpenterStatus)"
checks:
  - claim: the script stopped early, or a NodeClaim is overdue
    holds: >-
      node.name == '' ? size(cluster.overdueClaims) > 0 :
      present(node.karpenterStatus) && node.karpenterStatus.status == 'failed' ||
      node.cloudInitDone && !(present(node.karpenterStatus) && node.karpenterStatus.status in ['completed', 'running'])
  - claim: no node has joined from it
    holds: node.name == '' || !node.working
details:
  - {label: Phase, value: "node.karpenterStatus.status + ' in ' + node.karpenterStatus.phase"}
  - {label: Last line, value: node.karpenterLastLine}
  - {label: NodeClaims with no node, value: "cluster.overdueClaims.map(c, c.metadata.name)"}
  - {label: Bootstrap mode, value: cluster.bootstrapModes}
explains:
  - {rule: cloud-init-script-failed, scope: node}
  - {rule: kubelet-config-missing, scope: node}
references:
  - https://github.com/kubernetes-sigs/karpenter-provider-ibm-cloud
examples:
  match:
    - 'Tue Jun  3 09:14:20 UTC 2025: ERROR: Could not get instance identity token'
    - '2025-06-03T09:14:20+00:00|unknown|default-x7k2p|failed|instance-id-metadata-failed'
    - 'Tue Jun  3 09:15:02 UTC 2025: Unsupported container runtime: rkt'
    - 'Tue Jun  3 09:14:19 UTC 2025: Getting instance identity token...'
  ignore:
    - 'Tue Jun  3 09:14:18 UTC 2025: Warning: Metadata service not responding'
    - 'Tue Jun  3 09:17:40 UTC 2025: Continuing bootstrap despite CNI issues...'
  clear:
    - '2025-06-03T09:14:22+00:00|0717_4f2a|default-x7k2p|starting|hostname-setup'
