version: 1
id: kubelet-anonymous
title: the API server sees the kubelet as system:anonymous
stage: joined
severity: critical
symptom: true
why: >-
  The kubelet's requests arrive with no credentials. It has not been issued its certificate yet, its kubeconfig
  names none, or something on the way ends TLS and drops it.
advice: |-
  Look for a pending or refused certificate request with kubectl get csr, and check the user in the kubelet's kubeconfig.
settle: ls -lL {{ node.clientCertPath }}; kubectl get csr
match:
  - transient: 'User "system:anonymous" cannot \w+ (resource ")?(nodes|leases|services|pods|events|csi\w+|runtimeclasses|certificatesigningrequests)'
    grace: 60s
  - transient: 'No valid client certificate is found and the server is responsive'
    grace: 3m
clear:
  - milestone: registered
checks:
  - claim: the kubelet has yet to get a client certificate
    holds: "node.bootstrapping || unknown('it has one, which it may not be using')"
  - {claim: the node has yet to become Ready, holds: "!node.ready", veto: true}
explains:
  - {rule: node-not-registered, scope: node}
references:
  - https://kubernetes.io/docs/reference/access-authn-authz/kubelet-tls-bootstrapping/
examples:
  match:
    - 'E0603 09:15:04.100391 812 reflector.go:205] "Failed to watch" err="failed to list *v1.Node: nodes \"w1\" is forbidden: User \"system:anonymous\" cannot list resource \"nodes\" in API group \"\" at the cluster scope"'
    - 'E0603 09:20:04.100391 812 transport.go:120] "No valid client certificate is found and the server is responsive, exiting."'
  ignore:
    - 'E0603 09:20:04.100391 812 transport.go:123] "No valid client certificate is found but the server is not responsive. A restart may be necessary to retrieve new initial credentials."'
    - 'forbidden: User "system:anonymous" cannot get path "/"'
