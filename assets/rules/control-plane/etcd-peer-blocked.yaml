version: 1
id: etcd-peer-blocked
title: the network cuts an etcd member off from its peers
stage: control-plane
severity: critical
why: >-
  The machine is up, and connections between it and the other members on etcd's peer port are dropped or rejected.
  A member that is cut off serves no API server, and a new one cannot join.
advice: |-
  Open port {{ port(address(node.etcdMember.peerURL)) ?? 2380 }} in both directions between the control planes: in each machine's firewall, and in any security group.
settle: "iptables-save | grep -E 'DROP|REJECT'; nft list ruleset | grep -E 'drop|reject'"
# Without a quorum, etcd-quorum-lost names the links.
when: cluster.etcd.quorum == 'holds' && node.uptime > 90
checks:
  - {claim: connections between the member and its peers are blocked, holds: node.etcdMember.cutOff}
details:
  - {label: Firewall, headline: true, value: "node.network.etcdRules.join('; ')"}
  - {label: Blocked, headline: true, value: "cluster.etcd.blocked.join('; ')"}
  - {label: Quorum, headline: true, value: cluster.etcd.summary}
preflight:
  - before: [install, running]
    holds: present(node.peers) && size(node.peers.etcd.blocked) > 0
    claim: "{{ node.peers.etcd.blocked.join('; ') }}"
    blocks: "node.peers.etcd.needed || unknown('the roles are not known: give them as groups of the inventory, such as [control_plane] and [workers]')"
    title: &title a port of etcd is blocked between the machines
    why: &why Each member of etcd connects to the others on port 2380, and each API server and kubeadm to the members on 2379. A control plane cannot join without.
    advice: &advice Open TCP ports 2379 and 2380 between the control planes and any hosts of etcd, in each machine's firewall and in any security group.
  - before: [install]
    of: cluster
    holds: size(cluster.fleet.etcd.blocked) > 0
    claim: "{{ cluster.fleet.etcd.blocked.join('; ') }}"
    title: *title
    why: *why
    advice: *advice
explains:
  - {rule: etcd-member-down, scope: node}
  - {rule: etcd-learner-stuck, scope: node}
  - {rule: etcd-join-failed, scope: node}
  - {rule: etcd-stale-member, scope: cluster}
references:
  - https://kubernetes.io/docs/reference/networking/ports-and-protocols/
