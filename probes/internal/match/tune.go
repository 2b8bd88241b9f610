package match

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/kbtui/kbtui/probes/internal/ascii"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

const (
	// sampleLen is how much text a prefilter is tuned to, and sampledLine the most that one line adds.
	sampleLen, sampledLine = 192 << 10, 1 << 10
	// One line in so many is sampled: at first, and at the rarest.
	firstEvery, lastEvery = 8, 4096
)

// tuner builds the prefilter anew, ever more seldom, around what is rare in the lines that really come.
// Rules and logs share their words, so one that goes by length alone stops ten times in every line.
type tuner struct {
	patterns [][]way
	current  atomic.Pointer[tuning]

	mu     sync.Mutex
	sample []byte
}

type tuning struct {
	filter *prefilter
	every  int
}

func newTuner(patterns []*rules.Pattern) *tuner {
	t := &tuner{}
	for _, pattern := range patterns {
		t.patterns = append(t.patterns, waysOf(pattern.Syntax()))
	}
	t.current.Store(&tuning{newPrefilter(t.patterns, nil), firstEvery})
	return t
}

func (t *tuner) learn(plain []byte) {
	if !t.mu.TryLock() {
		return // another goroutine may be building
	}
	defer t.mu.Unlock()
	if t.sample = append(t.sample, plain[:min(len(plain), sampledLine)]...); len(t.sample) >= sampleLen {
		t.current.Store(&tuning{newPrefilter(t.patterns, t.sample), min(16*t.current.Load().every, lastEvery)})
		t.sample = t.sample[:0]
	}
}

// census counts the windows of a sample by their hashes, for each shape but the last. A nil one has counted nothing.
type census [len(shapes) - 1][1 << hashBits]uint16

func takeCensus(sample []byte) *census {
	if len(sample) == 0 {
		return nil
	}
	c := &census{}
	for i := range c {
		for at, mask := 0, shapes[i].mask(); at+8 <= len(sample); at++ {
			if n := &c[i][hash(ascii.Load(sample[at:])&mask)]; *n < math.MaxUint16 {
				*n++
			}
		}
	}
	return c
}

// rarest returns where in a literal the rarest row of windows starts, and how often they were seen in all.
// Among equals it is the last, since messages start alike.
func (c *census) rarest(text string, shape int) (start, seen int) {
	if c == nil || shape >= len(c) {
		return len(text) - shapes[shape].span(), 0
	}
	padded, mask, stride := text+padding, shapes[shape].mask(), shapes[shape].stride
	count := func(at int) int { return int(c[shape][hash(ascii.Load(padded[at:])&mask)]) }
	seen = math.MaxInt
	for at, sum := 0, 0; at+shapes[shape].window <= len(text); at++ {
		if sum += count(at); at >= stride-1 {
			if sum <= seen {
				start, seen = at+1-stride, sum
			}
			sum -= count(at + 1 - stride)
		}
	}
	return start, seen
}

// seen estimates how often looking for a clause would have stopped a sieve.
func (c *census) seen(clause clause) (times int) {
	for _, text := range clause.literals {
		shape := shapeFor(len(text))
		_, seen := c.rarest(text, shape)
		times += seen / shapes[shape].stride
	}
	return times
}

// telling returns the clauses of a way that are worth looking for.
func (c *census) telling(w way) way {
	// The slowest sieve costs every line more than any regular expression that it could spare.
	if quick := slices.IndexFunc(w, func(c clause) bool { return shapeFor(c.worth) == len(shapes)-1 }); quick >= 0 {
		w = w[:max(quick, 1)]
	}
	if len(w) == 1 {
		return w
	}
	var seen [maxClauses]int
	rarest := 0
	for i := range w {
		if seen[i] = c.seen(w[i]); seen[i] < seen[rarest] {
			rarest = i
		}
	}
	// A needless regular expression costs about as much as finding so many literals.
	const worthwhile = 10
	chosen := way{w[rarest]}
	for i := range w {
		if i != rarest && seen[i] < worthwhile*seen[rarest] {
			chosen = append(chosen, w[i])
		}
	}
	return chosen
}
