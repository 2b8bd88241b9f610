package node

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/kbtui/kbtui/probes/internal/wait"
)

const (
	// sharedSlot is the largest fleet whose nodes are all looked at in the same instant. kbtui then wakes and
	// diagnoses once for the lot. Any more would keep the keyboard waiting, so each gets a slot of its own.
	sharedSlot = 64
	// fullPace is the largest fleet that is looked at as often as one node. Beyond it, the work
	// a second stays the same, for this machine and for the API servers that every node tries.
	fullPace = 100
	// atOnce is how many nodes may send their history at once, or trace their paths. SSH lets each send
	// 2 MiB ahead of its reader, and a trace that waits for a processor would pass for a timeout.
	atOnce = 32
	// gatePatience is how long a node that makes no progress keeps others waiting.
	gatePatience = 500 * time.Millisecond
	// firstAtOnce is how many nodes are read for the first time at once, and firstPatience how long each may keep others waiting.
	// With thousands, kbtui would answer so late that its own time limits took healthy nodes for hung ones.
	firstAtOnce, firstPatience = 128, 20 * time.Second
	// extraPerSecond and extraAtOnce bound the whole fleet's rounds that come early, for when all nodes fall ill together.
	extraPerSecond, extraAtOnce = 5, 16
)

// pacer shares out the work that every node asks for. It is safe for concurrent use.
type pacer struct {
	nodes            atomic.Int64
	history, tracing gate
	first            gate
	// extra grants the rounds that come before their time.
	extra *rate.Limiter
}

func newPacer() *pacer {
	return &pacer{history: make(gate, atOnce), tracing: make(gate, atOnce), first: make(gate, firstAtOnce), extra: rate.NewLimiter(extraPerSecond, extraAtOnce)}
}

// join returns a new node's place in the fleet.
func (p *pacer) join() int64 { return p.nodes.Add(1) - 1 }

// leave takes a node off the fleet's size. Its place may then be given twice, which does no harm.
func (p *pacer) leave() { p.nodes.Add(-1) }

// stretch returns what an interval becomes on this fleet.
func (p *pacer) stretch(interval time.Duration) time.Duration {
	return max(interval, interval*time.Duration(p.nodes.Load())/fullPace)
}

// slotAfter returns a node's first slot after a time. It has one in each interval.
func (p *pacer) slotAfter(t time.Time, place int64, interval time.Duration) time.Time {
	var offset time.Duration
	if nodes := p.nodes.Load(); nodes > sharedSlot {
		offset = interval * time.Duration(place) / time.Duration(nodes)
	}
	return t.Add(-offset).Truncate(interval).Add(interval + offset)
}

// gate is a semaphore, with a token for each node that is in it.
type gate chan struct{}

// pass does work once it has a token, or ctx has ended. The token goes to another
// node early if progress stops rising: this one is then waiting, and costs nothing.
func (g gate) pass(ctx context.Context, progress func() int64, work func()) {
	select {
	case g <- struct{}{}:
		ctx, done := context.WithCancel(ctx)
		var holder sync.WaitGroup
		defer holder.Wait()
		defer done()
		holder.Go(func() {
			for seen := progress(); wait.For(ctx, gatePatience) && progress() > seen; {
				seen = progress()
			}
			<-g
		})
	case <-ctx.Done():
	}
	work()
}

// enter waits for a token, or the end of ctx. The token goes back with leave, which may be called many times, or else after a limit.
func (g gate) enter(ctx context.Context, limit time.Duration) (leave func()) {
	select {
	case g <- struct{}{}:
		held, leave := context.WithTimeout(ctx, limit)
		context.AfterFunc(held, func() { <-g })
		return leave
	case <-ctx.Done():
		return func() {}
	}
}
