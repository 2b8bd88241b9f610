//go:build e2e

package e2e

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/kbtui/kbtui/test/internal/term"
)

const (
	vipEndpoint   = "10.77.0.50:6443"
	node1Endpoint = "10.77.0.11:6443"
)

func TestVIPDeadlock(t *testing.T) {
	const (
		rule         = "kube-vip-rbac-deadlock"
		firstFinding = `^\W*1\s+CONFIRMED\s.*kube-vip`
	)
	lab := boot(t, 1)
	lab.cause("vip-deadlock")

	console := lab.console()
	t.Logf("first screen:\n%s", console.WaitMatch(firstFinding))
	lab.confirms(rule)

	console.Press("g", "l") // the top row is node1, whose logs open at its journal
	written := time.Now()
	lab.exec("node1", "logger", "-t", "kubelet", "written-by-the-test")
	console.WaitFor("written-by-the-test")
	t.Logf("a new journal line was on screen within %s", time.Since(written).Round(time.Millisecond))
	console.Press(term.Esc)
	console.WaitMatch(firstFinding)

	console.Press("f")
	console.WaitMatch(`\+.*/etc/kubernetes/super-admin\.conf`)
	if lab.answers(vipEndpoint) {
		t.Fatal("the VIP answers before the fix is applied")
	}
	console.Press("y")
	lab.eventually("the VIP to answer", func() bool { return lab.answers(vipEndpoint) })
	console.WaitFor("✓ FIXED")

	console.Press("e")
	if report := lab.exported(); !strings.Contains(report, "plndr-cp-lock") || !regexp.MustCompile(`Status\W+fixed`).MatchString(report) {
		t.Errorf("the report does not quote the refusal, or does not call it fixed:\n%s", report)
	}
	console.Press("q")
	if status := console.WaitExit(); status != 0 {
		t.Errorf("the console exited %d", status)
	}
	// A new scan may find no trace of it: the kubelet soon removes the old pod's log.
	lab.clears(rule)
}

// This test does not run kbtui. When TestVIPDeadlock fails, it tells whether the lab is to blame.
func TestLabDeadlocksUntilCured(t *testing.T) {
	lab := boot(t, 1)
	lab.cause("vip-deadlock")
	lab.eventually("node1's own API server to answer", func() bool { return lab.answers(node1Endpoint) })
	if lab.answers(vipEndpoint) {
		t.Fatal("the VIP answers during the deadlock")
	}
	lab.cure("vip-deadlock")
	lab.eventually("the VIP to answer", func() bool { return lab.answers(vipEndpoint) })
}
