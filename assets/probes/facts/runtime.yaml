# Facts about how the kubelet, the container runtime and the pod network fit together on a node.
version: 1
facts:
  - id: node.criSockets
    about: the CRI sockets that kubeadm would find
    type: lines
    seldom: true
    static: true
    reads: [/run/containerd/containerd.sock, /run/crio/crio.sock, /run/cri-dockerd.sock]
    script: |
      for s in /run/containerd/containerd.sock /run/crio/crio.sock /run/cri-dockerd.sock; do
        if [ -e "$s" ]; then echo "$s"; fi
      done
  - id: node.runtimeEndpoint
    about: the CRI socket that the kubelet is told to use
    type: text
    first:
      - node.kubeletFlags[?'container-runtime-endpoint'].orValue('')
      - string(node.kubeletConfig.?containerRuntimeEndpoint.orValue(''))
  - id: node.runtimeUnit
    about: the systemd unit of the kubelet's container runtime
    type: text
    first:
      - "node.runtimeEndpoint.endsWith('/run/containerd/containerd.sock') && 'containerd' in node.units ? 'containerd' : ''"
      - "node.runtimeEndpoint.endsWith('/crio.sock') && 'crio' in node.units ? 'crio' : ''"
      - "node.runtimeEndpoint.endsWith('/cri-dockerd.sock') && 'docker' in node.units ? 'docker' : ''"
      # With no endpoint given, a lone runtime is the one. k3s and RKE2 bring their own.
      - >-
        cel.bind(found, node.units.filter(u, u.matches('^(containerd|crio|docker|k3s.*|rke2.*)$')),
          !present(node.runtimeEndpoint) && size(found) == 1 && found[0] in ['containerd', 'crio'] ? found[0] : '')
  - id: node.runtimeRunning
    about: whether the kubelet's container runtime has a process
    type: bool
    first:
      - "(node.runtimeUnit == 'docker' ? 'dockerd' : node.runtimeUnit) in node.processes"
  # A kubelet that rejects its settings exits within seconds.
  - id: node.kubeletStaysUp
    about: whether the kubelet has outlived its start-up
    type: bool
    first:
      - node.processes.exists(p, p.matches('^(kubelet|k3s)') && node.processes[p].age > 20)
  - id: node.criDisabled
    about: whether containerd's configuration switches the CRI plugin off
    type: bool
    first:
      - >-
        node.containerdConfig.matches(r'(?m)^\s*disabled_plugins\s*=\s*\[[^\]]*["\x27](cri|io\.containerd\.grpc\.v1\.cri|io\.containerd\.cri\.v1\.\w+)["\x27]')

  - id: node.containerdCgroupLines
    about: the SystemdCgroup settings in containerd's configuration and its drop-ins, each after its file's name
    type: lines
    static: true
    reads: [/etc/containerd/config.toml, /etc/containerd/*.d/*.toml]
    script: |
      for f in /etc/containerd/config.toml /etc/containerd/*.d/*.toml; do
        if [ -e "$f" ]; then
          [ -r "$f" ] || exit 2
          grep -E '^[[:space:]]*(SystemdCgroup *=|systemd_cgroup *= *true)' "$f" | while read -r l; do echo "$f $l"; done
        fi
      done
  - id: node.runtimeCgroupDriver
    about: the cgroup driver that the container runtime is configured with
    type: text
    first:
      - >-
        node.runtimeUnit != 'containerd' ? '' :
        size(node.containerdCgroupLines) > 0 && node.containerdCgroupLines.all(l, l.matches('= *true')) ? 'systemd' :
        node.containerdCgroupLines.exists(l, l.matches('= *true')) ? '' :
        present(node.containerdConfig) && node.containerdConfig.matches(r'imports\s*=\s*\[[^\]]*"/(etc/[^c]|[^e])') ? '' : 'cgroupfs'
      - "node.runtimeUnit == 'crio' ? node.crioConfig.cgroup_manager : ''"
      - "node.runtimeUnit == 'docker' ? node.dockerCgroupDriver['native.cgroupdriver'] : ''"
  - id: node.kubeletCgroupDriver
    about: the cgroup driver that the kubelet is configured with
    type: text
    first:
      - node.kubeletFlags['cgroup-driver']
      - regex.extract(node.kubeletArguments.map(f, node.kubeletArguments[f]).join(' '), r'--cgroup-driver[= ](\w+)').orValue('')
      - string(node.kubeletConfig.cgroupDriver)
  # The kubelet asks by default from 1.31. containerd answers from 2.0, and so does any CRI-O of that age.
  - id: node.cgroupDriverFromRuntime
    about: whether the kubelet takes its cgroup driver from the runtime
    type: bool
    first:
      - >-
        version(node.kubeletVersion) >= version('1.31.0') &&
        (node.runtimeUnit != 'containerd' || version(node.containerdVersion) >= version('2.0.0'))

  - id: node.podResolvConf
    about: the path of the kubelet's resolvConf, whether it exists, and its name servers
    type: pairs
    static: true
    reads: [/etc/systemd/system/kubelet.service, /etc/systemd/system/kubelet.service.d/*.conf, /var/lib/kubelet/config.yaml,
      /var/lib/kubelet/kubeadm-flags.env, /etc/default/kubelet, /etc/sysconfig/kubelet, /etc/kubernetes/kubelet.env,
      /run/systemd/resolve/resolv.conf, /etc/resolv.conf, /etc/kubernetes/*resolv*]
    script: |
      p=$(cat /etc/systemd/system/kubelet.service /etc/systemd/system/kubelet.service.d/*.conf /etc/kubernetes/kubelet.env \
        /var/lib/kubelet/kubeadm-flags.env /etc/default/kubelet /etc/sysconfig/kubelet 2>/dev/null |
        grep -v '^[[:space:]]*#' | grep -oE 'resolv-conf[= ]"?/[^" ]+' | tail -n 1)
      if [ -z "$p" ]; then p=$(grep -sE '^resolvConf: *.?/' /var/lib/kubelet/config.yaml); fi
      p=$(echo "$p" | grep -oE '/[A-Za-z0-9_./-]+' | head -n 1)
      if [ -z "$p" ]; then absent; fi
      echo "path=$p"
      if [ -e "$p" ]; then
        echo "exists=yes"
        echo "nameservers=$(sed -n 's/^nameserver[[:space:]]*//p' "$p" | tr '\n' ' ')"
      else
        echo "exists=no"
      fi
  - id: node.podNameservers
    about: the name servers that the kubelet hands to CoreDNS
    type: lines
    first:
      - node.podResolvConf.nameservers.split(' ')
      - node.nameservers
  - id: node.cpuManagerState
    about: the CPU manager's checkpoint
    type: yaml
    seldom: true
    varies: '^(checksum|entries|defaultCpuSet)\b.*'
    static: true
    files: [/var/lib/kubelet/cpu_manager_state]
  - id: node.memoryManagerState
    about: the memory manager's checkpoint
    type: yaml
    seldom: true
    varies: '^(checksum|entries|machineState)\b.*'
    static: true
    files: [/var/lib/kubelet/memory_manager_state]

  - id: node.cniBinaries
    about: the CNI plugins in /opt/cni/bin
    type: lines
    seldom: true
    static: true
    files: [/opt/cni/bin]
    script: ls "$f/"
  - id: node.cniConfigFile
    about: the CNI configuration that the runtime uses, which is the first by name
    type: text
    seldom: true
    static: true
    files: &cniConfig [/etc/cni/net.d/*.conf*, /etc/cni/net.d/*.json]
    script: echo "$f"
  # The file may hold a token, so only these values are read.
  - id: node.cniSubnets
    about: the subnets written in the CNI configuration
    type: lines
    seldom: true
    varies: '.*'
    static: true
    files: *cniConfig
    script: grep -oE '"subnet" *. *"[0-9a-f.:/]+"' "$f" | some grep -oE '[0-9a-f][0-9a-f.:]+/[0-9]+'
  - id: node.flannelSubnet
    about: the subnet that flannel leased for the node
    type: pairs
    seldom: true
    varies: '^FLANNEL_(IPV6_)?SUBNET.*'
    static: true
    files: [/run/flannel/subnet.env]
  - id: node.bridgeSubnets
    about: the subnets that the bridge cni0 is meant to serve
    type: lines
    varies: '.*'
    first:
      - "size(node.cniSubnets) > 0 ? node.cniSubnets : [node.flannelSubnet.FLANNEL_SUBNET]"
      - "[node.flannelSubnet.FLANNEL_SUBNET]"
  - id: node.podLeases
    about: the number of pod addresses that host-local has given out
    type: number
    seldom: true
    varies: '.*'
    static: true
    reads: [/var/lib/cni/networks/*]
    files: [/var/lib/cni/networks]
    script: ls "$f"/* | some grep -cE '^[0-9a-f]+[.:][0-9a-f.:]+$'

  - id: cluster.ailingSystemPods
    about: the names of the pods in kube-system that should be ready and are not
    type: lines
    first:
      - >-
        cluster.systemPods.filter(p, p.?status.phase.orValue('') != 'Succeeded' &&
          !p.?status.conditions.orValue([]).exists(c, c.type == 'Ready' && c.status == 'True')).map(p, string(p.metadata.name))
  - id: node.imagePullErrors
    about: why the node's pods in kube-system wait for an image
    type: lines
    first:
      - >-
        cluster.systemPods.filter(p, p.?spec.nodeName.orValue('') == node.object.metadata.name)
          .map(p, p.?status.initContainerStatuses.orValue([]) + p.?status.containerStatuses.orValue([])).flatten()
          .filter(s, s.?state.waiting.reason.orValue('') in ['ErrImagePull', 'ImagePullBackOff'])
          .map(s, string(s.state.waiting.?message.orValue(s.image)))
  # A network add-on outside kube-system shows only in events.
  - id: node.imagePullsMayFail
    about: whether anything suggests that the node still cannot pull an image
    type: bool
    first:
      - >-
        !node.ready || size(node.imagePullErrors) > 0 ||
        cluster.events.exists(e, e.?message.orValue('').matches('(?i)pull'))
