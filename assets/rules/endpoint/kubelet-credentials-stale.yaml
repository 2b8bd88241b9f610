version: 1
id: kubelet-credentials-stale
title: the kubelet's credentials are from an earlier CA
stage: endpoint
severity: critical
why: >-
  The cluster was made again, or its CA replaced, and the kubelet still holds the old kubelet.conf or the old
  client certificate. With the first it distrusts the API server; with the second the API server rejects it.
advice: |-
  Move /etc/kubernetes/kubelet.conf and /var/lib/kubelet/pki/kubelet-client* to a backup.
  On a control plane: run kubeadm init phase kubeconfig kubelet with the original configuration, and restart the kubelet.
  On a worker: join it again, with the command from kubeadm token create --print-join-command.
settle: openssl verify -CAfile /etc/kubernetes/pki/ca.crt /var/lib/kubelet/pki/kubelet-client-current.pem
match:
  # The API server does not say whose certificate it was.
  - hint: 'Unable to authenticate the request.*certificate signed by unknown authority'
when: present(node.kubeletConf)
checks:
  - claim: the kubelet's CA or client certificate is not the cluster's
    holds: >-
      !node.kubeletConf.ca.overlaps(node.currentCA) && !node.endpointTrusted ||
      cel.bind(client, present(node.kubeletClientCert) ? node.kubeletClientCert : node.kubeletConf.client,
        !client.signedBy(node.currentCA) && (client.issuer == node.currentCA.subject || !node.ready && present(node.kubeletClientCert)))
details:
  - label: ""
    columns: >-
      [node.kubeletConf.ca.overlaps(node.currentCA) ? 'The kubelet\'s certificate' : 'Trusted by kubelet.conf', 'The cluster\'s CA']
  - {label: Subject, columns: "node.kubeletPair.map(c, c.subject)"}
  - {label: Valid from, columns: "node.kubeletPair.map(c, c.notBefore)"}
  - {label: SHA-256, columns: "node.kubeletPair.map(c, c.fingerprint)"}
  - label: Client certificate
    value: >-
      node.kubeletClientCert.subject + (node.kubeletClientCert.signedBy(node.currentCA) ? ', signed' : ', not signed') + ' by the cluster\'s CA'
explains:
  - {rule: node-unauthorized, scope: node}
  - {rule: api-ca-mismatch, scope: node}
  - {rule: kubelet-anonymous, scope: node}
references:
  - https://kubernetes.io/docs/setup/production-environment/tools/kubeadm/troubleshooting-kubeadm/#kubelet-client-cert
examples:
  match:
    - 'E0603 09:15:04.610205 1 authentication.go:75] "Unable to authenticate the request" err="x509: certificate signed by unknown authority"'
  ignore:
    - 'E0603 09:15:04.610205 1 authentication.go:75] "Unable to authenticate the request" err="invalid bearer token"'
