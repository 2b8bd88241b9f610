package match

import (
	"encoding/binary"

	"github.com/kbtui/kbtui/probes/internal/ascii"
)

// A sieve finds literals by looking at a window of the text at every stride-th byte. It holds
// each literal under as many windows in a row, so that one is looked at wherever the literal lies.
type sieve struct {
	// present has a bit for the hash of each window that is held.
	present *[1 << hashBits / 64]uint64
	// first holds, for the top of a hash, 1 + the index of an entry.
	first   *[1 << bucketBits]int32
	entries []entry
}

type entry struct {
	window  ascii.Word
	literal *literal
	// offset is where in the literal the window is, and next is like sieve.first.
	offset, next int32
}

type shape struct{ window, stride int }

// shapes has the quickest first. Each takes the literals that are too short for those before it.
var shapes = [...]shape{{8, 4}, {4, 3}, {least, 1}}

const (
	hashBits, bucketBits = 19, 13
	// padding lets a word be loaded at any byte of a text.
	padding = "\x00\x00\x00\x00\x00\x00\x00"
)

// span is the length of the shortest literal that a sieve of the shape can hold.
func (s shape) span() int { return s.window + s.stride - 1 }

// mask keeps a window's bytes, less the bit that tells a letter's cases apart.
func (s shape) mask() ascii.Word { return ^(ascii.Each * ('a' - 'A')) >> (64 - 8*s.window) }

func shapeFor(length int) (i int) {
	for length < shapes[i].span() {
		i++
	}
	return i
}

func hash(window ascii.Word) uint64 { return uint64(window * 0x9e3779b97f4a7c15 >> (64 - hashBits)) }

// hold files a literal under its rarest windows.
func (s *sieve) hold(l *literal, shape int, common *census) {
	if s.entries == nil {
		s.present, s.first = new([1 << hashBits / 64]uint64), new([1 << bucketBits]int32)
	}
	padded := l.text + padding
	best, _ := common.rarest(l.text, shape)
	for offset := best; offset < best+shapes[shape].stride; offset++ {
		window := ascii.Load(padded[offset:]) & shapes[shape].mask()
		h := hash(window)
		s.present[h/64] |= 1 << (h % 64)
		first := &s.first[h>>(hashBits-bucketBits)]
		s.entries = append(s.entries, entry{window: window, literal: l, offset: int32(offset), next: *first})
		*first = int32(len(s.entries))
	}
}

// sift appends the literals that are in a text, which ends in padding.
func (s *sieve) sift(padded []byte, shape shape, into []*literal) []*literal {
	mask, stride := shape.mask(), shape.stride
	for at := s.look(padded, 0, stride, mask); at+8 <= len(padded); at = s.look(padded, at+stride, stride, mask) {
		window := ascii.Load(padded[at:]) & mask
		for next := s.first[hash(window)>>(hashBits-bucketBits)]; next != 0; {
			e := &s.entries[next-1]
			start := at - int(e.offset)
			if next = e.next; e.window == window && start >= 0 && ascii.HasPrefixFold(padded[start:], e.literal.text) {
				into = append(into, e.literal)
			}
		}
	}
	return into
}

// look returns the first place from at whose window may be held. Inlined, its loop would lose its registers.
//
//go:noinline
func (s *sieve) look(padded []byte, at, stride int, mask ascii.Word) int {
	present := s.present
	for _ = present[0]; at >= 0 && at < len(padded)-7; at += stride {
		if h := hash(ascii.Word(binary.LittleEndian.Uint64(padded[at:at+8:at+8])) & mask); present[h/64]&(1<<(h%64)) != 0 {
			break
		}
	}
	return at
}
