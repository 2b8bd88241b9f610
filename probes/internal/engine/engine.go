// Package engine runs a session: it joins sources to one incident, and publishes a new snapshot whenever the evidence changes.
//
// One goroutine, the event loop, owns the incident's state and the sources' own. All others reach them through the inbox.
package engine

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/kbtui/kbtui/probes/internal/diagnose"
	"github.com/kbtui/kbtui/probes/internal/export"
	"github.com/kbtui/kbtui/probes/internal/incident"
	"github.com/kbtui/kbtui/probes/internal/redact"
	"github.com/kbtui/kbtui/probes/internal/source"
	"github.com/kbtui/kbtui/probes/internal/source/node"
	"github.com/kbtui/kbtui/probes/internal/wait"
)

const (
	// frame is the least time between snapshots.
	frame = 100 * time.Millisecond
	// Faults lapse as time passes, so live evidence is diagnosed again after minIdle, or up to maxIdle on a large fleet.
	minIdle, maxIdle = 2 * time.Second, 10 * time.Second
)

// Engine is a running incident. Its exported methods are safe for concurrent use.
type Engine struct {
	options  Options
	env      *source.Env
	lines    *lineStore
	exporter *export.Exporter
	extras   *node.Extras
	// sources are those that go on reading. The list is fixed before the event loop starts.
	sources []source.Source

	done     <-chan struct{}
	cancel   context.CancelFunc
	snapshot atomic.Pointer[incident.Snapshot]
	changed  wait.Signal
	settled  chan struct{}

	// These belong to the event loop. redacted takes the secrets out of each snapshot.
	state      *incident.State
	redacted   redact.Series[*incident.Snapshot]
	standstill standstill
}

// having returns the sources that have a capability.
func having[Capability any](sources []source.Source) (able []Capability) {
	for _, s := range sources {
		if c, ok := s.(Capability); ok {
			able = append(able, c)
		}
	}
	return able
}

// loop is the event loop. Its timer starts with the first change that a source posts, so saved evidence is not diagnosed again as time passes.
func (e *Engine) loop() {
	timer := time.NewTimer(0)
	timer.Stop()
	defer timer.Stop()
	dirty, next, least := false, time.Now(), frame
	if e.options.Once {
		least = frame / 5 // nothing is drawn, and each diagnosis says what to measure next
	}
	var took time.Duration
	for {
		select {
		case <-e.done:
			return
		case task := <-e.env.Tasks:
			if task.Run(); task.Changes && !dirty {
				dirty = true
				timer.Reset(time.Until(next))
			}
		case <-timer.C:
			began := time.Now()
			e.publish()
			// On a large fleet, diagnosing takes at most a tenth of this goroutine's time.
			// One slow diagnosis shows little: the first of its kind compiles rules.
			cost := min(took, time.Since(began))
			took = time.Since(began)
			dirty, next = false, time.Now().Add(max(least, min(9*cost, 2*minIdle)))
			// With no new evidence it takes about a thousandth.
			timer.Reset(min(max(minIdle, 1000*time.Since(began)), maxIdle))
		}
	}
}

// ask runs a function on the event loop, with the incident's clock set, and returns its result.
func ask[T any](e *Engine, f func() (T, error)) (T, error) {
	var result T
	var failure error
	if err := e.env.Call(func() { e.tick(); result, failure = f() }); err != nil {
		return *new(T), err // f may still run, so its result must not be read
	}
	return result, failure
}

// update applies updates, and returns once they are in the newest snapshot.
func (e *Engine) update(updates ...incident.Update) error {
	return e.env.Call(func() { e.state.Apply(updates...); e.publish() })
}

func (e *Engine) tick() { e.state.Apply(incident.Tick{Now: time.Now()}) }

// reconcile lets the sources act on the newest evidence.
func (e *Engine) reconcile() {
	e.tick()
	for _, s := range e.sources {
		s.Reconcile()
	}
}

// publish diagnoses, and makes the result the newest snapshot.
func (e *Engine) publish() {
	e.reconcile()
	s := e.state.Snapshot()
	for _, m := range having[source.Measurer](e.sources) {
		m.MeasureWanted(s)
	}
	previous := e.Snapshot()
	wasSettled := previous != nil && previous.Settled
	s.Live, s.Settled, s.Gaps = len(e.sources) > 0, wasSettled || !e.goesOnWaiting(), append(e.gaps(), s.Gaps...)
	e.snapshot.Store(e.redacted.Next(s))
	e.changed.Notify()
	if s.Settled && !wasSettled {
		e.state.Apply(incident.Settled{})
		close(e.settled)
	}
}

func (e *Engine) gaps() []incident.Gap {
	gaps := e.state.Gaps()
	for _, s := range e.sources {
		gaps = append(gaps, s.Gaps()...)
	}
	return gaps
}

// Snapshot returns the newest snapshot.
func (e *Engine) Snapshot() *incident.Snapshot { return e.snapshot.Load() }

// Changed is signalled after a snapshot is published. A signal that nobody takes is not repeated.
func (e *Engine) Changed() <-chan struct{} { return e.changed }

// Refresh measures every node again now, and retries those that are down.
func (e *Engine) Refresh() {
	for _, measurer := range having[source.Measurer](e.sources) {
		e.env.Post(func() {
			for _, m := range e.state.Machines {
				measurer.Refresh(m)
			}
		})
	}
}

// Dismiss sets an active finding aside until its episode ends, or takes it back if it has been.
func (e *Engine) Dismiss(finding diagnose.Finding) error {
	return e.update(incident.Dismissed{Dismissal: diagnose.Dismissal{ID: finding.ID, Sure: finding.Sure()}, Undo: finding.Dismissed})
}

// AddHost starts reading another machine.
func (e *Engine) AddHost(host incident.Host) error {
	adders := having[source.Adder](e.sources)
	if len(adders) == 0 {
		return errors.New("these are saved logs, so no host can be added")
	}
	_, err := ask(e, func() (none struct{}, _ error) {
		if e.state.Machine(host.Name) != nil {
			return none, fmt.Errorf("there is a node called %s already", host.Name)
		}
		adders[0].Add(host)
		e.publish()
		return none, nil
	})
	return err
}

// Close ends every reader and connection, and waits for them.
func (e *Engine) Close() {
	e.cancel()
	e.env.Workers.Wait()
	e.lines.store.Close()
}
