package node

import (
	"context"
	"errors"
	"slices"

	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/incident"
	"github.com/kbtui/kbtui/probes/internal/source"
)

// Awaited lists the logins, logs, facts and connections that have yet to arrive.
func (s *Source) Awaited() (awaited []source.Awaited) {
	for _, m := range s.State.Machines {
		await := func(what string, kind source.Wait, pending bool) bool {
			if pending {
				awaited = append(awaited, source.Awaited{Node: m.Name, Source: what, Kind: kind})
			}
			return pending
		}
		await("ssh", source.Reading, m.Link == incident.Connecting)
		await("logs", source.Reading, m.Loading || s.workers[m].awaitsUnits())
		await("network", source.Connection, s.workers[m].awaitsNetwork())
		if !await("facts", source.Reading, s.awaitsProbes(m)) {
			await("facts", source.Connection, s.untraced(m))
		}
	}
	return awaited
}

func (s *Source) awaitsProbes(m *incident.Machine) bool {
	return m.Link == incident.Up && (m.Facts == nil || m.Traced.IsZero() && m.Problem != "") || slices.ContainsFunc(s.wanted(m), func(d *facts.Definition) bool {
		return errors.Is(m.Facts[d.ID].Problem(), facts.ErrDeferred) // and not merely stale
	})
}

// StopWaiting ends the connections that the machines are trying.
func (s *Source) StopWaiting() {
	for _, a := range s.Awaited() {
		gap := incident.Gap{Node: a.Node, Source: "connections", Reason: source.ErrNotAwaited.Error()}
		if a.Kind == source.Connection && !slices.Contains(s.unawaited, gap) {
			s.unawaited = append(s.unawaited, gap)
		}
	}
	s.stopWaiting()
}

// whileAwaited returns a context for trying connections, which StopWaiting ends too.
func (s *Source) whileAwaited(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(s.waiting, func() { cancel(source.ErrNotAwaited) })
	return ctx, func() { stop(); cancel(nil) }
}
