// Package match finds the rules' patterns in log lines, and keeps the tally of what was found.
package match

import (
	"regexp"
	"slices"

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
	filter   *prefilter
}

// New returns a Matcher of the patterns.
func New(patterns []*rules.Pattern) *Matcher {
	return &Matcher{patterns: patterns, filter: newPrefilter(patterns)}
}

// Match returns the hits in a line: for each rule its weightiest, and every sign of progress.
func (m *Matcher) Match(line logs.Line) []Hit {
	plain := logs.Plain(line.Text)
	var buffer [16]int
	return m.try(line, plain, m.filter.candidates(plain, buffer[:0]))
}

func (m *Matcher) try(line logs.Line, plain string, candidates []int) []Hit {
	var hits []Hit
	for _, i := range candidates {
		pattern := m.patterns[i]
		earlier := slices.IndexFunc(hits, func(h Hit) bool { return pattern.Rule != nil && h.Pattern.Rule == pattern.Rule })
		if earlier >= 0 && !outweighs(pattern, hits[earlier].Pattern) {
			continue
		}
		found := pattern.Find(line.Program, plain)
		if found == nil {
			continue
		}
		hit := Hit{Pattern: pattern, Subject: subjectOf(pattern, plain, found)}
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

func subjectOf(pattern *rules.Pattern, plain string, found []int) map[string]string {
	var subject map[string]string
	for i, name := range pattern.Groups() {
		if name == "" || found[2*i] < 0 {
			continue
		}
		if value := plain[found[2*i]:found[2*i+1]]; plainValue.MatchString(value) && redact.Text(value) == value {
			if subject == nil {
				subject = map[string]string{}
			}
			subject[name] = value
		}
	}
	return subject
}

// Shown returns a line's text with its secrets redacted, and where in that the
// pattern matches. The span is empty for a nil pattern.
func Shown(line logs.Line, pattern *rules.Pattern) (text string, start, end int) {
	text = redact.Text(line.Text)
	if pattern != nil {
		if found := pattern.Find(line.Program, logs.Plain(text)); found != nil {
			start, end = logs.Locate(text, found[0], found[1])
		}
	}
	return text, start, end
}
