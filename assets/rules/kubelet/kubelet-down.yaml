version: 1
id: kubelet-down
title: the kubelet is configured, but is not running
stage: kubelet
severity: critical
symptom: true
why: >-
  The node has been given a cluster, and its kubelet is stopped or has failed.
advice: |-
  Read its last lines with journalctl -u kubelet -n 50, then start it with systemctl enable --now kubelet.
settle: systemctl status kubelet
match:
  - hint: 'Unit (file )?kubelet\.service (not found|could not be found|does not exist|is masked)|kubelet\.service: Start request repeated too quickly|couldn.t start the kubelet service'
clear:
  - milestone: kubelet-started
when: node.settled && node.configured && !node.kubeadmRunning
checks:
  - claim: kubelet.service is stopped or has failed
    holds: >-
      node.units.kubelet.state in ['inactive', 'failed'] && !node.processes.exists(p, p.matches('^(kubelet|k3s|rke2)'))
details:
  - {label: Unit, value: "node.units.kubelet.state + ', ' + (node.units.kubelet.enabled ? 'enabled' : 'not enabled')"}
explains:
  - {rule: apiserver-down, scope: node}
  - {rule: node-not-ready, scope: node}
fixes:
  - id: start-kubelet
    title: start the kubelet, now and at every boot
    risk: Someone may have stopped it on purpose, as for a restore of etcd. The node's pods start again, and undo stops the kubelet.
    requires:
      - claim: the kubelet is a service of its own
        holds: node.kubeletUnit == 'kubelet'
      - claim: the container runtime is running
        holds: node.runtimeRunning
        veto: true
    steps:
      - run: {command: [systemctl, start, kubelet], undo: [systemctl, stop, kubelet]}
        disruptive: true
      - if: "!node.units.kubelet.enabled"
        run: {command: [systemctl, enable, kubelet], undo: [systemctl, disable, kubelet]}
    verify:
      - claim: the kubelet stays up
        holds: node.kubeletStaysUp
      - claim: the cluster hears from the node
        holds: "!node.unheard"
        veto: true
    within: 90s
references:
  - https://kubernetes.io/docs/tasks/debug/debug-cluster/
examples:
  match:
    - 'Failed to restart kubelet.service: Unit kubelet.service is masked.'
  ignore:
    - 'systemd[1]: Stopped kubelet.service - kubelet: The Kubernetes Node Agent.'
