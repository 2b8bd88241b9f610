//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const allReady = "node1=Ready node2=Ready node3=Ready"

func TestHealthyCluster(t *testing.T) {
	cluster := boot(t, 3)
	for _, step := range []string{"init", "join"} {
		cluster.run("no alarm during "+step, func(t *testing.T, lab *lab) {
			scans, kubeadm := 0, lab.start("lab.sh", step)
			for ; kubeadm.running(); scans++ {
				if d := lab.scan(); d.alarms() {
					t.Errorf("false alarm:\n%s", d)
				}
			}
			kubeadm.wait()
			t.Logf("%d scans", scans)
		})
	}
	cluster.awaitPods()

	cluster.run("through SSH with no kubeconfig", func(t *testing.T, lab *lab) {
		d := lab.scan()
		if d.exitStatus != 0 || d.API.Via != "node1" || d.memberships() != allReady {
			t.Fatalf("want exit 0, and three Ready nodes by way of node1:\n%s", d)
		}
		for _, node := range d.Nodes {
			if !node.Reachable || node.Lines == 0 {
				t.Errorf("scan found nothing wrong without having read %s:\n%s", node.Name, d)
			}
		}
	})
	cluster.run("scan changes nothing", testScanChangesNothing)
	testWaysIn(cluster)
}

// testWaysIn tries the ways in which an operator's access falls short of root on every node.
func testWaysIn(cluster *lab) {
	admin := cluster.kubeconfig("node1", "cat /etc/kubernetes/admin.conf")

	cluster.only().run("a kubeconfig and no inventory", func(t *testing.T, lab *lab) {
		d := lab.scan("--kubeconfig", admin)
		if d.exitStatus != 0 || d.API.Status != "up" || d.API.Via != "" || d.memberships() != allReady {
			t.Errorf("want exit 0, and three Ready nodes straight from the API:\n%s", d)
		}
	})

	cluster.run("no-kube", func(t *testing.T, lab *lab) {
		d := lab.scan("--no-kube")
		if d.exitStatus != 0 || d.API.Status != "off" || d.API.Via != "" || d.memberships() != "node1= node2= node3=" {
			t.Errorf("want exit 0, and nothing that only the API knows:\n%s", d)
		}
	})

	cluster.run("a forbidden query is a gap", func(t *testing.T, lab *lab) {
		lab.kubectl("create", "clusterrole", "node-reader", "--verb=get,list,watch", "--resource=nodes")
		lab.kubectl("create", "clusterrolebinding", "node-reader", "--clusterrole=node-reader", "--user=reader")
		d := lab.scan("--kubeconfig", lab.kubeconfig("node1", "kubeadm kubeconfig user --config /root/kubeadm.yaml --client-name reader"))
		if d.exitStatus != 3 || !d.hasGap("", "bootstrap tokens") || d.memberships() != allReady {
			t.Errorf("want exit 3, the tokens as a gap, and the Nodes read all the same:\n%s", d)
		}
	})

	cluster.run("the rights that the manual gives are enough", func(t *testing.T, lab *lab) {
		page, err := os.ReadFile(filepath.Join(root, "docs", "security.md"))
		if err != nil {
			t.Fatal(err)
		}
		_, roles, _ := strings.Cut(string(page), "```yaml\n")
		roles, _, _ = strings.Cut(roles, "```")
		lab.apply(roles)
		lab.kubectl("create", "clusterrolebinding", "kbtui", "--clusterrole=kbtui", "--user=least")
		lab.kubectl("-n", "kube-system", "create", "rolebinding", "kbtui", "--role=kbtui", "--user=least")
		d := lab.scan("--kubeconfig", lab.kubeconfig("node1", "kubeadm kubeconfig user --config /root/kubeadm.yaml --client-name least"))
		if d.exitStatus != 0 || d.API.Via != "" || d.memberships() != allReady {
			t.Errorf("want exit 0, straight from the API:\n%s", d)
		}
	})

	cluster.run("a user without sudo", func(t *testing.T, lab *lab) {
		lab.with([]string{"no-sudo", "node2"}, func() {
			if d := lab.scan(); d.exitStatus != 3 || !d.hasGap("node2", "sudo") || d.memberships() != allReady {
				t.Errorf("want exit 3, and sudo on node2 as a gap:\n%s", d)
			}
		})
	})

	cluster.run("sshd forbids forwarding", func(t *testing.T, lab *lab) {
		for _, node := range []string{"node1", "node2"} {
			lab.cause("no-forwarding", node)
			defer lab.cure("no-forwarding", node)
		}
		if d := lab.scan(); d.exitStatus != 0 || d.API.Via != "node1" || d.memberships() != allReady {
			t.Errorf("want exit 0, and the API read through node1:\n%s", d)
		}
		for _, target := range []string{"REJECT", "DROP"} {
			lab.with([]string{"firewall", "node2", target}, func() { lab.confirms("api-endpoint-unreachable") })
		}
		lab.clears("api-endpoint-unreachable")
		lab.awaitNoSessions()
	})

	cluster.run("pod logs of a node that SSH cannot reach", func(t *testing.T, lab *lab) {
		const rule = "cilium-blocks-apiserver"
		lab.cause("sshd-down", "node3")
		lab.cause("cilium-kkp", "node3")
		d := lab.scanUntil("the pod's line", func(d diagnosis) bool { return len(d.finding(rule).Evidence) > 0 })
		line := d.finding(rule).Evidence[0]
		if line.Node != "node3" || !strings.Contains(line.Source, "etcd-running") || d.Nodes[2].Reachable {
			t.Errorf("want a line of etcd-running, on a node3 that cannot be reached:\n%s", d)
		}
	})
}
