version: 1
id: etcd-learner-stuck
title: a new etcd member never catches up with the leader
stage: control-plane
severity: critical
symptom: true
why: >-
  A joining control plane's etcd starts as a learner, and gets a vote once it has copied the data. This one has not
  started, or the leader cannot reach it on port 2380. While it is listed, no other can join.
advice: |-
  Read the new member's etcd log, and check its advertised address and port 2380 from the other control planes. Remove it with etcdctl member remove before joining again.
settle: etcdctl member list -w table
match:
  - decisive: 'error execution phase.*(can only promote a learner member|too many learner members|timeout waiting for etcd cluster to be available)'
  - transient: 'can only promote a learner member which is in sync|too many learner members in cluster'
    grace: 100s
clear:
  - milestone: kubeadm-succeeded
  - line: 'learner was promoted as a voting member|Promoted learner'
explains:
  - {rule: kubeadm-gave-up, scope: node}
references:
  - https://etcd.io/docs/v3.5/learning/design-learner/
examples:
  match:
    - 'error execution phase etcd-join: error creating local etcd static pod manifest file: etcdserver: can only promote a learner member which is in sync with leader'
    - 'Waiting for other members to finish joining etcd cluster: etcdserver: too many learner members in cluster'
  ignore:
    - '[etcd] Adding etcd member "cp2" as learner'
  clear:
    - '[etcd] The learner was promoted as a voting member: 91bc3c398fb3c146'
