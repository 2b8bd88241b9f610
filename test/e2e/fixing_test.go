//go:build e2e

package e2e

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// part runs a subtest whose kbtui is told of these nodes alone, and has a journal of its own.
func (l *lab) part(name string, nodes []string, test func(t *testing.T, lab *lab)) {
	l.only(nodes...).run(name, func(t *testing.T, lab *lab) {
		lab.home = t.TempDir()
		test(t, lab)
	})
}

// A change is a kbtui that may change the lab.
type change struct {
	lab    *lab
	cmd    *exec.Cmd
	lines  *bufio.Scanner
	output strings.Builder
}

func (l *lab) begin(args ...string) *change {
	l.t.Helper()
	c := &change{lab: l, cmd: l.kbtui(args...)}
	c.cmd.Env = append(c.cmd.Env, "XDG_STATE_HOME="+filepath.Join(l.home, "state"))
	out, err := c.cmd.StdoutPipe()
	if c.cmd.Stderr = c.cmd.Stdout; err == nil {
		err = c.cmd.Start()
	}
	if err != nil {
		l.t.Fatal(err)
	}
	l.t.Cleanup(c.kill)
	c.lines = bufio.NewScanner(out)
	return c
}

// reaches reads the output as far as a line that starts with text, and reports whether there was one.
func (c *change) reaches(text string) bool {
	for c.lines.Scan() {
		if c.output.WriteString(c.lines.Text() + "\n"); text != "" && strings.HasPrefix(c.lines.Text(), text) {
			return true
		}
	}
	return false
}

func (c *change) await(text string) {
	c.lab.t.Helper()
	if !c.reaches(text) {
		c.lab.t.Fatalf("%s ended without saying %q:\n%s", c.cmd, text, &c.output)
	}
}

func (c *change) kill() {
	if c.cmd.ProcessState == nil {
		_ = c.cmd.Process.Kill() // it may have just ended
		_ = c.cmd.Wait()         // it reports the signal
	}
}

// exits returns the output of a kbtui that must end with this status, having said these things.
func (c *change) exits(status int, says ...string) string {
	c.lab.t.Helper()
	c.reaches("")
	err := c.cmd.Wait()
	flowed := strings.Join(strings.Fields(c.output.String()), " ")
	if c.cmd.ProcessState.ExitCode() != status || slices.ContainsFunc(says, func(s string) bool { return !strings.Contains(flowed, s) }) {
		c.lab.t.Fatalf("%s: %v; want status %d and %q:\n%s", c.cmd, err, status, says, &c.output)
	}
	return c.output.String()
}

// fix waits until a rule is confirmed, and begins to fix it.
func (l *lab) fix(rule string, flags ...string) *change {
	l.t.Helper()
	l.shown(rule)
	return l.begin(append([]string{"fix", rule, "--yes"}, flags...)...)
}

// undo is told of no nodes: it finds them in the journal.
func (l *lab) undo(flags ...string) {
	l.t.Helper()
	l.only().begin(append([]string{"undo", "--yes"}, flags...)...).exits(0)
}

// shown waits until a rule is confirmed, whatever else is wrong.
func (l *lab) shown(rule string) {
	l.t.Helper()
	l.scanUntil(rule+" confirmed", func(d diagnosis) bool {
		f := d.finding(rule)
		return f.Status == "active" && f.Confidence == "confirmed"
	})
}

// files returns a function that fails the test unless the files, with their modes and owners, are as they are now.
func (l *lab) files(node, patterns string) (unchanged func()) {
	return l.remember(node, "shopt -s nullglob dotglob; for f in "+patterns+`; do stat -c '%N %a %u:%g' "$f"; sha256sum "$f"; done`)
}

// objects is the same for what kubectl get shows, but for the status and the API's own counters.
func (l *lab) objects(args string) (unchanged func()) {
	return l.remember("node1", "kubectl --kubeconfig /etc/kubernetes/admin.conf get "+args+
		" --no-headers -o custom-columns=:kind,:metadata.name,:metadata.labels,:spec,:roleRef,:subjects")
}

func (l *lab) remember(node, script string) (unchanged func()) {
	l.t.Helper()
	before := l.sh(node, script)
	return func() {
		l.t.Helper()
		if after := l.sh(node, script); after != before {
			l.t.Errorf("%s is not as before; it was\n%s\nand is\n%s", node, before, after)
		}
	}
}

func (l *lab) apply(documents string) {
	l.t.Helper()
	l.sh("node1", "kubectl --kubeconfig /etc/kubernetes/admin.conf apply -f - <<'END'\n"+documents+"\nEND")
}

// awaitHeard waits until a node's kubelet renews its lease, which it can only do with credentials that work.
func (l *lab) awaitHeard(node string) {
	l.t.Helper()
	renewed := func() string {
		return l.kubectl("-n", "kube-node-lease", "get", "lease", node, "--ignore-not-found", "-o", "jsonpath={.spec.renewTime}")
	}
	before := renewed()
	l.eventually(node+" to renew its lease", func() bool { return renewed() != before })
}

// copied returns the rest of the last line of output that has some words, as an operator would copy it.
func (l *lab) copied(output, start string) string {
	l.t.Helper()
	i := strings.LastIndex(output, start)
	if i < 0 {
		l.t.Fatalf("there is no %q to copy in:\n%s", start, output)
	}
	line, _, _ := strings.Cut(output[i:], "\n")
	return line
}
