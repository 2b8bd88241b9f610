//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// TestEtcdAndTheNetwork causes and cures, under one console, the incidents that only asking etcd or trying a path confirms.
func TestEtcdAndTheNetwork(t *testing.T) {
	cluster := highlyAvailable(t)
	console := cluster.openConsole()
	for _, c := range []struct {
		fault, nodes, rule string
		// says is in the details of a likely or confirmed finding.
		says string
	}{
		{"kubelet-port-blocked node4", "node4", "kubelet-port-blocked", "--dport 10250 -j DROP"},
		{"pod-traffic-blocked node4", "node4", "pod-traffic-blocked", "-A FORWARD"},
		{"etcd-peers-blocked", controlPlanes, "etcd-quorum-lost", "--dport 2380 -j DROP, on node2"},
		{"etcd-manifest-moved node3", "node3", "component-missing", "no more may fail"},
		{"etcd-quota", controlPlanes, "etcd-no-space", "node1"},
		{"etcd-corrupt node3", "node3", "etcd-data-corrupt", "2 of 3 members are up"},
		{"etcd-wiped node3", "node3", "etcd-data-lost", "/var/lib/etcd"},
		{"etcd-disk-full node2", "node2", "disk-full", "/var/lib/etcd"},
		{"etcd-stale-member node3", "node3", "etcd-stale-member", "https://10.77.0.13:2380"},
		{"join-peer-blocked node2", "node2", "etcd-peer-blocked", "node1 to node2 (10.77.0.12:2380): timed out"},
	} {
		in := incident{fault: c.fault, nodes: c.nodes, rule: c.rule}
		cluster.run(c.fault, func(_ *testing.T, lab *lab) {
			lab.with(strings.Fields(c.fault), func() {
				lab.awaitConsole(console, "first", toShow, func(d diagnosis) bool {
					var details string
					for _, f := range d.Findings {
						if f.alarms() {
							details += fmt.Sprint(f.Details)
						}
					}
					return in.isFirst(d) && d.Findings[0].Confidence == "confirmed" && strings.Contains(details, c.says)
				})
			})
			lab.settle()
			lab.awaitConsole(console, "gone", toGo, in.isGone)
		})
	}
}
