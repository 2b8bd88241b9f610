package engine

import (
	"sync"

	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/match"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

const (
	// storeBudget bounds the memory that held lines take.
	storeBudget = 192 << 20
	// lineOverhead is the size of a logs.Line, and room for a slice's spare capacity.
	lineOverhead = 96
)

type storeKey struct{ node, source string }

// store holds recent lines for the console. Past its budget it drops the
// oldest lines of the largest log, so a flooding source evicts only itself.
// Findings do not depend on it: a tally keeps its own evidence.
type store struct {
	budget int

	mu   sync.RWMutex
	logs map[storeKey]*held
	size int
}

type held struct {
	// first is the index of lines[0].
	first int
	lines []logs.Line
	size  int
}

func newStore(budget int) *store { return &store{budget: budget, logs: map[storeKey]*held{}} }

func sizeOf(line logs.Line) int { return len(line.Text) + lineOverhead }

func (s *store) append(key storeKey, line logs.Line) {
	s.mu.Lock()
	defer s.mu.Unlock()
	h := s.logs[key]
	if h == nil {
		h = &held{}
		s.logs[key] = h
	}
	h.lines = append(h.lines, line)
	h.size += sizeOf(line)
	if s.size += sizeOf(line); s.size > s.budget {
		s.evict()
	}
}

func (s *store) evict() {
	largest := &held{}
	for _, h := range s.logs {
		if h.size > largest.size {
			largest = h
		}
	}
	drop := (len(largest.lines) + 3) / 4
	for _, line := range largest.lines[:drop] {
		largest.size -= sizeOf(line)
		s.size -= sizeOf(line)
	}
	largest.first += drop
	largest.lines = append([]logs.Line(nil), largest.lines[drop:]...) // a copy, so that the dropped ones are freed
}

func (s *store) remove(key storeKey) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if h := s.logs[key]; h != nil {
		s.size -= h.size
		delete(s.logs, key)
	}
}

// slice returns those of the n lines from an index that are held, and the
// index of the first. The lines are never written again, so they need no lock.
func (s *store) slice(key storeKey, from, n int) (int, []logs.Line) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	h := s.logs[key]
	if h == nil {
		return from, nil
	}
	start := min(max(from-h.first, 0), len(h.lines))
	end := min(max(from+n-h.first, start), len(h.lines))
	return h.first + start, h.lines[start:end]
}

// Lines returns up to n lines of a source from an index. They are matched
// again here, which costs less than keeping the matches of lines that are never seen.
func (e *Engine) Lines(node, source string, from, n int) []Line {
	first, stored := e.store.slice(storeKey{node, source}, from, n)
	lines := make([]Line, len(stored))
	for i, line := range stored {
		var best *rules.Pattern
		for _, hit := range e.matcher.Match(line) {
			if hit.Pattern.Rule != nil && (best == nil || hit.Pattern.Kind < best.Kind) {
				best = hit.Pattern
			}
		}
		lines[i] = Line{Index: first + i, Time: line.Time, Level: line.Level}
		lines[i].Text, lines[i].Start, lines[i].End = match.Shown(line, best)
		if best != nil {
			lines[i].Rule, lines[i].Noise = best.Rule.ID, best.Kind == rules.Noise
		}
	}
	return lines
}
