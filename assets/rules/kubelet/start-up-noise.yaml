version: 1
id: start-up-noise
title: lines that a healthy start prints too
stage: kubelet
severity: info
why: >-
  These look like errors, and appear on nodes that come up well. They are dimmed, and kept out of the unexplained errors.
match:
  - noise: 'Image garbage collection failed once|invalid capacity 0 on image filesystem|failed to check if we have separate container filesystem|unable to find data in memory cache'
  - noise: 'container runtime status check may not have completed yet|pleg has yet to be successful'
  - noise: 'Failed to read data from checkpoint.*checkpoint is not found|RuntimeConfig from runtime service failed.*Unimplemented.*RuntimeConfig'
  - noise: 'failed to load cni during init|nodePortAddresses is unset|while getting AWS credentials NoCredentialProviders'
  - noise: 'no PriorityClass with name system-node-critical was found|Failed creating a mirror pod.*already exists'
  - noise: 'User "system:kube-(scheduler|controller-manager)" cannot (list|watch|get) '
  - noise: 'namespaces "(default|kube-system|kube-node-lease)" not found|Failed to get node when trying to set owner ref'
  - noise: 'unable to read existing bootstrap client config|port specified in controlPlaneEndpoint overrides bindPort'
  - noise: 'Cannot call Open vSwitch|Error removing lock'
  - noise: 'skip(ping)? (loading )?plugin|could not use snapshotter \w+ in metadata plugin|devmapper not configured|failed to initialize a tracing processor'
  - noise: 'Registration of the \w+ container factory failed|Flag --[\w-]+ has been deprecated|will not be pruned by the image garbage collector'
  - noise: 'Unable to read config path.*path does not exist, ignoring|pleg was last seen active 2562047h|CRI implementation should be updated to support RuntimeConfig'
  - noise: '(ContainerStatus|DeleteContainer) .*(code = NotFound|No such container)|error occurred when try to find container|RemoveStaleState: removing container'
  - noise: 'Nameserver limits (were )?exceeded|FlexVolume: driver call failed|Error dynamically probing plugins|Failed to unmarshal output for command: init'
  - noise: 'no subnet found for key: FLANNEL_|No files matching import glob pattern|Neither --kubeconfig nor --master was specified'
  - noise: 'starting server with unsynced Kubernetes API|finished without leader elect|msg="loading cgroup2? for \d'
  - noise: 'simple token is not cryptographically signed|can.t initialize ip6tables table'
  # The API server's account of a request whose client gave up.
  - noise: 'apiserver was unable to write a (fallback )?JSON response|post-timeout activity|timeout or abort while handling|not an metav1\.Status.*(Handler timeout|context canceled)'
references:
  - https://kubernetes.io/docs/setup/production-environment/tools/kubeadm/troubleshooting-kubeadm/
examples:
  ignore:
    - 'W0603 09:15:32.101 1 main.go:540] no subnet found for key: FLANNEL_SUBNET in file: /run/flannel/subnet.env'
    - 'E0603 09:15:22.101 812 dns.go:153] "Nameserver limits exceeded"'
    - 'E0603 09:15:22.101 812 log.go:32] "ContainerStatus from runtime service failed" err="rpc error: code = NotFound desc = not found"'
    - 'E0603 09:15:02.101 812 file_linux.go:61] "Unable to read config path" err="path does not exist, ignoring"'
    - 'I0603 09:15:02.101 812 factory.go:219] Registration of the crio container factory failed: no such file or directory'
    - 'level=warning msg="could not use snapshotter devmapper in metadata plugin" error="devmapper not configured"'
    - 'E0603 09:15:02.135999 812 kubelet.go:1302] Image garbage collection failed once. Stats initialization may not have completed yet'
    - 'E0603 09:15:02.151204 812 kubelet.go:2451] "Skipping pod synchronization" err="container runtime status check may not have completed yet"'
    - 'E0603 09:15:02.160877 812 manager.go:513] "Failed to read data from checkpoint" err="checkpoint is not found"'
    - 'level=error msg="failed to load cni during init, please check CRI plugin status before setting up network for pods"'
    - 'E0603 09:15:09.601442 812 kubelet.go:3221] "Failed creating a mirror pod" err="pods \"etcd-cp1\" is forbidden: no PriorityClass with name system-node-critical was found"'
    - 'E0603 09:15:08.410020 1 reflector.go:205] "Failed to watch" err="failed to list *v1.Pod: pods is forbidden: User \"system:kube-scheduler\" cannot list resource \"pods\""'
    - 'E0603 09:15:08.700310 812 controller.go:145] "Failed to ensure lease exists, will retry" err="namespaces \"kube-node-lease\" not found"'
    - 'W0603 09:14:50.117042 790 endpoint.go:57] [endpoint] WARNING: port specified in controlPlaneEndpoint overrides bindPort in the controlplane address'
    - '2021-06-03 09:15:01.300000 W | auth: simple token is not cryptographically signed'
    - 'ip6tables v1.8.7 (legacy): can''t initialize ip6tables table `nat'': Table does not exist (do you need to insmod?)'
    - 'WARNING:root:Cannot call Open vSwitch: ovsdb-server.service is not running.'
    - '[WARNING] plugin/kubernetes: starting server with unsynced Kubernetes API'
    - 'E0603 09:15:02.101 1 run.go:72] "command failed" err="finished without leader elect"'
    - 'E0603 09:15:02.101 1 writers.go:122] apiserver was unable to write a JSON response: http: Handler timeout'
