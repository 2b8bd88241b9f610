//go:build bench

package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/kbtui/kbtui/test/internal/term"
)

// readMeters prints the processor time of sshd with all its sessions, the last process id given out,
// and the bytes that sshd has sent. The firewall rule has no target, so it only counts.
const readMeters = `
rule='OUTPUT -p tcp --sport 22'
iptables -C $rule 2>/dev/null || iptables -I $rule
awk '$1 == "usage_usec" {sum += $2} END {printf "%.0f\n", sum}' /sys/fs/cgroup/unified/system.slice/ssh.service/cpu.stat /sys/fs/cgroup/unified/user.slice/cpu.stat
echo $$
iptables -nvxL OUTPUT | awk '/spt:22$/ {print $2}'`

// load is what a node has spent. Process ids go to threads too, and to the node's own work.
type load struct{ cpuSeconds, processes, bytes float64 }

func (l load) less(other load) load {
	return load{l.cpuSeconds - other.cpuSeconds, l.processes - other.processes, l.bytes - other.bytes}
}

// roles names the nodes that are measured.
var roles = map[string]string{"node1": "control-plane", "node2": "worker"}

// loadDuring returns what each node spends while work runs, less what reading the meters costs it.
func loadDuring(b *testing.B, work func()) map[string]load {
	b.Helper()
	read := func() map[string]load {
		loads := map[string]load{}
		for node := range roles {
			var l load
			if _, err := fmt.Sscan(lab(b, "exec", node, "sh", "-ec", readMeters), &l.cpuSeconds, &l.processes, &l.bytes); err != nil {
				b.Fatalf("reading the meters of %s: %v", node, err)
			}
			l.cpuSeconds /= 1e6
			loads[node] = l
		}
		return loads
	}
	read() // adds the rule
	first, before := read(), read()
	work()
	spent := read()
	for node := range spent {
		spent[node] = spent[node].less(before[node]).less(before[node].less(first[node]))
	}
	return spent
}

func reportLoads(b *testing.B, loads map[string]load) {
	b.ReportMetric(0, "ns/op")
	for node, role := range roles {
		b.ReportMetric(loads[node].cpuSeconds, role+"-cpu-s")
		b.ReportMetric(loads[node].processes, role+"-processes")
		b.ReportMetric(loads[node].bytes/1000, role+"-kB")
	}
}

// BenchmarkLoadOnANode measures what kbtui's sessions cost the nodes of a healthy cluster.
func BenchmarkLoadOnANode(b *testing.B) {
	healthyCluster(b)
	bothBuilds(b, func(b *testing.B, k build) {
		b.Run("scan", func(b *testing.B) {
			scan := inLab(k.command(b, append([]string{"scan", "-o", "json"}, labTargets(labNodes)...)...))
			for node := range roles {
				lab(b, "ssh", node, "true") // starts systemd's manager for the user, as any first login does
			}
			reportLoads(b, loadDuring(b, func() { checkScan(b, measure(b, scan).output, len(labNodes)) }))
		})
		b.Run("idle-minute", func(b *testing.B) {
			console := term.Start(b, inLab(k.command(b, labTargets(labNodes)...)), 80, 24)
			console.WaitFor("SSH 3/3")
			time.Sleep(30 * time.Second) // the histories and the first two rounds are no idling
			// Two minutes hold the work that is done least often.
			reportLoads(b, perMinute(loadDuring(b, func() { time.Sleep(2 * time.Minute) }), 2))
			console.WaitFor("SSH 3/3")
		})
	})
}

func perMinute(loads map[string]load, minutes float64) map[string]load {
	for node, l := range loads {
		loads[node] = load{l.cpuSeconds / minutes, l.processes / minutes, l.bytes / minutes}
	}
	return loads
}
