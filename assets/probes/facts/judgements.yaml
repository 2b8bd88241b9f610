# Facts that are worked out from others, so that each judgement is written once.
version: 1
facts:
  - id: node.unchangedFor
    about: seconds since the node booted or its Kubernetes files last changed
    type: number
    varies: '.*'
    first:
      # The kubeconfigs are read after the files' times, and kubeadm may write them in between.
      - >-
        (node.files.filter(f, f.startsWith('/etc/kubernetes/')).map(f, node.files[f]) + [node.uptime] +
          (node.kubeadmRunning && node.configured && !node.files.exists(f, f.matches('^/etc/kubernetes/[^/]+[.]conf$')) ? [0] : [])).sort()[0]
  # A load balancer needs some health checks to find a new API server, and a kubelet some seconds to get its
  # certificate. While kubeadm is still at work it may be waiting for something slow.
  - id: node.settled
    about: whether the node has had the time to start
    type: bool
    first:
      - >-
        node.uptime > 90 && !node.serviceStarting && node.unchangedFor > (node.kubeadmRunning ? 120 : 15) &&
        (!('kube-apiserver' in node.processes) || node.processes['kube-apiserver'].age > 25) &&
        (node.configured || cluster.age > 45 || node.processes['kubeadm'].age > 120)
      - size(cluster.collectors) > 0
  - id: node.working
    about: whether the node is a working member of its cluster
    type: bool
    first:
      - node.ready
      - >-
        node.processes.exists(p, p.matches('^(kubelet|kubelite|k3s)')) && node.endpointTrusted &&
        (present(node.kubeletClientCert) || present(node.kubeletConf) && !present(node.bootstrapConf) &&
          unknown('the kubelet has other credentials than a certificate that it rotates, and the API is not being read'))
  # A Node stays Ready for a while after its kubelet is cut off, and for good if the controller manager is down.
  # A kubelet posts its status as it starts, and every five minutes.
  - id: node.kubeletAccepted
    about: whether the API is known to accept the kubelet that runs now
    type: bool
    first:
      - >-
        node.object.status.conditions.exists(c, c.type == 'Ready' && c.status != 'Unknown' &&
          cel.bind(posted, timestamp(c.lastHeartbeatTime) - duration(string(node.clockOffset) + 's'),
            now - posted < duration('330s') && posted >= node.processes.kubelet.started - duration('2s')))
      - 'false'
  - id: node.bootstrapping
    about: whether the kubelet has yet to get its certificate
    type: bool
    first:
      - >-
        !present(node.apiServer) && !present(node.kubeletClientCert) &&
        !(present(node.kubeletConf) && node.kubeletConf.client.fingerprint != '' && !present(node.bootstrapConf))
  - id: node.endpointTrusted
    about: whether the endpoint answers with certificates that the node trusts
    type: bool
    first:
      - node.endpoint.state == 'answers' && node.endpoint.certificates.all(c, c.signedBy(node.trust))
  - id: node.foreignCertificates
    about: the certificates that the endpoint serves and the cluster's CA did not sign
    type: certificate-list
    first:
      - node.endpoint.certificates.filter(c, !c.signedBy(node.currentCA))
  - id: node.foreignAPIServer
    about: whether a foreign certificate at the endpoint is some API server's
    type: bool
    first:
      - >-
        node.foreignCertificates.exists(c, c.subject.contains('CN=kube-apiserver') || c.issuer == 'CN=kubernetes' || c.covers('kubernetes.default'))
  - id: node.servedPair
    about: the endpoint's foreign certificate, and the API server's own where it answers
    type: certificate-list
    varies: '^names: .*'
    first:
      - "[node.foreignCertificates[0], node.direct[0].certificates[0]]"
      - "[node.foreignCertificates[0]]"
  - id: node.kubeletPair
    about: the kubelet's certificate that is in doubt (its CA, or else its own), and the cluster's CA
    type: certificate-list
    first:
      - "[node.kubeletConf.ca.overlaps(node.currentCA) ? node.kubeletClientCert : node.kubeletConf.ca, node.currentCA]"
      - "[node.kubeletConf.client, node.currentCA]"
  - id: node.currentCA
    about: the CA that the cluster uses now
    type: certificate
    first:
      - "present(node.apiServer) ? node.ca : cluster.ca"
      - node.ca
      - node.trust
  - id: node.kubeletSigner
    about: the CA that should have signed the kubelet's client certificate
    type: certificate
    first: ["node.profile.paths.clientCA == '' ? node.currentCA : node.clientCA"]
  - id: node.direct
    about: the API servers that answer the node at their own address, with the cluster's certificate
    type: paths
    varies: '^(address|ips|certificates\.names): .*'
    first:
      - >-
        (present(node.localAddress) ? [node.localAPI] : node.internalAPI)
          .filter(p, p.state == 'answers' && p.certificates.all(c, c.signedBy(node.currentCA)))
  - id: node.turnedAway
    about: whether the node is refused where an API server is listening, as by a firewall that rejects
    type: bool
    first:
      - >-
        node.endpoint.state == 'refused' && (present(node.localAddress) ?
          node.localAPI.state == 'refused' && int(port(node.localAddress)) in node.listening &&
            !('bind-address' in node.apiServer.flags) && node.addresses.exists(a, a.ip == host(node.localAddress)) :
          cluster.apiServersSteady && size(node.internalAPI) > 0 && (node.internalAPI.all(p, p.state == 'refused') ||
            node.endpoint.ips.exists(ip, address(ip, port(node.endpointAddress)) in cluster.apiAddresses)))
  - id: node.dialsDirectly
    about: whether the kubelet reaches its endpoint without a proxy
    type: bool
    first:
      - >-
        !node.kubeconfigNamesProxy && !node.endpointProxied || unknown('the kubelet has a proxy, which kbtui does not go through')
  - id: node.kubeconfigNamesProxy
    about: whether the kubelet's kubeconfig is known to have a proxy-url
    type: bool
    first: [node.kubeletConfProxies > 0, 'false']
  - id: node.tokenSecrets
    about: the Secret of the node's bootstrap token, if the cluster has it
    type: objects
    first:
      - cel.bind(name, 'bootstrap-token-' + node.tokenID, cluster.tokens.filter(t, t.metadata.name == name))
  - id: node.tokenValid
    about: whether the cluster has the node's bootstrap token, unexpired
    type: bool
    first:
      - node.tokenID in cluster.validTokens
  - id: node.waitingRequests
    about: the certificate requests made with the node's token that nobody has approved or denied
    type: objects
    first:
      - >-
        cluster.csrs.filter(c, c.spec.username == 'system:bootstrap:' + node.tokenID && size(c.?status.conditions.orValue([])) == 0)
  - id: node.tokenBindings
    about: the ClusterRoles that are bound to the node's bootstrap token
    type: lines
    first:
      - >-
        cel.bind(names,
          ['system:bootstrap:' + node.tokenID, 'system:bootstrappers'] +
            string(base64.decode(node.tokenSecrets[0].data[?'auth-extra-groups'].orValue(''))).split(','),
          cluster.bindings.filter(b, b.?subjects.orValue([]).exists(s, s.name in names)).map(b, string(b.roleRef.name)))

  - id: cluster.age
    about: seconds since the cluster was made
    type: number
    first:
      - (now - timestamp(cluster.systemNamespace[0].metadata.creationTimestamp)).getSeconds()
  - id: cluster.apiServerPods
    about: the API servers that run as pods
    type: objects
    first: ["cluster.systemPods.filter(p, p.metadata.name.startsWith('kube-apiserver-'))"]
  # Its kubelet may report through it alone, and a kube-proxy that watched through it may still send connections there.
  - id: cluster.apiServerLeft
    about: whether an API server is known to have left the kubernetes Service while its pod still counts as Ready
    type: bool
    first:
      - >-
        cel.bind(listed, cluster.apiAddresses.map(a, host(a)),
          size(listed) < size(cluster.apiServerPods) && cluster.apiServerPods.exists(p, p.status.podIP in listed) &&
          cluster.apiServerPods.exists(p, !(p.status.podIP in listed) && p.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')))
      - 'false'
  # One that has just come back may have refused a node honestly a moment ago.
  - id: cluster.apiServersSteady
    about: whether the API servers that run as pods have all been up for a while
    type: bool
    first:
      - >-
        !cluster.apiServerLeft && cluster.apiServerPods.all(p,
          p.status.containerStatuses.all(s, s.ready && now - timestamp(s.state.running.startedAt) > duration('30s')))
  - id: cluster.validTokens
    about: the ids of the bootstrap tokens that have not expired
    type: lines
    first:
      - >-
        cluster.tokens
          .filter(t, !t.?data.expiration.hasValue() || timestamp(string(base64.decode(t.data.expiration))) > now)
          .map(t, t.metadata.name.replace('bootstrap-token-', ''))
  - id: cluster.dnsImage
    about: the image from which kubeadm reads the CoreDNS version
    type: text
    first:
      - string(cluster.dns[0].spec.template.spec.containers[0].image)
  - id: cluster.blockedAPIServers
    about: the KKP API server pods whose etcd-running init container does not complete
    type: objects
    first:
      - >-
        cluster.kkpAPIServers.filter(p, p.metadata.namespace.startsWith('cluster-') &&
          p.?status.initContainerStatuses.orValue([]).exists(s, s.name == 'etcd-running' && !s.ready))
  - id: cluster.karpenterEnv
    about: the environment of Karpenter's controller
    type: objects
    first:
      - cluster.karpenterPods[0].spec.containers.map(c, c.?env.orValue([])).flatten()
  - id: cluster.iksClusterFromEnv
    about: whether Karpenter's controller is given IKS_CLUSTER_ID
    type: bool
    first:
      - >-
        cluster.karpenterEnv.exists(e, e.name == 'IKS_CLUSTER_ID' && (has(e.valueFrom) || e.?value.orValue('') != '')) ||
        cluster.karpenterPods[0].spec.containers.exists(c, has(c.envFrom)) && unknown('the controller takes variables from elsewhere')
  - id: cluster.iksClasses
    about: the IBMNodeClasses that resize IKS worker pools instead of running a script
    type: objects
    first:
      - >-
        cluster.nodeClasses.filter(c, cel.bind(mode, c.spec.?bootstrapMode.orValue('auto'), mode == 'iks-api' ||
          mode == 'auto' && (has(c.spec.iksClusterID) || size(cluster.karpenterPods) > 0 && cluster.iksClusterFromEnv)))
  - id: cluster.bootstrapModes
    about: the bootstrap mode in force for each IBMNodeClass
    type: lines
    first:
      - >-
        cluster.nodeClasses.map(c, cel.bind(mode, string(c.spec.?bootstrapMode.orValue('auto')),
          c.metadata.name + ': ' + mode + (mode != 'auto' ? '' :
            cluster.iksClasses.exists(k, k.metadata.name == c.metadata.name) ? ', so IKS' : ', so cloud-init')))
  # Karpenter gives a machine fifteen minutes to register; a good one takes two or three.
  - id: cluster.overdueClaims
    about: the NodeClaims of an IBMNodeClass that have had no node for five minutes
    type: objects
    first:
      - >-
        cluster.unregisteredClaims.filter(c, c.?spec.nodeClassRef.kind.orValue('') == 'IBMNodeClass' &&
          now - timestamp(c.metadata.creationTimestamp) > duration('5m'))
  - id: cluster.nodeClassFaults
    about: what keeps each IBMNodeClass from working
    type: lines
    first:
      - >-
        cluster.nodeClasses.map(c, cel.bind(script, !cluster.iksClasses.exists(k, k.metadata.name == c.metadata.name), [
            c.spec.?bootstrapMode.orValue('auto') in ['auto', 'cloud-init', 'iks-api'] ? '' :
              'bootstrapMode "' + c.spec.bootstrapMode + '" is not auto, cloud-init or iks-api',
            !script || c.spec.?apiServerEndpoint.orValue('').matches('^https?://[a-zA-Z0-9.-]+:[0-9]+$') ? '' :
              'apiServerEndpoint is missing, or is not https://HOST:PORT',
            !script || c.spec.?image.orValue('') != '' || has(c.spec.imageSelector) ? '' : 'it has neither image nor imageSelector',
            !script || c.spec.?userData.orValue('') == '' || c.spec.userData.matches('kubelet|kubeadm|k3s|rke2|(curl|wget) [^\\n]*[|] *(ba)?sh') ? '' :
              'userData replaces the bootstrap script, and starts no kubelet'
          ].filter(fault, fault != '').map(fault, string(c.metadata.name) + ': ' + fault))).flatten()
