package test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kbtui/kbtui/test/internal/term"
	"github.com/kbtui/kbtui/ui"
)

// beProgram makes this test binary run as kbtui, which saves building it again.
const beProgram = "KBTUI_TEST_BE_PROGRAM"

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "ssh" {
		beSSH()
		return
	}
	if os.Getenv(beProgram) != "" {
		os.Exit(ui.Main(os.Args[1:]))
	}
	os.Exit(m.Run())
}

// A new user's first minute, with the whole program in a terminal. The nodes are simulated.
func TestDemoFromCauseToReport(t *testing.T) {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	home, scratch := t.TempDir(), t.TempDir()
	command := exec.CommandContext(t.Context(), program, "demo")
	command.Dir, command.Env = home, []string{beProgram + "=1", "HOME=" + home, "TMPDIR=" + scratch, "TERM=xterm-256color", "LANG=C.UTF-8"}
	console := term.Start(t, command, 80, 24)

	if screen := console.WaitMatch(`1 CONFIRMED +kube-vip`); !strings.Contains(screen, "SIMULATED") {
		t.Errorf("the screen does not say that it is simulated:\n%s", screen)
	}
	console.Press(term.Enter)
	console.WaitFor("evidence 1/")
	console.Press(term.Esc)
	console.WaitMatch(`1 CONFIRMED +kube-vip`)
	console.Press("f")
	console.WaitMatch(`\+.*super-admin\.conf`)
	console.Press("y")
	console.WaitFor("✓ FIXED")
	console.Press("e")
	console.WaitFor("kbtui-incident-")
	console.Press("q")
	if status := console.WaitExit(); status != 0 {
		t.Errorf("exit %d", status)
	}

	left, _ := filepath.Glob(filepath.Join(home, "*"))
	if litter, _ := os.ReadDir(scratch); len(left) != 1 || len(litter) > 0 {
		t.Fatalf("the demo left %v and %v", left, litter)
	}
	if report, err := os.ReadFile(left[0]); err != nil || !strings.Contains(string(report), "plndr-cp-lock") {
		t.Errorf("the report lacks the evidence (%v):\n%s", err, report)
	}
}
