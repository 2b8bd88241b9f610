package report

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kbtui/kbtui/probes"
)

// spreading is one fault that reaches another node every minute. Every other node's clock is an hour ahead.
func spreading(nodes int) *probes.Snapshot {
	s := incident()
	like, f := s.Nodes[0], &s.Findings[0]
	s.Nodes, f.Nodes = nil, nil
	for i := range nodes {
		like.Name, like.ClockOffset = fmt.Sprintf("w%03d", i), time.Duration(i%2)*time.Hour
		s.Nodes, f.Nodes = append(s.Nodes, like), append(f.Nodes, like.Name)
		sighted(f, like.Name, moment.Add(like.ClockOffset+time.Duration(i-nodes)*time.Minute), moment.Add(like.ClockOffset))
	}
	return s
}

func TestEachNodeHasItsOwnOnset(t *testing.T) {
	s := spreading(3)
	s.Findings[0].Spans = s.Findings[0].Spans[1:]
	wantInOrder(t, written(t, Markdown, s), "| w001 | failed at host | 2026-03-04 03:03:06 UTC |", "| w002 | failed at host | 2026-03-04 03:04:06 UTC |",
		"| w000 | failed at host | not known |", "| 2026-03-04 03:03:06 UTC | 2m")
	wantInOrder(t, written(t, HTML, s), "w001</td>", "03:03:06", "w002</td>", "03:04:06", "w000</td>", "not known", "Timeline")
	wantInOrder(t, strings.Join(strings.Fields(written(t, JSON, s)), ""),
		`"since":"2026-03-04T03:03:06Z","onsets":[{"node":"w001","since":"2026-03-04T03:03:06Z"},{"node":"w002","since":"2026-03-04T03:04:06Z"},{"node":"w000"}]`)
}

func TestFiveHundredNodesDoNotBuryTheCause(t *testing.T) {
	s := spreading(500)
	for _, f := range []Format{Markdown, HTML} {
		text := written(t, f, s)
		if story, _, _ := strings.Cut(text, "Not collected"); strings.Contains(story, "w250") {
			t.Errorf("%s names every node before its appendix", f)
		}
		wantInOrder(t, text, "500 nodes", "Not collected", "Onsets", "2026-03-04 03:04:06 UTC", "w499")
	}
}
