version: 1
id: etcd-quorum-lost
title: etcd has no leader, or cannot reach its peers
stage: control-plane
severity: critical
why: >-
  etcd works only while more than half of its members reach each other on port 2380. Members are down or were wiped
  without being removed, or a firewall is between them. With two members, losing either stops both.
advice: |-
  Bring the missing members back, and open 2379 and 2380 between the control planes. Only if they are gone for good: copy the data folder, then restore a snapshot or start one member once with {{ node.distribution in ['k3s', 'rke2'] ? node.distribution + ' server --cluster-reset' : '--force-new-cluster' ?? --force-new-cluster (k3s, RKE2: --cluster-reset) }}.
settle: etcdctl endpoint status --cluster -w table
match:
  - transient: 'is starting a new election at term ([2-9]|\d\d)|no leader at term \d+; dropping|failed to publish local member to cluster|publish error: etcdserver: request timed out|stepped down to follower since quorum is not active|RAFT NO LEADER|error; no leader'
    grace: 45s
  - transient: 'etcdserver: no leader'
    relayed: true
    grace: 45s
  # These come every five seconds, until the peer is back.
  - transient: 'prober detected unhealthy status|health check for peer \w+ could not connect|failed to reach (the )?peer ?URL'
    unless: 'x509|tls:|cluster ID mismatch'
    quiet: 30s
  - hint: 'is unhealthy: failed to commit proposal'
  - hint: 'etcd cluster is unavailable or misconfigured.*(timeout|deadline|no route|no leader)|\blost leader \w+ at term|dial tcp \S+:2380: (i/o timeout|(connect|getsockopt): (no route to host|connection refused))'
    unless: 'x509|tls:'
clear:
  - line: 'elected leader \w+ at term|published local member to cluster'
    lasting: 20s
when: cluster.etcd.quorum == 'lost' && node.etcdMember.state == 'leaderless' && node.uptime > 90
checks:
  - claim: too few of etcd's members reach each other to elect a leader
    holds: "cluster.etcd.quorum == 'unknown' ? unknown(cluster.etcd.summary) : cluster.etcd.quorum == 'lost'"
  - {claim: etcd is down or has only just started, holds: "!node.etcdSteady", veto: true}
details:
  - {label: Firewall, headline: true, value: "node.network.etcdRules.join('; ')"}
  - {label: Blocked, headline: true, value: "cluster.etcd.blocked.join('; ')"}
  - {label: Quorum, headline: true, value: cluster.etcd.summary}
explains:
  - {rule: apiserver-etcd-unreachable, scope: cluster}
  - {rule: etcd-learner-stuck, scope: cluster}
fixes:
  - id: write-recovery
    title: only if the missing members are gone for good, write the recovery
    risk: kbtui changes nothing. Following the text loses every write that only the lost members had.
    let:
      newest: "cluster.etcd.members.filter(m, m.answers && !m.learner).sortBy(m, -m.index)[0].node"
      data: "cluster.etcd.members.filter(m, m.answers && !m.learner).sortBy(m, -m.index)[0].dataDir"
    requires:
      - {claim: no member is merely cut off by the network, holds: "cluster.etcd.blocked == []"}
    steps:
      - note:
          title: before all else
          text: |-
            Go on only if these cannot come back with their disks: {{ cluster.etcd.members.filter(m, m.state != 'leaderless').map(m, m.label) }}. Starting enough of them again loses nothing, and they may hold newer data.
            {{ cel.bind(left, cluster.etcd.members.filter(m, m.answers && !m.learner), size(left) == 1 ? subject.newest + ' is the only member that answers.' : left.all(m, m.index > 0) ? subject.newest + ' has the newest data: ' + left.map(m, m.label + ' is at raft index ' + string(m.index)).join(', ') + '.' : 'It cannot be told which has the newest data. Run etcdutl snapshot status on a copy of member/snap/db of each, and take the highest revision in place of ' + subject.newest + '.') }}
            Make sure that etcd is stopped, and stays so, on every machine but {{ subject.newest }}.
      # The kubelet is restarted only once etcd is back: while its API server hangs, a new one starts no pod for two minutes.
      - if: "'kubeadm' in node.profile.features && present(node.etcd)"
        note:
          title: on the member with the newest data, as root
          text: |-
            # on {{ subject.newest }}
            manifest=/etc/kubernetes/manifests/etcd.yaml; saved=$(mktemp -d /root/etcd-recovery.XXXX) &&
            ! grep -q force-new-cluster $manifest && mv $manifest $saved/ &&
            while pidof etcd >/dev/null; do sleep 1; done &&
            cp -a {{ subject.data }} $saved/data &&
            sed '/^ *- --name=/{p;s/--name=.*/--force-new-cluster/}' $saved/etcd.yaml >$manifest &&
            until curl -sf 'http://{{ node.etcdMetricsAddress ?? 127.0.0.1:2381 }}/health?exclude=NOSPACE'; do sleep 1; done &&
            cp $saved/etcd.yaml $manifest &&
            while grep -qsa force-new-cluster "/proc/$(pidof -s etcd)/cmdline"; do sleep 1; done &&
            until curl -sf 'http://{{ node.etcdMetricsAddress ?? 127.0.0.1:2381 }}/health?exclude=NOSPACE'; do sleep 1; done &&
            systemctl restart kubelet
            # If that stops early, copy $saved/etcd.yaml back. While the flag stays, each restart drops the members that have joined since.
      - if: "node.distribution in ['k3s', 'rke2']"
        note:
          title: on the member with the newest data, as root
          text: |-
            # on {{ subject.newest }}
            # First take any "server:" out of /etc/rancher/{{ node.distribution }}/config.yaml. Give the reset any --data-dir that the unit has.
            systemctl stop {{ node.kubeletUnit }} &&{{ node.distribution == 'rke2' ? ' rke2-killall.sh &&' : '' }}
            cp -a {{ subject.data }} "$(mktemp -d /root/etcd-recovery.XXXX)" &&
            {{ node.distribution }} server --cluster-reset &&
            systemctl start {{ node.kubeletUnit }}
      - if: "!(node.distribution in ['k3s', 'rke2'] || 'kubeadm' in node.profile.features && present(node.etcd))"
        note:
          title: on the member with the newest data, as root
          text: |-
            On {{ subject.newest }}, stop etcd, and run cp -a {{ subject.data }} /root/etcd-before-recovery.
            Set force-new-cluster in {{ node.profile.settings.etcdFlags }}, and start etcd. Once it has a leader, take the setting out and restart it.
      - note:
          title: afterwards
          text: |-
            {{ subject.newest }} is then etcd's only member. Take the others back one at a time ({{ cluster.etcd.members.filter(m, m.node != subject.newest).map(m, m.label) }}): move each one's data folder aside, delete its Node, and {{ node.profile.advice.rejoin }}.
references:
  - https://etcd.io/docs/v3.5/op-guide/failures/
  - https://etcd.io/docs/v3.5/op-guide/recovery/
examples:
  match:
    - 'Error from server: etcdserver: no leader'
    - 'Error: client: etcd cluster is unavailable or misconfigured; error #0: dial tcp 192.0.2.12:2379: i/o timeout'
    - '{"level":"info","logger":"raft","msg":"8e9e05c52164694d is starting a new election at term 41"}'
    - 'rafthttp: health check for peer 91bc3c398fb3c146 could not connect: dial tcp 192.0.2.11:2380: i/o timeout'
    - 'https://192.0.2.10:2379 is unhealthy: failed to commit proposal: context deadline exceeded'
  ignore:
    - 'client: etcd cluster is unavailable or misconfigured; error #0: dial tcp 127.0.0.1:2379: getsockopt: connection refused'
    - '{"level":"info","logger":"raft","msg":"8e9e05c52164694d became leader at term 2"}'
  clear:
    - 'raft.node: 8e9e05c52164694d elected leader 8e9e05c52164694d at term 42'
