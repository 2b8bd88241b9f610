//go:build e2e

package e2e

import "testing"

func TestHealthyCluster(t *testing.T) {
	lab := boot(t, 3)
	lab.init()
	lab.join()
	lab.kubectl("-n", "kube-system", "wait", "--for=condition=Ready", "--timeout="+patience.String(), "pods", "--all")

	d := lab.scan()
	if d.exitStatus != 0 || len(d.Nodes) != len(lab.nodes) {
		t.Fatalf("scan exited %d, want 0 with three nodes:\n%s", d.exitStatus, d.output)
	}
	for _, node := range d.Nodes {
		if !node.Reachable || node.Lines == 0 {
			t.Errorf("scan found nothing wrong without having read %s:\n%s", node.Name, d.output)
		}
	}
}
