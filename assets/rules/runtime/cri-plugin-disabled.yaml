version: 1
id: cri-plugin-disabled
title: the runtime does not serve the CRI that Kubernetes needs
stage: runtime
severity: critical
why: >-
  The socket answers, but not as a Kubernetes runtime. Docker's containerd.io package ships with the CRI plugin in
  disabled_plugins. Otherwise the plugin failed to load, or the runtime is too old: Kubernetes 1.26 and later need CRI v1,
  which came with containerd 1.6 and cri-dockerd 0.3.
advice: |-
  Take cri out of disabled_plugins in /etc/containerd/config.toml, then run systemctl restart containerd.
  If it is not there, look for "failed to load plugin" in containerd's journal, and check containerd --version.
settle: ctr plugins ls | grep cri
match:
  - decisive: '(failed to run Kubelet|failed to create kubelet).*(unknown service runtime\.v1|CRI v1 \w+ API is not implemented)'
    dies: true
  - decisive: 'unknown service runtime\.v1\w*\.(Runtime|Image)|CRI v1 (runtime|image) API is not implemented'
    unless: 'failed to run Kubelet|failed to create kubelet|WARNING|factory'
    quiet: 10m
  - decisive: 'failed to load plugin.*io\.containerd\.grpc\.v1\.cri'
  - hint: 'unknown service runtime\.|Unimplemented desc = unknown service ?$|disabled_plugins = \[ ?"(io\.containerd\.grpc\.v1\.)?cri"'
    unless: 'factory|# ?disabled_plugins'
clear:
  - milestone: runtime-reached
  - milestone: kubeadm-succeeded
  - milestone: ready
  # Only the CRI plugin prints this.
  - {line: Start snapshots syncer, from: containerd}
when: node.settled && node.configured && node.runtimeUnit == 'containerd' && node.criDisabled && !node.kubeletStaysUp
checks:
  - claim: containerd's configuration disables the CRI plugin
    holds: node.criDisabled || unknown('the plugin is not disabled, so it failed to load or is too old')
  - {claim: the node does not work, holds: "node.criDisabled && node.runtimeUnit == 'containerd' || !(node.ready && node.kubeletStaysUp)", veto: true}
details:
  - {label: containerd, value: node.containerdVersion}
  - {label: Kubelet, value: node.kubeletVersion}
explains:
  - {rule: runtime-down, scope: node}
references:
  - https://kubernetes.io/docs/setup/production-environment/container-runtimes/#containerd
examples:
  match:
    - 'E0603 09:15:02.101 812 run.go:72] "command failed" err="failed to run Kubelet: validate service connection: CRI v1 runtime API is not implemented for endpoint \"unix:///run/containerd/containerd.sock\""'
    - 'level=fatal msg="getting status of runtime: rpc error: code = Unimplemented desc = unknown service runtime.v1alpha2.RuntimeService"'
    - 'level=warning msg="failed to load plugin io.containerd.grpc.v1.cri" error="failed to create CRI service"'
    - 'disabled_plugins = ["cri"]'
  ignore:
    - '"RuntimeConfig from runtime service failed" err="rpc error: code = Unimplemented desc = unknown method RuntimeConfig for service runtime.v1.RuntimeService"'
  clear:
    - 'containerd[611]: level=info msg="Start snapshots syncer"'
