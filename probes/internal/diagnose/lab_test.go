package diagnose

import (
	"errors"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/match"
	"github.com/kbtui/kbtui/probes/internal/saved"
)

type labLine struct {
	logs.Line
	node, source string
}

// labLogs reads whole logs that were saved from the lab's real clusters.
func labLogs(t testing.TB, name string) []labLine {
	t.Helper()
	var all []labLine
	files, err := saved.Find(t.Context(), []string{"testdata/" + name + ".tar.zst"}, nil)
	for _, log := range files {
		match.New(nil).Stream(log.Parser(time.Time{}), log.Blocks(t.Context()), func(lines []match.Examined) {
			for _, line := range lines {
				all = append(all, labLine{line.Clone(), log.Node, log.Name})
			}
		})
		err = errors.Join(err, log.Problem)
	}
	if err != nil || len(all) < 1000 {
		t.Fatalf("read %d lines: %v", len(all), err)
	}
	return all
}

func TestLabLogs(t *testing.T) {
	rules := newBench(t, nil)
	for _, c := range []struct{ logs, active, resolved string }{
		{logs: "healthy"},
		{logs: "vip-deadlock", active: "kube-vip-rbac-deadlock"},
		{logs: "vip-deadlock-cured", resolved: "kube-vip-rbac-deadlock"},
		{logs: "haproxy-join", active: "api-ca-mismatch"},
		{logs: "token-deleted", active: "bootstrap-token-invalid"},
		{logs: "token-expired", active: "bootstrap-token-invalid"},
		{logs: "cri-disabled", active: "cri-plugin-disabled"},
		{logs: "cri-disabled-cured", resolved: "cri-plugin-disabled"},
	} {
		t.Run(c.logs, func(t *testing.T) {
			b := rules.fresh()
			for _, line := range labLogs(t, c.logs) {
				b.add(line.node, line.source, line.Line)
			}
			findings := b.diagnose().Findings
			switch {
			case c.active != "" && (len(findings) == 0 || findings[0].Rule != c.active || !findings[0].Sure()),
				c.active == "" && slices.ContainsFunc(findings, func(f Finding) bool { return f.Status == Active }),
				c.resolved != "" && !slices.ContainsFunc(findings, func(f Finding) bool { return f.Rule == c.resolved }):
				t.Errorf("want %+v, got %s", c, b.summary())
			}
		})
	}
}

// A scan can come at any moment of a good start, and a person may bring any one file of it.
func TestHealthyLogsCutAtAnyLine(t *testing.T) {
	rules, lines := newBench(t, nil), labLogs(t, "healthy")
	fed := 0
	feed := func(b *bench, line labLine) {
		b.add(line.node, line.source, line.Line)
		if fed++; testing.Short() && fed%10 != 0 {
			return
		}
		if slices.ContainsFunc(b.diagnose().Findings, Finding.Sure) {
			t.Fatalf("after %s %s: %s\n%s", line.node, line.source, line.Text, b.summary())
		}
	}
	var alone *bench
	for i, line := range lines {
		if i == 0 || line.node != lines[i-1].node || line.source != lines[i-1].source {
			alone = rules.fresh()
		}
		feed(alone, line)
	}
	slices.SortStableFunc(lines, func(a, b labLine) int { return a.Time.Compare(b.Time) })
	together := rules.fresh()
	for _, line := range lines {
		feed(together, line)
	}
}

// Every node has every fault of the lab's, which is the most that there can be to link.
func BenchmarkThousandBrokenNodes(b *testing.B) {
	fleet := newBench(b, nil)
	for _, name := range []string{"vip-deadlock", "haproxy-join", "token-deleted", "cri-disabled-cured", "healthy"} {
		for _, line := range labLogs(b, name) {
			fleet.add("first", line.source, line.Line)
		}
	}
	for i := range 999 {
		fleet.node(strconv.Itoa(i)).Sources = fleet.nodes[0].Sources
	}
	for b.Loop() {
		fleet.diagnose()
	}
}
