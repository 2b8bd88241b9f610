package node

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/incident"
	"github.com/kbtui/kbtui/probes/internal/remote"
)

const (
	traceLimit = 20 * time.Second
	// trustFor is how long a path that has answered is left alone, while the node logs nothing.
	trustFor = 25 * time.Second
	// holdFacts is how long an urgent round's facts wait for its connections.
	holdFacts = 700 * time.Millisecond
)

var errStillTrying = errors.New("the connection has yet to be answered")

// tracer is the part of a measurer that tries a machine's paths to the API, and asks its member of etcd.
type tracer struct {
	member etcdAsker
	// slow holds the addresses whose last try took longer than holdFacts.
	slow map[string]bool
	// allTried is when no path was last trusted. inFull is when all were last traced from scratch, and lines the journal's count then.
	allTried, inFull time.Time
	lines            int64
}

// etcdAddress stands among the addresses for the machine's member of etcd.
const etcdAddress = ""

// answer is what a connection has shown.
type answer struct {
	address string
	fact    facts.Fact
	took    time.Duration
}

// trace ends a round: it tries the connections that the new facts call for, and sends both.
func (m *measurer) trace(ctx context.Context, urgent bool) error {
	measured, began, earlier := m.now.Facts, m.now.Probed, m.now.Paths
	// A broken path, or a load balancer's new backend, shows in the kubelet's errors long before
	// one connection a round is sure to meet it. So new lines in the journal bring a full trace.
	if lines := m.journalLines.Load(); began.Equal(m.thorough) || lines > m.lines && began.Sub(m.inFull) > measureEvery/2 {
		earlier, m.inFull, m.lines = nil, began, lines
	}
	paths := answering(earlier)
	if urgent || earlier == nil || began.Sub(m.allTried) > m.pacer.stretch(trustFor) {
		paths, m.allTried = facts.Set{}, began
	}
	var hold <-chan time.Time
	if urgent {
		hold = time.After(holdFacts)
	}
	done := maps.Clone(paths)
	err := m.gather(ctx, paths, hold, m.now.Traced.IsZero(), func(ctx context.Context, answers chan<- answer) {
		asking := m.Workers.Subgroup()
		asking.Go(func() { answers <- timed(etcdAddress, func() facts.Fact { return m.member.ask(ctx, measured, began) }) })
		m.tryPaths(ctx, measured, done, earlier, answers)
		asking.Wait()
	})
	if err == nil {
		m.now.Traced = began
		m.send()
	}
	return err
}

// traceNew tries the addresses that have become known since the round.
func (m *measurer) traceNew(ctx context.Context) error {
	measured, done := m.now.Facts, m.now.Paths
	err := m.gather(ctx, maps.Clone(done), nil, true, func(ctx context.Context, answers chan<- answer) { m.tryPaths(ctx, measured, done, nil, answers) })
	if err == nil {
		m.send()
	}
	return err
}

// gather runs try, and takes its answers, added to those known, for the machine's paths and etcd's status.
// If the facts have not been sent when hold fires, they go with the answers so far. Once they have, it also measures what a diagnosis lacks.
func (m *measurer) gather(ctx context.Context, known facts.Set, hold <-chan time.Time, sent bool, try func(context.Context, chan<- answer)) (err error) {
	trying, stop := m.whileAwaited(ctx)
	defer stop()
	answers := make(chan answer)
	m.Workers.Go(func() { defer close(answers); try(trying, answers) })
	for {
		wanted := m.wanted
		if !sent || err != nil {
			wanted = nil
		}
		select {
		case a, more := <-answers:
			if !more {
				m.take(known)
				return err
			}
			known[a.address], m.slow[a.address] = a.fact, a.took > holdFacts
		case <-hold:
			m.take(m.provisional(known))
			m.send()
			sent = true
		case probes := <-wanted:
			err = m.complete(ctx, probes)
		}
	}
}

// provisional adds a stand-in for each answer that is outstanding. The last one still holds if it was slow to come too.
func (m *measurer) provisional(known facts.Set) facts.Set {
	all := facts.Set{etcdAddress: m.said}
	maps.Copy(all, m.now.Paths)
	for address := range all {
		if !m.slow[address] {
			all[address] = facts.Unknown(errStillTrying)
		}
	}
	maps.Copy(all, known)
	return all
}

func (m *measurer) take(answers facts.Set) {
	if said, asked := answers[etcdAddress]; asked {
		m.said = said
	}
	delete(answers, etcdAddress)
	m.now.Paths = answers
}

func timed(address string, try func() facts.Fact) answer {
	began := time.Now()
	fact := try()
	return answer{address, fact, time.Since(began)}
}

// tryPaths tries, in parallel, each of the machine's destinations that done lacks. One that is as it was earlier takes a single connection.
func (m *measurer) tryPaths(ctx context.Context, measured, done, earlier facts.Set, answers chan<- answer) {
	m.pacer.tracing.pass(ctx, m.node.Dials, func() {
		ctx, cancel := context.WithTimeoutCause(ctx, traceLimit, remote.ErrSlow)
		defer cancel()
		catalogue, tracers := m.probes.catalogue, m.Workers.Subgroup()
		for _, to := range catalogue.Scope(facts.Known{
			Sets: []facts.Set{measured, *m.clusterFacts.Load()}, NoNode: incident.ErrNotMeasured, NoCluster: incident.ErrNoAPI,
		}).Destinations() {
			if _, tried := done[to.Address]; !tried {
				tracers.Go(func() {
					answers <- timed(to.Address, func() facts.Fact { return probeEndpoint(ctx, catalogue, m.node, to, earlier[to.Address]) })
				})
			}
		}
		tracers.Wait()
	})
}
