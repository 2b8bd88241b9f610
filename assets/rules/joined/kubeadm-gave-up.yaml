version: 1
id: kubeadm-gave-up
title: kubeadm gave up waiting
stage: joined
severity: critical
symptom: true
why: >-
  kubeadm waited for the kubelet, the control plane or the API endpoint, and ran out of time. Its message is the
  same for many causes. The real one is in the kubelet's log or a control-plane container's, or shows only when the
  endpoint is tried from the node.
advice: |-
  Run kbtui on the node itself, or add its journal and /var/log/pods to these logs.
settle: kbtui scan NODE
match:
  - hint: 'error execution phase (?P<phase>[\w/-]+).*(context deadline exceeded|timed out waiting|couldn''t initialize a Kubernetes cluster|could not initialize a Kubernetes cluster|failed while waiting|could not bootstrap the admin user|would exceed context deadline)'
    quiet: 24h
  - hint: '\[kubelet-check\] (It seems like the kubelet isn''t running|The kubelet is not healthy)|couldn''t initialize a Kubernetes cluster'
    quiet: 24h
  - hint: '\[kubelet-check\] Initial timeout of \S+ passed|\[(api-check|control-plane-check)\] .* is not healthy after|error (uploading|writing) crisocket.*timed out'
    quiet: 24h
  # It is all that kubeadm's standard output says. On a live node it may be of an attempt that was given up long ago.
  - decisive: 'Unfortunately, an error has occurred'
    grace: 24h
    quiet: 24h
clear:
  - milestone: kubeadm-succeeded
  - milestone: ready
checks:
  - {claim: the node has yet to become Ready, holds: "!node.ready", veto: true}
explains:
  - {rule: cloud-init-script-failed, scope: node}
  - {rule: kubelet-config-missing, scope: node}
references:
  - https://kubernetes.io/docs/setup/production-environment/tools/kubeadm/troubleshooting-kubeadm/
examples:
  match:
    - 'Unfortunately, an error has occurred:'
    - 'error execution phase wait-control-plane: couldn''t initialize a Kubernetes cluster'
    - 'couldn''t initialize a Kubernetes cluster'
    - '[kubelet-check] The kubelet is not healthy after 4m0.000603345s'
    - '[control-plane-check] kube-apiserver is not healthy after 4m0.000603345s'
  ignore:
    - '[kubelet-check] The kubelet is healthy after 1.001803s'
