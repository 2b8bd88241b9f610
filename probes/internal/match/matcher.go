// Package match finds the rules' patterns in log lines, and keeps the tally of what was found.
package match

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/redact"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

// Hit is a pattern found in a line.
type Hit struct {
	Pattern *rules.Pattern
	// Subject holds the pattern's named groups, less any that is not a plain name, path or address.
	Subject map[string]string
}

// Matcher tries every pattern on a line. It is safe for concurrent use.
type Matcher struct {
	patterns []*rules.Pattern
	tuner    *tuner
	rooms    sync.Pool
}

// room is the memory in which one goroutine matches, so that an ordinary line needs none of its own.
type room struct {
	sifting
	// unsampled counts the lines since one was given to the tuner.
	unsampled     int
	plain, folded []byte
	groups        [32]int
	// values remembers whether a capture may be shown, since the same few come again and again.
	values map[string]string
}

// New returns a Matcher of the patterns.
func New(patterns []*rules.Pattern) *Matcher {
	m := &Matcher{patterns: patterns, tuner: newTuner(patterns)}
	m.rooms.New = func() any {
		return &room{sifting: sifting{satisfied: make([]uint64, len(patterns))}, values: map[string]string{}}
	}
	return m
}

// Match returns the hits in a line: for each rule its weightiest, and every sign of progress.
func (m *Matcher) Match(line logs.Line) []Hit {
	r := m.rooms.Get().(*room)
	defer m.rooms.Put(r)
	return m.match(&line, r)
}

func (m *Matcher) match(line *logs.Line, r *room) []Hit {
	plain, isASCII := logs.AppendPlain(r.plain[:0], line.Text)
	r.plain = append(plain, padding...)
	padded := r.plain
	if !isASCII {
		r.folded = append(fold(r.folded[:0], plain), padding...)
		padded = r.folded
	}
	tuned := m.tuner.current.Load()
	if r.unsampled++; r.unsampled >= tuned.every {
		r.unsampled = 0
		m.tuner.learn(plain)
	}
	candidates := tuned.filter.candidates(padded, &r.sifting)
	if len(candidates) == 0 {
		return nil
	}
	return m.try(line.Program, string(plain), candidates, r)
}

func (m *Matcher) try(program, plain string, candidates []int, r *room) []Hit {
	var hits []Hit
	for _, i := range candidates {
		pattern := m.patterns[i]
		earlier := slices.IndexFunc(hits, func(h Hit) bool { return pattern.Rule != nil && h.Pattern.Rule == pattern.Rule })
		if earlier >= 0 && !outweighs(pattern, hits[earlier].Pattern) {
			continue
		}
		found := pattern.Find(program, plain, r.groups[:0])
		if found == nil {
			continue
		}
		hit := Hit{Pattern: pattern, Subject: r.subjectOf(pattern, plain, found)}
		if earlier >= 0 {
			hits[earlier] = hit
		} else {
			hits = append(hits, hit)
		}
	}
	return hits
}

// outweighs orders the patterns of one rule: noise silences the rest, and then the surest counts.
func outweighs(a, b *rules.Pattern) bool {
	return b.Kind != rules.Noise && (a.Kind == rules.Noise || a.Kind < b.Kind)
}

// plainValue is what a capture must look like to be shown in advice, or to reach a check.
var plainValue = regexp.MustCompile(`^[\w/\[-][\w.:/@\[\]=+-]{0,252}$`)

func (r *room) subjectOf(pattern *rules.Pattern, plain string, found []int) map[string]string {
	var subject map[string]string
	for i, name := range pattern.Groups() {
		if name == "" || found[2*i] < 0 {
			continue
		}
		if value := r.vetted(plain[found[2*i]:found[2*i+1]]); value != "" {
			if subject == nil {
				subject = map[string]string{}
			}
			subject[name] = value
		}
	}
	return subject
}

// vetted returns a copy of a capture, or "" if it is no plain value.
func (r *room) vetted(capture string) string {
	const remembered, longest = 1024, 256
	value, known := r.values[capture]
	if known || len(capture) > longest {
		return value
	}
	if capture = strings.Clone(capture); plainValue.MatchString(capture) && redact.Text(capture) == capture {
		value = capture
	}
	if len(r.values) >= remembered {
		clear(r.values)
	}
	r.values[capture] = value
	return value
}

// Shown returns a line's text with its secrets redacted, and where in that the
// pattern matches. The span is empty for a nil pattern.
func Shown(line logs.Line, pattern *rules.Pattern) (text string, start, end int) {
	text = redact.Text(line.Text)
	if pattern != nil {
		if found := pattern.Find(line.Program, logs.Plain(text), nil); found != nil {
			start, end = logs.Locate(text, found[0], found[1])
		}
	}
	return text, start, end
}
