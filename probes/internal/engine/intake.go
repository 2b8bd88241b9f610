package engine

import (
	"sync"

	"github.com/kbtui/kbtui/probes/internal/ascii"
	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/match"
)

// The readers may get this far ahead of run, in lines or in bytes: a fifth of a second in a storm.
const maxBatch, maxBatchText = 10_000, 3 << 20

// intake has the nodes' lines on their way to run. A batch is posted with its first
// line and grows until run takes it, so no line waits for a later one, a later
// post never overtakes a line, and readers go on while run is diagnosing.
type intake struct {
	// adding is held while a reader waits for run, which therefore never takes it.
	adding sync.Mutex
	mu     sync.Mutex
	// The two swap, so that a line needs no memory of its own. taken belongs to run.
	growing, taken batch
}

type batch struct {
	lines []match.Examined
	// text holds the lines' strings.
	text []byte
	// stretches divide the lines.
	stretches []stretch
}

// stretch is some lines in a row from one source.
type stretch struct {
	node   *node
	source string
	lines  int
}

func (b *batch) add(n *node, source string, line *match.Examined) {
	if last := len(b.stretches) - 1; last < 0 || b.stretches[last].node != n || b.stretches[last].source != source {
		b.stretches = append(b.stretches, stretch{node: n, source: source})
	}
	b.stretches[len(b.stretches)-1].lines++
	line.Text, line.Program = b.hold(line.Text), b.hold(line.Program)
	b.lines = append(b.lines, *line)
}

func (b *batch) hold(s string) string {
	b.text = append(b.text, s...)
	return ascii.View(b.text[len(b.text)-len(s):])
}

// nodeSink takes what is read from a node.
type nodeSink struct {
	engine *Engine
	node   *node
}

func (s nodeSink) Line(source string, line logs.Line) {
	e := s.engine
	examined, in := e.matcher.Examine(line), &e.intake
	in.adding.Lock()
	defer in.adding.Unlock()
	in.mu.Lock()
	in.growing.add(s.node, source, examined)
	lines, bytes := len(in.growing.lines), len(in.growing.text)
	in.mu.Unlock()
	if lines == 1 {
		e.post(e.takeLines)
	}
	if lines >= maxBatch || bytes >= maxBatchText {
		_ = e.call(func() {}) // it fails only once nothing is wanted any more
	}
}

func (s nodeSink) Problem(source string, err error) {
	s.engine.post(func() { s.node.source(source).problem = words(err) })
}

func (e *Engine) takeLines() {
	in := &e.intake
	in.mu.Lock()
	in.growing, in.taken = batch{in.taken.lines[:0], in.taken.text[:0], in.taken.stretches[:0]}, in.growing
	in.mu.Unlock()
	lines := in.taken.lines
	for _, s := range in.taken.stretches {
		e.add(s.node, s.source, lines[:s.lines]...)
		lines = lines[s.lines:]
	}
	clear(in.taken.lines)
}
