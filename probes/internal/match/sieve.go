package match

import "github.com/kbtui/kbtui/probes/internal/ascii"

// A sieve finds literals by looking at a window of the text at every fourth byte. It holds each
// literal under four windows in a row, so that one is looked at wherever the literal lies.
type sieve struct {
	// present has two bits for each window that is held. It is small enough for the processor's first cache.
	present [1 << wordBits]uint64
	// first holds, for the top of a hash, 1 + the index of an entry.
	first   [1 << bucketBits]int32
	entries []entry
}

type entry struct {
	window  ascii.Word
	literal *literal
	// offset is where in the literal the window is, and next is like sieve.first.
	offset, next int32
}

const (
	window, stride = 5, 4
	// span is the length of a row of windows. A shorter literal is held under all that could stand around it.
	span = window + stride - 1
	// mask keeps a window's bytes, less the top bit and that which tells a letter's cases apart.
	mask = ascii.Each * 0x5f >> (64 - 8*window)

	wordBits, bucketBits = 11, 12
	// margin stands on both sides of a text, so that a word can be loaded at any of its bytes, and at the one before.
	margin = "\x00\x00\x00\x00\x00\x00\x00\x00"
)

func hash(w ascii.Word) uint64 { return uint64(w) * 0x9e3779b97f4a7c15 }

// hold files a literal under its rarest windows.
func (s *sieve) hold(l *literal, common *census) {
	text := margin + l.text + margin
	start, _ := common.rarest(l.text)
	for offset := start; offset < start+stride; offset++ {
		w := ascii.Load(text[len(margin)+offset:]) & mask
		unknown := ascii.Word(0)
		if offset < 0 {
			unknown = 0xff & mask
		} else if offset+window > len(l.text) {
			unknown = 0xff << (8 * (window - 1)) & mask
		}
		// This goes through every subset of the unknown bits.
		for guess := unknown; ; guess = (guess - 1) & unknown {
			if s.add(entry{window: w | guess, literal: l, offset: int32(offset)}); guess == 0 {
				break
			}
		}
	}
}

func (s *sieve) add(e entry) {
	h := hash(e.window)
	s.present[h>>(64-wordBits)] |= 1<<(h>>47%64) | 1<<(h>>41%64)
	first := &s.first[h>>(64-bucketBits)]
	e.next = *first
	s.entries = append(s.entries, e)
	*first = int32(len(s.entries))
}

// sift appends the literals that are in a text, which has its margins.
func (s *sieve) sift(text string, into []*literal) []*literal {
	for at := s.look(text, len(margin)-1); at+8 <= len(text); at = s.look(text, at+stride) {
		w := ascii.Load(text[at:]) & mask
		for next := s.first[hash(w)>>(64-bucketBits)]; next != 0; {
			e := &s.entries[next-1]
			start := at - int(e.offset)
			if next = e.next; e.window == w && start >= 0 && ascii.HasPrefixFold(text[start:], e.literal.text) {
				into = append(into, e.literal)
			}
		}
	}
	return into
}

// look returns the first place from at whose window may be held.
func (s *sieve) look(text string, at int) int {
	for ; at >= 0 && at < len(text)-19; at += 4 * stride {
		if four := text[at : at+20]; (s.bit(four)|s.bit(four[4:])|s.bit(four[8:])|s.bit(four[12:]))&1 != 0 {
			break
		}
	}
	for at < len(text)-7 && s.bit(text[at:])&1 == 0 {
		at += stride
	}
	return at
}

// bit is odd if the window that text starts with may be held.
func (s *sieve) bit(text string) uint64 {
	h := hash(ascii.Load(text) & mask)
	word := s.present[h>>(64-wordBits)]
	return word >> (h >> 47 % 64) & (word >> (h >> 41 % 64))
}
