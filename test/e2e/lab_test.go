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

	"github.com/kbtui/kbtui/sshx"
)

// A lab is a set of booted nodes, named node1 and up.
// Its methods fail the test when the lab does not do as asked.
type lab struct {
	t     *testing.T
	nodes []string
	// workDir is kbtui's current folder, where its exports appear.
	workDir string
	home    string
	// env holds settings for lab.sh and faults.sh.
	env []string
	// program, if set, is kbtui's --exec.
	program sshx.Program
	// patience bounds each wait for the nodes.
	patience time.Duration
	// spent says that a shared cluster is of no use to the next test.
	spent bool
}

// attach returns the lab as it is, and leaves it up.
func attach(t *testing.T, nodes int) *lab {
	l := &lab{t: t, workDir: t.TempDir(), home: t.TempDir(), patience: patience}
	// However slow the machine, kubeadm is still waiting when a fault is cured.
	l.env = []string{"LAB_TIMEOUT=10m"}
	for i := range nodes {
		l.nodes = append(l.nodes, "node"+strconv.Itoa(i+1))
	}
	return l
}

// boot starts a lab for this test alone.
func boot(t *testing.T, nodes int) *lab {
	t.Helper()
	l := attach(t, nodes)
	t.Cleanup(l.down)
	t.Cleanup(l.keepLogsOnFailure)
	l.up()
	return l
}

// up ends any lab that is left over, and boots new nodes.
func (l *lab) up() {
	l.t.Helper()
	l.down()
	l.script("lab.sh", "up", strconv.Itoa(len(l.nodes)))
}

func (l *lab) down() {
	l.t.Helper()
	standing = noCluster
	l.script("lab.sh", "down")
}

// run runs a subtest on the same nodes.
func (l *lab) run(name string, test func(t *testing.T, lab *lab)) {
	l.t.Run(name, func(t *testing.T) {
		sub := *l
		sub.t = t
		test(t, &sub)
	})
}

// only returns the lab as it is to a kbtui that is told of these nodes alone.
func (l *lab) only(nodes ...string) *lab {
	part := *l
	part.nodes = nodes
	return &part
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
func (l *lab) kubectl(args ...string) string {
	l.t.Helper()
	return l.script("lab.sh", append([]string{"kubectl"}, args...)...)
}

// sh runs a shell script as root on a node and returns its output.
func (l *lab) sh(node, script string) string {
	l.t.Helper()
	return l.exec(node, "bash", "-ec", script)
}

// awaitPods waits until the system pods are all Ready.
func (l *lab) awaitPods() {
	l.t.Helper()
	l.kubectl("-n", "kube-system", "wait", "--for=condition=Ready", "--timeout="+patience.String(), "pods", "--all")
}

// kubeconfig saves what a script prints on a node as a file for --kubeconfig.
func (l *lab) kubeconfig(node, script string) string {
	l.t.Helper()
	return l.file("kubeconfig", l.sh(node, script))
}

// file saves text for a flag of kbtui's.
func (l *lab) file(name, text string) string {
	l.t.Helper()
	path := filepath.Join(l.t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		l.t.Fatal(err)
	}
	return path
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

// with runs part of a test under a fault, and cures it even if that part fails.
func (l *lab) with(fault []string, test func()) {
	l.t.Helper()
	l.cause(fault...)
	defer l.cure(fault...)
	test()
}

// answers reports whether node1 finds a live API server at a lab address.
func (l *lab) answers(endpoint string) bool {
	l.t.Helper()
	return l.exec("node1", "sh", "-c", `curl -sk --max-time 2 "https://$0/livez" || true`, endpoint) == "ok"
}

// eventually waits for something that the nodes or kbtui do in their own time.
func (l *lab) eventually(what string, done func() bool) {
	l.t.Helper()
	for deadline := time.Now().Add(l.patience); !done(); time.Sleep(250 * time.Millisecond) {
		if time.Now().After(deadline) {
			l.t.Fatalf("waited %s for %s", l.patience, what)
		}
	}
}

// A job is a lab script that runs beside the test.
type job struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr strings.Builder
	ended          chan struct{}
	err            error
}

func (l *lab) start(name string, args ...string) *job {
	j := &job{t: l.t, cmd: exec.Command(scriptPath(name), args...), ended: make(chan struct{})}
	j.cmd.Env = append(os.Environ(), l.env...)
	j.cmd.Stdout, j.cmd.Stderr = &j.stdout, &j.stderr
	// One that a failed test leaves behind ends with the nodes.
	go func() {
		defer close(j.ended)
		j.err = j.cmd.Run()
	}()
	return j
}

func (j *job) running() bool {
	select {
	case <-j.ended:
		return false
	default:
		return true
	}
}

// wait returns the job's output.
func (j *job) wait() string {
	j.t.Helper()
	<-j.ended
	if j.err != nil {
		j.t.Fatalf("%s: %v\n%s%s", j.cmd, j.err, &j.stdout, &j.stderr)
	}
	if j.stderr.Len() > 0 {
		j.t.Log(strings.TrimSpace(j.stderr.String()))
	}
	return strings.TrimSpace(j.stdout.String())
}

func (l *lab) script(name string, args ...string) string {
	l.t.Helper()
	return l.start(name, args...).wait()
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
