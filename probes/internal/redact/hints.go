package redact

import (
	"sync"

	"github.com/kbtui/kbtui/probes/internal/ascii"
)

// kindSet has a bit for each of kinds.
type kindSet uint64

type hint struct {
	word string
	kind kindSet
}

// hintTable finds all the kinds' hints in one pass, by their first three bytes.
type hintTable struct {
	// slots holds places in buckets, whose first is empty.
	slots   [1 << slotBits]uint8
	buckets [][]hint
}

const slotBits = 14

// slotOf takes three bytes, the last lowest, in either case.
func slotOf(three uint32) uint32 { return (three | 0x202020) * (0x9e3779 << 8) >> (32 - slotBits) }

var hints = sync.OnceValue(func() *hintTable {
	t := &hintTable{buckets: make([][]hint, 1)}
	for i, k := range kinds {
		for _, word := range k.hints {
			slot := &t.slots[slotOf(uint32(word[0])<<16|uint32(word[1])<<8|uint32(word[2]))]
			if *slot == 0 {
				*slot, t.buckets = uint8(len(t.buckets)), append(t.buckets, nil)
			}
			t.buckets[*slot] = append(t.buckets[*slot], hint{word, 1 << i})
		}
	}
	return t
})

// in returns the kinds that have a hint in s.
func (t *hintTable) in(s string) (found kindSet) {
	for end := t.next(s, 2); end < len(s); end = t.next(s, end+1) {
		start := s[end-2:]
		for _, h := range t.buckets[t.slots[slotOf(uint32(start[0])<<16|uint32(start[1])<<8|uint32(start[2]))]] {
			if ascii.HasPrefixFold(start, h.word) {
				found |= h.kind
			}
		}
	}
	return found
}

// next returns the first offset from i on where three bytes end that may start a hint.
func (t *hintTable) next(s string, i int) int {
	if i >= len(s) {
		return i
	}
	for three := uint32(s[i-2])<<8 | uint32(s[i-1]); i < len(s); i++ {
		if three = three<<8 | uint32(s[i]); t.slots[slotOf(three)] != 0 {
			break
		}
	}
	return i
}
