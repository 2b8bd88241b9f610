package match

import "slices"

// prefilter keeps regular expressions off nearly all lines that they do not match. It finds the literals
// of all patterns at once, at a cost that hardly depends on their number, and names the patterns that have all they need.
type prefilter struct {
	sieve sieve
	// ways holds for each pattern the sets of its clauses, one bit each, of which one must be satisfied whole.
	ways [][]uint64
	// always lists the patterns that have no usable literal.
	always []int
}

// literal is a folded text, and the clauses that it satisfies.
type literal struct {
	text   string
	serves []clauses
}

type clauses struct {
	pattern int
	bits    uint64
}

// newPrefilter takes the ways of each pattern. What is common in the sample decides only how quick it is.
func newPrefilter(patterns [][]way, sample string) *prefilter {
	f, common := &prefilter{ways: make([][]uint64, len(patterns))}, takeCensus(sample)
	literals := map[string]*literal{}
	for i, ways := range patterns {
		if slices.ContainsFunc(ways, func(w way) bool { return len(w) == 0 }) {
			f.always = append(f.always, i)
			continue
		}
		bit := uint64(1)
		for _, w := range ways {
			var all uint64
			for _, c := range common.telling(w) {
				for _, text := range c.literals {
					if literals[text] == nil {
						literals[text] = &literal{text: text}
						start, _ := common.rarest(text)
						f.sieve.hold(literals[text], start)
					}
					literals[text].serve(i, bit)
				}
				all, bit = all|bit, bit<<1
			}
			f.ways[i] = append(f.ways[i], all)
		}
	}
	return f
}

func (l *literal) serve(pattern int, bit uint64) {
	if len(l.serves) == 0 || l.serves[len(l.serves)-1].pattern != pattern {
		l.serves = append(l.serves, clauses{pattern: pattern})
	}
	l.serves[len(l.serves)-1].bits |= bit
}

// sifting is the room in which one goroutine uses a prefilter.
type sifting struct {
	found []*literal
	// satisfied is by pattern, and all zeros between lines.
	satisfied         []uint64
	touched, complete []int
}

// candidates returns, in order, the patterns that could match a text, which is ASCII or folded and has its margins.
// The result lasts until room is used again.
func (f *prefilter) candidates(text string, room *sifting) []int {
	found := f.sieve.sift(text, room.found[:0])
	if len(found) == 0 {
		return f.always
	}
	touched, complete := room.touched[:0], room.complete[:0]
	complete = append(complete, f.always...)
	for _, l := range found {
		for _, served := range l.serves {
			if room.satisfied[served.pattern] == 0 {
				touched = append(touched, served.pattern)
			}
			room.satisfied[served.pattern] |= served.bits
		}
	}
	for _, pattern := range touched {
		satisfied := room.satisfied[pattern]
		room.satisfied[pattern] = 0
		for _, all := range f.ways[pattern] {
			if all&^satisfied == 0 {
				complete = append(complete, pattern)
				break
			}
		}
	}
	slices.Sort(complete)
	room.found, room.touched, room.complete = found, touched, complete
	return complete
}
