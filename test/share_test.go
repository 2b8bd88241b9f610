package test

import (
	"strings"
	"testing"

	"github.com/kbtui/kbtui/test/internal/term"
)

// One operator saves an anonymised bundle and report from the console, and another opens the bundle. The nodes are simulated.
func TestAnAnonymisedBundleIsHandedOver(t *testing.T) {
	command := kbtui(t, "demo", "--anonymize")
	sender := term.Start(t, command, 80, 24)
	sender.WaitMatch(`1 CONFIRMED +kube-vip`)
	walk(t, sender, step{"e", `Report written`}, step{"E", `Export what\?`}, step{"G\r", `Bundle written`})
	if report := exported(t, command, "*.md"); strings.Contains(report, "cp1") || !strings.Contains(report, "on host1") {
		t.Errorf("the report is not anonymised:\n%s", report)
	}

	receiver := term.Start(t, kbtui(t, "open", written(t, command, "*.tar.gz")), 200, 50)
	if screen := receiver.WaitMatch(`1 CONFIRMED +kube-vip.*host1`); strings.Contains(screen, "cp1") || !strings.Contains(screen, "SIMULATED") {
		t.Errorf("the replay shows:\n%s", screen)
	}
}
