package engine

import (
	"fmt"
	"testing"

	"github.com/kbtui/kbtui/probes/internal/logs"
)

func TestFloodEvictsOnlyItself(t *testing.T) {
	const budget, flooded = 100 * lineOverhead, 5000
	s, calm, flood := newStore(budget), storeKey{"a", "journal"}, storeKey{"b", "journal"}
	s.append(calm, logs.Line{Text: "precious"})
	for i := range flooded {
		s.append(flood, logs.Line{Text: fmt.Sprint(i)})
	}
	if _, lines := s.slice(calm, 0, 10); len(lines) != 1 || s.size > budget {
		t.Errorf("%d calm lines are left, in %d bytes", len(lines), s.size)
	}
	first, lines := s.slice(flood, 0, flooded)
	if first == 0 || first+len(lines) != flooded || lines[0].Text != fmt.Sprint(first) {
		t.Errorf("held %d lines from %d", len(lines), first)
	}
	if _, lines := s.slice(flood, 0, 10); len(lines) != 0 {
		t.Errorf("dropped lines read as %v", lines)
	}
}
