package console

import (
	"context"
	"slices"

	"github.com/kbtui/kbtui/probes"
)

// scanBatch is how many lines a scan asks for at once, so that it holds up no reader for long.
const scanBatch = 512

// scan looks through a source for a wanted line.
type scan struct {
	session Session
	node    string
	source  probes.Source
	// by is 1 to look forwards, and -1 to look backwards.
	by     int
	wanted func(probes.Line) (focus, bool)
}

// around looks from a line to one end of the source, then on from the other end.
func (s scan) around(ctx context.Context, from int) (focus, bool) {
	first, end := s.source.First, s.source.End
	if s.by < 0 {
		from++
	}
	from = max(first, min(from, end))
	halves := [][2]int{{from, end}, {first, from}}
	if s.by < 0 {
		slices.Reverse(halves)
	}
	for _, half := range halves {
		if found, ok := s.between(ctx, half[0], half[1]); ok {
			return found, true
		}
	}
	return focus{}, false
}

func (s scan) between(ctx context.Context, first, end int) (focus, bool) {
	for first < end && ctx.Err() == nil {
		n := min(scanBatch, end-first)
		from, inOrder := first, slices.All[[]probes.Line]
		if s.by > 0 {
			first += n
		} else {
			end -= n
			from, inOrder = end, slices.Backward[[]probes.Line]
		}
		for _, line := range inOrder(s.session.Lines(s.node, s.source.Name, from, n)) {
			if found, ok := s.wanted(line); ok {
				return found, true
			}
		}
	}
	return focus{}, false
}
