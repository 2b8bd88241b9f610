# How the collectors of support archives lay out what they save. probes/internal/collector/layout.go explains the keys.
version: 1
layouts:
  # Files that lie at their own path, below a copy of a machine's root.
  - id: root
    files:
      - {path: etc/hostname, fact: node.hostname}
      - {path: etc/machine-id, fact: node.machineID}
      - {path: (etc|usr/lib)/os-release, fact: node.os}
      - {path: etc/resolv.conf, fact: node.nameservers, lines: &nameservers '^nameserver\s+(\S+)'}
      - {path: proc/uptime, fact: node.uptime}
      - {path: proc/swaps, fact: node.swaps, lines: '^/.*'}
      - {path: run/flannel/subnet.env, fact: node.flannelSubnet}
      - {path: var/lib/kubelet/cpu_manager_state, fact: node.cpuManagerState}
      - {path: var/lib/kubelet/memory_manager_state, fact: node.memoryManagerState}
      - {path: var/lib/kubelet/config.yaml, fact: node.kubeletConfig}
      - {path: etc/(default|sysconfig)/kubelet|var/lib/kubelet/kubeadm-flags.env, fact: node.kubeletLaunch}
      - {path: etc/containerd/config.toml, fact: node.containerd, with: &containerdMain main=/etc/containerd/config.toml}
      - {path: 'etc/containerd/.+/[^/]+\.toml', fact: node.containerd}
      - {path: etc/kubernetes/kubelet.conf, fact: node.kubeletConf, lines: &server 'server: \S+'}
      - {path: etc/kubernetes/bootstrap-kubelet.conf, fact: node.bootstrapConf, lines: *server}
      - {path: etc/kubernetes/admin.conf, fact: node.adminConf, lines: *server}
      - {path: etc/kubernetes/controller-manager.conf, fact: node.controllerManagerConf, lines: *server}
      - {path: 'etc/kubernetes/manifests/[^./][^/]*', fact: node.staticPods, with: folder=0 /etc/kubernetes/manifests}
      - {path: etc/kubernetes/manifests/kube-apiserver.yaml, fact: node.apiServer}
      - {path: etc/kubernetes/manifests/etcd.yaml, fact: node.etcd}
      - {path: 'etc/kubernetes/manifests/kube-vip.ya?ml', fact: node.kubeVip}
      - {path: 'var/log/(syslog|messages|daemon\.log|kern\.log|dpkg\.log|azure|vmware-imc/|aws-routed-eni/|karpenter-).*'}
      - {path: 'var/log/(auth\.log|secure|cron|mail).*', is: other-log}
      - {path: 'var/log/audit/audit\.log.*', program: audit}
      - {path: 'var/log/(?:pods|containers)/.*'}
      - {path: '(etc|proc|sys|run|usr)/.*', is: nothing}

  - id: sosreport
    name: a sos report
    recognise: [[sos_commands], [sos_logs, etc], [sos_reports, etc]]
    also: [root]
    files:
      - {path: sos_commands/host/hostname, fact: node.hostname}
      - {path: 'sos_commands/date/date(_--utc)?', is: date}
      - {path: sos_commands/host/uptime, is: uptime}
      - {path: sos_commands/kernel/sysctl_-a, is: sysctls}
      - {path: sos_commands/networking/ip_-o_addr, fact: node.addresses}
      - {path: sos_commands/containerd/containerd_config_dump, fact: node.containerd, as: dump}
      - {path: 'sos_commands/(systemd/systemctl_list-units|[^/]+/systemctl_status_.*)', is: printed}
      - {path: 'sos_commands/systemd/systemctl_show_.?service_--all', is: properties}
      - {path: 'sos_commands/crio/crictl_ps_-a', is: printed}
      - {path: 'sos_commands/(kubernetes|microk8s|openshift)/.*get_-o_json_.*(nodes|pods|events|daemonsets|deployments)', is: objects}
      - {path: 'sos_commands/(kubernetes|microk8s|openshift)/.*_get_nodes', is: printed, kind: Node}
      - {path: 'sos_commands/(kubernetes|microk8s|openshift)/.*_(get_--all-namespaces.true_(pods|events)|describe_(node|pods)_.*)', is: printed}
      - {path: 'sos_(commands|strings)/kubernetes/.*--namespace.(?P<namespace>[^_]+)_logs_(?P<pod>[^_]+?)(_-c_(?P<container>.+?))?(\.tailed)?', is: api-log}
      # What is over a size limit lies in sos_strings.
      - {path: 'sos_strings/[^/]+/var\.log\.pods\.(?P<namespace>[^_]+)_(?P<pod>[^_]+)_[^.]+\.(?P<container>[^.]+)\..*'}
      - {path: 'sos_strings/[^/]+/var\.log\.containers\.(?P<pod>[^_]+)_(?P<namespace>[^_]+)_(?P<container>[^.]+)-[0-9a-f]+\..*'}
      - {path: 'sos_strings/[^/]+/var\.log\.audit\.audit\.log.*', program: audit}
      # The whole journal comes first, so that a unit's lines stay beside systemd's about it.
      - {path: 'sos_(commands|strings)/logs/journalctl_--no-pager(_--catalog)?(\.\w+)?', name: journal}
      - {path: 'sos_(commands|strings)/logs/journalctl_--no-pager(_--catalog)?_--boot(_-1)?(\.\w+)?'}
      - {path: 'sos_(commands|strings)/(kubernetes|containerd|crio|docker|etcd|microk8s|k3s|rke2|cloud_init|openshift|keepalived|haproxy)/journalctl_.*'}
      - {path: 'sos_strings/[^/]+/var\.log\.(syslog|messages|daemon\.log|kern\.log|cloud-init).*'}
      - {path: sos_commands/kernel/dmesg}
      - {path: 'sos_(commands|logs|reports|strings)[/.].*', is: nothing}

  # The folder around the report of each machine.
  - id: sos-collect
    name: a sos report
    recognise: [[sos_logs]]
    files:
      - {path: 'sos_(logs|reports)/.*', is: nothing}

  - id: troubleshoot
    name: a troubleshoot.sh bundle
    recognise: [[cluster-resources], [host-collectors]]
    files:
      - {path: cluster-resources/nodes.json, is: objects, kind: Node}
      - {path: 'cluster-resources/pods/[^/]+\.json', is: objects, kind: Pod}
      - {path: 'cluster-resources/events/[^/]+\.json', is: objects, kind: Event}
      - {path: 'cluster-resources/daemonsets/kube-system\.json', is: objects, kind: DaemonSet}
      - {path: 'cluster-resources/deployments/kube-system\.json', is: objects, kind: Deployment}
      - {path: 'cluster-resources/pods/logs/(?P<namespace>[^/]+)/(?P<pod>[^/]+)/(?P<container>[^/]+?)(?P<previous>-previous)?\.log', is: api-log}
      # Of several hosts, each has a folder: below host-collectors, or in earlier releases below that of each collector.
      - {path: host-collectors/system/node_list.json, is: hosts, lines: '[\[,]\s*"([^"]+)"'}
      - {path: 'host-collectors/((?P<node>[^/]+)/system|system(/(?P<node>[^/]+))?)/hostos_info.json', fact: node.hostname, lines: '"name": ?"([^"]+)"'}
      - {path: 'host-collectors/((?P<node>[^/]+)/(system|run-host)|(system|run-host)(/(?P<node>[^/]+))?)/sysctl(-all)?\.(json|txt)', is: sysctls}
      - {path: 'host-collectors/((?P<node>[^/]+)/)?run-host/uptime\.txt', is: uptime}
      - {path: 'host-collectors/((?P<node>[^/]+)/run-host|run-host(/(?P<node>[^/]+))?)/(systemctl-.*status|crictl-ps.*)\.txt', is: printed}
      # The mark before a failed unit moves its words one field on.
      - path: &services 'host-collectors/((?P<node>[^/]+)/system|system(/(?P<node>[^/]+))?)/systemctl_services\.json'
        is: printed
        with: &unitHeader UNIT LOAD ACTIVE SUB DESCRIPTION
        lines: '"Unit": ?"([^"]+\.service)",\s*"Load": ?"(\S+?)",\s*"Active": ?"(\S+?)",\s*"Sub": ?"(\S+?)"'
        row: $1 $2 $3 $4 -
      - {path: *services, is: printed, with: *unitHeader, lines: '"Load": ?"([^"]+\.service)",\s*"Active": ?"(\S+?)",\s*"Sub": ?"failed"', row: $1 $2 failed failed -}
      - {path: 'host-collectors/.*-stderr\.txt', is: nothing}
      - {path: 'host-collectors/((?P<node>[^/]+)/journald|journald(/(?P<node>[^/]+))?)/[^/]+\.txt'}
      - {path: 'host-collectors/((?P<node>[^/]+)/run-host|run-host(/(?P<node>[^/]+))?)/(journalctl|dmesg)[^/]*\.txt'}
      - {path: 'host-collectors/((?P<node>[^/]+)/)?run-host/(crictl|docker)-logs-apiserver(?P<previous>-previous)?\.txt', namespace: kube-system, container: kube-apiserver}
      - {path: 'host-collectors/((?P<node>[^/]+)/)?run-host/(crictl|docker)-logs-(?P<container>etcd|kube-[^/]+?)(?P<previous>-previous)?\.txt', namespace: kube-system}
      - {path: 'host-collectors/((?P<node>[^/]+)/)?syslog/[^/]+'}
      - {path: 'host-collectors/((?P<node>[^/]+)/)?audit-logs/[^/]+', program: audit}
      - {path: 'host-collectors/.*audit\.log.*', is: nothing}
      - {path: 'host-collectors/.*\.log(\.[^/]*)?'}
      - {path: '.*\.log', is: other-log}

  - id: cluster-info
    name: a cluster-info dump
    recognise: [[nodes.json, '*/pods.json'], [nodes.yaml, '*/pods.yaml']]
    files:
      - {path: 'nodes\.(json|yaml)', is: objects, kind: Node}
      - {path: '[^/]+/pods\.(json|yaml)', is: objects, kind: Pod}
      - {path: '[^/]+/events\.(json|yaml)', is: objects, kind: Event}
      - {path: '[^/]+/daemonsets\.(json|yaml)', is: objects, kind: DaemonSet}
      - {path: '[^/]+/deployments\.(json|yaml)', is: objects, kind: Deployment}
      - {path: '(?P<namespace>[^/]+)/(?P<pod>[^/]+)/logs\.txt', is: dump}
      - {path: '[^/]+\.(txt|log|out)', is: loose}

  # Also the objects that kubectl get prints.
  - id: dump
    name: kubectl's output
    begins: >-
      \A(\s*([$#] |\S+@\S|Warning: |W\d{4} |```).*\n)*\s*(\{(\s*[\r\n]\s*"|"(apiVersion": ?"v1"|kind": ?"(Node|Pod|\w*List)"|items":))|(---\s+)?(apiVersion|kind|items):)(?s:.*)(NodeList|[nN]odeInfo|involvedObject|containerStatuses|ownerReferences|kubernetes.io/(hostname|config.seen))
    sections: '==== ((?:START|END) logs for \S.*) ====\s*$'
    files:
      - {path: '(END .*)?', is: objects}
      - {path: 'START logs for (container (?P<container>\S+) of pod )?(?P<namespace>[^/\s]+)/(?P<pod>\S+)', is: api-log}

  - id: minikube
    name: minikube's logs
    begins: '(?m)^(\* )?==> (Audit|Last Start|Docker|CRI-O|containerd|container status|describe nodes|dmesg|kubelet|(coredns|etcd|kube-\S+) \[\w+\]) <==\s*$'
    sections: '^(?:\* )?==> (\S.*) <==\s*$'
    files:
      - {path: Audit, is: nothing}
      - {path: kernel, fact: node.hostname, lines: '^Linux (\S+) \d'}
      - {path: kernel, is: uptime}
      - {path: describe nodes, is: printed, kind: Node}
      - {path: container status, is: printed}
      # This is written on the machine that runs minikube, in its own zone.
      - {path: Last Start, undated: true}
      - {path: '(?P<container>\S+) \[\w+\]', namespace: kube-system}
      - {path: '.*'}

  - id: kind
    name: kind's logs
    recognise: [[kind-version.txt], ['*/serial.log', '*/inspect.json']]
    files:
      - {path: '(?P<node>[^/]+)/inspect\.json', fact: node.hostname, lines: '"Hostname": "([^"]+)"'}
      - {path: '(?P<node>[^/]+)/journal\.log', expected: true}
      - {path: '(?P<node>[^/]+)/(kubelet|containerd|serial)\.log'}
      - {path: '(?P<node>[^/]+)/pods/.*'}
      - {path: '(?P<node>[^/]+)/containers/.*'}
      - {path: '(?P<node>[^/]+)/(images|alternatives)\.log', is: nothing}
      - {path: '(?P<node>[^/]+)/.*\.log', is: other-log}

  - id: eks
    name: the EKS collector's archive
    recognise: [[kubelet, var_log], [kubelet, system/instance-id.txt]]
    files:
      - {path: kernel/uname.txt, fact: node.hostname, lines: &uname '^Linux (\S+) '}
      - {path: sysctls/sysctl_all.txt, is: sysctls}
      - {path: networking/resolv.conf, fact: node.nameservers, lines: *nameservers}
      - {path: system/services.txt, is: printed}
      - {path: kubelet/kubeconfig.yaml, fact: node.kubeletConf, lines: *server}
      - {path: 'kubelet/(kubelet-)?config.json(.d/.+)?', fact: node.kubeletConfig}
      - {path: containerd/containerd-config.txt, fact: node.containerd, as: /etc/containerd/config.toml, with: *containerdMain}
      - {path: containerd/containerd-config.txt, fact: node.containerd, as: dump}
      - {path: kubelet/kubelet.log, expected: true}
      - {path: 'containerd/containerd-log.txt|docker/docker.log|nodeadm/.*\.log|sandbox-image/.*'}
      - {path: var_log/user-data.log, program: cloud-init}
      - {path: var_log/cron, is: other-log}
      - {path: 'var_log/(messages|syslog|cloud-init|aws-routed-eni/|kube-proxy).*'}
      - {path: kernel/dmesg.human.current}
      - {path: 'kernel/dmesg\..*'}
      - {path: kubelet/svc.log, is: nothing}

  - id: aks
    name: the AKS collector's archive
    recognise: [[collect, var/log]]
    also: [root]
    files:
      - {path: collect/sysctl.txt, is: sysctls}
      - {path: collect/systemctl-status.txt, is: printed}
      - {path: collect/proc/uptime, fact: node.uptime}

  - id: rancher
    name: the Rancher collector's archive
    recognise: [[systeminfo/hostname], [systeminfo/date]]
    files:
      - {path: systeminfo/hostname, fact: node.hostname}
      - {path: systeminfo/date, is: date}
      - {path: systeminfo/(date|uptime), is: uptime}
      - {path: systeminfo/sysctla, is: sysctls}
      - {path: systeminfo/osrelease, fact: node.os}
      - {path: systeminfo/etcresolvconf, fact: node.nameservers, lines: *nameservers}
      - {path: 'systeminfo/systemd-units|[^/]+/crictl/psa|docker/dockerpsa', is: printed}
      - {path: '[^/]+/kubectl/nodes', is: printed, kind: Node}
      - {path: '[^/]+/kubectl/(nodesdescribe|pods|events)', is: printed}
      - {path: '[^/]+/kubectl/(nodes|pods)\.json', is: objects}
      - {path: 'journald/.+'}
      - {path: 'systemlogs/(syslog|messages|kern|docker|cloud-init)[^/]*|systeminfo/dmesg'}
      - {path: 'k8s/containerlogs/.+|[^/]+/containerd.log'}
      - {path: '[^/]+/agent-logs/kubelet.*', name: kubelet.log}
      - {path: '[^/]+/(agent|server)-logs/.*', is: nothing}
      - {path: '[^/]+/podlogs/k8s_(?P<container>[^_]+)_(?P<pod>[^_]+)_(?P<namespace>[^_]+)_[^/]+'}
      - {path: '[^/]+/podlogs/(?P<joined>[^/]+?)(?P<previous>-previous)?', is: api-log}
      - {path: 'rancher/containerlogs/.+', is: other-log}

  - id: support-bundle-kit
    name: a Harvester or Longhorn support bundle
    recognise: [[yamls/cluster, metadata.yaml], [yamls/namespaced, logs]]
    files:
      - {path: yamls/cluster/v1/nodes.yaml, is: objects, kind: Node}
      - {path: 'yamls/namespaced/[^/]+/v1/(pods|events)\.yaml', is: objects}
      - {path: 'logs/(?P<namespace>[^/]+)/(?P<pod>[^/]+)/(?P<container>[^/]+)\.log(?P<previous>\.1)?', is: api-log}
      - {path: 'nodes/([^/]+\.zip/)?(?P<node>[^/]+)/logs/(rke2-.*|k3s.*|kubelet|containerd|kernel|dmesg)\.log'}
      - {path: 'nodes/([^/]+\.zip/)?(?P<node>[^/]+)/logs/.*\.log', is: other-log}

  - id: talos
    name: talosctl's archive
    recognise: [['*/controller-runtime.log'], [kubernetesResources], [cluster/kubernetesResources]]
    files:
      - {path: '(cluster/)?kubernetesResources/nodes.yaml', is: objects, kind: Node}
      - {path: '(cluster/)?kubernetesResources/systemPods.yaml', is: objects, kind: Pod}
      - {path: '(?P<node>[^/]+)/(talosR|r)esources/nodenames\..*', fact: node.hostname, lines: '^\s+nodename: (\S+)'}
      - {path: '(?P<node>[^/]+)/(kubernetes-logs/)?(?P<namespace>kube-system)/(?P<container>[^/]+?)(?P<previous>-exited)?\.log'}
      - {path: '(?P<node>[^/]+)/kubernetes-logs/(?P<namespace>[^/]+)/(?P<container>[^/]+?)(?P<previous>-exited)?\.log'}
      - {path: '(?P<node>[^/]+)/(service-logs/)?cri\.log', program: containerd}
      - {path: '(?P<node>[^/]+)/(service-logs/)?(dmesg|controller-runtime|kubelet|etcd|machined)\.log'}
      - {path: '(?P<node>[^/]+)/.*\.log', is: other-log}

  - id: microk8s
    name: a microk8s inspect report
    recognise: [['snap.microk8s.daemon-*']]
    files:
      - {path: sys/uptime, is: uptime}
      - {path: 'snap[^/]+/systemctl\.log|k8s/get-all', is: printed}
      - {path: k8s/cluster-info-dump, is: dump}
      - {path: 'snap[^/]+/journal\.log|k8s/cluster-info'}
      - {path: apparmor/dmesg}

  - id: k8s-snap
    name: a k8s inspect report
    recognise: [[k8s.kubelet], [k8s.k8sd]]
    files:
      - {path: uname.log, fact: node.hostname, lines: *uname}
      - {path: sys/uptime, is: uptime}
      - {path: 'k8s\.[^/]+/systemctl\.log|k8s-get\.log', is: printed}
      - {path: 'k8s\.[^/]+/journal\.log|sys/dmesg'}
      - {path: '.*', is: nothing}

  - id: bootstrap-gather
    name: OpenShift's bootstrap gather
    recognise: [[bootstrap/journals]]
    files:
      - {path: '(control-plane/)?(?P<node>[^/]+)/network/hostname.txt', fact: node.hostname}
      - {path: gather.log, is: hosts, lines: '^Collecting info from (\S+)'}
      - {path: resources/nodes.json, is: objects, kind: Node}
      - {path: 'resources/(pods|events)\.json', is: objects}
      - {path: '(control-plane/)?(?P<node>[^/]+)/journals/journal\.log(\.gz)?'}
      - {path: '(control-plane/)?(?P<node>[^/]+)/journals/.*'}
      - {path: '(control-plane/)?(?P<node>[^/]+)/(containers|pods)/(?P<container>[^/]+)-[0-9a-f]{12,}\.log', namespace: kube-system}
      # These outlive the bootstrap machine's own control plane.
      - {path: '(?P<node>bootstrap)/containers/bootstrap-control-plane/(?P<container>[^/]+)\.log', namespace: kube-system}
      - {path: 'control-plane/(?P<node>[^/]+)/(failed-units|unit-status/.*)\.txt', is: printed}
      - {path: '(failed-units|unit-status/.*)\.txt', is: printed, node: bootstrap}
      - {path: 'control-plane/(?P<node>[^/]+)/unit-status/.*\.log'}
      - {path: 'unit-status/.*\.log', node: bootstrap}
      - {path: '.*', is: nothing}

  - id: must-gather
    name: a must-gather
    recognise: [[cluster-scoped-resources], [namespaces, timestamp], [namespaces, nodes]]
    files:
      - {path: timestamp, is: date}
      - {path: 'cluster-scoped-resources/core/nodes(/[^/]+)?\.yaml', is: objects, kind: Node}
      - {path: 'namespaces/[^/]+/core/(pods|events)\.yaml', is: objects}
      - {path: 'namespaces/(?P<namespace>[^/]+)/pods/(?P<pod>[^/]+)/[^/]+/(?P<container>[^/]+)/logs/(current|(?P<previous>previous))\.log', is: api-log}
      - {path: 'nodes/(?P<node>[^/]+)/([^/]+_logs_kubelet(\.gz)?|dmesg)'}
      - {path: 'host_service_logs/[^/]+/(kubelet|crio)_service\.log', shared: true}
      - {path: 'host_service_logs/.*', is: other-log, shared: true}
      - {path: '.*', is: nothing}

  # The folder around that of each image.
  - id: must-gather-top
    name: a must-gather
    recognise: [[event-filter.html], ['*/cluster-scoped-resources', timestamp]]
    files:
      # A vendor's image has a layout of its own.
      - {path: '[^/]+/[^/]*nodes\.(descr|status|txt)', is: printed}

  - id: cloud-init
    name: cloud-init's logs
    recognise: [[journal.txt, version], [journal.txt, run/cloud-init], [journal.txt, dmesg.txt, cloud-init.log]]
    files:
      - {path: run/cloud-init/instance-data.json, fact: node.hostname, lines: '"local_hostname": "([\w-]+)[\w.-]*"'}
      - {path: 'journal(?P<previous>-previous)?\.txt', name: journal.txt}
      - {path: 'dmesg\.txt|(var/log/)?cloud-init[^/]*\.log.*'}
      - {path: '.*', is: nothing}
