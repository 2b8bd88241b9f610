version: 1
id: api-lb-no-backend
title: the API endpoint takes connections, and has no backend that answers
stage: endpoint
severity: critical
symptom: true
why: >-
  Something listens at the endpoint and completes no TLS handshake. A TCP balancer closes each connection so while no
  API server passes its health check, which is normal early in kubeadm init. An API server that hangs leaves them open.
advice: |-
  Try each API server at its own address. If one answers, correct the load balancer's pool, port and health check (TCP, or HTTPS on /livez). If none does, the cause is on the control planes.
settle: curl -sk -m 5 https://CONTROL-PLANE:{{ node.profile.ports.api }}/livez
match:
  - transient: 'https://(?P<endpoint>[^/\s"]+)/(api|apis|version|healthz|livez|readyz)\b[^\s"]*"?: ((unexpected )?EOF|(read|write) tcp .*connection reset by peer)'
    unless: ':(102\d\d|23\d\d|6444)/|webhook|Probe failed|proxyconnect|failing or missing response from|error trying to reach service|://[^/\s"]+/api/([^v]|v[^1]|v1/(query|write|push))|://oauth-openshift\.'
    grace: 2m
  - transient: '(backend|proxy) ''?\S*(kube|k8s|api|master|control|k3s|rke)\S* has no server available|no live upstreams while connecting.*:[68]443'
    grace: 2m
  - hint: 'Unable to connect to the server: (EOF|read tcp .*connection reset by peer)|(validate the identity of the API Server|Failed to request cluster-info).*: EOF|SSL_ERROR_SYSCALL in connection to \S+:[68]443'
clear:
  - milestone: registered
  - milestone: kubeadm-succeeded
  - line: 'Server \S+/\S+ is UP'
when: node.settled && node.unchangedFor > 120 && node.configured
checks:
  - claim: the endpoint accepts, and completes no handshake
    holds: node.endpoint.state == 'no-tls'
  - claim: the kubelet connects to it directly
    holds: node.dialsDirectly
details:
  - {label: Endpoint, value: "node.endpoint.address + ': ' + node.endpoint.summary"}
  - {label: Internal, value: "node.internalAPI.map(p, p.address + ': ' + p.summary)"}
explains:
  - {rule: node-not-registered, scope: node}
references:
  - https://github.com/kubernetes/kubeadm/blob/main/docs/ha-considerations.md
examples:
  match:
    - 'unable to create ConfigMap: Post "https://api.example:6443/api/v1/namespaces/kube-system/configmaps": unexpected EOF'
    - '"Unable to register node with API server" err="Post \"https://192.0.2.50:6443/api/v1/nodes\": EOF"'
    - 'haproxy[610]: backend kube-apiservers has no server available!'
    - 'Unable to connect to the server: EOF'
  ignore:
    - 'http: TLS handshake error from 192.0.2.50:40112: EOF'
    - 'available_controller.go:460] v1beta1.metrics.k8s.io failed with: failing or missing response from https://10.96.7.20:443/apis/metrics.k8s.io/v1beta1: Get "https://10.96.7.20:443/apis/metrics.k8s.io/v1beta1": EOF'
  clear:
    - 'haproxy[610]: Server kube-apiservers/cp1 is UP, reason: Layer4 check passed'
