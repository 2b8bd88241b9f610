version: 1
id: cloud-provider-uninitialized
title: no cloud controller has initialized the node
stage: network
severity: critical
why: >-
  A kubelet with --cloud-provider=external registers with a taint that keeps ordinary pods away, CoreDNS among them.
  The cloud controller manager removes it, unless it is missing, failing, or cannot find the machine.
advice: |-
  Install the cloud's controller manager, or read its log: it needs credentials, and the node's name or providerID must be the machine's. With no cloud, take the flag off the kubelet and remove the taint.
settle: kubectl get pods -A | grep -i cloud
match:
  - transient: 'taints? \{?node\.cloudprovider\.kubernetes\.io/uninitialized'
    grace: 3m
    quiet: 6m
  - hint: 'node\.cloudprovider\.kubernetes\.io/uninitialized(=true)?:NoSchedule'
    unless: 'op=Exists|Tolerations'
  - transient: 'error syncing ''[^'']+'': failed to get (provider ID|instance metadata) for node'
clear:
  - line: 'Successfully initialized node \S+ with cloud provider'
when: now - timestamp(node.object.metadata.creationTimestamp) > duration('5m')
checks:
  - claim: the Node has the uninitialized taint
    holds: node.object.?spec.taints.orValue([]).exists(t, t.key == 'node.cloudprovider.kubernetes.io/uninitialized')
explains:
  - {rule: cni-not-installed, scope: node}
references:
  - https://kubernetes.io/docs/tasks/administer-cluster/running-cloud-controller/
examples:
  match:
    - 'Warning FailedScheduling 0/3 nodes are available: 3 node(s) had untolerated taint {node.cloudprovider.kubernetes.io/uninitialized: true}.'
    - 'Taints: node.cloudprovider.kubernetes.io/uninitialized=true:NoSchedule'
    - 'error syncing ''w1'': failed to get instance metadata for node w1: instance not found, requeuing'
  ignore:
    - 'Tolerations: node.cloudprovider.kubernetes.io/uninitialized=true:NoSchedule'
  clear:
    - 'I0603 09:16:04.100391 1 node_controller.go:477] Successfully initialized node w1 with cloud provider'
