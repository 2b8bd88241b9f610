version: 1
id: karpenter-nodeclass-invalid
title: an IBMNodeClass cannot work as written
stage: cloud-init
severity: critical
of: cluster
why: >-
  Nodes made from this class cannot join. bootstrapMode must be auto, cloud-init or iks-api. apiServerEndpoint must
  be https://HOST:PORT. userData replaces the whole bootstrap script, where userDataAppend would add to it.
advice: |-
  Correct the class with kubectl edit ibmnodeclass. Any edit marks every NodeClaim of the class as drifted, and Karpenter then replaces those nodes.
settle: kubectl get ibmnodeclasses -o yaml
match:
  - decisive: 'IBMNodeClass\S* "?(?P<class>[\w.-]+)"? is invalid|spec\.bootstrapMode: Unsupported value|spec\.apiServerEndpoint: (Required|Invalid) value'
    quiet: 10m
when: present(cluster.nodeClasses)
checks:
  - claim: a class has a field that cannot work
    holds: size(cluster.nodeClassFaults) > 0
details:
  - {label: Wrong, value: cluster.nodeClassFaults}
  - {label: Bootstrap mode, value: cluster.bootstrapModes}
explains:
  - {rule: karpenter-bootstrap-failed, scope: node}
references:
  - https://github.com/kubernetes-sigs/karpenter-provider-ibm-cloud
examples:
  match:
    - 'The IBMNodeClass "default" is invalid: spec.bootstrapMode: Unsupported value: "vpc": supported values: "auto", "cloud-init", "iks-api"'
  ignore:
    - 'ibmnodeclass.karpenter-ibm.sh/default configured'
