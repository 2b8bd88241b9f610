// Package node reads the logs and facts of machines over their connections, with one worker for each.
package node

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/kbtui/kbtui/probes/internal/collect"
	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/fix"
	"github.com/kbtui/kbtui/probes/internal/incident"
	"github.com/kbtui/kbtui/probes/internal/network"
	"github.com/kbtui/kbtui/probes/internal/remote"
	"github.com/kbtui/kbtui/probes/internal/source"
	"github.com/kbtui/kbtui/probes/internal/wait"
)

// Dialer connects to a host. ctx ends when the host leaves the session. An error that is fs.ErrPermission is not retried unasked.
type Dialer func(ctx context.Context, host incident.Host) (remote.Conn, error)

// Source is the machines of a live cluster.
type Source struct {
	*source.Env
	ctx    context.Context //nolint:containedctx // the life of every worker
	dial   Dialer
	probes *probeSet
	pacer  *pacer
	// discovers is true where there is no inventory, so that the machines are taken from the cluster's Nodes.
	discovers bool
	// clusterFacts is the incident's, for workers to learn which addresses to try.
	clusterFacts atomic.Pointer[facts.Set]
	// waiting ends when connections from the machines are no longer waited for.
	waiting     context.Context //nolint:containedctx // see above
	stopWaiting context.CancelFunc
	unrest      unrest

	// These belong to the event loop. unawaited has the gaps that StopWaiting has left.
	workers   map[*incident.Machine]*worker
	unawaited []incident.Gap
}

// Start begins to read the hosts, until ctx ends. It must be called before the event loop runs.
func Start(ctx context.Context, env *source.Env, hosts []incident.Host, dial Dialer) (*Source, error) {
	probes, err := newProbeSet(env.State.Catalogue)
	if err != nil {
		return nil, err
	}
	s := &Source{Env: env, ctx: ctx, dial: dial, probes: probes, pacer: newPacer(), discovers: len(hosts) == 0, workers: map[*incident.Machine]*worker{}}
	s.waiting, s.stopWaiting = context.WithCancel(ctx)
	probes.stated = env.State.ClusterFacts
	s.clusterFacts.Store(&probes.stated)
	for _, host := range hosts {
		s.Add(host)
	}
	return s, nil
}

// Add starts reading a host, which stays even if the cluster has no Node for it.
func (s *Source) Add(host incident.Host) { s.add(host, nil) }

func (s *Source) add(host incident.Host, from *incident.Member) {
	m := incident.NewMachine(host)
	s.State.Apply(incident.Added{Machine: m}, incident.Linked{Machine: m, Connection: incident.Connection{Link: incident.Connecting}})
	ctx, stop := context.WithCancel(s.ctx)
	w := &worker{
		Source: s, machine: m, stop: stop, place: s.pacer.join(),
		journal: collect.NewJournal(s.Logs.Journal, s.Since), files: collect.NewFiles(s.Logs, s.Since),
		units: collect.NewUnits(s.Logs.Journal, s.Since), newUnit: wait.NewSignal(),
		refresh: wait.NewSignal(), newAddresses: wait.NewSignal(), journalActive: wait.NewSignal(), wanted: make(chan []*facts.Definition, 1),
	}
	w.newPlan, w.retry = wait.NewSignal(), wait.NewSignal()
	w.plan.Store(&network.Plan{})
	w.journal.UnitFailed = w.unitFailed
	if from != nil {
		w.discovered, w.uid = true, from.UID
	}
	s.workers[m] = w
	s.Workers.Go(func() { w.run(ctx) })
}

// Reconcile follows the cluster's Nodes, if the machines are taken from them. While they cannot be listed, the machines stay.
func (s *Source) Reconcile() {
	s.clusterFacts.Store(new(s.State.ClusterFacts))
	if members := s.State.Members; members != nil && s.discovers {
		s.followMembers(members)
	}
	s.stopAwaitingFiltered()
	for m := range s.workers {
		if m.Link == incident.Up && !m.Loading {
			s.State.Apply(incident.Heard{Machine: m, At: s.State.Now})
		}
	}
}

// followMembers keeps one machine for each Node.
func (s *Source) followMembers(members *incident.Members) {
	// A fix may delete a Node to have it register again, and needs its connection meanwhile.
	mayRemove := s.Fixing.Load() == 0
	have := make(map[string]bool, len(s.workers))
	for m, w := range s.workers {
		if w.discovered && mayRemove && w.outdated(members.ByName[m.Name]) {
			w.stop()
			s.pacer.leave()
			delete(s.workers, m)
			s.State.Apply(incident.Removed{Machine: m})
		} else {
			have[m.Name] = true
		}
	}
	for _, member := range members.All {
		if !have[member.Name] {
			s.add(member.Host, member)
		}
	}
}

// outdated reports whether a discovered machine's Node has been deleted or re-created,
// or names another address while the old one does not answer.
func (w *worker) outdated(now *incident.Member) bool {
	return now == nil || now.UID != w.uid || w.machine.Link == incident.Down && now.Address != "" && now.Address != w.machine.Address
}

// Refresh measures a machine again now, or retries its connection.
func (s *Source) Refresh(m *incident.Machine) {
	if w := s.workers[m]; w != nil {
		w.refresh.Notify()
		w.retry.Notify()
	}
}

// MeasureWanted asks the workers for the deferred facts that rules have read, and for units and addresses that have become known.
func (s *Source) MeasureWanted(snapshot *incident.Snapshot) {
	if s.Follow {
		s.attend(snapshot)
	}
	for m, w := range s.workers {
		w.wantUnits()
		w.wantNetwork()
		if probes := s.wanted(m); len(probes) > 0 {
			select {
			case w.wanted <- probes:
			default: // the next diagnosis asks again
			}
		}
		if !m.Traced.IsZero() && s.untraced(m) {
			w.newAddresses.Notify()
		}
	}
}

func (s *Source) wanted(m *incident.Machine) []*facts.Definition { return s.State.Scope(m).Wanted() }

// untraced reports whether the machine has addresses left to try, as it does when the cluster's become known.
func (s *Source) untraced(m *incident.Machine) bool {
	if m.Traced.IsZero() {
		return m.Link == incident.Up
	}
	return slices.ContainsFunc(s.State.Scope(m).Destinations(), func(to facts.Destination) bool {
		_, tried := m.Paths[to.Address]
		return !tried
	})
}

// Runner runs scripts on a machine. It is nil while there is no connection.
func (s *Source) Runner(m *incident.Machine) *remote.Runner {
	if w := s.workers[m]; w != nil {
		return w.runner
	}
	return nil
}

// Access gives a fix the machine's connection.
func (s *Source) Access(m *incident.Machine, access *fix.Access) {
	if runner := s.Runner(m); runner != nil {
		if access.Runner = runner; runner.Unprivileged() != nil {
			access.Unusable = fmt.Errorf("a fix needs root on %s: %w", m.Name, runner.Unprivileged())
		}
	}
}

// Gaps lists the machines that are down, and what cannot be read on the others.
func (s *Source) Gaps() (gaps []incident.Gap) {
	for _, m := range s.State.Machines {
		add := func(what, reason string) {
			if reason != "" {
				gaps = append(gaps, incident.Gap{Node: m.Name, Source: what, Reason: reason})
			}
		}
		if m.Link == incident.Down {
			if !s.State.APIOnly(m) {
				add("ssh", m.Reason)
			}
			continue
		}
		if runner := s.Runner(m); runner != nil {
			add("sudo", source.RedactedError(runner.Unprivileged()))
			add("facts", m.Problem)
		}
		gaps = append(gaps, m.LogGaps()...)
	}
	return slices.Concat(gaps, s.State.LoginGaps(), s.unawaited)
}
