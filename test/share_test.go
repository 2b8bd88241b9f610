package test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kbtui/kbtui/test/internal/term"
)

// One operator saves an anonymised bundle and report from the console, and another opens the bundle. The nodes are simulated.
func TestAnAnonymisedBundleIsHandedOver(t *testing.T) {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	start := func(columns, rows uint16, args ...string) *term.Terminal {
		command := exec.CommandContext(t.Context(), program, args...)
		command.Dir, command.Env = home, []string{beProgram + "=1", "HOME=" + home, "TMPDIR=" + t.TempDir(), "TERM=xterm-256color", "LANG=C.UTF-8"}
		console := term.Start(t, command, columns, rows)
		console.WaitMatch(`1 CONFIRMED +kube-vip`)
		return console
	}
	written := func(pattern string) string {
		found, _ := filepath.Glob(filepath.Join(home, pattern))
		if len(found) != 1 {
			t.Fatalf("%s finds %v", pattern, found)
		}
		return found[0]
	}

	sender := start(80, 24, "demo", "--anonymize")
	sender.Press("e")
	sender.WaitFor("Report written")
	sender.Press("E")
	sender.WaitFor("Export what?")
	sender.Press("G", term.Enter)
	sender.WaitFor("Bundle written")
	if report, _ := os.ReadFile(written("*.md")); strings.Contains(string(report), "cp1") || !strings.Contains(string(report), "on host1") {
		t.Errorf("the report is not anonymised:\n%s", report)
	}

	screen := start(200, 50, "open", written("*.tar.gz")).WaitFor("host1")
	if strings.Contains(screen, "cp1") || !strings.Contains(screen, "SIMULATED") {
		t.Errorf("the replay shows:\n%s", screen)
	}
}
