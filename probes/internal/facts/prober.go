package facts

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/remote"
)

// Depth is how much of a node a round measures.
type Depth int

const (
	// Routine leaves out the slow probes, and the static ones while their files stand still.
	Routine Depth = iota
	// Thorough leaves out the slow probes.
	Thorough
	// Fresh leaves out only what a program has said of itself, if it is still the same program.
	Fresh
)

const (
	// patience bounds one probe.
	patience = 20 * time.Second
	// stillRounds is how many surveys must agree before a static fact is kept. Times
	// are in seconds, so one may not show a write that came just after the last reading.
	stillRounds = 2
	// programSize is exceeded by any real daemon. A link or a wrapper script says nothing of what is behind it.
	programSize = 1 << 20
)

// runner is what a Prober needs of a remote.Runner.
type runner interface {
	RunPatiently(ctx context.Context, patience time.Duration, prelude string, scripts []string) ([]remote.Result, error)
	Unprivileged() error
}

// Prober measures one node over one connection, and spares it the probes that could only say the same again.
type Prober struct {
	catalogue *Catalogue
	node      runner

	facts Set
	// digests are of what the facts were made from, by factNumber.
	digests []digest
	last    survey
	// still counts the surveys in a row that found the files as the one before.
	still int
}

// NewProber returns a Prober that knows nothing yet. It is for one goroutine.
func (c *Catalogue) NewProber(node runner) *Prober {
	return &Prober{catalogue: c, node: node, facts: Set{}, digests: make([]digest, len(c.ids))}
}

// Probe measures the node. A probe that fails gives an unknown fact; the error
// is remote.ErrSlow, a lost connection or the end of ctx, and comes with what did arrive.
func (p *Prober) Probe(ctx context.Context, depth Depth) (Set, error) {
	c := p.catalogue
	results, err := p.node.RunPatiently(ctx, patience, c.prelude, c.survey)
	now := newSurvey(results)
	if p.still++; now.files == "" || now.files != p.last.files {
		p.still = 0
	}
	asked := slices.DeleteFunc(slices.Clone(c.Definitions), func(d *Definition) bool { return !d.probed() || !p.due(d, depth, now) })
	p.last = now
	return p.run(ctx, asked, err)
}

var errPutOff = errors.New("it has not been measured yet")

// Skim is Probe for a single diagnosis. It puts off what is costly or is seldom
// asked for, which Scope.Wanted then names and Complete measures, if a rule does ask.
func (p *Prober) Skim(ctx context.Context) (Set, error) {
	var asked []*Definition
	p.facts = Set{}
	for _, d := range p.catalogue.Definitions {
		if d.Slow || d.Seldom {
			p.facts[d.ID] = Fact{missing: errPutOff}
		} else if d.probed() {
			asked = append(asked, d)
		}
	}
	return p.run(ctx, asked, nil)
}

// Complete measures those of the facts that have been put off.
func (p *Prober) Complete(ctx context.Context, ids []string) (Set, error) {
	return p.run(ctx, slices.DeleteFunc(slices.Clone(p.catalogue.Definitions), func(d *Definition) bool {
		return !slices.Contains(ids, d.ID) || !errors.Is(p.facts[d.ID].missing, errPutOff)
	}), nil)
}

// Wanted names the facts that have been asked for, and were put off.
func (s *Scope) Wanted() (ids []string) {
	for n, fact := range s.memory.facts {
		if id := s.catalogue.ids[n]; fact.read == s.memory.round && errors.Is(fact.missing, errPutOff) && s.catalogue.byID[id].probed() {
			ids = append(ids, id)
		}
	}
	return ids
}

// run measures some facts, unless the round has failed already.
func (p *Prober) run(ctx context.Context, asked []*Definition, err error) (Set, error) {
	var results []remote.Result
	if err == nil && len(asked) > 0 {
		scripts := make([]string, len(asked))
		for i, d := range asked {
			scripts[i] = d.script()
		}
		results, err = p.node.RunPatiently(ctx, patience, p.catalogue.prelude, scripts)
	}
	p.facts = maps.Clone(p.facts)
	for i, d := range asked {
		if i < len(results) {
			p.record(d, results[i])
		} else {
			p.facts[d.ID] = Unknown(fmt.Errorf("%s was not read: %w", d.About, err))
			p.digests[d.number] = digest{}
		}
	}
	return p.facts, err
}

func (p *Prober) due(d *Definition, depth Depth, now survey) bool {
	switch old, had := p.facts[d.ID]; {
	case !had || old.Problem() != nil:
		return true
	case d.Program != "":
		program := now.programs[d.Program]
		return program != p.last.programs[d.Program] || depth == Fresh && program.size < programSize
	case d.Slow:
		return depth == Fresh
	}
	return !d.Static || depth > Routine || p.still < stillRounds
}

// digest stands for a script's result. Its seed is secret, so no node can make one result pass for another.
type digest struct {
	sum    uint64
	status int
}

var digestSeed = maphash.MakeSeed()

func (p *Prober) record(d *Definition, result remote.Result) {
	now := digest{maphash.Bytes(digestSeed, result.Output), result.Status}
	// A clock that says the same again has stopped.
	if p.digests[d.number] == now && d.Type != "clock" {
		return
	}
	interpret := func() Fact { return p.catalogue.interpret(d, result, p.node.Unprivileged()) }
	if p.digests[d.number] = now; d.Static && p.node.Unprivileged() == nil {
		p.facts[d.ID] = p.catalogue.shared.fact(sharedKey{d, now}, interpret)
	} else {
		p.facts[d.ID] = interpret()
	}
}

// survey is how the files and programs behind a node's facts stand. What could not be seen is empty.
type survey struct {
	files    string
	programs map[string]programFile
}

type programFile struct {
	size  int64
	stamp string
}

func surveyScripts(definitions []*Definition) []string {
	const format = "-c '%s %i %Y %Z %n' "
	var files, programs []string
	for _, d := range definitions {
		if d.Static {
			files = slices.Concat(files, d.Files, d.Reads)
		}
		if d.Program != "" {
			programs = append(programs, "command -v "+d.Program)
		}
	}
	// The times of the kernel's files mean nothing.
	files = slices.DeleteFunc(files, func(f string) bool { return strings.HasPrefix(f, "/proc/") || strings.HasPrefix(f, "/sys/") })
	slices.Sort(files)
	return []string{
		"some limit stat -L " + format + strings.Join(slices.Compact(files), " ") + " 2>/dev/null",
		"stat " + format + "$(" + strings.Join(programs, "; ") + ") 2>/dev/null",
	}
}

func newSurvey(results []remote.Result) survey {
	if len(results) < 2 {
		return survey{}
	}
	s := survey{programs: map[string]programFile{}}
	if results[0].Status == 0 {
		s.files = string(results[0].Output)
	}
	for _, line := range (reading{text: string(results[1].Output)}).lines() {
		first, _, _ := strings.Cut(line, " ")
		size, _ := strconv.ParseInt(first, 10, 64) // with none, the program is asked again
		s.programs[path.Base(line)] = programFile{size, line}
	}
	return s
}
