package main

import (
	"context"
	"io"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// journal goes round the fleet's entries, from a place of its own.
type journal struct {
	host    string
	entries [][]byte
	offset  int
	length  atomic.Int64
	grown   chan struct{}
}

func newJournal(host string, entries [][]byte, offset int, history int64) *journal {
	j := &journal{host: host, entries: entries, offset: offset, grown: make(chan struct{}, 1)}
	j.length.Store(history)
	return j
}

func (j *journal) grow(by int64) {
	j.length.Add(by)
	select {
	case j.grown <- struct{}{}:
	default:
	}
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// print writes the entries from one on, dated now, and returns the number of the next.
func (j *journal) print(w io.Writer, next int64) (int64, error) {
	const (
		packet = 32 << 10
		// A real cursor is this long.
		ids = `{"__CURSOR":"s=6c1e0b7d52a94f3c8d07e9b4a1f25c38;b=f04a9d3e7b1c46e2a58c30d96b7e12f5;m=2b7c91e04;t=63f1a2b4c5d6e;i=`
	)
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	for end := j.length.Load(); next < end; {
		out, now := (*buffer)[:0], time.Now().UnixMicro()
		for ; next < end && len(out) < packet; next++ {
			out = strconv.AppendInt(append(out, ids...), next, 16)
			out = strconv.AppendInt(append(out, `","__REALTIME_TIMESTAMP":"`...), now, 10)
			out = append(append(append(out, `","_HOSTNAME":"`...), j.host...), `",`...)
			out = append(out, j.entries[(j.offset+int(next))%len(j.entries)][len("{"):]...)
		}
		*buffer = out
		if _, err := w.Write(out); err != nil {
			return next, err
		}
	}
	return next, nil
}

func (j *journal) follow(ctx context.Context, w io.Writer, next int64) (err error) {
	for {
		if next, err = j.print(w, next); err != nil {
			return err
		}
		select {
		case <-j.grown:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Each node logs a burst every turns ticks, and a share of the nodes on each tick.
const tick, turns = 10 * time.Millisecond, 25

// storm makes the journals grow at a steady rate, whether or not anyone reads them.
type storm struct {
	nodes []*node

	mu   sync.Mutex
	rate int
	// logged counts each node's entries since the rate was set.
	since  time.Time
	logged []int64
}

// setRate returns how many entries there are.
func (s *storm) setRate(rate int) (total int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if rate != s.rate {
		s.rate, s.since, s.logged = rate, time.Now(), make([]int64, len(s.nodes))
	}
	for _, n := range s.nodes {
		total += n.journal.length.Load()
	}
	return total
}

func (s *storm) blow(ctx context.Context) {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for turn := 0; ; turn = (turn + 1) % turns {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		s.mu.Lock()
		due := int64(time.Since(s.since).Seconds() * float64(s.rate) / float64(len(s.nodes)))
		for i := turn; i < len(s.logged); i += turns {
			if due > s.logged[i] {
				s.nodes[i].journal.grow(due - s.logged[i])
				s.logged[i] = due
			}
		}
		s.mu.Unlock()
	}
}
