# Where a node's settings really live, and what a fix needs to know before it changes one.
version: 1
facts:
  - id: node.kubeletUnit
    about: the systemd unit that runs the kubelet
    type: text
    first:
      # RKE2 installs both of its units, and a node may keep the kubelet's package from an earlier life.
      - >-
        (['k3s', 'k3s-agent', 'rke2-server', 'rke2-agent']
          .filter(u, u in node.units && (node.units[u].enabled || node.units[u].state != 'inactive')) +
          ('kubelet' in node.units ? ['kubelet'] : []) + [''])[0]
  - id: node.kubeletRecovered
    about: whether the kubelet stays up, or has no cluster to run for yet
    type: bool
    first:
      - "!node.configured || node.kubeletStaysUp"
  - id: node.kubeletArguments
    about: the flags and the names of proxy variables in each file of the kubelet's unit
    type: pairs
    varies: '--provider-id[= ]\S+'
    static: true
    reads: [/usr/lib/systemd/system/kubelet.service, /usr/lib/systemd/system/kubelet.service.d/*.conf,
      /etc/systemd/system/kubelet.service, /etc/systemd/system/kubelet.service.d/*.conf, /etc/eks/kubelet/environment,
      /var/lib/kubelet/kubeadm-flags.env, /etc/default/kubelet, /etc/sysconfig/kubelet, /etc/kubernetes/kubelet.env]
    script: |
      for f in /usr/lib/systemd/system/kubelet.service /usr/lib/systemd/system/kubelet.service.d/*.conf \
        /etc/systemd/system/kubelet.service /etc/systemd/system/kubelet.service.d/*.conf \
        /var/lib/kubelet/kubeadm-flags.env /etc/default/kubelet /etc/sysconfig/kubelet \
        /etc/kubernetes/kubelet.env /etc/eks/kubelet/environment; do
        if [ -f "$f" ]; then
          [ -r "$f" ] || exit 2
          echo "$f=$(grep -v '^[[:space:]]*[#;]' "$f" | tr -d "\"'" |
            grep -oE '[-]-[a-z][a-z0-9-]*([= ][^- ][^ ]*)?|NO_PROXY=|no_proxy=' | tr '\n' ' ')"
        fi
      done
  - id: node.kubeletConfigFile
    about: the one file that holds the kubelet's configuration
    type: text
    first:
      # What a --config-dir holds would override an edit.
      - >-
        cel.bind(all, node.kubeletArguments.map(f, node.kubeletArguments[f]).join(' '),
          cel.bind(given, regex.extractAll(all, r'--config[= ](/\S+)').distinct(),
            all.contains('--config-dir') || size(given) > 1 ? '' : size(given) == 1 ? given[0] :
            '/var/lib/kubelet/config.yaml' in node.files ? '/var/lib/kubelet/config.yaml' : ''))
  - id: node.resolvConfFlagFiles
    about: the files that give the kubelet --resolv-conf
    type: lines
    first:
      - node.kubeletArguments.filter(f, node.kubeletArguments[f].contains('--resolv-conf')).sort()
  - id: node.resolvConfs
    about: each of the usual resolv.conf files that exists, followed by its name servers
    type: lines
    seldom: true
    static: true
    reads: [/run/systemd/resolve/resolv.conf, /run/NetworkManager/no-stub-resolv.conf, /etc/resolv.conf]
    script: |
      for f in /run/systemd/resolve/resolv.conf /run/NetworkManager/no-stub-resolv.conf /etc/resolv.conf; do
        if [ -f "$f" ]; then echo "$f $(sed -n 's/^nameserver[[:space:]]*//p' "$f" | tr '\n' ' ')"; fi
      done
  - id: node.upstreamResolvConf
    about: a resolv.conf whose name servers are neither loopback nor the cluster's own
    type: text
    first:
      - >-
        cel.bind(own, present(node.kubeletConfig) ? node.kubeletConfig.?clusterDNS.orValue([]) : [],
          (node.resolvConfs.map(l, regex.extractAll(l, r'\S+'))
            .filter(w, size(w) > 1 && !w.exists(s, s.matches(r'^(127\.|::1$|0\.0\.0\.0$)') || s in own)).map(w, w[0]) + [''])[0])

  - id: node.swapAreas
    about: the name, the kilobytes in use and the priority of each active swap area
    type: objects
    first:
      - >-
        node.swaps.map(l, regex.extractAll(l, r'\S+')).map(w, {'name': dyn(w[0]), 'used': dyn(int(w[3])), 'priority': dyn(int(w[4]))})
  - id: node.swapUnits
    about: the enabled services and generated zram units that turn swap on, and "masked" if swap.target is
    type: lines
    seldom: true
    script: |
      for f in /etc/systemd/system/*.wants/*.service /run/systemd/generator/dev-zram*.swap; do
        case ${f##*/} in
        zram-config.service | zramswap.service | zram-swap.service | dphys-swapfile.service | dev-zram[0-9]*.swap) echo "${f##*/}" ;;
        esac
      done
      if [ -L /etc/systemd/system/swap.target ]; then echo masked; fi
  - id: node.kernelModules
    about: whether each module that Kubernetes may need is "built-in", "loadable" or "barred" for the running kernel
    type: pairs
    slow: true
    script: |
      wanted='br_netfilter|overlay|vxlan|veth|wireguard|ipip|geneve|ip_tables|iptable_nat|nf_tables|nf_nat|nf_conntrack|ip_vs|ip_set|xt_[A-Za-z]+'
      mark() { while read -r m; do m=${m##*[/ ]}; echo "${m%.ko}=$1"; done; }
      d=/lib/modules/$(uname -r)
      grep -soE "^[^:]*/($wanted)[.]ko" "$d/modules.dep" | mark loadable
      grep -hsE '^blacklist |^install +[^ ]+ +[^ ]*(true|false)' /etc/modprobe.d/*.conf /lib/modprobe.d/*.conf |
        grep -oE "^[a-z]+ +($wanted)( |\$)" | mark barred
      grep -soE "/($wanted)[.]ko" "$d/modules.builtin" | mark built-in
  - id: node.timeUnit
    about: the time service that runs, or else the one that is enabled or installed
    type: text
    first:
      # By name, chrony and ntpd come before systemd-timesyncd, which is often only there with the system.
      - >-
        cel.bind(units, node.units.filter(u, u.matches('^(chronyd?|(open)?ntp(d|sec)?|systemd-timesyncd)$')).sort(),
          (units.filter(u, node.units[u].state == 'active') + units.filter(u, node.units[u].enabled) + units + [''])[0])

  - id: node.containerdCRI
    about: the status that the running containerd gives for its CRI plugin
    type: text
    slow: true
    script: |
      need ctr
      first /run/containerd/containerd.sock
      plugins=$(limit ctr --connect-timeout 1s plugins ls) || exit
      echo "$plugins" | grep -E '^io.containerd.grpc.v1 +cri ' | some grep -oE '(ok|error|skip) *$'
  - id: node.runtimeServes
    about: whether the runtime runs and, where it can be asked, serves the CRI
    type: bool
    first:
      - >-
        present(node.runtimeUnit) && node.runtimeUnit != 'containerd' ? node.runtimeRunning :
        'containerd' in node.processes && (!present(node.containerdCRI) || node.containerdCRI == 'ok')

  - id: node.pods
    about: the node's pods in kube-system that are not on their way out
    type: objects
    first:
      - >-
        cluster.systemPods.filter(p, p.?spec.nodeName.orValue('') == node.object.metadata.name && !has(p.metadata.deletionTimestamp))
  - id: node.vipInterfaces
    about: the interfaces that have an address in the network of the VIP, which is IPv4
    type: lines
    first:
      - >-
        node.addresses.filter(a, a.interface != 'lo' && a.prefix < 32 && a.ip.contains('.') && node.vip.matches('^[0-9.]+$') &&
          [0, 1, 2, 3].all(i, cel.bind(bits, a.prefix - 8 * i,
            cel.bind(step, bits <= 0 ? 256 : bits >= 8 ? 1 : [256, 128, 64, 32, 16, 8, 4, 2][bits],
              int(a.ip.split('.')[i]) / step == int(node.vip.split('.')[i]) / step)))).map(a, a.interface).distinct()
