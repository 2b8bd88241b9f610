# What should run on a node and in a cluster, and what each part needs. CONTRIBUTING.md describes the keys.
# A component is of the first entry of its kind that fits it. Entries may share an id, as a unit and a static pod do.
version: 1

# The lines in which the kubelet, the runtime or a controller says why it cannot run a pod.
blame: >-
  Error syncing pod|sandbox|pull(ing)? ?(and unpack )?image|process (manifest|config|watch)|Failed(Create|Mount|Scheduling| pod/)|MountVolume|Error creating|failed to admit pod|syncing.* failed|Listed pod/

# The messages that say only that something else has failed or does not answer. Any other is quoted before them.
vague: >-
  (connection refused|connection reset by peer|deadline exceeded|context canceled|i/o timeout|timed out waiting for the condition|handshake timeout|awaiting headers\)|: EOF|exit status \d+)\W*($|\w+=)|failed to start\W*$|\[(FAILED|DEPEND)\] |CrashLoopBackOff|Back-off restarting|Job for \S+ failed|(FAILED|UNREACHABLE)! =>(.*non-zero return code| \{$| changed=\w+$)|FATAL post-upgrade error$|error execution phase [\w/-]+$|node \W*[\w.-]+\W* not found|Failed to (run module|watch|list)|^\[WARNING |network (plugin )?(is )?not ready|cni (plugin|config) (not |un)initialized|not yet (healthy|joined)|not becoming ready in time|server is not responsive|validation (failed|errors)\W*$|[Ee]rror\S* found in config|config\w* file \S+ test failed|was refused - did you|Unfortunately, an error|has been modified; please apply

# The namespaces whose pods a cluster needs, in order to run and to take nodes. KKP's hosted control planes are in the last.
system: kube-(system|flannel|vip.*)|calico-system|tigera-operator|cilium.*|karpenter|openshift-(etcd|kube-apiserver|kube-controller-manager|kube-scheduler|dns|ovn-kubernetes|sdn)|cluster-[a-z0-9]{10}

components:
  - id: machine
    kind: machine
    stage: ssh
    when: "!node.knownWorker && node.role != 'worker'"
    explains:
      - {rule: etcd-member-down, scope: node}
      - {rule: etcd-quorum-lost, scope: cluster}
      - {rule: etcd-slow-disk, scope: cluster}
      - {rule: etcd-stale-member, scope: cluster}
      - &noAPI {rule: lb-port-mismatch, scope: cluster}
      - {rule: node-not-ready, scope: node}
      - &noDNS {rule: cluster-dns-failing, scope: cluster}
  - id: worker-machine
    kind: machine
    stage: ssh
    explains: [{rule: node-not-ready, scope: node}, *noDNS]

  - id: provisioning
    kind: job
    stage: cloud-init
    # A script may well fail after the node has joined, and harm nothing.
    when: "!node.working"
    units: "['cloud-final', 'bootstrap', 'setup', 'nodeadm-run', 'kops-configuration', 'kube-node-configuration'].filter(u, u in node.units)"
    programs: cloud-(init|final)|nodeadm(-config|-run)?|nodeup|protokube|bootstrap|bootkube(\.sh)?|setup|supervise\.sh
    reportedAs: {failed: cloud-init-script-failed}

  # Whatever unit or mount another component requires.
  - id: required-unit
    kind: required-unit
    stage: host

  - id: runtime
    kind: unit
    stage: runtime
    when: node.configured && !node.controllerOnly
    units: >-
      !present(node.runtimeUnit) ? [node.profile.runtime.unit].filter(u, u in node.units && u != node.kubeletUnit) :
      [node.runtimeUnit] + ['cri-docker'].filter(u, node.runtimeUnit == 'docker' && u in node.units)
    programs: (.*-)?containerd|crio|docker|dockerd|cri-dockerd?
    reportedAs: {stopped: runtime-down, failed: runtime-down}
    explains:
      - {rule: runtime-down, scope: node}
      - {rule: pleg-unhealthy, scope: node}

  - id: kubelet
    kind: unit
    stage: kubelet
    when: node.configured && !node.controllerOnly
    units: '[node.kubeletUnit]'
    programs: kubelet(-wrapper)?|hyperkube|(.*-)?kubelite|k3s(-.*)?|rke2(-.*)?|k0s\w*
    needs: [runtime]
    reportedAs: {stopped: kubelet-down, failed: kubelet-down}
    explains: [{rule: kubelet-down, scope: node}]

  - &etcd
    id: etcd
    kind: static-pod
    stage: control-plane
    names: etcd
    programs: (microk8s\.daemon-)?etcd|(.*-)?k8s-dqlite
    expected: >-
      node.runsKubeadmControlPlane && !('etcd' in node.wantedUnits) && !('etcd' in node.processes) &&
      (present(node.apiServer) ? node.apiServer.flags['etcd-servers'].contains('//127.0.0.1:') : true) &&
      '/etc/kubernetes/pki/etcd/peer.crt' in node.certificates
    doubt: {claim: is not seen to work, holds: "!node.etcdWorks"}
    needs: [runtime, kubelet]
    explains:
      - {rule: etcd-member-down, scope: node}
      - {rule: etcd-quorum-lost, scope: cluster}
      - {rule: apiserver-etcd-unreachable, scope: node}
  - <<: *etcd
    kind: unit
    expected: ''
    when: "!present(node.etcd)"
    units: "node.wantedUnits.filter(u, u in ['etcd', 'snap.microk8s.daemon-k8s-dqlite'] && (u == 'etcd' || node.isServer))"
    needs: []

  - &apiserver
    id: kube-apiserver
    kind: static-pod
    stage: control-plane
    names: kube-apiserver
    programs: kube-apiserver
    expected: node.runsKubeadmControlPlane
    fails: {claim: does not pass its health check, holds: "!(node.localAPI.livez in [200, 401, 403])"}
    needs: [runtime, kubelet, etcd]
    explains: [*noAPI, {rule: apiserver-down, scope: cluster}]
  - <<: *apiserver
    kind: unit
    expected: ''
    units: "node.wantedUnits.filter(u, u == 'kube-apiserver' || u == 'k0scontroller' && node.controllerOnly)"
    programs: kube-apiserver|k0s\w*
    fails: null
    needs: [etcd]

  - &controllers
    id: kube-controller-manager
    kind: static-pod
    stage: control-plane
    names: kube-controller-manager
    programs: kube-controller-manager
    expected: node.runsKubeadmControlPlane
    needs: [runtime, kubelet, kube-apiserver]
    explains: [{rule: csr-pending, scope: cluster}]
  - {<<: *controllers, kind: unit, expected: '', units: "node.wantedUnits.filter(u, u == 'kube-controller-manager')", needs: [kube-apiserver]}

  - &scheduler
    id: kube-scheduler
    kind: static-pod
    stage: control-plane
    names: kube-scheduler
    programs: kube-scheduler
    readyWithin: 60s
    expected: node.runsKubeadmControlPlane
    needs: [runtime, kubelet, kube-apiserver]
  - {<<: *scheduler, kind: unit, expected: '', units: "node.wantedUnits.filter(u, u == 'kube-scheduler')", needs: [kube-apiserver]}

  - id: load-balancer
    kind: unit
    stage: endpoint
    units: node.loadBalancerUnits
    programs: haproxy|keepalived(_\w+)?|nginx
    explains: &noEndpoint [*noAPI, {rule: api-endpoint-unreachable, scope: cluster}]
  - id: load-balancer
    kind: static-pod
    stage: endpoint
    names: kube-vip.*|haproxy|keepalived|nginx-proxy
    programs: kube-vip
    needs: [runtime, kubelet]
    explains: *noEndpoint

  - id: static-pod
    kind: static-pod
    stage: control-plane
    severity: warning
    names: .*
    needs: [runtime, kubelet]

  - id: endpoint
    kind: condition
    stage: endpoint
    when: node.configured && present(node.endpointAddress) && node.dialsDirectly
    address: node.endpointAddress
    fails: {claim: does not answer, holds: "node.endpoint.state != 'answers'"}
    needsAnywhere: [machine, load-balancer, kube-apiserver]
    explains:
      - {rule: lb-port-mismatch, scope: node}
      - {rule: api-endpoint-unreachable, scope: node}

  - id: kube-proxy
    kind: add-on
    stage: network
    names: kube-proxy.*
    programs: kube-proxy
    # kubeadm's binding outlives the DaemonSet. Several CNI plugins can take kube-proxy's place.
    expected: >-
      cluster.age > 120 && cluster.bindings.exists(b, b.metadata.name == 'kubeadm:node-proxier') &&
      !cluster.daemonSets.exists(d, d.metadata.name.matches('kube-proxy|cilium|calico-node|kube-router|antrea|ovn') && d.status.desiredNumberScheduled > 0)
    needs: [runtime, kubelet, endpoint]
    explains: [{rule: service-network-unreachable, scope: cluster}]
  - id: kube-proxy
    kind: unit
    stage: network
    units: "node.wantedUnits.filter(u, u == 'kube-proxy')"
    programs: kube-proxy
    needs: [endpoint]
    explains: [{rule: service-network-unreachable, scope: node}]

  - id: cni
    kind: add-on
    stage: network
    names: (kube-|rke2-)?(flannel(-ds.*)?|canal|calico-node|cilium|router|weave-net|antrea-agent|kindnet|aws-node|azure-cns|ovn-cni)
    programs: (kube-)?flanneld?|calico-node|cilium(-agent)?|kube-router|weave|antrea-agent|kindnet-cni|aws-node
    needs: [runtime, kubelet, endpoint, kube-proxy]
    explains: [{rule: cni-not-installed, scope: node}, {rule: pod-traffic-blocked, scope: cluster}]

  - id: node
    kind: node
    stage: network
    when: "!node.controllerOnly"
    expected: node.configured && !node.bootstrapping && node.kubeletSteady && node.endpointTrusted && node.unchangedFor > 30
    programs: kubelet|hyperkube|(.*-)?kubelite|k3s(-.*)?|rke2(-.*)?|k0s\w*
    needs: [machine, worker-machine, provisioning, runtime, kubelet, endpoint, cni]
    reportedAs: {unhealthy: node-not-ready, missing: node-not-registered}

  - id: coredns
    kind: add-on
    stage: network
    names: (rke2-coredns-rke2-)?coredns|kube-dns
    programs: coredns
    expected: >-
      cluster.age > 120 && cluster.bindings.exists(b, b.metadata.name == 'system:coredns') &&
      !cluster.systemDeployments.exists(d, d.metadata.name.contains('dns') && d.spec.replicas > 0) &&
      !cluster.daemonSets.exists(d, d.metadata.name.contains('dns'))
    needs: &network [runtime, kubelet, endpoint, node, cni, kube-proxy]
    needsAnywhere: [kube-scheduler, kube-controller-manager]
    explains: [{rule: cluster-dns-failing, scope: cluster}]

  - id: add-on
    kind: add-on
    stage: network
    severity: warning
    names: .*
    needs: *network

  # Programs that only saved logs show. The last entry is for a log of its own, of any other.
  - id: kubeadm
    kind: program
    stage: joined
    programs: kubeadm
    explains: [{rule: cloud-init-script-failed, scope: node}, {rule: kubelet-config-missing, scope: node}]
  - id: program
    kind: program
    stage: network
