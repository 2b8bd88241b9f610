version: 1
id: lb-terminates-tls
title: the load balancer terminates TLS with its own certificate
stage: endpoint
severity: critical
why: >-
  The API server's own address serves the cluster's certificate, and the endpoint serves one that is no API server's.
  Something in between decrypts the traffic. Trusting its certificate would not help: the kubelets' and
  administrators' client certificates end there too.
advice: |-
  Ask the balancer's owner for TCP passthrough on {{ node.endpointAddress ?? the API endpoint }}, with no client or server SSL profile.
when: present(node.endpointAddress)
checks:
  - claim: the endpoint serves a foreign certificate
    holds: size(node.foreignCertificates) > 0
  - claim: that certificate is no API server's
    holds: "!node.foreignAPIServer"
  - claim: the API server's own certificate is good
    holds: size(node.direct) > 0
  - claim: the node's kubelet does not accept it either
    holds: "!node.endpointTrusted || !node.ready"
details:
  - {label: "", columns: "['Served by the endpoint', 'Served by the API server'].filter(t, size(node.foreignCertificates) > 0 && size(node.direct) > 0)"}
  - {label: Address, columns: "[node.endpoint.address, node.direct[0].address].filter(a, size(node.foreignCertificates) > 0)"}
  - {label: Subject, columns: "node.servedPair.map(c, c.subject)"}
  - {label: Issuer, columns: "node.servedPair.map(c, c.issuer)"}
  - {label: Names, columns: "node.servedPair.map(c, c.names.join(' '))"}
  - {label: Expires, columns: "node.servedPair.map(c, c.notAfter)"}
  - {label: SHA-256, columns: "node.servedPair.map(c, c.fingerprint)"}
explains:
  - {rule: api-ca-mismatch, scope: endpoint}
  - {rule: kubelet-anonymous, scope: endpoint}
references:
  - https://kubernetes.io/docs/setup/production-environment/tools/kubeadm/high-availability/#create-load-balancer-for-kube-apiserver
