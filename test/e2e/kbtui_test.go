//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/kbtui/kbtui/test/internal/term"
)

// patience is long because a control plane and its test may share two cores.
const patience = 2 * time.Minute

// root is the top of the checkout.
var root string

func TestMain(m *testing.M) {
	var err error
	if root, err = filepath.Abs("../.."); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	if m.Run(); standing == noCluster {
		return
	}
	if out, err := exec.Command(scriptPath("lab.sh"), "down").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "ending the lab: %v\n%s", err, out)
		os.Exit(1)
	}
}

// build compiles kbtui for the first test that runs it.
var build = sync.OnceValues(func() (string, error) {
	binary := labPath("kbtui")
	if out, err := exec.Command("go", "build", "-C", root, "-o", binary, ".").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building kbtui: %w\n%s", err, out)
	}
	return binary, nil
})

// kbtui returns a command that runs against all nodes, from inside the lab's
// network, knowing nothing of the user's keys, agent, kubeconfig or proxy.
func (l *lab) kbtui(args ...string) *exec.Cmd {
	l.t.Helper()
	binary, err := build()
	if err != nil {
		l.t.Fatal(err)
	}
	wayIn := []string{"-F", labPath("run", "ssh_config")}
	if l.program != nil {
		wayIn = []string{"--exec", strings.Join(l.program, " ")}
	}
	cmd := exec.Command(scriptPath("lab.sh"), slices.Concat([]string{"exec", "lab", binary}, args, wayIn, l.nodes)...)
	cmd.Dir = l.workDir
	cmd.Env = []string{"LAB_DIR=" + labPath(), "PATH=" + os.Getenv("PATH"), "HOME=" + l.home, "KUBECONFIG=", "LANG=C.UTF-8"}
	return cmd
}

// console opens the console on the smallest screen that it supports.
func (l *lab) console() *term.Terminal {
	l.t.Helper()
	console := term.Start(l.t, l.kbtui(), 80, 24)
	console.Patience = patience
	return console
}

// exported returns the Markdown report that the console writes.
func (l *lab) exported() string {
	l.t.Helper()
	var report []byte
	l.eventually("a report in kbtui's current folder", func() bool {
		if files, _ := filepath.Glob(filepath.Join(l.workDir, "*.md")); len(files) > 0 {
			report, _ = os.ReadFile(files[0])
		}
		return len(report) > 0
	})
	return string(report)
}
