version: 1
id: etcd-data-corrupt
title: etcd's log, snapshot or database is damaged
stage: control-plane
severity: critical
of: either
why: >-
  etcd cannot read its data folder back, most often after a power cut, a full disk or a copy made while it ran.
advice: |-
  Copy the data folder before anything else. If the other members are healthy, remove this one, move its folder aside and add it again. If it is the only one, restore a snapshot with etcdutl snapshot restore.
settle: etcdutl snapshot status {{ node.profile.paths.etcdData }}/member/snap/db
match:
  - decisive: '(wal|walpb|snap): (crc mismatch|file not found|snapshot (not found|mismatch|file doesn''t exist)|conflicting metadata|max entry size limit exceeded|slice bounds out of range)|failed to (read WAL|repair WAL|recover v3 backend from snapshot|find database snapshot file)|recovering backend from snapshot error|read wal error|database file \S+ (of the backend )?is missing|raft log corrupted, truncated, or lost|state\.commit \d+ is out of range|mvcc: cannot unmarshal event|backend/backend\.go.*failed to open database.*(invalid database|checksum error|file size too small)|backend: cannot open database.*(invalid database|checksum error|file size too small)'
    dies: true
  - decisive: 'alarm:? ?"?:?"?CORRUPT|found data inconsistency with peers'
    unless: 'disarm|deactivate'
    quiet: 5m
  - decisive: 'etcdserver: corrupt cluster'
    unless: 'disarm|deactivate'
    relayed: true
    quiet: 5m
  # containerd and many workloads keep their state in the same kind of database.
  - decisive: 'freepages: failed to get all reachable pages|panic: (invalid (freelist page|page type)|page \d+ already freed|assertion failed: Page expected)|(failed to open|cannot open) database.*(invalid database|checksum error|file size too small)'
    from: '.*etcd.*|k3s.*|rke2.*|k0s.*'
    named: true
    dies: true
when: >-
  'CORRUPT' in cluster.etcd.alarms &&
  (node.name == '' ? !cluster.etcd.members.exists(m, m.node != '' && 'CORRUPT' in m.alarms) : 'CORRUPT' in node.etcdMember.alarms)
checks:
  - claim: the member is down, or etcd has raised its alarm CORRUPT
    holds: >-
      node.name == '' && 'CORRUPT' in cluster.etcd.alarms || node.etcdMember.state == 'down' || 'CORRUPT' in node.etcdMember.alarms ||
      unknown('the member may be between two crashes')
  - {claim: etcd is down or has only just started, holds: "!node.etcdSteady", veto: true}
details:
  - {label: Quorum, headline: true, value: cluster.etcd.summary}
explains:
  - {rule: etcd-member-down, scope: node}
  - {rule: etcd-quorum-lost, scope: cluster}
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
    followUp: If etcd has raised the alarm CORRUPT, run etcdctl alarm disarm. The old data is in {{ node.etcdDataDir }}/member.kbtui-*. Remove that, and the snapshot, once you no longer need them.
references:
  - https://etcd.io/docs/v3.5/op-guide/data_corruption/
  - https://etcd.io/docs/v3.5/op-guide/recovery/
examples:
  match:
    - '{"level":"fatal","msg":"failed to read WAL, cannot be repaired","error":"walpb: crc mismatch"}'
    - 'Error from server: etcdserver: corrupt cluster'
    - 'memberID:10276657743932975437 alarm:CORRUPT'
    - 'Jun 03 09:14:37 cp1 etcd[640]: panic: freepages: failed to get all reachable pages (page 812: multiple references)'
  ignore:
    - 'on etcdserver: corrupt cluster, replace the member and disarm the alarm'
    - 'panic: freepages: failed to get all reachable pages (page 812: multiple references)'
    - '{"level":"info","msg":"initial corruption checking passed; no corruption"}'
    - 'Jun 03 09:14:37 w1 containerd[640]: panic: invalid freelist page: 12, page type is leaf'
    - 'Jun 03 09:14:37 w1 influxd[640]: panic: freepages: failed to get all reachable pages'
