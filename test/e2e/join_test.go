//go:build e2e

package e2e

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Each fault has a node of its own, so that they all ripen at once.
func TestNodesThatJoinByThemselves(t *testing.T) {
	faults := []struct{ name, rule, label, value string }{
		{"external-endpoint", "api-endpoint-external", "Internal", node1Endpoint + ": answers"},
		{"blocked-port", "api-endpoint-unreachable", "Endpoint", node1Endpoint + ": timed out"},
		{"endpoint-dns", "api-endpoint-dns", "Endpoint", "node1:6443"},
		{"token-missing", "bootstrap-token-invalid", "Token id", "node5x"},
		{"token-expired", "bootstrap-token-invalid", "Token id", "node6x"},
		{"no-create-binding", "bootstrap-rbac-missing", "Bound to", "nodeclient"},
		{"no-approve-binding", "bootstrap-rbac-missing", "Bound to", "node-bootstrapper"},
		{"user-data", "cloud-init-script-failed", "cloud-init says", "scripts_user"},
	}
	nodeOf := func(i int) string { return "node" + strconv.Itoa(i+2) }
	cluster := boot(t, 1+len(faults))
	settled := time.After(90 * time.Second) // until then, only the general rule speaks of a node's endpoint
	cluster.init()
	for i, fault := range faults {
		cluster.cause(fault.name, nodeOf(i))
	}
	for i, fault := range faults {
		cluster.run(fault.name, func(t *testing.T, lab *lab) {
			found := lab.only("node1", nodeOf(i)).confirms(fault.rule)
			lab.shows(found, fault.label, fault.value)
			if !slices.Equal(found.Nodes, []string{nodeOf(i)}) {
				t.Errorf("the finding names %v, want %s alone", found.Nodes, nodeOf(i))
			}
		})
	}
	if d := cluster.scan(); strings.Count(d.memberships(), "never joined") != len(faults) {
		t.Errorf("not every node is shown as never having joined: %s", d.memberships())
	}

	var cures []*job
	for i, fault := range faults {
		cures = append(cures, cluster.start("faults.sh", "cure", fault.name, nodeOf(i)))
	}
	for _, cure := range cures {
		cure.wait()
	}
	cluster.scanUntil("every fault cleared", func(d diagnosis) bool {
		for _, fault := range faults {
			if d.finding(fault.rule).Status == "active" {
				return false
			}
		}
		return d.exitStatus == 0
	})

	<-settled
	// A refusal looks like an API server that is down, to this node alone.
	for _, target := range []string{"REJECT", "DROP"} {
		cluster.only("node1", "node2").run("firewall on a joined node/"+target, func(_ *testing.T, lab *lab) {
			lab.with([]string{"firewall", "node2", target}, func() { lab.confirms("api-endpoint-unreachable") })
			lab.clears("api-endpoint-unreachable")
		})
	}
}

// kubeadm's errors go to its terminal, and its command line alone says where it is trying to go.
func TestKubeadmJoinThatHangs(t *testing.T) {
	cluster := boot(t, 2)
	cluster.init()
	for _, join := range []struct {
		name, arguments, rule string
		fault                 []string
	}{
		{"unknown token", node1Endpoint + " --token=absent.0123456789abcdef", "bootstrap-token-invalid", nil},
		{"unknown name", "--token abcdef.0123456789abcdef api.lab.test:6443", "api-endpoint-dns", nil},
		{"rejected", node1Endpoint + " --token abcdef.0123456789abcdef", "api-endpoint-unreachable", []string{"firewall", "node2", "REJECT"}},
	} {
		cluster.run(join.name, func(t *testing.T, lab *lab) {
			if join.fault != nil {
				lab.cause(join.fault...)
				defer lab.cure(join.fault...)
			}
			lab.sh("node2", "systemd-run -q -u join -p StandardOutput=null kubeadm join --discovery-token-unsafe-skip-ca-verification "+join.arguments)
			defer lab.sh("node2", "systemctl stop join; systemctl reset-failed")
			lab.confirms(join.rule)
			if d := lab.scan(); strings.Contains(d.output, "0123456789abcdef") {
				t.Error("the token's secret half is in the report")
			}
		})
	}
	cluster.join()
	cluster.scanUntil("exit 0", func(d diagnosis) bool { return d.exitStatus == 0 })

	cluster.run("the control plane rejects its own port", func(_ *testing.T, lab *lab) {
		lab.with([]string{"firewall", "node1", "REJECT"}, func() { lab.confirms("api-endpoint-unreachable") })
		lab.clears("api-endpoint-unreachable")
	})
}
