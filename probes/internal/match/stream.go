package match

import (
	"iter"
	"runtime"
	"strings"
	"sync"

	"github.com/kbtui/kbtui/probes/internal/ascii"
	"github.com/kbtui/kbtui/probes/internal/logs"
)

// Stream parses and matches a log on all cores. Each block is whole lines, with an LF between them.
// It calls each with their lines in order, and never twice at once.
//
// The lines' memory is used again after the call, which halves the time that a large log takes.
// Whoever keeps one must copy its strings. Tally.Add does.
func (m *Matcher) Stream(parser *logs.Parser, blocks iter.Seq[[]byte], each func([]Examined)) {
	next, stop := iter.Pull(blocks)
	defer stop()
	var reading sync.Mutex
	// turn is closed once the last block that was read has been handed over.
	turn := make(chan struct{})
	close(turn)

	// A worker takes a block all the way, so that it stays in one core's cache.
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			r := m.rooms.Get().(*room)
			defer m.rooms.Put(r)
			for {
				reading.Lock()
				block, more := next()
				if !more {
					reading.Unlock()
					return
				}
				mine, following := turn, make(chan struct{})
				r.block, turn = append(r.block[:0], block...), following
				reading.Unlock()

				m.draft(parser, r)
				<-mine
				each(m.finish(parser, r))
				close(following)
			}
		})
	}
	workers.Wait()
	for _, line := range parser.Flush() {
		each([]Examined{*m.Examine(line)})
	}
}

// draft has a loop for each kind of work, since together their code and tables do not fit the processor's caches.
func (m *Matcher) draft(parser *logs.Parser, r *room) {
	lines := r.lines[:0]
	for text, more := ascii.View(r.block), true; more; {
		var raw string
		raw, text, more = strings.Cut(text, "\n")
		if len(lines) == cap(lines) {
			lines = append(lines, Examined{})[:len(lines)]
		}
		lines = lines[:len(lines)+1]
		parser.Draft(raw, &lines[len(lines)-1].Draft)
	}
	r.lines, r.hits = lines, r.hits[:0]
	for i := range lines {
		m.examine(&lines[i], r)
	}
}

func (m *Matcher) finish(parser *logs.Parser, r *room) []Examined {
	kept := 0
	for i := range r.lines {
		e := &r.lines[i]
		if parser.Finish(&e.Draft) {
			m.examine(e, r)
		}
		if e.Text == "" {
			continue
		}
		if kept < i {
			r.lines[kept] = *e
		}
		kept++
	}
	return r.lines[:kept]
}
