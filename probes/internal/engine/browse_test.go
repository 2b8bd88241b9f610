package engine

import (
	"slices"
	"strings"
	"testing"

	"github.com/kbtui/kbtui/probes/internal/store"
)

func TestLinesKeepWhatTheRulesMadeOfThem(t *testing.T) {
	const secret = "q7w8e9r0t1y2u3i4"
	const text = "Jun 01 00:00:00 n kubelet[1]: --token abcdef." + secret + " failed to run Kubelet: running with swap on is not supported, please disable swap\n"
	e, err := Open(t.Context(), []string{"-"}, strings.NewReader(strings.Repeat(text, 10_000)), Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	n := e.Snapshot().Nodes[0]
	for _, index := range []int{0, n.Sources[0].End - 1} {
		q := store.Query{Node: n.Name, Source: n.Sources[0].Name, From: index, To: index + 1, Least: store.FaultLine}
		l := e.Lines(q.Node, q.Source, index, 1)[0]
		if l.Severity != store.FaultLine || !strings.Contains(l.Text[l.Start:l.End], "swap on") || strings.Contains(l.Text, secret) || len(slices.Collect(e.Search(t.Context(), q))) != 1 {
			t.Errorf("line %d is %+v", index, l)
		}
	}
}
