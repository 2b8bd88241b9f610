//go:build bench

package bench

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/kbtui/kbtui/test/internal/term"
)

func labTargets(nodes []string) []string {
	return append([]string{"-F", labPath("run", "ssh_config")}, nodes...)
}

// raceScans reports both builds' scans of the lab as it stands, and returns the time of the current one.
// That must give the cause first, or with "" none, as "RULE on NODE,NODE".
func raceScans(b *testing.B, rounds int, nodes []string, cause string) time.Duration {
	b.Helper()
	scan := func(k build) func() *exec.Cmd {
		return func() *exec.Cmd {
			return inLab(k.command(b, append([]string{"scan", "-o", "json"}, labTargets(nodes)...)...))
		}
	}
	costs := race(b, rounds, scan(current), scan(released))
	var d struct {
		Findings []struct {
			Rule, Status string
			Nodes        []string
		}
	}
	err, first := json.Unmarshal(costs[0].output, &d), ""
	if len(d.Findings) > 0 && d.Findings[0].Status == "active" {
		first = d.Findings[0].Rule + " on " + strings.Join(d.Findings[0].Nodes, ",")
	}
	if err != nil || first != cause {
		b.Fatalf("the first finding is %q, and not %q: %v\n%s", first, cause, err, costs[0].output)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(costs[0].wall.Seconds(), "current-s")
	b.ReportMetric(costs[1].wall.Seconds(), "released-s")
	return costs[0].wall
}

// whileFrozen times scans while a signal has stopped a program on some of the nodes.
func whileFrozen(b *testing.B, nodes []string, healthy time.Duration, program string, on ...string) {
	b.Helper()
	signal := func(name string) {
		for _, node := range on {
			lab(b, "exec", node, "sh", "-c", fmt.Sprintf("kill -%s $(pidof %s)", name, program))
		}
	}
	signal("STOP")
	defer lab(b, "settle")
	defer signal("CONT")
	// One round, since a liveness probe soon ends the process.
	took := raceScans(b, 1, nodes, "component-not-starting on "+strings.Join(on, ","))
	b.ReportMetric(took.Seconds()/healthy.Seconds(), "of-healthy")
}

// BenchmarkTimeToCause is a scan of three nodes, well and with a control plane that hangs.
func BenchmarkTimeToCause(b *testing.B) {
	healthyCluster(b)
	var healthy time.Duration
	b.Run("healthy", func(b *testing.B) { healthy = raceScans(b, 7, labNodes, "") })
	for _, program := range []string{"kube-apiserver", "etcd"} {
		b.Run(program+"-hangs", func(b *testing.B) { whileFrozen(b, labNodes, healthy, program, "node1") })
	}
}

// BenchmarkConsoleKeepsUp has a console of each build open on one cluster, while a worker's faults come and go.
func BenchmarkConsoleKeepsUp(b *testing.B) {
	healthyCluster(b)
	consoles := map[string]*term.Terminal{}
	for _, k := range []build{current, released} {
		consoles[k.name] = term.Start(b, inLab(k.command(b, labTargets(labNodes)...)), 160, 50)
		consoles[k.name].WaitFor("SSH 3/3")
	}
	for _, c := range []struct{ fault, title string }{
		{"ip-forward", "IP forwarding is off"},
		{"kubelet-stopped", "the kubelet is configured, but is not running"},
		{"removed-flag", "the kubelet does not know the flag"},
		{"runtime-stopped", "the container runtime does not answer"},
		{"firewall", "the API endpoint times out"},
	} {
		b.Run(c.fault, func(b *testing.B) {
			time.Sleep(10 * time.Second) // for the consoles to come to rest
			b.ReportMetric(0, "ns/op")
			confirmed, shown := regexp.MustCompile(`(?i)CONFIRMED.*`+c.title), regexp.MustCompile(`(?i)(CONFIRMED|LIKELY).*`+c.title)
			labFault(b, "cause", c.fault, "node2")
			timeScreens(b, consoles, "confirmed", confirmed.MatchString)
			labFault(b, "cure", c.fault, "node2")
			timeScreens(b, consoles, "ended", func(screen string) bool { return !shown.MatchString(screen) })
		})
	}
}

// timeScreens reports how long each console takes to show something. The first release is given up on, and reported at the limit.
func timeScreens(b *testing.B, consoles map[string]*term.Terminal, what string, shows func(screen string) bool) {
	b.Helper()
	const limit = 45 * time.Second
	took := map[string]time.Duration{}
	for began := time.Now(); len(took) < len(consoles); time.Sleep(50 * time.Millisecond) {
		for name, console := range consoles {
			switch _, done := took[name]; {
			case done:
			case shows(console.Screen()), name == released.name && time.Since(began) > limit:
				took[name] = time.Since(began)
				b.ReportMetric(took[name].Seconds(), name+"-"+what+"-s")
			case time.Since(began) > 3*limit:
				b.Fatalf("the fault is not %s:\n%s", what, console.Screen())
			}
		}
	}
}

// BenchmarkQuorumLost is a scan of three control planes and a worker. It replaces the lab's cluster.
func BenchmarkQuorumLost(b *testing.B) {
	nodes := []string{"node1", "node2", "node3", "node4"}
	for _, step := range []string{"check", "down", "prepare", "ha", "settle"} {
		lab(b, step)
	}
	defer lab(b, "down")
	var healthy time.Duration
	b.Run("healthy", func(b *testing.B) { healthy = raceScans(b, 3, nodes, "") })
	b.Run("members-hang", func(b *testing.B) { whileFrozen(b, nodes, healthy, "etcd", "node2", "node3") })
	b.Run("members-gone", func(b *testing.B) {
		labFault(b, "cause", "etcd-manifest-moved", "node2")
		labFault(b, "cause", "etcd-manifest-moved", "node3")
		time.Sleep(45 * time.Second) // the grace period of a missing manifest
		took := raceScans(b, 1, nodes, "component-missing on node2,node3")
		b.ReportMetric(took.Seconds()/healthy.Seconds(), "of-healthy")
	})
}
