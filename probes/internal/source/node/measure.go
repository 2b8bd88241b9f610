package node

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"time"

	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/incident"
	"github.com/kbtui/kbtui/probes/internal/remote"
	"github.com/kbtui/kbtui/probes/internal/source"
)

const (
	// measureEvery is how often a node's facts are taken on all but a large fleet, and calmEvery the same while
	// the cluster has no finding and the node's pulse is taken.
	measureEvery, calmEvery = 10 * time.Second, 30 * time.Second
	// lookEvery is how often a node's pulse is taken, or its facts while something about it is in doubt.
	lookEvery = 2500 * time.Millisecond
	// thoroughEvery is how often the static probes are repeated, though their files stand still.
	thoroughEvery = 2 * time.Minute
	// firstFactsBy is when a slow node's first facts are shown, within a scan's default minute. The rest follow.
	firstFactsBy = 45 * time.Second
	// probeLimit bounds a round on a node that is slow and does not hang.
	probeLimit = 5 * time.Minute
)

// errUnderWay is why a fact is missing from a slow node's first facts.
var errUnderWay = errors.New("the node is slow, and is still being measured")

// measurer takes a machine's facts over one connection, round after round. It is for one goroutine.
type measurer struct {
	*worker
	node   *remote.Runner
	prober *prober
	pulse  pulse
	tracer

	// now is the measurement, but for etcd's status, which is in said.
	now  incident.Measurement
	said facts.Fact
	// changes is the cluster's count of them as of the last round, and thorough is when one last had that depth.
	changes  int64
	thorough time.Time
}

// round says how a machine is to be measured. An urgent one comes early, since something has changed.
type round struct {
	depth  depth
	urgent bool
}

// readFacts measures the machine and traces its paths to the API, at intervals and when there is a reason to.
func (w *worker) readFacts(ctx context.Context, runner *remote.Runner) error {
	m := &measurer{worker: w, node: runner, prober: w.probes.newProber(runner), pulse: pulse{node: runner}, said: facts.Deferred()}
	m.tracer = tracer{member: etcdAsker{probes: w.probes, node: runner, noKey: w.NoEtcdKey}, slow: map[string]bool{}}
	for next := (round{depth: fresh}); ; {
		began := time.Now()
		if err := m.probe(ctx, next.depth, began); err != nil {
			return err
		}
		// A node that struggles with a round gets a longer rest.
		rest := min(time.Second+time.Since(began), measureEvery/2)
		if w.Follow && w.pacer.nodes.Load() <= fullPace {
			m.pulse.aim(ctx, m.prober)
		}
		if err := m.trace(ctx, next.urgent); err != nil {
			return err
		}
		w.leaveFirst()
		var err error
		if next, err = m.rest(ctx, rest); err != nil {
			return err
		}
	}
}

func (m *measurer) send() {
	measured := m.now
	measured.Facts = maps.Clone(m.now.Facts)
	measured.Facts[facts.EtcdStatus] = m.said
	m.Send(incident.Measured{Machine: m.machine, Measurement: measured})
}

// probe takes a round's facts. Only the first are sent at once: later ones must not be judged beside old paths.
func (m *measurer) probe(ctx context.Context, depth depth, began time.Time) (err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, probeLimit, remote.ErrSlow)
	defer cancel()
	if m.changes = m.unrest.changes.Load(); depth == routine && began.Sub(m.thorough) >= m.pacer.stretch(thoroughEvery) {
		depth = thorough
	}
	if depth != routine {
		m.thorough = began
	}
	first := m.now.Facts == nil
	if m.now.Probed = began; first {
		early, cancel := context.WithTimeoutCause(ctx, firstFactsBy, errUnderWay)
		defer cancel()
		m.now.Facts, err = m.prober.first(ctx, early, m.OnDemand, func(some facts.Set) {
			m.now.Facts, m.now.Problem = some, errUnderWay.Error()
			m.send()
		})
	} else {
		m.now.Facts, err = m.prober.probe(ctx, depth)
	}
	if err != nil && !errors.Is(err, remote.ErrSlow) {
		return err
	}
	if m.now.Problem = source.RedactedError(err); first {
		m.send()
	}
	return nil
}

// complete measures and sends the facts that a diagnosis has found lacking.
func (m *measurer) complete(ctx context.Context, probes []*facts.Definition) error {
	ctx, cancel := context.WithTimeoutCause(ctx, probeLimit, remote.ErrSlow)
	defer cancel()
	more, err := m.prober.complete(ctx, probes)
	if err != nil && !errors.Is(err, remote.ErrSlow) {
		return err
	}
	m.now.Facts, m.now.Problem = more, cmp.Or(m.now.Problem, source.RedactedError(err))
	m.send()
	return nil
}

// rest measures only what is asked for until the next round is due, which unasked is not before the least time.
func (m *measurer) rest(ctx context.Context, least time.Duration) (next round, err error) {
	var usual, look <-chan time.Time
	if m.Follow {
		usual, look = m.nextSlot(m.pacer.stretch(measureEvery), least), m.nextSlot(lookEvery, least)
	}
	for changed := false; err == nil; {
		select {
		case <-ctx.Done():
			err = context.Cause(ctx)
		case <-m.refresh:
			return round{depth: fresh}, nil
		case <-usual:
			if changed || !m.calm() {
				return round{urgent: changed}, nil
			}
			usual = m.nextSlot(measureEvery, 0)
		case <-look:
			changed = changed || m.concern.pressing() || m.changes != m.unrest.changes.Load() || m.pulse.taken() && m.pulse.changed(ctx)
			if changed && m.pacer.extra.Allow() {
				return round{urgent: true}, nil
			}
			look = m.nextSlot(lookEvery, 0)
		case probes := <-m.wanted:
			err = m.complete(ctx, probes)
		case <-m.newAddresses:
			err = m.traceNew(ctx)
		}
	}
	return next, err
}

// calm reports whether a round can be left out.
func (m *measurer) calm() bool {
	return m.pulse.taken() && !m.unrest.troubled.Load() && !m.concern.pressing() && time.Since(m.now.Probed) < calmEvery-measureEvery/2
}
