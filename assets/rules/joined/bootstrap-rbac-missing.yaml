version: 1
id: bootstrap-rbac-missing
title: the bootstrap token is accepted, but lacks the rights to join
stage: joined
severity: critical
why: >-
  The token's groups must be allowed to request a certificate, to have it approved and, with kubeadm, to read the
  cluster's configuration. A binding is missing, or names another group than the token has.
advice: |-
  Bind the token's group to the ClusterRoles system:node-bootstrapper and system:certificates.k8s.io:certificatesigningrequests:nodeclient.
  With kubeadm, kubeadm init phase bootstrap-token makes them all again. Karpenter's controller does so within five minutes, but never corrects one that was altered.
settle: kubectl auth can-i create csr --as system:bootstrap:check --as-group system:bootstrappers:kubeadm:default-node-token
match:
  - decisive: 'User "(?P<user>system:bootstrap:\w+|kubelet-bootstrap)" cannot (create|get|list) (resource ")?(certificatesigningrequests|configmaps|nodes)'
    # A kubelet that runs on its bootstrap identity is refused everything else as a matter of course.
    unless: Failed to (list|watch)|reflector|Unable to register node
    quiet: 5m
  - decisive: 'cannot create certificate signing request: .*User "'
    unless: 'User "system:(anonymous|node:)'
    quiet: 5m
  - decisive: 'User "system:anonymous" cannot get (resource "configmaps"|configmaps).* namespace "kube-public"'
    quiet: 5m
clear:
  - milestone: registered
  - milestone: kubeadm-succeeded
# kubeadm join waits minutes for an approval that takes a second.
when: >-
  node.bootstrapping && node.tokenValid &&
  (node.settled || node.waitingRequests.exists(c, now - timestamp(c.metadata.creationTimestamp) > duration('20s')))
checks:
  - claim: no binding lets the token request a certificate, or approves it
    holds: >-
      !node.tokenBindings.exists(r, r.contains('bootstrap') || r == 'cluster-admin') ||
      !node.tokenBindings.exists(r, r.endsWith(':nodeclient') || r == 'cluster-admin') && size(node.waitingRequests) > 0 ||
      unknown('the bindings for certificates are there; Roles for ConfigMaps are not read')
  - claim: the node is not a working member
    holds: "!node.working"
details:
  - {label: Token id, value: node.tokenID}
  - {label: Groups, value: "string(base64.decode(node.tokenSecrets[0].data['auth-extra-groups']))"}
  - {label: Bound to, value: "size(node.tokenBindings) == 0 ? ['nothing'] : node.tokenBindings"}
  - {label: Bootstrap mode, value: cluster.bootstrapModes}
explains:
  - {rule: csr-pending, scope: node}
  - {rule: kubelet-anonymous, scope: node}
  - {rule: kubeadm-gave-up, scope: node}
references:
  - https://kubernetes.io/docs/reference/access-authn-authz/kubelet-tls-bootstrapping/
examples:
  match:
    - 'E0603 09:15:04.100391 812 certificate_manager.go:596] "Failed while requesting a signed certificate from the control plane" err="cannot create certificate signing request: certificatesigningrequests.certificates.k8s.io is forbidden: User \"system:bootstrap:q7x2ab\" cannot create resource \"certificatesigningrequests\" in API group \"certificates.k8s.io\" at the cluster scope"'
    - 'failed to get config map: configmaps "kubeadm-config" is forbidden: User "system:bootstrap:q7x2ab" cannot get configmaps in the namespace "kube-system"'
    - 'configmaps "cluster-info" is forbidden: User "system:anonymous" cannot get resource "configmaps" in API group "" in the namespace "kube-public"'
    - 'failed to run Kubelet: cannot create certificate signing request: certificatesigningrequests.certificates.k8s.io is forbidden: User "joiner" cannot create certificatesigningrequests.certificates.k8s.io at the cluster scope'
  ignore:
    - 'failed to list *v1.Node: nodes is forbidden: User "system:kube-scheduler" cannot list resource "nodes" in API group "" at the cluster scope'
