version: 1
id: swap-enabled
title: the kubelet refuses to run while swap is on
stage: host
severity: critical
why: >-
  The kubelet exits at start-up when any swap is active, unless failSwapOn is false. Swap that was only turned off
  by hand comes back at the next boot.
advice: |-
  Run swapoff -a, and comment out the swap lines in /etc/fstab. Where systemd or zram sets up swap, also run systemctl mask swap.target.
  To keep swap, set failSwapOn: false in the kubelet's configuration.
settle: cat /proc/swaps
match:
  - decisive: '\[ERROR Swap\]'
  - decisive: 'with swap on is not|please disable swap|set --fail-swap-on flag to false|/proc/swaps contained'
    unless: '\[(WARNING|ERROR) Swap\]'
    dies: true
  - hint: '\[WARNING Swap\]'
    quiet: 10m
clear:
  - milestone: kubelet-started
  - milestone: kubeadm-succeeded
  - milestone: registered
checks:
  - claim: swap is on
    holds: size(node.swaps) > 0
  - claim: no kubelet has stayed up with it
    holds: "!node.kubeletSteady"
details:
  - {label: Swap, value: node.swaps}
explains:
  - {rule: component-crashing, scope: node}
references:
  - https://kubernetes.io/docs/setup/production-environment/tools/kubeadm/install-kubeadm/#swap-configuration
examples:
  match:
    - 'E0603 09:14:37.951732 526 run.go:72] "command failed" err="failed to run Kubelet: running with swap on is not supported, please disable swap or set --fail-swap-on flag to false"'
    - 'error: failed to run Kubelet: Running with swap on is not supported, please disable swap! or set --fail-swap-on flag to false. /proc/swaps contained: [Filename'
    - '[ERROR Swap]: running with swap on is not supported. Please disable swap'
    - '[WARNING Swap]: swap is supported for cgroup v2 only. The kubelet must be properly configured to use swap.'
  ignore:
    - 'I0603 09:14:37.101732 526 flags.go:64] FLAG: --fail-swap-on="true"'
    - 'I0603 09:14:37.901732 526 swap_util.go:115] "Swap is on" /proc/swaps contents="Filename Type Size Used Priority"'
