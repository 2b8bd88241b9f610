//go:build e2e

package e2e

import (
	"strings"
	"testing"
)

func TestEverydayFixesOfComponents(t *testing.T) {
	cluster := highlyAvailable(t)
	for _, c := range []struct {
		fault, rule, node string
		status            int
		tidy              string
	}{
		{fault: "balancer-stopped", rule: "component-stopped", node: "node4"},
		{fault: "manifest-backup node3", rule: "manifest-shadowed", node: "node3"},
		{fault: "scheduler-manifest-moved node2", rule: "component-missing", node: "node2"},
		{fault: "node-deleted node4", rule: "node-not-registered", node: "node4"},
		{fault: "kube-proxy-deleted", rule: "component-missing", node: "node1"},
		{fault: "dead-webhook node4", rule: "admission-webhook-down", node: "node4", status: 3, tidy: "rollout restart daemonset kube-proxy"},
	} {
		cluster.part(c.fault, cluster.nodes, func(t *testing.T, lab *lab) {
			lab.cause(strings.Fields(c.fault)...)
			t.Log(lab.fix(c.rule, "--node", c.node).exits(c.status))
			if c.tidy != "" {
				lab.kubectl(strings.Fields("-n kube-system " + c.tidy)...)
				lab.kubectl("-n", "kube-system", "rollout", "status", "--timeout=2m", "daemonset/kube-proxy")
				lab.cure(strings.Fields(c.fault)...)
			}
			lab.settle()
		})
	}
}

// TestCheckAfterARefusedJoin has a control plane leave its cluster, and kubeadm then refuse to join it.
func TestCheckAfterARefusedJoin(t *testing.T) {
	cluster := highlyAvailable(t)
	roles := []string{"-i", cluster.file("hosts.ini", "[control_plane]\nnode[1:3]\n[workers]\nnode4\n")}
	cluster.with([]string{"join-dirty-host", "node2"}, func() {
		cluster.only().foresees(roles, "port-in-use critical node2", "ip-forward-disabled critical node2", "leftover-state critical node2")
	})
	cluster.settle()
	cluster.only().foresees(roles)
}
