version: 1
id: coredns-image-digest
title: kubeadm reads the CoreDNS image's digest as its version
stage: control-plane
severity: warning
why: >-
  kubeadm 1.19 to 1.29 take whatever follows the last colon of the CoreDNS Deployment's image for its version. With
  a digest there, kubeadm upgrade fails, and so does init against the existing cluster. An admission webhook that
  pins images, such as Connaisseur, usually put it there.
advice: |-
  Exempt kube-system from the webhook first: for Connaisseur, label it securesystemsengineering.connaisseur/webhook=ignore. That stops signature checks in the namespace.
  Then set the Deployment's image to its tag without the digest. The label alone changes nothing, and ignoring the preflight errors only postpones the failure.
settle: kubectl -n kube-system get deployment -l k8s-app=kube-dns -o jsonpath='{..image}'
match:
  - decisive: 'start version ''(?P<digest>[0-9a-f]{64})'' not supported'
clear:
  - milestone: kubeadm-succeeded
when: present(node.apiServer) && cluster.dnsImage.contains('@sha256:')
checks:
  - claim: the Deployment's image has a digest
    holds: cluster.dnsImage.contains('@sha256:')
  - claim: kubeadm is 1.19 to 1.29
    holds: version(node.kubeadmVersion) >= version('1.19') && version(node.kubeadmVersion) < version('1.30')
details:
  - {label: Image, value: cluster.dnsImage}
  - {label: kubeadm, value: node.kubeadmVersion}
  - label: Webhooks that may change it
    value: >-
      cluster.mutatingWebhooks.filter(c, c.?webhooks.orValue([]).exists(w, w.?rules.orValue([]).exists(r,
        r.resources.exists(name, name in ['deployments', '*', '*/*'])))).map(c, c.metadata.name)
explains:
  - {rule: kubeadm-gave-up, scope: node}
references:
  - https://github.com/kubernetes/kubernetes/pull/122967
examples:
  match:
    - '[ERROR CoreDNSUnsupportedPlugins]: start version ''0f3c9a7be1d24c58a6b07e91f2d3c4b5a69788796a5b4c3d2e1f00112233aabb'' not supported'
  ignore:
    - '[ERROR CoreDNSUnsupportedPlugins]: start version ''1.11.3'' not supported'
