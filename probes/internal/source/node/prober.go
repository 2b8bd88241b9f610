package node

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/kbtui/kbtui/assets"
	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/incident"
	"github.com/kbtui/kbtui/probes/internal/remote"
)

// depth is how much of a node a round measures.
type depth int

const (
	// routine leaves out the slow probes, and the static ones while their files are unchanged.
	routine depth = iota
	// thorough leaves out the slow probes.
	thorough
	// fresh leaves out only the probes that run a program, such as for its version, if its file is unchanged.
	fresh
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

// runner is what a prober needs of a remote.Runner.
type runner interface {
	RunPatiently(ctx context.Context, patience time.Duration, prelude string, scripts []string) ([]remote.Result, error)
	Unprivileged() error
}

// probeSet is what the probers of all nodes share. It is safe for concurrent use.
type probeSet struct {
	catalogue         *facts.Catalogue
	prelude, firewall string
	pulse             string
	// surveyed is the files and programs whose change on a node's disk makes a probe due.
	surveyed surveyList
	shared   sharedFacts
	// stated is what is known of the cluster before it is read, and all of it that a probe may be told.
	stated facts.Set
}

func newProbeSet(catalogue *facts.Catalogue) (*probeSet, error) {
	prelude, err := fs.ReadFile(assets.FS, "probes/prelude.sh")
	firewall, missing := fs.ReadFile(assets.FS, "probes/firewall.sh")
	pulse, unread := fs.ReadFile(assets.FS, "probes/pulse.sh")
	return &probeSet{
		catalogue: catalogue, prelude: string(prelude), firewall: string(firewall), pulse: string(pulse), surveyed: newSurveyList(catalogue.Definitions),
	}, errors.Join(err, missing, unread)
}

// prober measures one node over one connection, and skips the probes whose output cannot have changed. It is for one goroutine.
type prober struct {
	*probeSet
	node runner

	measured facts.Set
	// digests are of the results that the facts were made from.
	digests map[*facts.Definition]digest
	// inputs are those that each probe with At or Args was last run with.
	inputs map[*facts.Definition]inputs
	// unread holds the probes that the last run did not get to.
	unread map[*facts.Definition]bool
	last   survey
	// still counts the surveys in a row that found the files as the one before.
	still int
}

func (s *probeSet) newProber(node runner) *prober {
	p := &prober{probeSet: s, node: node, measured: facts.Set{}, digests: map[*facts.Definition]digest{}, inputs: map[*facts.Definition]inputs{}}
	for _, d := range s.catalogue.Definitions {
		if d.OnlyIfRead {
			p.measured[d.ID] = facts.Deferred()
		}
	}
	return p
}

// probe measures the node. A probe that fails gives an unknown fact; the error
// is remote.ErrSlow, a lost connection or the end of ctx, and comes with what did arrive.
func (p *prober) probe(ctx context.Context, depth depth) (facts.Set, error) {
	results, err := p.node.RunPatiently(ctx, patience, p.prelude, p.surveyScripts())
	now := newSurvey(results)
	if p.still++; now.files == "" || now.files != p.last.files {
		p.still = 0
	}
	defer func() { p.last = now }()
	return p.run(ctx, func(d *facts.Definition) bool { return p.due(d, depth, now) }, err)
}

// first is the first round. If early ends with errUnderWay, it shows what has arrived, and measures the rest within ctx.
func (p *prober) first(ctx, early context.Context, skim bool, show func(facts.Set)) (set facts.Set, err error) {
	if skim {
		set, err = p.skim(early)
	} else {
		set, err = p.probe(early, fresh)
	}
	if !errors.Is(err, errUnderWay) {
		return set, err
	}
	show(set)
	unread := p.unread
	return p.run(ctx, func(d *facts.Definition) bool { return unread[d] }, nil)
}

// skim is probe for a single diagnosis. It defers the facts that are costly or seldom
// needed. If a rule does read one, Scope.Wanted lists it, and complete measures it.
func (p *prober) skim(ctx context.Context) (facts.Set, error) {
	var now []*facts.Definition
	p.measured = facts.Set{}
	for _, d := range slices.Concat(p.catalogue.Waves...) {
		if p.measured[d.ID] = facts.Deferred(); !d.Slow && !d.Seldom && !d.OnlyIfRead {
			now = append(now, d)
		}
	}
	return p.complete(ctx, now)
}

// complete measures those of the facts that were deferred or are stale, and what they need.
func (p *prober) complete(ctx context.Context, probes []*facts.Definition) (facts.Set, error) {
	wanted := map[*facts.Definition]bool{}
	for _, d := range probes {
		for _, probe := range append([]*facts.Definition{d}, d.Needs...) {
			wanted[probe] = errors.Is(p.measured[probe.ID].Problem(), facts.ErrDeferred) || probe.OnlyIfRead && !probe.Slow
		}
	}
	return p.run(ctx, func(d *facts.Definition) bool { return wanted[d] }, nil)
}

// run measures the facts that are due or whose inputs have changed, unless the round has failed already.
func (p *prober) run(ctx context.Context, due func(*facts.Definition) bool, err error) (facts.Set, error) {
	p.measured, p.unread = maps.Clone(p.measured), map[*facts.Definition]bool{}
	for _, wave := range p.catalogue.Waves {
		asked, scripts := p.choose(wave, due)
		var results []remote.Result
		if err == nil && len(asked) > 0 {
			results, err = p.node.RunPatiently(ctx, patience, p.prelude, scripts)
		}
		for i, d := range asked {
			if i < len(results) {
				p.record(d, results[i])
			} else {
				p.unread[d] = true
				p.forget(d, facts.Unknown(fmt.Errorf("%s was not read: %w", d.About, err)))
			}
		}
	}
	return p.measured, err
}

// own returns the scope of the node's facts alone.
func (s *probeSet) own(measured facts.Set) *facts.Scope {
	return s.catalogue.Scope(facts.Known{Sets: []facts.Set{measured}, NoNode: incident.ErrNotMeasured, NoCluster: incident.ErrNoAPI})
}

// choose returns the probes of a wave that are to run, and settles those whose inputs are missing.
func (p *prober) choose(wave []*facts.Definition, due func(*facts.Definition) bool) (asked []*facts.Definition, scripts []string) {
	scope := p.catalogue.Scope(facts.Known{Sets: []facts.Set{p.measured, p.stated}, NoNode: facts.ErrDeferred, NoCluster: facts.ErrDeferred})
	for _, d := range wave {
		isDue := due(d)
		if !isDue && (len(d.Needs) == 0 || errors.Is(p.measured[d.ID].Problem(), facts.ErrDeferred)) {
			continue
		}
		in, err := inputsOf(d, scope)
		last, ran := p.inputs[d]
		switch {
		case errors.Is(err, fs.ErrNotExist):
			p.forget(d, facts.Absent(d.About))
		case err != nil:
			p.forget(d, facts.Unknown(err))
		case isDue || !ran || !in.equal(last):
			if asked, scripts = append(asked, d), append(scripts, scriptOf(d, in)); d.At != "" || len(d.Args) > 0 {
				p.inputs[d] = in
			}
		}
	}
	return asked, scripts
}

// forget replaces a measurement with why there is none.
func (p *prober) forget(d *facts.Definition, missing facts.Fact) {
	p.measured[d.ID], p.digests[d] = missing, digest{}
	delete(p.inputs, d)
}

func (p *prober) due(d *facts.Definition, depth depth, now survey) bool {
	switch old, had := p.measured[d.ID]; {
	case d.OnlyIfRead: // only a failure is tried again unasked
		return (old.Problem() != nil || depth == fresh && !d.Slow) && !errors.Is(old.Problem(), facts.ErrDeferred)
	case !had || old.Problem() != nil:
		return true
	case d.Program != "":
		program := now.programs[d.Program]
		return program != p.last.programs[d.Program] || depth == fresh && program.size < programSize
	case d.Slow:
		return depth == fresh
	}
	return !d.Static || depth > routine || p.still < stillRounds
}

// digest stands for a script's result. Its seed is secret, so no node can make one result pass for another.
type digest struct {
	sum    uint64
	status int
}

var digestSeed = maphash.MakeSeed()

func (p *prober) record(d *facts.Definition, result remote.Result) {
	now := digest{maphash.Bytes(digestSeed, result.Output), result.Status}
	// A clock that says the same again has stopped, and a fact that goes stale needs its new time.
	if p.digests[d] == now && d.Type != "clock" && !d.OnlyIfRead {
		return
	}
	parse := func() facts.Fact { return interpret(p.catalogue, d, result, p.node.Unprivileged()) }
	if p.digests[d] = now; d.Static && p.node.Unprivileged() == nil {
		p.measured[d.ID] = p.shared.fact(sharedKey{d, now}, parse)
	} else {
		p.measured[d.ID] = parse()
	}
}
