package match

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

const (
	// Lengths of literals: the least that is looked for, and that past which one is hardly any rarer.
	least, ample = span - 2, 20
	// maxWays times maxClauses fits the bits of a word.
	maxWays, maxClauses = 21, 3
	// maxProduct bounds the literals that come of joining alternatives.
	maxProduct = 32
)

// fold appends text with every letter in the one form that stands for all its cases.
func fold(into, text []byte) []byte {
	for _, r := range string(text) {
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

// A clause is folded literals, of which a text must hold one.
type clause struct {
	literals []string
	// worth is the length of the shortest literal, as far as that makes it rarer.
	worth int
}

// A way is clauses that a text must all satisfy for an expression to match in one way.
// The worthiest is first. A way with none is open to any text.
type way []clause

func wayOf(literals []string) way {
	c := clause{literals: literals, worth: ample}
	for _, literal := range literals {
		c.worth = min(c.worth, len(literal))
	}
	if c.worth < least {
		return nil
	}
	return way{c}
}

// waysOf returns the ways of an expression: a text that satisfies none cannot match.
func waysOf(re *syntax.Regexp) []way { return narrowed(waysAfter([]string{""}, re), maxWays) }

// waysAfter is waysOf where one of before is known to precede the match. The parser takes the
// common start off alternatives, and this puts it back.
func waysAfter(before []string, re *syntax.Regexp) (ways []way) {
	if all := spellings(re); all != nil {
		return []way{wayOf(joined(before, all))}
	}
	switch {
	case re.Op == syntax.OpCapture, re.Op == syntax.OpPlus, re.Op == syntax.OpRepeat && re.Min > 0:
		return waysAfter(before, re.Sub[0])
	case re.Op == syntax.OpAlternate:
		for _, sub := range re.Sub {
			ways = append(ways, waysAfter(before, sub)...)
		}
		return ways
	case re.Op == syntax.OpConcat:
		ways = []way{nil}
		for _, sub := range re.Sub {
			all := spellings(sub)
			switch {
			case all == nil:
				ways, before = both(ways, waysAfter(before, sub)), []string{""}
			case len(before)*len(all) > maxProduct && len(before) > 1:
				ways, before = both(ways, []way{wayOf(before)}), all
			default:
				before = joined(before, all)
			}
		}
		return both(ways, []way{wayOf(before)})
	}
	return []way{wayOf(before)}
}

// both returns the ways of one expression followed by another.
func both(first, second []way) (ways []way) {
	second = narrowed(second, maxWays/len(first))
	for _, f := range first {
		for _, s := range second {
			w := slices.Concat(f, s)
			slices.SortStableFunc(w, func(a, b clause) int { return b.worth - a.worth })
			ways = append(ways, w[:min(len(w), maxClauses)])
		}
	}
	return ways
}

// narrowed returns at most so many ways, which let through every text that the given ones do.
func narrowed(ways []way, most int) []way {
	if slices.ContainsFunc(ways, func(w way) bool { return len(w) == 0 }) {
		return []way{nil}
	}
	if len(ways) <= most {
		return ways
	}
	// The weakest stay apart, since they need all their clauses.
	slices.SortStableFunc(ways, func(a, b way) int { return a[0].worth - b[0].worth })
	merged := clause{worth: ways[most-1][0].worth}
	for _, w := range ways[most-1:] {
		merged.literals = append(merged.literals, w[0].literals...)
	}
	return append(ways[:most-1], way{merged})
}

// joined returns each of before followed by each of after.
func joined(before, after []string) (all []string) {
	for _, b := range before {
		for _, a := range after {
			all = append(all, b+a)
		}
	}
	return all
}

// spellings returns all that an expression can match, folded, or nil if that is too much.
func spellings(re *syntax.Regexp) (all []string) {
	switch re.Op {
	case syntax.OpLiteral:
		return []string{string(fold(nil, []byte(string(re.Rune))))}
	case syntax.OpEmptyMatch, syntax.OpWordBoundary, syntax.OpBeginText, syntax.OpEndText:
		return []string{""}
	case syntax.OpCharClass:
		return classSpellings(re.Rune)
	case syntax.OpCapture:
		return spellings(re.Sub[0])
	case syntax.OpQuest, syntax.OpAlternate:
		if re.Op == syntax.OpQuest {
			all = []string{""}
		}
		for _, sub := range re.Sub {
			more := spellings(sub)
			if all = append(all, more...); more == nil || len(all) > maxProduct {
				return nil
			}
		}
	case syntax.OpConcat:
		all = []string{""}
		for _, sub := range re.Sub {
			more := spellings(sub)
			if more == nil || len(all)*len(more) > maxProduct {
				return nil
			}
			all = joined(all, more)
		}
	}
	return all
}

func classSpellings(ranges []rune) (all []string) {
	const most = 4
	for pair := range slices.Chunk(ranges, 2) {
		for r := pair[0]; r <= pair[1]; r++ {
			if s := string(fold(nil, utf8.AppendRune(nil, r))); !slices.Contains(all, s) {
				all = append(all, s)
			}
			if len(all) > most {
				return nil
			}
		}
	}
	return all
}
