package engine

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestASmallFleetSharesABeatAndALargeOneTakesTurns(t *testing.T) {
	now := time.Date(2026, 6, 1, 0, 0, 3, 0, time.UTC)
	for _, c := range []struct {
		nodes, turns int
		interval     time.Duration
	}{{3, 1, 10 * time.Second}, {50, 1, 10 * time.Second}, {100, 100, 10 * time.Second}, {1000, 1000, 100 * time.Second}} {
		p := newPacer()
		p.nodes.Store(int64(c.nodes))
		interval, turns := p.stretch(10*time.Second), map[time.Time]bool{}
		for place := range int64(c.nodes) {
			turn := p.turnAfter(now, place, interval)
			if turns[turn] = true; !turn.After(now) || turn.Sub(now) > interval || p.turnAfter(turn, place, interval).Sub(turn) != interval {
				t.Fatalf("node %d of %d has its turn at %v", place, c.nodes, turn)
			}
		}
		if interval != c.interval || len(turns) != c.turns {
			t.Errorf("%d nodes have %d turns in %v, want %d in %v", c.nodes, len(turns), interval, c.turns, c.interval)
		}
	}
}

func TestOnlyWorkThatGoesOnKeepsItsPlaceInAGate(t *testing.T) {
	var lines atomic.Int64
	stalled := func() int64 { return 0 }
	for want, progress := range map[time.Duration]func() int64{time.Minute: func() int64 { return lines.Add(1) }, gatePatience: stalled} {
		synctest.Test(t, func(t *testing.T) {
			g, began := make(gate, 1), time.Now()
			var first sync.WaitGroup
			first.Go(func() { g.pass(t.Context(), progress, func() { time.Sleep(time.Minute) }) })
			synctest.Wait()
			g.pass(t.Context(), stalled, func() {})
			if waited := time.Since(began); waited != want {
				t.Errorf("the second waited %v, want %v", waited, want)
			}
			first.Wait()
		})
	}
}
