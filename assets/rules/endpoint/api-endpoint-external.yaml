version: 1
id: api-endpoint-external
title: the node's API endpoint does not answer, but the internal one does
stage: endpoint
severity: critical
why: >-
  From this node the configured endpoint is out of reach, while the API servers answer at the addresses that the
  cluster itself publishes. The node was probably given the public endpoint on a network that only has the private one.
advice: |-
  If other nodes have lost the endpoint too, its balancer or VIP is down: mend that.
  Otherwise give the node {{ 'https://' + node.direct[0].address ?? the internal endpoint }} as its server, or open its way to {{ node.endpointAddress ?? the endpoint }}.
  With Karpenter, that is spec.apiServerEndpoint of the IBMNodeClass. It helps new nodes only, and any edit marks every node of the class for replacement.
when: node.settled && !present(node.localAddress)
checks:
  - claim: the configured endpoint does not answer
    holds: node.endpoint.state in ['timeout', 'unreachable', 'refused']
  - claim: an internal address answers with the cluster's certificate
    holds: node.direct.exists(p, !(host(p.address) in node.endpoint.ips))
  # A local balancer, or another API server that is down, is no external endpoint.
  - claim: the endpoint is not on the node or an API server
    holds: >-
      !node.endpoint.ips.exists(ip, node.addresses.exists(a, a.ip == ip) || cluster.apiAddresses.exists(a, host(a) == ip))
  - claim: the kubelet uses no proxy for it
    holds: node.dialsDirectly
details:
  - {label: Configured, value: "node.endpoint.address + ': ' + node.endpoint.summary"}
  - {label: Internal, value: "node.internalAPI.map(p, p.address + ': ' + p.summary)"}
  - {label: Bootstrap mode, value: cluster.bootstrapModes}
explains:
  - {rule: api-endpoint-unreachable, scope: node}
  - {rule: apiserver-down, scope: node}
references:
  - https://github.com/kubernetes-sigs/karpenter-provider-ibm-cloud
