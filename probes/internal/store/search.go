package store

import (
	"bytes"
	"context"
	"iter"
	"regexp"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/kbtui/kbtui/probes/internal/backtrack"
	"github.com/kbtui/kbtui/probes/internal/literals"
	"github.com/kbtui/kbtui/probes/internal/logs"
)

// Query says which lines of a source are wanted.
type Query struct {
	Node, Source string
	// From and To bound the indexes: To is not among them. Backward starts with the last.
	From, To int
	Backward bool
	// A line's redacted text must match all of Keep, and none of Hide.
	Keep, Hide []*regexp.Regexp
	Least      Severity
	// Templates asks for each line's Template, which costs more than finding it.
	Templates bool
}

// Found is a line that a Query wants.
type Found struct {
	Index    int
	Time     time.Time
	Severity Severity
	// Template is the line's program, and its message with the variable parts blanked. Repeats share it.
	Template string
}

// maxPieces is how many blocks a goroutine takes at a time. The first take fewer, as the answer is often near.
const maxPieces = 32

// Search yields the lines that a query wants, in order, until ctx ends. It works on all cores.
func (s *Store) Search(ctx context.Context, q Query) iter.Seq[Found] {
	return func(yield func(Found) bool) {
		var workers sync.WaitGroup
		defer workers.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		search := &search{Query: q, store: s, keep: testsOf(q.Keep), hide: testsOf(q.Hide)}
		var window []chan [][]Found
		for from, to, most := q.From, q.To, 1; ctx.Err() == nil; most = min(most+1, maxPieces) {
			pieces := s.pieces(Key{q.Node, q.Source}, from, to, most, q.Backward)
			if len(pieces) > 0 {
				if last := pieces[len(pieces)-1]; q.Backward {
					to = pieces[0].first
				} else {
					from = last.first + last.to
				}
				result := make(chan [][]Found, 1)
				workers.Go(func() { result <- search.inAll(ctx, pieces) })
				if window = append(window, result); len(window) < 2*runtime.GOMAXPROCS(0) {
					continue
				}
			} else if len(window) == 0 {
				return
			}
			for _, block := range <-window[0] {
				for _, found := range block {
					if ctx.Err() != nil || !yield(found) {
						return
					}
				}
			}
			window = window[1:]
		}
	}
}

// test is a regular expression, with the literals that keep it off most lines.
type test struct {
	literals.Requirement
	match func([]byte) bool
}

func testsOf(expressions []*regexp.Regexp) []test {
	tests := make([]test, len(expressions))
	for i, re := range expressions {
		tests[i] = test{literals.Requirement{nil}, re.Match}
		if quick, err := backtrack.Parse(re.String()); err == nil {
			tests[i] = test{literals.Required(quick.Syntax, 1), quick.Match}
		}
	}
	return tests
}

func (t test) mayMatch(folded []byte) bool {
	return t.Met(func(literal string) bool { return bytes.Contains(folded, []byte(literal)) })
}

type search struct {
	Query
	store      *Store
	keep, hide []test
}

// inAll returns what each piece has, in the query's order.
func (s *search) inAll(ctx context.Context, pieces []piece) (found [][]Found) {
	w := scratches.Get().(*scratch)
	defer scratches.Put(w)
	for i := 0; i < len(pieces) && ctx.Err() == nil; i++ {
		if some := s.in(&pieces[i], w); len(some) > 0 {
			found = append(found, some)
		}
	}
	if s.Backward {
		slices.Reverse(found)
		for _, some := range found {
			slices.Reverse(some)
		}
	}
	return found
}

// mayWant decides by a block's severity and Bloom filter, without unpacking it.
func (s *search) mayWant(p *piece, w *scratch) bool {
	if p.maxSeverity < s.Least {
		return false
	}
	if !p.isPacked() || len(s.keep) == 0 {
		return true
	}
	filter, ok := s.store.part(p, 0, int(p.filter), w)
	return ok && !slices.ContainsFunc(s.keep, func(t test) bool { return !t.Met(bloomFilter(filter).mayContain) })
}

func (s *search) in(p *piece, w *scratch) (found []Found) {
	tested := len(s.keep)+len(s.hide) > 0
	r, withTexts := p.batch, tested || s.Templates
	switch {
	case !s.mayWant(p, w):
		return nil
	case p.isPacked():
		if !s.store.unpack(p, withTexts, w) {
			return nil
		}
		r = w.batch
	case withTexts:
		w.batch = r.redacted(w.batch)
		r = w.batch
	}
	var folded []byte
	if tested {
		folded = w.fold(r.texts)
		if slices.ContainsFunc(s.keep, func(t test) bool { return !t.mayMatch(folded) }) {
			return nil
		}
	}
	// Folding can shorten a character, and never lengthens one in UTF-8. The lines' offsets hold if none was shortened.
	aligned := len(folded) == len(r.texts)
	if !tested && s.Least == AnyLine {
		found = make([]Found, 0, p.to-p.from)
	}
	for line := range r.lines(p.from, p.to) {
		matches := func(t test) bool {
			return (!aligned || t.mayMatch(folded[line.start:line.end])) && t.match(r.texts[line.start:line.end])
		}
		if line.severity() < s.Least || slices.ContainsFunc(s.keep, func(t test) bool { return !matches(t) }) || slices.ContainsFunc(s.hide, matches) {
			continue
		}
		f := Found{Index: p.first + line.n, Time: line.time(), Severity: line.severity()}
		if s.Templates {
			f.Template = string(line.header[atProgram:]) + " " + logs.Template(string(r.texts[line.start+line.number(atBody):line.end]))
		}
		found = append(found, f)
	}
	return found
}
