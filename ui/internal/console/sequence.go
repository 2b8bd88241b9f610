package console

import (
	"context"
	"slices"
	"sort"
	"time"

	"github.com/kbtui/kbtui/probes"
)

// spot names a line. Unlike a place in a sequence, it stays good when lines arrive or the query changes.
type spot struct {
	logID
	index   int
	written time.Time
}

func (s spot) is(other spot) bool { return s.logID == other.logID && s.index == other.index }

// shownLine is a line with what its view knows of it.
type shownLine struct {
	probes.Line
	log logID
	// corrected is the line's time less its clock's offset.
	corrected time.Time
	repeats   int
}

func (l shownLine) spot() spot { return spot{l.log, l.Index, l.Time} }

// sequence is a view's lines at one moment, at the places from first to end.
type sequence struct {
	*index
	session    Session
	sources    []probes.Source
	first, end int
}

func newSequence(session Session, x *index, s *probes.Snapshot) sequence {
	seq := sequence{index: x, session: session, sources: sourcesFor(s, x.logs), end: len(x.shown)}
	if x.whole() {
		seq.first, seq.end = seq.sources[0].First, seq.sources[0].End
	}
	return seq
}

// line reports false outside the sequence, and for a line that the store has dropped since the snapshot.
func (s sequence) line(place int) (shownLine, bool) {
	if place < s.first || place >= s.end {
		return shownLine{}, false
	}
	e := entry{index: place, count: 1}
	if !s.whole() {
		e = s.shown[place]
	}
	line := shownLine{Line: probes.Line{Index: e.index}, log: s.logs[e.log], repeats: int(e.count)}
	lines := s.session.Lines(line.log.node, line.log.source, e.index, 1)
	if len(lines) == 0 || lines[0].Index != e.index {
		return line, false
	}
	if line.Line = lines[0]; !line.Time.IsZero() {
		line.corrected = line.Time.Add(-s.offsets[e.log])
	}
	return line, true
}

// place finds a line, or else the nearest that is shown.
func (s sequence) place(at spot) int {
	place := at.index
	if log := slices.Index(s.logs, at.logID); log < 0 {
		place = s.placeOfTime(at.written)
	} else if !s.whole() {
		place, _ = slices.BinarySearchFunc(s.shown, s.entryOf(log, at.index, at.written), s.compare)
	}
	return max(s.first, min(place, s.end-1))
}

// placeOfTime finds the first line that is not before a corrected time. It is end if there is none.
func (s sequence) placeOfTime(t time.Time) int {
	return s.first + sort.Search(s.end-s.first, func(i int) bool {
		line, _ := s.line(s.first + i)
		return !line.corrected.Before(t)
	})
}

// seek looks from a place to one end, then on from the other. By is 1 to look forwards, and -1 backwards.
func (s sequence) seek(ctx context.Context, from, by int, wanted func(probes.Line) (start, end int, ok bool)) (found focus, wrapped, ok bool) {
	n := s.end - s.first
	for i := 0; i < n && ctx.Err() == nil; i++ {
		offset := from - s.first + i*by
		line, held := s.line(s.first + (offset+n)%n)
		if !held {
			continue
		}
		if start, end, ok := wanted(line.Line); ok {
			return focus{line.spot(), start, end}, offset < 0 || offset >= n, true
		}
	}
	return focus{}, false, false
}
