version: 1
id: apiserver-etcd-unreachable
title: the API server gets no answer from etcd
stage: control-plane
severity: critical
symptom: true
why: >-
  The API server waits about twenty seconds for etcd, exits, and is started again. etcd is not running, has no leader,
  or is not where --etcd-servers says.
advice: |-
  Read etcd's log{{ node.distribution == 'microk8s' ? ', which here is that of snap.microk8s.daemon-k8s-dqlite' : '' ?? }}. If it is healthy, compare its --listen-client-urls with the API server's --etcd-servers.
settle: '{{ node.profile.commands.etcdLog }}'
match:
  - transient: 'dial tcp \S+:2379: ((connect|getsockopt): (connection refused|no route to host)|i/o timeout)|\[-\]etcd(-readiness)? failed|dial unix \S*kine\.sock\S*: connect: (connection refused|no such file)'
    notFrom: etcd|kubeadm
    # kubeadm's liveness probe ends the API server, and so its log, after 80s without etcd.
    grace: 60s
  - decisive: 'Error creating leases: error creating storage factory|Unable to create storage backend|ERROR ExternalEtcdVersion\].*(refused|timeout|deadline|no route)'
    dies: true
  - hint: '(Error from server|FATAL|error execution phase).*etcdserver: (request timed out|leader changed)'
clear:
  - milestone: control-plane-healthy
  - milestone: kubeadm-succeeded
when: present(node.etcd) && node.settled && node.unchangedFor > 120 && node.processes['kubelet'].age > 120 && 'kube-apiserver' in node.processes && !('etcd' in node.processes)
checks:
  - {claim: the API server is unhealthy, holds: "!node.apiServerAlive"}
details:
  - {label: --etcd-servers, value: "node.apiServer.flags['etcd-servers']"}
  - {label: etcd listens on, value: "node.etcd.flags['listen-client-urls']"}
explains:
  - {rule: component-crashing, scope: node}
  - {rule: component-unhealthy, scope: node}
  - {rule: leader-election-lost, scope: node}
  - {rule: apiserver-start-hook-failed, scope: node}
references:
  - https://kubernetes.io/docs/tasks/administer-cluster/configure-upgrade-etcd/
examples:
  match:
    - 'grpc: addrConn.createTransport failed to connect to {Addr: "127.0.0.1:2379"}. Err: "transport: Error while dialing: dial tcp 127.0.0.1:2379: connect: connection refused"'
    - 'F0603 09:15:24.100391 1 instance.go:226] Error creating leases: error creating storage factory: context deadline exceeded'
    - 'client: etcd cluster is unavailable or misconfigured; error #0: dial tcp 127.0.0.1:2379: getsockopt: connection refused'
    - 'Error from server: etcdserver: request timed out'
    - 'Error while dialing: dial unix /var/snap/microk8s/1/var/kubernetes/backend/kine.sock:12379: connect: connection refused'
  ignore:
    - 'grpc: addrConn.createTransport failed to connect to {Addr: "127.0.0.1:2379"}. Err: "transport: Error while dialing: dial tcp 127.0.0.1:2379: operation was canceled"'
