package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/kbtui/kbtui/probes/internal/diagnose"
	"github.com/kbtui/kbtui/probes/internal/incident"
	"github.com/kbtui/kbtui/probes/internal/source"
)

// lull is how long no connection must have been answered, for those that are left to be taken for silent ones.
const lull = 400 * time.Millisecond

// standstill is what was awaited at the last diagnosis, and since when just that has been.
type standstill struct {
	awaited []source.Awaited
	since   time.Time
}

// Settle waits until everything has been read once. If ctx ends first, it
// returns what there is, with a gap for everything that is still awaited.
func (e *Engine) Settle(ctx context.Context) *incident.Snapshot {
	select {
	case <-e.settled:
		return e.Snapshot()
	case <-e.done:
		return e.Snapshot()
	case <-ctx.Done():
	}
	late, _ := ask(e, func() (*incident.Snapshot, error) { // it is nil once the session has ended
		e.publish()
		late := *e.Snapshot()
		late.Gaps = append(e.awaited(), late.Gaps...)
		return &late, nil
	})
	return cmp.Or(late, e.Snapshot())
}

func (e *Engine) pending() (awaited []source.Awaited) {
	for _, s := range e.sources {
		awaited = append(awaited, s.Awaited()...)
	}
	return awaited
}

// awaited lists what has yet to be read once, as the gaps that it would leave.
func (e *Engine) awaited() (gaps []incident.Gap) {
	for _, a := range e.pending() {
		gaps = append(gaps, incident.Gap{Node: a.Node, Source: a.Source, Reason: "no answer before the time limit; raise it with --timeout"})
	}
	return gaps
}

// goesOnWaiting reports whether anything has yet to be read once. Where only a diagnosis is wanted, it has
// the sources give up the answers that cannot change its first cause, and they soon report those as unknown.
func (e *Engine) goesOnWaiting() bool {
	awaited := e.pending()
	if len(awaited) == 0 || !e.env.OnDemand || e.state.Intent().Check {
		return len(awaited) > 0
	}
	if !slices.Equal(awaited, e.standstill.awaited) {
		e.standstill = standstill{awaited, time.Now()}
		time.AfterFunc(lull, func() { e.env.Post(func() {}) })
	}
	if needless(awaited, e.state.Firmness, time.Since(e.standstill.since) >= lull) {
		for _, s := range e.sources {
			s.StopWaiting()
		}
	}
	return true
}

// needless reports whether the first cause both stands without what is awaited, and accounts for its silence.
func needless(awaited []source.Awaited, firmness diagnose.Firmness, lulled bool) bool {
	awaits := func(kind source.Wait) bool {
		return slices.ContainsFunc(awaited, func(a source.Awaited) bool { return a.Kind == kind })
	}
	switch {
	case firmness == diagnose.Undecided || awaits(source.Reading):
		return false
	case !awaits(source.Connection):
		return true
	}
	return lulled && (firmness == diagnose.Frozen || firmness == diagnose.Local && awaits(source.SilentAPI))
}
