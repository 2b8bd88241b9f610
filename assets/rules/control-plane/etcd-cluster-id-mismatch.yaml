version: 1
id: etcd-cluster-id-mismatch
title: an etcd member's data belongs to another cluster
stage: control-plane
severity: critical
why: >-
  The member started a cluster of its own, or kept its data from an earlier one, so it and its peers ignore each other.
advice: |-
  Find the member whose cluster id differs from the majority's. Remove it with etcdctl member remove, move its data folder aside, and add it again with --initial-cluster-state=existing.
settle: etcdctl endpoint status -w json
match:
  - decisive: 'cluster ID mismatch'
    quiet: 3m
explains:
  - {rule: etcd-quorum-lost, scope: cluster}
references:
  - https://etcd.io/docs/v3.5/faq/
examples:
  match:
    - 'rafthttp: request cluster ID mismatch (got 1f0c5a77d2b3e4f1 want cdf818194e3a8c32)'
  ignore:
    - '{"level":"info","msg":"starting local member","cluster-id":"cdf818194e3a8c32"}'
