version: 1
id: iks-pool-mismatch
title: Karpenter finds no fitting IKS worker pool
stage: cloud-init
severity: critical
of: cluster
why: >-
  In IKS mode Karpenter makes no machine itself: it resizes a worker pool. That needs the cluster's id and a pool of
  the right flavour. iksWorkerPoolID fixes the flavour, whatever instanceProfile asks for.
advice: |-
  Set spec.iksClusterID. Then create a worker pool of the flavour that you need, or turn spec.iksDynamicPools on.
settle: ibmcloud ks worker-pool ls --cluster CLUSTER
match:
  - decisive: 'IKS cluster ID not found in nodeClass|no worker pools found for cluster|getting configured worker pool \S+: '
    quiet: 20m
  - decisive: 'Us(ed|ing) (first available worker pool as fallback|worker pool in same zone with different instance type)'
    quiet: 20m
# The CRD requires iksClusterID in iks-api mode. Only a controller seen to have IKS_CLUSTER_ID excuses its absence.
when: >-
  cluster.iksClasses.exists(c, has(c.spec.iksClusterID) ? !c.spec.iksClusterID.matches('^[a-z0-9]+$') :
    size(cluster.karpenterPods) == 0 || !cluster.iksClusterFromEnv)
checks:
  - claim: a class is in IKS mode
    holds: size(cluster.iksClasses) > 0
  - claim: it has no valid cluster id, or its NodeClaims get no node
    holds: >-
      cluster.iksClasses.exists(c, has(c.spec.iksClusterID) ? !c.spec.iksClusterID.matches('^[a-z0-9]+$') :
        size(cluster.karpenterPods) == 0 || !cluster.iksClusterFromEnv) ||
      cluster.unregisteredClaims.exists(n, cluster.iksClasses.exists(c, c.metadata.name == n.spec.nodeClassRef.name)) ||
      unknown('only IBM Cloud knows the pools')
details:
  - {label: Bootstrap mode, value: cluster.bootstrapModes}
  - label: Pools
    value: >-
      cluster.iksClasses.map(c, c.metadata.name + ': ' + (has(c.spec.iksWorkerPoolID) ? 'fixed to ' + c.spec.iksWorkerPoolID :
        c.spec.?iksDynamicPools.enabled.orValue(false) ? 'made as needed' : 'existing ones only') +
        ', asks for ' + c.spec.?instanceProfile.orValue('any profile'))
explains:
  - {rule: karpenter-bootstrap-failed, scope: node}
references:
  - https://github.com/kubernetes-sigs/karpenter-provider-ibm-cloud
examples:
  match:
    - '{"level":"ERROR","time":"2025-06-03T09:14:20.114Z","message":"Reconciler error","error":"launching nodeclaim, finding worker pool: no worker pools found for cluster c5a1b2d3 and dynamic pool creation is not enabled"}'
    - '{"level":"INFO","time":"2025-06-03T09:14:20.114Z","message":"Used first available worker pool as fallback"}'
  ignore:
    - '{"level":"INFO","time":"2025-06-03T09:14:20.114Z","message":"Found exact matching worker pool"}'
