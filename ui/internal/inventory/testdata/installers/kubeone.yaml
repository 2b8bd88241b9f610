apiVersion: kubeone.k8c.io/v1beta2
kind: KubeOneCluster
controlPlane:
  hosts:
    - publicAddress: 192.0.2.1
      privateAddress: 10.0.0.1
      hostname: cp1
      sshPort: 2222
      sshAgentSocket: env:SSH_AUTH_SOCK
staticWorkers:
  hosts:
    - publicAddress: ""
      privateAddress: 10.0.0.2
      sshUsername: ubuntu
      sshPrivateKeyFile: keys/nodes
      sshCertFile: keys/node cert.pub
      bastion: 192.0.2.254
