package rules

import (
	"errors"
	"time"

	"github.com/kbtui/kbtui/probes/internal/backtrack"
	"github.com/kbtui/kbtui/probes/internal/literals"
)

// Kind says what a matching line means.
type Kind uint8

const (
	// Decisive means that one line shows the fault.
	Decisive Kind = iota
	// Transient lines are normal for a while: they show the fault once they outlast their grace.
	Transient
	// Hint lines never show the fault by themselves, however long they last.
	Hint
	// Noise is harmless, and keeps the rule's other patterns off the line.
	Noise
	// Sign lines show progress: they belong to a milestone, or clear a fault.
	Sign
)

// A transient pattern's defaults. Start-up on a slow node takes about a
// minute, and client-go's retries back off to at most a minute apart.
const (
	defaultGrace = 90 * time.Second
	defaultQuiet = 2 * time.Minute
)

// Pattern is a kind of log line. Its expressions are RE2, matched in either
// letter case against logs.Plain of the whole line.
type Pattern struct {
	Decisive  string `yaml:"decisive"`
	Transient string `yaml:"transient"`
	Hint      string `yaml:"hint"`
	Noise     string `yaml:"noise"`

	// Unless rules out lines that it matches.
	Unless string `yaml:"unless"`
	// From and NotFrom are matched against the whole name of the line's
	// program. A line of an unknown program passes both.
	From    string `yaml:"from"`
	NotFrom string `yaml:"notFrom"`
	// Named rules out a line whose program is unknown, for words that many programs share.
	Named bool `yaml:"named"`

	// Grace is how long the lines must go on to show the fault. For a decisive pattern that holds only on a live node.
	Grace time.Duration `yaml:"grace"`
	// Quiet is for lines that repeat while the fault lasts: after this much log without one, it has ended.
	Quiet time.Duration `yaml:"quiet"`
	// Dies marks a program's last words: the fault has ended once the program runs again and stays up.
	Dies bool `yaml:"dies"`
	// Relayed marks an error that a server gives its clients. Their nodes are blamed only while the server's own is not.
	Relayed bool `yaml:"relayed"`

	Kind Kind `yaml:"-"`
	// Rule is nil for a Sign.
	Rule *Rule `yaml:"-"`
	// Unquoted is true for a milestone's Sign, where only the time matters.
	Unquoted bool `yaml:"-"`
	// Boot is true for the Sign that the machine has booted.
	Boot bool `yaml:"-"`
	// Custom is nil for a built-in pattern.
	Custom *Custom `yaml:"-"`

	line, unless, from, notFrom *backtrack.Regexp
	groups                      []string
	required                    literals.Requirement
}

// prepare checks the pattern and fills in its defaults.
func (p *Pattern) prepare(rule *Rule) error {
	var source string
	given := 0
	for kind, text := range []string{Decisive: p.Decisive, Transient: p.Transient, Hint: p.Hint, Noise: p.Noise} {
		if text != "" {
			p.Kind, source = Kind(kind), text
			given++
		}
	}
	switch {
	case given != 1:
		return errors.New("a pattern needs exactly one of decisive, transient, hint and noise")
	case p.Grace != 0 && p.Kind != Transient && p.Kind != Decisive:
		return errors.New("only a decisive or transient pattern has a grace")
	case p.Grace < 0 || p.Quiet < 0:
		return errors.New("grace and quiet cannot be negative")
	}
	if p.Kind == Transient && p.Grace == 0 {
		p.Grace = defaultGrace
	}
	if (p.Kind == Transient || p.Kind == Hint) && p.Quiet == 0 {
		p.Quiet = defaultQuiet
	}
	p.Rule = rule
	return p.parse(source)
}

func newSign(source, from string) (*Pattern, error) {
	p := &Pattern{Kind: Sign, From: from}
	return p, p.parse(source)
}

func (p *Pattern) parse(source string) error {
	var errs [4]error
	p.line, errs[0] = backtrack.Parse("(?i)" + source)
	if p.Unless != "" {
		p.unless, errs[1] = backtrack.Parse("(?i)" + p.Unless)
	}
	if p.From != "" {
		p.from, errs[2] = backtrack.Parse("(?i)^(?:" + p.From + ")$")
	}
	if p.NotFrom != "" {
		p.notFrom, errs[3] = backtrack.Parse("(?i)^(?:" + p.NotFrom + ")$")
	}
	if p.line != nil {
		p.groups, p.required = p.line.Syntax.CapNames(), literals.Required(p.line.Syntax, MinLiteral)
	}
	return errors.Join(errs[:]...)
}

// String returns the pattern as RE2.
func (p *Pattern) String() string { return p.line.String() }

// MinLiteral is the length of the shortest fixed text that is worth a search.
const MinLiteral = 6

// Required returns the fixed text that a line needs to match.
func (p *Pattern) Required() literals.Requirement { return p.required }

// Find matches the plain text of a program's line. It returns the offsets of
// the match and of each group, or nil. The result may use the room that into has.
func (p *Pattern) Find(program, plain []byte, into []int) []int {
	if p.Custom != nil {
		plain = plain[:min(len(plain), maxMatchSteps/p.Custom.Size)]
	}
	if len(program) == 0 && p.Named || len(program) > 0 && (p.from != nil && !p.from.Match(program) || p.notFrom != nil && p.notFrom.Match(program)) {
		return nil
	}
	found := p.line.Find(plain, into)
	if found != nil && p.unless != nil && p.unless.Match(plain) {
		return nil
	}
	return found
}

// Groups returns the names of the groups, in the order of Find's offsets.
func (p *Pattern) Groups() []string { return p.groups }
