apiVersion: k0s.k0sproject.io/v1beta1
kind: ClusterConfig
spec: {}
---
apiVersion: k0sctl.k0sproject.io/v1beta1
kind: Cluster
spec:
  hosts:
    - role: controller+worker
      hostname: cp1
      ssh: &login
        address: 192.0.2.1
        user: ${NODE_USER}
        keyPath: ~/.ssh/nodes
        bastion:
          address: 2001:db8::1
          port: ${KBTUI_TEST_UNSET:-2222}
          keyPath: ~/.ssh/gate
          bastion: {address: outer, user: $NODE_USER}
    - role: worker
      ssh:
        <<: *login
        address: 192.0.2.2
        bastion:
    - role: worker
      ssh: {address: 192.0.2.3, port: 9022}
    - role: Worker
      ssh: {address: 192.0.2.3, port: 9023, user: "${KBTUI_TEST_UNSET}"}
    - role: storage
      openSSH:
        address: alias
        configPath: ssh/config
        options: {ForwardAgent: false}
    - role: worker
      winRM: {address: 192.0.2.5}
    - role: single
      localhost: {enabled: true}
