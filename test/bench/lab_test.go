//go:build bench

package bench

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	labScript = "../lab/lab.sh"
	// fetched is how many journal entries the peer is asked for. Each node has more than that for kbtui.
	fetched = 2000
)

// labNodes are a control plane and two workers.
var labNodes = []string{"node1", "node2", "node3"}

func labPath(elem ...string) string {
	return filepath.Join(cmp.Or(os.Getenv("LAB_DIR"), "/var/tmp/kblab"), filepath.Join(elem...))
}

// lab runs the lab's script and returns its output.
func lab(b *testing.B, args ...string) string {
	b.Helper()
	return output(b, exec.Command(labScript, args...))
}

func labFault(b *testing.B, args ...string) {
	b.Helper()
	output(b, exec.Command("../lab/faults.sh", args...))
}

func output(b *testing.B, cmd *exec.Cmd) string {
	b.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		b.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// inLab moves a command into the lab's network.
func inLab(cmd *exec.Cmd) *exec.Cmd {
	moved := exec.Command(labScript, slices.Concat([]string{"exec", "lab"}, cmd.Args)...)
	moved.Env = slices.Concat(cmd.Env, []string{"LAB_DIR=" + labPath()})
	return moved
}

// fillJournal has the kubelet's own lines logged again, until $0 entries bear its name.
const fillJournal = `
lines=$(journalctl -o cat -t kubelet)
while (($(journalctl -o cat -t kubelet | wc -l) <= $0)); do
	grep '^I' <<<"$lines" | systemd-cat -t kubelet
	journalctl --sync
done`

// healthyCluster builds one, unless the lab has one up already. make bench ends it.
func healthyCluster(b *testing.B) {
	b.Helper()
	if exec.Command(labScript, "kubectl", "wait", "--for=condition=Ready", "--timeout=0", "node/node1", "node/node2", "node/node3").Run() != nil {
		for _, step := range []string{"check", "down", "prepare", "up 3", "init", "join"} {
			lab(b, strings.Fields(step)...)
		}
	}
	lab(b, "kubectl", "-n", "kube-system", "wait", "--for=condition=Ready", "--timeout=2m", "pods", "--all")
	for _, node := range labNodes {
		lab(b, "exec", node, "bash", "-ec", fillJournal, strconv.Itoa(fetched))
	}
}

// aliases writes an ssh configuration in which each node has several names, and returns it and them.
func aliases(b *testing.B, each int) (config string, names []string) {
	b.Helper()
	text, err := os.ReadFile(labPath("run", "ssh_config"))
	if err != nil {
		b.Fatal(err)
	}
	for i := range each {
		for j, node := range labNodes {
			names = append(names, fmt.Sprintf("%s-%d", node, i))
			text = fmt.Appendf(text, "Host %s\n  HostName 10.77.0.1%d\n", names[len(names)-1], j+1)
		}
	}
	config = filepath.Join(b.TempDir(), "ssh_config")
	if err := os.WriteFile(config, text, 0o600); err != nil {
		b.Fatal(err)
	}
	return config, names
}

// checkScan fails unless a scan has read each node whole, and has found it healthy by its facts.
func checkScan(b *testing.B, output []byte, nodes int) (lines int) {
	b.Helper()
	var scan struct {
		Nodes []struct {
			Name, Stage string
			Reachable   bool
			Lines       int
		}
		Gaps []struct{ Node, Source, Reason string }
	}
	if err := json.Unmarshal(output, &scan); err != nil || len(scan.Nodes) != nodes || len(scan.Gaps) > 0 {
		b.Fatalf("%d of %d nodes, with the gaps %v: %v", len(scan.Nodes), nodes, scan.Gaps, err)
	}
	for _, node := range scan.Nodes {
		// Only its facts take a node past the last stage.
		if !node.Reachable || node.Lines <= fetched || node.Stage != "ready" {
			b.Fatalf("a node was not read whole: %+v", node)
		}
		lines += node.Lines
	}
	return lines
}

// BenchmarkScan sets a whole scan over 48 connections against pdsh, which only fetches the end of each journal.
func BenchmarkScan(b *testing.B) {
	healthyCluster(b)
	config, names := aliases(b, 16)
	costs := race(b, 3,
		func() *exec.Cmd {
			return inLab(kbtui(b, append([]string{"scan", "-o", "json", "--timeout", "3m", "-F", config}, names...)...))
		},
		func() *exec.Cmd {
			cmd := peer(b, "pdsh", "pdsh", "-S", "-R", "ssh", "-f", "16", "-w", strings.Join(names, ","), fmt.Sprintf("sudo journalctl -n %d -o json", fetched))
			cmd.Env = append(cmd.Env, "PDSH_SSH_ARGS_APPEND=-F "+config)
			return inLab(cmd)
		})
	scan, pdsh := costs[0], costs[1]
	if entries := bytes.Count(pdsh.output, []byte(`"__CURSOR"`)); entries != fetched*len(names) {
		b.Fatalf("pdsh fetched %d entries, not %d", entries, fetched*len(names))
	}
	b.ReportMetric(float64(checkScan(b, scan.output, len(names))), "lines")
	scan.report(b, "kbtui")
	pdsh.report(b, "pdsh")
	b.ReportMetric(scan.wall.Seconds()/pdsh.wall.Seconds(), "of-pdsh")
}
