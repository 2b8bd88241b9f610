version: 1
id: cilium-blocks-apiserver
title: Cilium blocks a KKP user cluster's way to the hosting API
stage: control-plane
severity: critical
of: cluster
why: >-
  KKP 2.24.0 and 2.24.1 allow a user cluster's API server to reach the hosting cluster's by node addresses. Cilium
  ignores node addresses in a NetworkPolicy, so the etcd-running init container times out and the API server never starts.
advice: |-
  Upgrade KKP to 2.24.2 or later. Until then, create the CiliumClusterwideNetworkPolicy cilium-seed-apiserver-allow: endpointSelector app: apiserver, egress toEntities kube-apiserver.
  It puts every pod with that label, in any namespace, under default-deny egress. Do not create it if any such pod has no egress policy yet.
settle: kubectl get ciliumclusterwidenetworkpolicy cilium-seed-apiserver-allow
match:
  - decisive: 'failed to initialize etcd cluster configuration.*dial tcp (?P<service>\S+:443): i/o timeout'
    quiet: 10m
when: >-
  cluster.blockedAPIServers.exists(p, p.status.initContainerStatuses.exists(s, s.name == 'etcd-running' && s.restartCount > 2))
checks:
  - claim: Cilium runs
    holds: size(cluster.ciliumAgents) > 0 || present(cluster.ciliumPolicies)
  - claim: an API server pod is stuck in etcd-running
    holds: size(cluster.blockedAPIServers) > 0
  - claim: KKP's egress policies cover it
    holds: >-
      cluster.blockedAPIServers.exists(p, ['default-deny-all-egress', 'seed-apiserver-allow'].all(name,
        cluster.networkPolicies.exists(n, n.metadata.name == name && n.metadata.namespace == p.metadata.namespace)))
  - claim: no Cilium policy lets it through
    holds: >-
      !cluster.ciliumPolicies.exists(p, p.metadata.name == 'cilium-seed-apiserver-allow' ||
        p.?spec.endpointSelector.matchLabels.app.orValue('') == 'apiserver' &&
        p.?spec.egress.orValue([]).exists(e, 'kube-apiserver' in e.?toEntities.orValue([])))
details:
  - {label: Stuck pods, value: "cluster.blockedAPIServers.map(p, p.metadata.namespace + '/' + p.metadata.name)"}
references:
  - https://github.com/kubermatic/kubermatic/issues/12874
examples:
  match:
    - '{"level":"error","time":"2025-06-03T09:14:20.114Z","msg":"Operation failed: failed to initialize etcd cluster configuration: Get \"https://10.240.16.1:443/apis\": dial tcp 10.240.16.1:443: i/o timeout."}'
  ignore:
    - '{"level":"error","msg":"Operation failed: failed to initialize etcd cluster configuration: dial tcp 10.240.16.1:443: connect: connection refused."}'
    - 'failed to list *v1.Namespace: Get "https://10.96.0.1:443/api/v1/namespaces": dial tcp 10.96.0.1:443: i/o timeout'
