// Package match finds the rules' patterns in log lines, and keeps the tally of what was found.
package match

import (
	"slices"
	"sync"

	"github.com/kbtui/kbtui/probes/internal/literals"
	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

// Hit is a pattern found in a line.
type Hit struct {
	Pattern *rules.Pattern
	// Subject holds the pattern's named groups, less any that is not a plain name, path or address. Hits share it.
	Subject map[string]string
}

// Examined is a line with all that can be learnt from it alone. Working that
// out is the costly part, so readers do it, each on its own goroutine.
type Examined struct {
	logs.Draft
	Hits   []Hit
	Weight logs.Weight
	// Template is set for a line of some Weight that no rule knows. For less than an error it is a fingerprint.
	Template string
}

// Matcher tries every pattern on a line. It is safe for concurrent use.
type Matcher struct {
	patterns  []*rules.Pattern
	tuner     *tuner
	scratches sync.Pool
	budget    budget
}

// scratch holds the buffers with which one goroutine matches, so that most lines allocate nothing.
type scratch struct {
	filterScratch
	subjects               subjects
	program, plain, folded []byte
	groups                 [32]int
	hits                   []Hit
	expenses               []expense
	// unsampled counts the lines since one was given to the tuner.
	unsampled int
	// block and lines are Stream's.
	block []byte
	lines []Examined
}

// New returns a Matcher of the patterns.
func New(patterns []*rules.Pattern) *Matcher {
	m := &Matcher{patterns: patterns, tuner: newTuner(patterns)}
	m.scratches.New = func() any { return &scratch{filterScratch: filterScratch{satisfied: make([]uint64, len(patterns))}} }
	return m
}

// Match returns the hits in a line: for each rule the one that outweighs the others, and every milestone.
func (m *Matcher) Match(line logs.Line) []Hit {
	s := m.scratches.Get().(*scratch)
	defer m.scratches.Put(s)
	s.hits = s.hits[:0]
	return append([]Hit(nil), m.match(&line, s)...)
}

// Examine matches a line.
func (m *Matcher) Examine(line logs.Line) *Examined {
	// Small enough to be inlined, so that a caller which copies the result allocates nothing.
	e := &Examined{}
	m.fill(e, line)
	return e
}

func (m *Matcher) fill(e *Examined, line logs.Line) {
	e.Line, e.Hits = line, m.Match(line)
	e.findTemplate()
}

func (m *Matcher) examine(e *Examined, s *scratch) {
	if len(m.patterns) > 0 {
		e.Hits = m.match(&e.Line, s)
		e.findTemplate()
	}
}

func (e *Examined) findTemplate() {
	switch e.Weight, e.Template = e.Line.Weight(), ""; {
	case e.Weight == logs.Routine || len(e.Hits) > 0:
	case e.isError():
		e.Template = logs.Template(e.Message())
	default:
		e.Template = logs.Fingerprint(e.Message())
	}
}

func (e *Examined) isError() bool { return e.Level >= logs.Error || e.Weight == logs.Death }

// searchedEnd is how much of each end of a line the patterns are tried on. All of them on a megabyte take seconds.
const searchedEnd = 32 << 10

// searched returns a line less the middle of a very long one.
func searched(text string) string {
	if len(text) <= 2*searchedEnd {
		return text
	}
	return text[:searchedEnd] + text[len(text)-searchedEnd:]
}

// match adds the line's hits to the scratch's, and returns them.
func (m *Matcher) match(line *logs.Line, s *scratch) []Hit {
	padded, isASCII := logs.AppendPlain(append(s.plain[:0], leftMargin...), searched(line.Text))
	padded = append(padded, rightMargin...)
	plain := padded[len(leftMargin) : len(padded)-len(rightMargin)]
	s.plain = padded
	if !isASCII {
		s.folded = append(literals.AppendFolded(append(s.folded[:0], leftMargin...), plain), rightMargin...)
		padded = s.folded
	}
	tuned := m.tuner.current.Load()
	if s.unsampled++; s.unsampled >= tuned.every {
		s.unsampled = 0
		m.tuner.learn(plain)
	}
	candidates := tuned.filter.candidates(padded, &s.filterScratch)
	if len(candidates) == 0 {
		return nil
	}
	s.program = append(s.program[:0], line.Program...)
	return m.try(s.program, plain, candidates, s)
}

func (m *Matcher) try(program, plain []byte, candidates []int, s *scratch) []Hit {
	start := len(s.hits)
	for _, i := range candidates {
		pattern, hits := m.patterns[i], s.hits[start:]
		earlier := slices.IndexFunc(hits, func(h Hit) bool { return pattern.Rule != nil && h.Pattern.Rule == pattern.Rule })
		if earlier >= 0 && !outweighs(pattern, hits[earlier].Pattern) {
			continue
		}
		found := m.find(pattern, program, plain, s)
		if found == nil {
			continue
		}
		hit := Hit{Pattern: pattern, Subject: s.subjects.of(pattern, plain, found)}
		if earlier >= 0 {
			hits[earlier] = hit
		} else {
			s.hits = append(s.hits, hit)
		}
	}
	m.charge(s, len(plain))
	return s.hits[start:]
}

// outweighs orders the patterns of one rule: noise silences the rest, and otherwise the most conclusive kind wins.
func outweighs(a, b *rules.Pattern) bool {
	return b.Kind != rules.Noise && (a.Kind == rules.Noise || a.Kind < b.Kind)
}
