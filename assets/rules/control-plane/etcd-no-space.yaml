version: 1
id: etcd-no-space
title: etcd's database has reached its quota
stage: control-plane
severity: critical
of: either
why: >-
  At its quota, 2 GiB by default, etcd raises an alarm and refuses writes until that is disarmed. The disk may have
  plenty of room.
advice: |-
  Take a snapshot. Run etcdctl compact with the current revision, etcdctl defrag on one member at a time, then etcdctl alarm disarm. If the data really is that large, raise --quota-backend-bytes.
settle: etcdctl alarm list; etcdctl endpoint status -w table
match:
  - decisive: 'alarm:? ?"?:?"?NOSPACE|etcdserver: no space|exceeded backend quota'
    unless: 'disarm|deactivate'
    quiet: 5m
  - decisive: 'database space exceeded'
    unless: 'disarm|deactivate'
    relayed: true
    quiet: 5m
clear:
  - line: 'alarm disarmed'
when: >-
  'NOSPACE' in cluster.etcd.alarms &&
  (node.name == '' ? !cluster.etcd.members.exists(m, m.node != '' && 'NOSPACE' in m.alarms) : 'NOSPACE' in node.etcdMember.alarms)
checks:
  - claim: etcd's alarm NOSPACE is raised
    holds: "'NOSPACE' in cluster.etcd.alarms || !cluster.etcd.members.exists(m, m.serves) && unknown('no member can be asked')"
details:
  - label: Size
    headline: true
    value: >-
      cluster.etcd.members.filter(m, m.quota > 0).map(m,
        '%s %.1f of %.1f MiB'.format([m.label, double(m.size) / 1048576.0, double(m.quota) / 1048576.0]))
  - {label: Quota, value: "node.etcd.flags[?'quota-backend-bytes'].orValue('2 GiB, the default')"}
explains:
  - {rule: apiserver-etcd-unreachable, scope: cluster}
fixes:
  - id: reclaim-space
    title: compact and defragment etcd, and disarm the alarm
    risk: >-
      Old revisions are dropped, so watchers list their objects again. Each member serves nothing while it is defragmented.
    impact: '{{ cluster.etcd.summary }}'
    steps:
      - etcd: {repair: reclaim-space}
    verify:
      - claim: etcd has a quorum, and no alarm NOSPACE
        holds: "cluster.etcd.quorum == 'holds' && !('NOSPACE' in cluster.etcd.alarms)"
    within: 40s
    followUp: Find what filled it, or raise --quota-backend-bytes on every member. Remove the snapshot once you no longer need it.
references:
  - https://etcd.io/docs/v3.5/op-guide/maintenance/#space-quota
examples:
  match:
    - 'Error from server: etcdserver: mvcc: database space exceeded'
    - 'memberID:10276657743932975437 alarm:NOSPACE'
  ignore:
    - 'on database space exceeded, compact, defragment and disarm the alarm'
    - '{"level":"info","msg":"enabled backend quota with default value","quota-size":"2.1 GB"}'
  clear:
    - '{"level":"warn","msg":"alarm disarmed","alarm":"NOSPACE"}'
