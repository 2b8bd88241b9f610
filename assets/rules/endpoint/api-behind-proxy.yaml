version: 1
id: api-behind-proxy
title: requests for the API server go to an HTTP proxy
stage: endpoint
severity: critical
why: >-
  HTTPS_PROXY is set and NO_PROXY does not cover the API endpoint, so the proxy is asked for an address that it cannot
  or may not reach. kubeadm also copies these variables into the control plane's manifests.
advice: |-
  Add {{ host(node.endpointAddress) ?? the endpoint's host }}, the nodes' addresses, the pod and Service networks, .svc and .cluster.local to NO_PROXY and no_proxy: for the kubelet, in the shell that runs kubeadm, and in /etc/kubernetes/manifests. Then restart the kubelet.
settle: env | grep -i _proxy; systemctl show -p Environment kubelet
match:
  - decisive: 'https://(?P<endpoint>[^/\s"]+)/(api/v1(/(nodes|namespaces|services|pods|endpoints|configmaps|secrets|events|persistent|replication)|["?:])|apis/|(api|apis|version|healthz|livez|readyz|cacerts)["?:]).*proxyconnect tcp'
    quiet: 3m
  # Go reports a refused CONNECT as the bare text of the proxy's status, straight after the URL.
  - decisive: '(Get|Post|Put|Patch) "?https://(?P<endpoint>[^/\s"]+)/(api/v1|apis/|api|version|healthz|livez|readyz|cacerts)[^\s"]*"?: (Forbidden( port)?|Service Unavailable|Bad Gateway|Gateway Time-?out|Proxy Authentication Required|authenticationrequired|Tunnel or SSL Forbidden|cannotconnect|Method Not Allowed)\b'
    quiet: 3m
  - decisive: 'Unable to connect to the server: (proxyconnect|Forbidden|Service Unavailable|Bad Gateway|Gateway Time-?out|Proxy Authentication Required)|(Unable to register node|validate the identity of the API Server|Failed to (list|watch) \*v1).*proxyconnect'
    quiet: 3m
  - hint: 'WARNING HTTPProxy(CIDR)?\]|Connection to "https?://[^"]+" uses proxy'
    quiet: 10m
  - hint: '/(cluster-info|api/v1/nodes)[^\s"]*"?: (URLBlocked|Access Denied|Found|Moved Temporarily|Bad Request|notresolvable)\b'
clear:
  - milestone: registered
  - milestone: kubeadm-succeeded
when: node.settled && node.endpointProxied && node.unheard && node.endpointTrusted && node.processes['kubelet'].age > 30
checks:
  - claim: the kubelet has a proxy, and NO_PROXY lacks the endpoint
    holds: node.endpointProxied || (node.isControlPlane || !node.working) && unknown('a shell or a static pod may have a proxy')
  - {claim: the kubelet is not heard by the cluster, holds: node.unheard || node.isControlPlane, veto: true}
details:
  - {label: Endpoint, value: "node.endpoint.address + ': ' + node.endpoint.summary + ', without the proxy'"}
  - {label: NO_PROXY, value: "node.kubeletProxy[?'no_proxy'].orValue('not set')"}
explains:
  - {rule: api-endpoint-unreachable, scope: node}
  - {rule: api-ca-mismatch, scope: node}
references:
  - https://pkg.go.dev/golang.org/x/net/http/httpproxy#Config
examples:
  match:
    - 'Get "https://192.0.2.10:6443/api/v1/namespaces/kube-public/configmaps/cluster-info?timeout=10s": URLBlocked'
    - 'Post "https://192.0.2.10:6443/api/v1/nodes": proxyconnect tcp: dial tcp 198.51.100.8:3128: i/o timeout'
    - 'Failed to request cluster-info: Get https://192.0.2.10:6443/api/v1/namespaces/kube-public/configmaps/cluster-info: Forbidden'
    - 'Unable to connect to the server: Service Unavailable'
    - '[WARNING HTTPProxy]: Connection to "https://192.0.2.10" uses proxy "http://198.51.100.8:3128". If that is not intended, adjust your proxy settings'
  ignore:
    - 'Post "https://metrics.example/api/v1/push": proxyconnect tcp: dial tcp 192.0.2.9:3128: i/o timeout'
    - 'Head "https://registry.example.test/v2/pause/manifests/3.9": proxyconnect tcp: dial tcp 198.51.100.8:3128: i/o timeout'
    - 'Error from server (Forbidden): nodes is forbidden: User "jo" cannot list resource "nodes"'
