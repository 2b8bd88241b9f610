package match

import (
	"iter"
	"runtime"
	"strings"
	"sync"

	"github.com/kbtui/kbtui/probes/internal/logs"
)

// Examined is a line with all that can be learnt from it alone. Working that
// out is the costly part, so readers do it, each on its own goroutine.
type Examined struct {
	logs.Draft
	Hits []Hit
	// Template is set for an error that no rule knows.
	Template string
}

// notable reports whether a tally may keep the line.
func (e *Examined) notable() bool { return len(e.Hits) > 0 || e.Level >= logs.Error }

// Examine matches a line.
func (m *Matcher) Examine(line logs.Line) *Examined {
	r := m.rooms.Get().(*room)
	defer m.rooms.Put(r)
	e := &Examined{Draft: logs.Draft{Line: line}}
	m.examine(e, r)
	return e
}

func (m *Matcher) examine(e *Examined, r *room) {
	if e.Hits, e.Template = m.match(&e.Line, r), ""; e.Level >= logs.Error && len(e.Hits) == 0 {
		e.Template = logs.Template(e.Message())
	}
}

// batch is a block of a log on its way through Stream.
type batch struct {
	text  string
	lines []Examined
	// examined is signalled once lines is filled.
	examined chan struct{}
}

// Stream parses and matches a log on all cores, and yields its lines in order. Each block
// is whole lines. An Examined is valid only during its turn, but what it refers to lasts.
func (m *Matcher) Stream(parser *logs.Parser, blocks iter.Seq[string]) iter.Seq[*Examined] {
	return func(yield func(*Examined) bool) {
		var workers sync.WaitGroup
		defer workers.Wait()
		// The window keeps every core busy while the oldest batch is being yielded.
		window := make([]*batch, 0, 4*runtime.GOMAXPROCS(0))
		for text := range blocks {
			b := &batch{examined: make(chan struct{}, 1)}
			if len(window) == cap(window) {
				if b = window[0]; !m.finish(parser, b, yield) {
					return
				}
				window = append(window[:0], window[1:]...)
			}
			b.text, window = text, append(window, b)
			workers.Go(func() { m.draft(parser, b) })
		}
		for _, b := range window {
			if !m.finish(parser, b, yield) {
				return
			}
		}
		for _, line := range parser.Flush() {
			if !yield(m.Examine(line)) {
				return
			}
		}
	}
}

func (m *Matcher) draft(parser *logs.Parser, b *batch) {
	r := m.rooms.Get().(*room)
	defer m.rooms.Put(r)
	b.lines = b.lines[:0]
	for raw := range strings.Lines(b.text) {
		b.lines = append(b.lines, Examined{})
		e := &b.lines[len(b.lines)-1]
		parser.Draft(raw[:len(raw)-1], &e.Draft)
		// A line that is kept must not keep its whole block alive.
		if m.examine(e, r); e.notable() {
			e.Text, e.Program = strings.Clone(e.Text), strings.Clone(e.Program)
		}
	}
	b.examined <- struct{}{}
}

func (m *Matcher) finish(parser *logs.Parser, b *batch, yield func(*Examined) bool) bool {
	<-b.examined
	for i := range b.lines {
		e := &b.lines[i]
		if parser.Finish(&e.Draft) {
			e = m.Examine(e.Line)
		}
		if e.Text != "" && !yield(e) {
			return false
		}
	}
	return true
}
