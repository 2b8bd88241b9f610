package match

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kbtui/kbtui/probes/internal/rules"
)

// prefilter keeps regular expressions off nearly all lines. Each pattern has
// literals of which any match must contain one. Each literal is filed under
// four of its bytes, so a line costs one table look-up a byte, however many rules there are.
type prefilter struct {
	// buckets holds, for the hash of four bytes, 1 + an index into entries.
	buckets [1 << hashBits]uint16
	entries [][]entry
	// always lists the patterns that have no usable literal.
	always []int
}

type entry struct {
	literal string
	// offset is where in the literal the four bytes are.
	offset  int
	pattern int
}

const (
	gram     = 4
	hashBits = 16
)

func hash(window uint32) uint32 { return window * 2654435761 >> (32 - hashBits) }

func newPrefilter(patterns []*rules.Pattern) *prefilter {
	f := &prefilter{}
	for i, pattern := range patterns {
		literals := required(pattern.Syntax)
		if shortest(literals) < gram || len(f.entries)+len(literals) >= 1<<hashBits {
			f.always = append(f.always, i)
			continue
		}
		for _, literal := range literals {
			f.file(literal, i)
		}
	}
	return f
}

// commonBytes are those of log text, the commonest last.
const commonBytes = "wybvkgfh/m-.:pudcl\"=nsrioate "

// file puts a literal under its four rarest bytes.
func (f *prefilter) file(literal string, pattern int) {
	best, bestCost := 0, 1<<30
	for i := 0; i+gram <= len(literal); i++ {
		cost := 0
		for _, b := range []byte(literal[i : i+gram]) {
			cost += strings.IndexByte(commonBytes, b)
		}
		if cost < bestCost {
			best, bestCost = i, cost
		}
	}
	var window uint32
	for _, b := range []byte(literal[best : best+gram]) {
		window = window<<8 | uint32(b)
	}
	bucket := &f.buckets[hash(window)]
	if *bucket == 0 {
		f.entries = append(f.entries, nil)
		*bucket = uint16(len(f.entries))
	}
	f.entries[*bucket-1] = append(f.entries[*bucket-1], entry{literal: literal, offset: best, pattern: pattern})
}

// candidates appends, in order, the patterns that could match the text.
func (f *prefilter) candidates(text string, into []int) []int {
	var buffer [1024]byte
	folded := fold(buffer[:0], text)
	into = append(into, f.always...)
	var window uint32
	for i, b := range folded {
		window = window<<8 | uint32(b)
		bucket := f.buckets[hash(window)]
		if bucket == 0 {
			continue
		}
		for _, e := range f.entries[bucket-1] {
			start := i + 1 - gram - e.offset
			if end := start + len(e.literal); start >= 0 && end <= len(folded) &&
				string(folded[start:end]) == e.literal && !slices.Contains(into, e.pattern) {
				into = append(into, e.pattern)
			}
		}
	}
	slices.Sort(into)
	return into
}

// fold appends text with every letter in the one form that stands for all its cases.
func fold(into []byte, text string) []byte {
	for _, r := range text {
		if r >= utf8.RuneSelf {
			for other, start := unicode.SimpleFold(r), r; other != start; other = unicode.SimpleFold(other) {
				r = min(r, other)
			}
		}
		if 'A' <= r && r <= 'Z' {
			r += 'a' - 'A'
		}
		into = utf8.AppendRune(into, r)
	}
	return into
}

// required returns folded literals of which every match contains at least one, or nil.
func required(re *syntax.Regexp) []string {
	switch re.Op {
	case syntax.OpLiteral:
		return []string{string(fold(nil, string(re.Rune)))}
	case syntax.OpCapture, syntax.OpPlus:
		return required(re.Sub[0])
	case syntax.OpRepeat:
		if re.Min > 0 {
			return required(re.Sub[0])
		}
	case syntax.OpConcat:
		var best []string
		for _, sub := range re.Sub {
			if literals := required(sub); shortest(literals) > shortest(best) {
				best = literals
			}
		}
		return best
	case syntax.OpAlternate:
		var all []string
		for _, sub := range re.Sub {
			literals := required(sub)
			if literals == nil {
				return nil
			}
			all = append(all, literals...)
		}
		return all
	}
	return nil
}

func shortest(literals []string) int {
	if len(literals) == 0 {
		return 0
	}
	return len(slices.MinFunc(literals, func(a, b string) int { return len(a) - len(b) }))
}
