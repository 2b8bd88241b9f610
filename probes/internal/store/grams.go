package store

import (
	"bytes"
	"math/bits"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// grams is a Bloom filter of every four bytes of a text, in either case. It spares a search most blocks.
type grams []byte

const (
	gramLength = 4
	// caseBits, set in every byte, make ASCII letters lower case. That they join other bytes too loses no match.
	caseBits = 0x2020202020202020
)

// gramsSize is a power of two. For a full block of a journal, half as much let too many blocks through for a short word.
func gramsSize(text int) int { return min(1<<13, 1<<bits.Len(uint(text/15))) }

func (g grams) bit(text []byte) (at uint32, mask byte) {
	hash := (le.Uint32(text) | caseBits>>32) * 0x9e3779b1 >> 16
	return hash >> 3 & uint32(len(g)-1), 1 << (hash & 7)
}

func (g grams) fill(text []byte) {
	if hasOddCase(text) {
		copy(g, bytes.Repeat([]byte{0xff}, len(g)))
		return
	}
	clear(g)
	for ; len(text) >= gramLength; text = text[1:] {
		at, mask := g.bit(text)
		g[at] |= mask
	}
}

func (g grams) mayHold(word []byte) bool {
	for ; len(word) >= gramLength; word = word[1:] {
		if at, mask := g.bit(word); g[at]&mask == 0 {
			return false
		}
	}
	return true
}

// hasOddCase looks for the Kelvin sign and the long s, which are cases of ASCII letters.
func hasOddCase(text []byte) bool {
	return bytes.Contains(text, []byte("\u212a")) || bytes.Contains(text, []byte("\u017f"))
}

// foldCase returns text with caseBits set, in the room that into has.
func foldCase(into, text []byte) []byte {
	into = sized(into, len(text))
	i := 0
	for ; i+8 <= len(text); i += 8 {
		le.PutUint64(into[i:], le.Uint64(text[i:])|caseBits)
	}
	for ; i < len(text); i++ {
		into[i] = text[i] | caseBits>>56
	}
	return into
}

// need is what a text must hold to match an expression: a word with caseBits
// set, every one of all, and one of either. The zero value needs nothing.
type need struct {
	word        []byte
	all, either []need
}

func needOf(re *syntax.Regexp) (n need) {
	switch re.Op {
	case syntax.OpLiteral:
		var word []byte
		for _, r := range re.Rune {
			if r < utf8.RuneSelf || unicode.SimpleFold(r) == r && r != utf8.RuneError {
				word = utf8.AppendRune(word, r)
			} else { // Its other cases are other bytes.
				n.all, word = append(n.all, need{word: foldCase(nil, word)}), nil
			}
		}
		n.word = foldCase(nil, word)
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat, syntax.OpRepeat:
		if re.Op == syntax.OpRepeat && re.Min == 0 {
			break
		}
		for _, sub := range re.Sub {
			n.all = append(n.all, needOf(sub))
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			n.either = append(n.either, needOf(sub))
		}
	}
	return n
}

// met reports whether a text that holds such words could match.
func (n need) met(holds func(word []byte) bool) bool {
	if len(n.word) > 0 && !holds(n.word) {
		return false
	}
	for i := range n.all {
		if !n.all[i].met(holds) {
			return false
		}
	}
	return n.either == nil || slices.ContainsFunc(n.either, func(n need) bool { return n.met(holds) })
}

// metBy is met for a text from foldCase.
func (n need) metBy(folded []byte) bool {
	return n.met(func(word []byte) bool { return bytes.Contains(folded, word) })
}
