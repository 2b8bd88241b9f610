version: 1
id: etcd-no-space
title: etcd's database has reached its quota
stage: control-plane
severity: critical
why: >-
  At its quota, 2 GiB by default, etcd raises an alarm and refuses writes until that is disarmed. The disk may have
  plenty of room.
advice: |-
  Take a snapshot. Run etcdctl compact with the current revision, etcdctl defrag on one member at a time, then etcdctl alarm disarm. If the data really is that large, raise --quota-backend-bytes.
settle: etcdctl alarm list; etcdctl endpoint status -w table
match:
  - decisive: 'database space exceeded|alarm:? ?"?:?"?NOSPACE|etcdserver: no space|exceeded backend quota'
    unless: 'disarm|deactivate'
    quiet: 5m
clear:
  - line: 'alarm disarmed'
details:
  - {label: Quota, value: "node.etcd.flags[?'quota-backend-bytes'].orValue('2 GiB, the default')"}
explains:
  - {rule: apiserver-etcd-unreachable, scope: cluster}
references:
  - https://etcd.io/docs/v3.5/op-guide/maintenance/#space-quota
examples:
  match:
    - 'Error from server: etcdserver: mvcc: database space exceeded'
    - 'memberID:10276657743932975437 alarm:NOSPACE'
  ignore:
    - '{"level":"info","msg":"enabled backend quota with default value","quota-size":"2.1 GB"}'
  clear:
    - '{"level":"warn","msg":"alarm disarmed","alarm":"NOSPACE"}'
