version: 1
id: etcd-data-lost
title: an etcd member has lost its data
stage: control-plane
severity: critical
why: >-
  The cluster knows this member, and the member has lost its log: the folder was wiped, or its disk is not mounted.
  etcd does not take a member back that has forgotten what it acknowledged.
advice: |-
  If a disk belongs at {{ node.etcdDataDir ?? its data folder }}, mount it. Otherwise remove the member, and add it again with --initial-cluster-state=existing.
settle: ls -lR {{ node.etcdDataDir ?? /var/lib/etcd }}
# A member that joined later starts a new log in the empty folder, and dies when the leader tells it what it has acknowledged.
match:
  - {decisive: 'tocommit\(\d+\) is out of range \[lastIndex\((?P<entries>0)\)\]', dies: true}
# A member that is joining gets its name before the node's next facts show its process and its data.
when: node.hostsEtcd && node.etcdMember.state == 'down' && node.etcdMember.name != '' && node.etcdMember.current && !node.kubeadmRunning
checks:
  - claim: the data folder that its manifest names has no log, or an empty one
    holds: >-
      'entries' in subject ? node.etcdMember.state == 'down' || unknown('the member may be between two crashes') :
      present(node.etcd) && !('wal-dir' in node.etcd.flags) && node.etcdNamedDataDir != '' && (!present(node.etcdData) || !('log' in node.etcdData))
  - {claim: etcd is down or has only just started, holds: "!node.etcdSteady", veto: true}
details:
  - {label: Data folder, value: node.etcdDataDir}
  - {label: Quorum, headline: true, value: cluster.etcd.summary}
explains:
  - {rule: etcd-data-corrupt, scope: node}
  - {rule: etcd-stale-member, scope: node}
fixes:
  - id: rebuild-member
    title: rebuild the member from the others
    needs: kubeadm
    risk: >-
      The member is removed and added again, and copies the whole database from the leader. Whatever only its own data holds is left behind.
    impact: '{{ cluster.etcd.summary }}'
    requires:
      - {claim: the member is a static pod, holds: "present(node.etcd) && node.etcd.flags['name'] != ''"}
      - {claim: the kubelet runs, holds: "'kubelet' in node.processes"}
      - claim: every other member is up, since etcd takes no new one otherwise
        holds: "present(node.etcdMember) && cluster.etcd.members.all(m, m.node == node.name || m.state == 'up' && !m.learner)"
    steps:
      - edit: {path: &manifest /etc/kubernetes/manifests/etcd.yaml, replace: '(?m)^ *- --initial-cluster(-state)?=.*\n', with: '', optional: true}
      - edit:
          path: *manifest
          replace: '(?m)^( *- )--name='
          with: |-
            ${1}--initial-cluster={{ cluster.etcd.members.map(m, (m.node == node.name ? node.etcd.flags['name'] : m.name) + '=' + m.peerURL) }}
            ${1}--initial-cluster-state=existing
            ${1}--name=
      - etcd: {repair: rebuild-member, manifest: *manifest}
    verify:
      - {claim: the member votes and has a leader, holds: "node.etcdMember.state == 'up' && node.etcdMember.serves && !node.etcdMember.learner"}
    within: 60s
    followUp: Its old data is in {{ node.etcdDataDir }}/member.kbtui-*. Remove that, and the snapshot, once you no longer need them.
references:
  - https://etcd.io/docs/v3.5/op-guide/runtime-configuration/#replace-a-failed-machine
examples:
  match:
    - 'panic: tocommit(1965) is out of range [lastIndex(0)]. Was the raft log corrupted, truncated, or lost?'
  ignore:
    - 'panic: tocommit(1965) is out of range [lastIndex(1204)]. Was the raft log corrupted, truncated, or lost?'
