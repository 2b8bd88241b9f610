//go:build e2e

package e2e

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// A lab is a set of booted nodes, named node1 and up, that lasts for one test.
// Its methods fail the test when the lab does not do as asked.
type lab struct {
	t     *testing.T
	nodes []string
	// workDir is kbtui's current folder, where its exports appear.
	workDir string
	home    string
}

// boot ends any lab left over from an interrupted run, and starts a new one.
func boot(t *testing.T, nodes int) *lab {
	t.Helper()
	l := &lab{t: t, workDir: t.TempDir(), home: t.TempDir()}
	for i := range nodes {
		l.nodes = append(l.nodes, "node"+strconv.Itoa(i+1))
	}
	l.script("lab.sh", "down")
	t.Cleanup(func() { l.script("lab.sh", "down") })
	t.Cleanup(l.keepLogsOnFailure)
	l.script("lab.sh", "up", strconv.Itoa(nodes))
	return l
}

// init runs kubeadm init on node1 and waits for it to be Ready.
func (l *lab) init() {
	l.t.Helper()
	l.script("lab.sh", "init")
}

// join runs kubeadm join on the other nodes and waits for them to be Ready.
func (l *lab) join() {
	l.t.Helper()
	l.script("lab.sh", "join")
}

// exec runs a command as root on a node and returns its output.
func (l *lab) exec(node string, command ...string) string {
	l.t.Helper()
	return l.script("lab.sh", append([]string{"exec", node}, command...)...)
}

// kubectl runs kubectl on node1 as the cluster's administrator.
func (l *lab) kubectl(args ...string) {
	l.t.Helper()
	l.script("lab.sh", append([]string{"kubectl"}, args...)...)
}

// cause brings about a fault named in faults.sh; some take a node.
func (l *lab) cause(fault ...string) {
	l.t.Helper()
	l.script("faults.sh", append([]string{"cause"}, fault...)...)
}

// cure ends a fault without kbtui's help.
func (l *lab) cure(fault ...string) {
	l.t.Helper()
	l.script("faults.sh", append([]string{"cure"}, fault...)...)
}

// answers reports whether node1 finds a live API server at a lab address.
func (l *lab) answers(endpoint string) bool {
	l.t.Helper()
	return l.exec("node1", "sh", "-c", `curl -sk --max-time 2 "https://$0/livez" || true`, endpoint) == "ok"
}

// eventually waits for something that the nodes or kbtui do in their own time.
func (l *lab) eventually(what string, done func() bool) {
	l.t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(250 * time.Millisecond) {
		if time.Now().After(deadline) {
			l.t.Fatalf("waited %s for %s", patience, what)
		}
	}
}

func (l *lab) script(name string, args ...string) string {
	l.t.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.Command(scriptPath(name), args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		l.t.Fatalf("%s %s: %v\n%s%s", name, strings.Join(args, " "), err, &stdout, &stderr)
	}
	if stderr.Len() > 0 {
		l.t.Log(strings.TrimSpace(stderr.String()))
	}
	return strings.TrimSpace(stdout.String())
}

func (l *lab) keepLogsOnFailure() {
	if l.t.Failed() {
		dir := labPath("failed", l.t.Name())
		l.t.Logf("saving the nodes' logs in %s", dir)
		l.script("lab.sh", "capture", dir)
	}
}

func scriptPath(name string) string { return filepath.Join(root, "test", "lab", name) }

// labPath names a file in the lab's state directory.
func labPath(elem ...string) string {
	return filepath.Join(cmp.Or(os.Getenv("LAB_DIR"), "/var/tmp/kblab"), filepath.Join(elem...))
}
