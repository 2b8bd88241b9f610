package engine

import (
	"sync"

	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/match"
)

// maxBatch is how far a node's readers may get ahead of run: a second or so of a node in trouble.
const maxBatch = 64

// nodeSink takes what is read from a node, and hands its lines to run in batches. A batch is
// posted with its first line and grows until run takes it, so no line waits for a later one,
// a later post never overtakes a line, and readers go on while run is diagnosing.
type nodeSink struct {
	engine *Engine
	node   *node
}

// intake is a node's lines on their way to run.
type intake struct {
	// adding is held while a reader waits for run, which therefore never takes it.
	adding sync.Mutex
	mu     sync.Mutex
	// lines is nil between batches.
	lines *[]sourcedLine
}

var batches = sync.Pool{New: func() any { return new([]sourcedLine) }}

type sourcedLine struct {
	source string
	line   match.Examined
}

func (s nodeSink) Line(source string, line logs.Line) {
	examined, in := s.engine.matcher.Examine(line), &s.node.intake
	in.adding.Lock()
	defer in.adding.Unlock()
	in.mu.Lock()
	if in.lines == nil {
		in.lines = batches.Get().(*[]sourcedLine)
	}
	*in.lines = append(*in.lines, sourcedLine{source, *examined})
	waiting := len(*in.lines)
	in.mu.Unlock()
	switch {
	case waiting == 1:
		s.engine.post(s.take)
	case waiting >= maxBatch:
		_ = s.engine.call(func() {}) // it fails only once nothing is wanted any more
	}
}

func (s nodeSink) take() {
	in := &s.node.intake
	in.mu.Lock()
	lines := in.lines
	in.lines = nil
	in.mu.Unlock()
	for i := range *lines {
		s.engine.add(s.node, (*lines)[i].source, &(*lines)[i].line)
	}
	clear(*lines)
	*lines = (*lines)[:0]
	batches.Put(lines)
}

func (s nodeSink) Problem(source string, err error) {
	s.engine.post(func() { s.node.source(source).problem = words(err) })
}
