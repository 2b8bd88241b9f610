version: 1
id: cgroup-driver-mismatch
title: the kubelet and the runtime use different cgroup drivers
stage: runtime
severity: critical
why: >-
  Both must manage cgroups the same way. With Docker the kubelet says so and exits. With containerd nothing may be logged:
  pods start, are killed within minutes and start again, etcd and the API server among them.
advice: |-
  Use systemd for both: cgroupDriver: systemd for the kubelet, and SystemdCgroup = true in containerd's runc options, cgroup_manager = "systemd" for CRI-O or native.cgroupdriver=systemd for Docker.
  Then restart the runtime and the kubelet.
settle: grep -i cgroupDriver /var/lib/kubelet/config.yaml; containerd config dump | grep SystemdCgroup
match:
  - decisive: 'kubelet cgroup driver: \S+ is|different from docker cgroup|misconfiguration: kubelet cgroup'
    dies: true
  - decisive: 'expected cgroupsPath to be|"slice:prefix:name"|did not receive slice as parent|cgroupfs manager received slice as parent|cgroup-parent for systemd cgroup|should be a valid slice named|systemd cgroup flag passed, but systemd support|invalid slice name: /?kubepods'
    quiet: 3m
  # One such event follows any reboot; a run of them is the only trace that containerd leaves.
  - hint: '\(x(\d\d+|[3-9]) over .*Pod sandbox changed, it will be killed and re-created'
  - hint: '\(x(\d\d+|[4-9]) over .*Stopping container (etcd|kube-(apiserver|controller-manager|scheduler|proxy))\b'
clear:
  - milestone: kubeadm-succeeded
when: node.settled && node.configured && node.kubeletCgroupDriver != node.runtimeCgroupDriver
checks:
  - claim: the two are configured with different drivers
    holds: node.kubeletCgroupDriver != node.runtimeCgroupDriver
  - claim: the kubelet does not take its driver from the runtime
    holds: "!node.cgroupDriverFromRuntime || node.runtimeUnit == 'docker' && unknown('only newer cri-dockerd reports its driver')"
details:
  - {label: Kubelet, value: node.kubeletCgroupDriver}
  - {label: Runtime, value: "node.runtimeCgroupDriver + ' (' + node.runtimeUnit + ')'"}
explains:
  - {rule: component-crashing, scope: node}
references:
  - https://kubernetes.io/docs/setup/production-environment/container-runtimes/#cgroup-drivers
examples:
  match:
    - 'Normal Killing 20s (x7 over 14m) kubelet Stopping container kube-proxy'
    - 'E0603 09:15:02.101 812 server.go:302] "Failed to run kubelet" err="failed to run Kubelet: misconfiguration: kubelet cgroup driver: \"systemd\" is different from docker cgroup driver: \"cgroupfs\""'
    - 'OCI runtime create failed: runc create failed: expected cgroupsPath to be of format "slice:prefix:name" for systemd cgroups, got "/kubepods/burstable/pod1f0c/9ab2" instead'
    - 'Normal SandboxChanged 40s (x9 over 21m) kubelet Pod sandbox changed, it will be killed and re-created.'
  ignore:
    - '[WARNING IsDockerSystemdCheck]: detected "cgroupfs" as the Docker cgroup driver. The recommended driver is "systemd".'
    - 'I0603 09:15:02.101 812 server.go:1437] "Using cgroup driver setting received from the CRI runtime" cgroupDriver="systemd"'
    - 'Normal SandboxChanged 2m kubelet Pod sandbox changed, it will be killed and re-created.'
