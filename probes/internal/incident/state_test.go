package incident

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/kbtui/kbtui/probes/internal/diagnose"
	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/fix"
	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/match"
	"github.com/kbtui/kbtui/probes/internal/redact"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

// noLines is a LineStore that keeps nothing.
type noLines struct{}

func (noLines) Append(string, string, []match.Examined) {}
func (noLines) Remove(string, string)                   {}
func (noLines) Restarted(string, string, int)           {}
func (noLines) Dropped(string, string) (int, string)    { return 0, "" }

func newState(t testing.TB) *State {
	catalogue, err := facts.Load()
	if err != nil {
		t.Fatal(err)
	}
	set, err := rules.Load(catalogue)
	if err != nil {
		t.Fatal(err)
	}
	return New(catalogue, set, noLines{})
}

func logged(s *State, m *Machine, log, text string) Logged {
	return Logged{Machine: m, Log: log, Lines: []match.Examined{*s.Matcher.Examine(logs.Line{Text: text})}}
}

// This is what a support archive sends: facts as of a time, from a machine that has no connection.
func TestFactsConfirmAFaultWithoutAConnection(t *testing.T) {
	s, m, taken := newState(t), NewMachine(Host{Name: "w1"}), time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	s.Apply(Added{m}, logged(s, m, "journal", "failed to run Kubelet: running with swap on is not supported, please disable swap"))
	if found := s.Snapshot().Findings; len(found) != 1 || found[0].Confidence == diagnose.Confirmed || len(found[0].Checks) > 0 {
		t.Fatalf("the line alone gives %+v", found)
	}
	set := facts.Set{
		"node.swaps":     s.Catalogue.Parse("node.swaps", "/swapfile\n", taken),
		"node.processes": s.Catalogue.Parse("node.processes", "600\n", taken),
	}
	s.Apply(Opened{HasFacts: true, AsOf: taken}, Measured{m, Measurement{Facts: set}}, Tick{time.Now()})
	if got := s.Snapshot(); !got.Time.Equal(taken) || len(got.Findings) != 1 || got.Findings[0].Confidence != diagnose.Confirmed {
		t.Errorf("with facts, at %v, there is %+v", got.Time, got.Findings)
	}
}

func TestAMachineIsPairedAgainWhenEitherSideChanges(t *testing.T) {
	s, m := newState(t), NewMachine(Host{Name: "from-inventory", Address: "192.0.2.1"})
	nodes := func(names ...string) ClusterMeasured {
		var objects []facts.Document
		for _, name := range names {
			labels := facts.Document{"node-role.kubernetes.io/" + name: ""}
			objects = append(objects, facts.Document{"metadata": facts.Document{"name": name, "labels": labels}})
		}
		return ClusterMeasured{facts.Set{facts.ClusterNodes: facts.Objects(objects)}}
	}
	s.Apply(Added{m})
	for i, step := range []struct {
		update           Update
		membership, role string
	}{
		{nodes("master"), "", ""},
		{Measured{m, Measurement{Facts: facts.Set{"node.hostname": facts.Text("Master")}}}, "NotReady", "control-plane"},
		{nodes("other"), "never joined", ""},
		{nodes("from-inventory"), "NotReady", "worker"},
		{nodes("master"), "NotReady", "control-plane"},
		{Linked{m, Connection{Link: Down}}, "", ""},
		{nodes("from-inventory"), "NotReady", "worker"},
		{ClusterRead{}, "", ""},
	} {
		s.Apply(step.update)
		if got := s.Snapshot().Nodes[0]; got.Membership != step.membership || got.Role != step.role {
			t.Errorf("after step %d the node is %q with the role %q, want %q and %q", i, got.Membership, got.Role, step.membership, step.role)
		}
	}
}

// BenchmarkSnapshot shows how much of a large fleet's snapshot goes to redacting it.
func BenchmarkSnapshot(b *testing.B) {
	s := newState(b)
	for i := range 1000 {
		m := NewMachine(Host{Name: fmt.Sprint("n", i), Role: "worker"})
		s.Apply(Added{m})
		for log := range 5 {
			s.Apply(logged(s, m, fmt.Sprint("log", log), `Get "https://cp1:6443/api/v1/nodes": connection refused`))
		}
	}
	snapshot := s.Snapshot()
	b.Run("diagnosis", func(b *testing.B) {
		for b.Loop() {
			s.Snapshot()
		}
	})
	b.Run("redaction", func(b *testing.B) {
		var series redact.Series[*Snapshot]
		for b.Loop() {
			series.Next(snapshot)
		}
	})
}

func TestAnUndoBringsAFaultBackThoughTheFactsAreLate(t *testing.T) {
	for name, c := range map[string]struct {
		outcomes []fix.Outcome
		late     time.Duration
		want     diagnose.Status
	}{
		"undone":                {[]fix.Outcome{fix.Fixed, fix.Undone}, 10 * time.Second, diagnose.Active},
		"not undone":            {[]fix.Outcome{fix.Fixed}, 10 * time.Second, diagnose.Resolved},
		"fixed again":           {[]fix.Outcome{fix.Fixed, fix.Undone, fix.Fixed}, 10 * time.Second, diagnose.Resolved},
		"undone, but long over": {[]fix.Outcome{fix.Fixed, fix.Undone}, time.Hour, diagnose.Resolved},
	} {
		t.Run(name, func(t *testing.T) {
			const rule = "admission-webhook-down"
			s, m, now := newState(t), NewMachine(Host{Name: "cp1"}), time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
			statusWith := func(policy string, after time.Duration) diagnose.Status {
				now = now.Add(after)
				configuration := facts.Document{"webhooks": []any{facts.Document{"name": "pods.example.test", "failurePolicy": policy}}}
				s.Apply(Tick{now}, Heard{m, now}, Measured{m, Measurement{Probed: now, Facts: facts.Set{
					"node.clockOffset": s.Catalogue.Parse("node.clockOffset", fmt.Sprintln(now.Unix()), now),
				}}}, ClusterMeasured{facts.Set{
					"cluster.validatingWebhooks": facts.Objects([]facts.Document{configuration}), "cluster.mutatingWebhooks": facts.Objects(nil),
				}})
				found := s.Snapshot().Findings
				return found[slices.IndexFunc(found, func(f diagnose.Finding) bool { return f.Rule == rule })].Status
			}
			s.Apply(Opened{HasFacts: true}, Added{m}, Linked{m, Connection{Link: Up}}, ClusterRead{ReadsCluster: true},
				logged(s, m, "journal", `error execution phase addon: failed calling webhook "pods.example.test": connection refused`))
			if broken, fixed := statusWith("Fail", 0), statusWith("Ignore", time.Second); broken != diagnose.Active || fixed != diagnose.Resolved {
				t.Fatalf("the fault is %s, and then %s", broken, fixed)
			}
			for _, outcome := range c.outcomes {
				s.Apply(Acted{fix.Result{Plan: fix.Plan{Rule: rule, Node: m.Name}, Outcome: outcome, Ended: now}})
			}
			statusWith("Ignore", time.Second)
			if got := statusWith("Fail", c.late); got != c.want {
				t.Errorf("the fault is %s, want %s", got, c.want)
			}
		})
	}
}
