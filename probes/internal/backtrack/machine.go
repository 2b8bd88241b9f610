package backtrack

import (
	"bytes"
	"regexp/syntax"

	"github.com/kbtui/kbtui/probes/internal/ascii"
)

// machine is one search of one ASCII text.
type machine struct {
	text   []byte
	groups []int
	// steps is what is left of the budget. Below 0, every answer is void.
	steps int
	// failed holds, for each run that has starts, the offsets at which what follows it is known not to match.
	failed [maxShiftOrs]struct{ from, to int32 }
}

// caseBit tells a letter's cases apart.
const caseBit = 'a' - 'A'

// run reports whether n and all that follows it match at an offset.
func (m *machine) run(n *node, at int) bool {
	if m.steps--; m.steps < 0 {
		return false
	}
	for text := m.text; ; n = n.next {
		switch n.op {
		case opLiteral:
			if !ascii.HasPrefixFold(text[at:], n.text) {
				return false
			}
			at += len(n.text)
		case opAssert:
			before, after := rune(-1), rune(-1)
			if at > 0 {
				before = rune(text[at-1])
			}
			if at < len(text) {
				after = rune(text[at])
			}
			if syntax.EmptyOpContext(before, after)&n.assert == 0 {
				return false
			}
		case opRun:
			end := at + n.span(text[at:min(len(text), at+n.max)])
			if n.dot { // its end is found many bytes at a time
				m.steps -= (end - at) / 64
			} else {
				m.steps -= (end - at) / 8
			}
			if end-at < n.min {
				return false
			}
			if end-at > n.min {
				return m.runAfter(n, at+n.min, end)
			}
			at = end
		case opChoice:
			for _, choice := range n.choices {
				if (choice.op != opLiteral || at < len(text) && text[at]|caseBit == choice.text[0]|caseBit) && m.run(choice, at) {
					return true
				}
			}
			return false
		case opGroup:
			old := m.groups[n.slot]
			if m.groups[n.slot] = at; m.run(n.next, at) {
				return true
			}
			m.groups[n.slot] = old
			return false
		case opEnd:
			m.groups[1] = at
			return true
		}
	}
}

// span returns how much of the text's start is of a run's class.
func (n *node) span(text []byte) int {
	if n.dot {
		if end := bytes.IndexByte(text, '\n'); end >= 0 {
			return end
		}
		return len(text)
	}
	for i, class := 0, n.class; i < len(text); i++ {
		if !class[text[i]] {
			return i
		}
	}
	return len(text)
}

// runAfter tries what follows a run, at each offset where the run may end.
func (m *machine) runAfter(n *node, shortest, longest int) bool {
	if n.starts != nil {
		// Whatever comes before ".*" may match in many ways, and each would search the rest of the line again.
		failed, at := &m.failed[n.slot], longest
		if int(failed.to) == longest+1 {
			at = int(failed.from) - 1
		}
		from := min(shortest, at+1)
		for ; at >= shortest; at-- {
			if at = n.starts.previous(m.text, at, shortest); at >= 0 && m.run(n.next, at) {
				return true
			}
		}
		failed.from, failed.to = int32(from), int32(longest+1)
		return false
	}
	at, stop, step := longest, shortest-1, -1
	if n.lazy {
		at, stop, step = shortest, longest+1, 1
	}
	for ; at != stop; at += step {
		if m.run(n.next, at) {
			return true
		}
	}
	return false
}
