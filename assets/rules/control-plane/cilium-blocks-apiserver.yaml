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
fixes:
  - id: allow-apiserver
    title: create the Cilium policy that KKP 2.24.2 and later have
    risk: >-
      Any pod labelled app=apiserver, in any namespace, is put under default-deny egress. Those that exist now
      already are; one made later with no policy of its own would lose DNS and etcd.
    weakens: Every pod labelled app=apiserver, in any namespace, may reach this cluster's API server.
    impact: It selects {{ size(cluster.kkpAPIServers) }} pod(s), in {{ cluster.kkpAPIServers.map(p, p.metadata.namespace).distinct() }}.
    let: &stuck
      namespaces: cluster.blockedNamespaces
    requires:
      - claim: the cluster has CiliumClusterwideNetworkPolicies
        holds: present(cluster.ciliumPolicies)
      # A policy that selects by expressions is not counted, which errs towards refusing.
      - claim: every pod labelled app=apiserver has an egress policy already, so that none loses DNS and etcd
        holds: >-
          cluster.kkpAPIServers.all(p, cluster.networkPolicies.exists(n,
            n.metadata.namespace == p.metadata.namespace && 'Egress' in n.?spec.policyTypes.orValue([]) &&
            size(n.?spec.podSelector.matchExpressions.orValue([])) == 0 &&
            n.?spec.podSelector.matchLabels.orValue({}).all(key,
              key in p.metadata.labels && p.metadata.labels[key] == n.spec.podSelector.matchLabels[key])))
      - claim: no user cluster has apiserverNetworkPolicy turned off
        holds: "!present(cluster.kkpClusters) || cluster.kkpClusters.all(c, c.?spec.features.apiserverNetworkPolicy.orValue(true))"
    steps:
      - create:
          apiVersion: cilium.io/v2
          kind: CiliumClusterwideNetworkPolicy
          name: cilium-seed-apiserver-allow
          fields:
            spec:
              endpointSelector: {matchLabels: {app: apiserver}}
              egress: [{toEntities: [kube-apiserver]}]
    verify: &started
      - claim: etcd-running has completed in each API server that was stuck
        holds: >-
          subject.namespaces.split(',').all(name, cluster.kkpAPIServers.exists(p, p.metadata.namespace == name) &&
            !cluster.blockedAPIServers.exists(p, p.metadata.namespace == name))
    # The kubelet waits up to five minutes before it tries the container again.
    within: 6m
    followUp: |-
      Upgrade KKP to 2.24.2 or later, which takes this policy over.
      While it exists, turn apiserverNetworkPolicy off for no user cluster: its API server would lose DNS and etcd.
  - id: drop-network-policies
    title: turn the stuck API servers' NetworkPolicies off, and delete them
    risk: A replica of these API servers that still runs loses DNS and etcd until the last policy is gone, for a second or two.
    weakens: These API servers may connect to anything, in the hosting cluster and beyond, and their users can steer that with webhooks.
    impact: It deletes {{ size(cluster.blockingPolicies) }} NetworkPolicies, in {{ cluster.blockedNamespaces }}.
    onRequest: true
    let: *stuck
    requires:
      - claim: no cluster-wide Cilium policy limits the API servers' egress, which would cut them off once these are gone
        holds: >-
          !present(cluster.ciliumPolicies) || !cluster.ciliumPolicies.exists(p,
            (p.?specs.orValue([]) + (has(p.spec) ? [p.spec] : [])).exists(s, (has(s.egress) || has(s.egressDeny)) &&
              has(s.endpointSelector) && s.endpointSelector.?matchLabels.app.orValue('apiserver') == 'apiserver'))
      - claim: all egress policies of these API servers are KKP's own
        holds: >-
          cluster.blockingPolicies.all(n, n.metadata.name.matches('^(default-deny-all-egress|(etcd|dns|openvpn-server|metrics-server|' +
            'cluster-external-addr|oidc-issuer|seed-apiserver|apiserver-internal|' +
            '(machine-controller|usercluster|operating-system-manager|kyverno|authorization)-webhook)-allow)$'))
    steps:
      # First, or KKP would make the policies again.
      - each: cluster.blockedNamespaces
        patch:
          apiVersion: kubermatic.k8c.io/v1
          kind: Cluster
          name: "{{ item.substring(size('cluster-')) }}"
          merge: {spec: {features: {apiserverNetworkPolicy: false}}}
      - each: cluster.blockingPolicies
        delete:
          apiVersion: networking.k8s.io/v1
          kind: NetworkPolicy
          namespace: '{{ item.metadata.namespace }}'
          name: '{{ item.metadata.name }}'
          recreate: true
        disruptive: true
    verify: *started
    within: 6m
    followUp: |-
      Undo this fix before you upgrade KKP to 2.24.2 or later, or create cilium-seed-apiserver-allow.
      With that policy and without their own, these API servers would lose DNS and etcd.
references:
  - https://github.com/kubermatic/kubermatic/issues/12874
examples:
  match:
    - '{"level":"error","time":"2025-06-03T09:14:20.114Z","msg":"Operation failed: failed to initialize etcd cluster configuration: Get \"https://10.240.16.1:443/apis\": dial tcp 10.240.16.1:443: i/o timeout."}'
  ignore:
    - '{"level":"error","msg":"Operation failed: failed to initialize etcd cluster configuration: dial tcp 10.240.16.1:443: connect: connection refused."}'
    - 'failed to list *v1.Namespace: Get "https://10.96.0.1:443/api/v1/namespaces": dial tcp 10.96.0.1:443: i/o timeout'
