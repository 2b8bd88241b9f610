// Package backtrack matches RE2 expressions on log lines, with the answers of
// package regexp in a fraction of its time.
//
// Package regexp takes a step of its machine for every character. This one
// compares whole literals and runs of a class, and keeps little record of where it
// has been. It hands over to regexp whatever is not ASCII, and any match that
// takes too many steps, so the time stays linear in the text.
package backtrack

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"sync"

	"github.com/kbtui/kbtui/probes/internal/ascii"
)

// stepsPerByte bounds the work before regexp takes over, at about what regexp itself would cost.
const stepsPerByte = 8

// maxSteps bounds the stack on a long line, since each step may be one call deeper.
const maxSteps = 1 << 18

// Regexp is an expression. It is safe for concurrent use.
type Regexp struct {
	// Syntax is the parsed expression.
	Syntax *syntax.Regexp

	source string
	// Both forms are compiled when first needed: most never are, and compiling them all would slow every start.
	start    func() *node
	standard func() *regexp.Regexp
}

// Parse is regexp.Compile.
func Parse(source string) (*Regexp, error) {
	parsed, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, err
	}
	return &Regexp{
		Syntax: parsed, source: source,
		start:    sync.OnceValue(func() *node { return compileAll(parsed) }),
		standard: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) }),
	}, nil
}

func (re *Regexp) String() string { return re.source }

// Match reports whether the text holds a match.
func (re *Regexp) Match(text []byte) bool {
	var buffer [maxGroups * 2]int
	return re.Find(text, buffer[:0]) != nil
}

// maxGroups is how many groups most expressions keep within.
const maxGroups = 16

// Find is regexp's FindSubmatchIndex. The result may reuse into.
func (re *Regexp) Find(text []byte, into []int) []int {
	start := re.start()
	if start == nil || !ascii.All(text) {
		return re.standard().FindSubmatchIndex(text)
	}
	m := machine{text: text, steps: min(stepsPerByte*(len(text)+16), maxSteps), groups: slices.Grow(into[:0], start.slot)[:start.slot]}
	for i := range m.groups {
		m.groups[i] = -1
	}
	for at := start.starts.next(text, 0); at <= len(text); at = start.starts.next(text, at+1) {
		found := m.run(start.next, at)
		switch {
		case m.steps < 0:
			return re.standard().FindSubmatchIndex(text)
		case found:
			m.groups[0] = at
			return m.groups
		}
	}
	return nil
}
