package match

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/kbtui/kbtui/probes/internal/literals"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

const (
	// sampleLen is how much text a prefilter is tuned to, and sampledLine the most that one line adds.
	sampleLen, sampledLine = 192 << 10, 1 << 10
	// One line in firstEvery is sampled at first, and in the end one in lastEvery.
	firstEvery, lastEvery = 8, 4096
)

// tuner rebuilds the prefilter, at growing intervals, around the parts of the literals that are rare in a sample of the lines.
// Rules and logs share their words, so without it BenchmarkAnalyze takes 2.3 times the processor time.
type tuner struct {
	patterns []literals.Requirement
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
		t.patterns = append(t.patterns, pattern.Required())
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

// drop removes patterns from the prefilter, by their indexes.
func (t *tuner) drop(unwanted func(pattern int) bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i := range t.patterns {
		if unwanted(i) {
			t.patterns[i] = nil
		}
	}
	t.current.Store(&tuning{newPrefilter(t.patterns, t.sample), firstEvery})
}

// windowCounts counts the windows of a sample by their hashes. A nil one has counted nothing.
type windowCounts [1 << countBits]uint16

const countBits = 18

func (c *windowCounts) of(w window) *uint16 { return &c[w.hash()>>(64-countBits)] }

func countWindows(sample []byte) *windowCounts {
	if len(sample) == 0 {
		return nil
	}
	c := &windowCounts{}
	for ; len(sample) >= loadLen; sample = sample[1:] {
		if n := c.of(windowAt(sample)); *n < math.MaxUint16 {
			*n++
		}
	}
	return c
}

// rarestAnchor returns where in a literal the rarest anchor starts, and how often its windows were seen in all.
// Among equals it is the last, since messages start alike.
func (c *windowCounts) rarestAnchor(text string) (start, seen int) {
	if start = max(len(text)-anchorLen, -1); c == nil {
		return start, 0
	}
	var row [stride]int
	seen = math.MaxInt
	for first, offset := min(start, 0), min(start, 0); offset < max(len(text)-anchorLen, -1)+stride; offset++ {
		times := &row[(offset-first)%len(row)]
		*times = 0
		for w := range windowsAt(text, offset) {
			*times += int(*c.of(w))
		}
		if sum := row[0] + row[1] + row[2] + row[3]; offset-first >= len(row)-1 && sum <= seen {
			start, seen = offset+1-len(row), sum
		}
	}
	return start, seen
}

// seen estimates how many hits in the index a clause would have caused in the sample.
func (c *windowCounts) seen(clause literals.Clause) (times int) {
	for _, text := range clause.Literals {
		_, seen := c.rarestAnchor(text)
		times += seen
	}
	return times
}

// selectiveClauses returns the clauses of a branch that are worth looking for.
func (c *windowCounts) selectiveClauses(branch literals.Branch) literals.Branch {
	if len(branch) == 1 {
		return branch
	}
	var seen [literals.MaxClauses]int
	rarest := 0
	for i := range branch {
		if seen[i] = c.seen(branch[i]); seen[i] < seen[rarest] {
			rarest = i
		}
	}
	// A needless regular expression costs about as much as this many hits in the index.
	const worthwhile = 4
	chosen := literals.Branch{branch[rarest]}
	for i := range branch {
		if i != rarest && seen[i] < worthwhile*seen[rarest] {
			chosen = append(chosen, branch[i])
		}
	}
	return chosen
}
