package backtrack

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kbtui/kbtui/probes/internal/ascii"
)

type op uint8

const (
	// opLiteral is text, in either case.
	opLiteral op = iota
	// opRun is from min to max characters of class.
	opRun
	// opChoice is the first of choices that leads to a match.
	opChoice
	// opGroup notes the position in slot.
	opGroup
	// opAssert is a condition on the position, such as ^ or \b.
	opAssert
	opEnd
)

// node is a piece of an expression, linked to all that follows it.
type node struct {
	op   op
	next *node

	text     string // in lower case
	class    *byteSet
	dot      bool // class is all but a newline
	min, max int
	lazy     bool
	choices  []*node
	slot     int
	assert   syntax.EmptyOp

	// starts finds where next can match. It is set for a run that may be long, whose slot counts such runs, and for the node before the first, whose slot is the number of slots.
	starts *shiftOr
}

// byteSet has an entry for every byte, so that no index needs a check.
type byteSet [256]bool

// unbounded is a run's max when it has none.
const unbounded = 1 << 30

// maxShiftOrs bounds the time to compile, since each shiftOr may visit every node.
const maxShiftOrs = 32

// compileAll returns nil for an expression that must be left to regexp.
func compileAll(re *syntax.Regexp) *node {
	c := compiler{}
	first := c.compile(re, c.add(node{op: opEnd}))
	if c.unsupported {
		return nil
	}
	built := 0
	for _, n := range c.nodes {
		if n.op == opRun && n.max-n.min > 8 && !n.lazy && built < maxShiftOrs {
			n.starts, n.slot, built = newShiftOr(n.next), built, built+1
		}
	}
	return &node{next: first, slot: 2 * (re.MaxCap() + 1), starts: newShiftOr(first)}
}

type compiler struct {
	nodes       []*node
	unsupported bool
}

func (c *compiler) add(n node) *node {
	c.nodes = append(c.nodes, &n)
	return &n
}

var assertions = map[syntax.Op]syntax.EmptyOp{
	syntax.OpBeginLine: syntax.EmptyBeginLine, syntax.OpEndLine: syntax.EmptyEndLine,
	syntax.OpBeginText: syntax.EmptyBeginText, syntax.OpEndText: syntax.EmptyEndText,
	syntax.OpWordBoundary: syntax.EmptyWordBoundary, syntax.OpNoWordBoundary: syntax.EmptyNoWordBoundary,
}

func (c *compiler) compile(re *syntax.Regexp, next *node) *node {
	if class := classOf(re); class != nil && re.Op != syntax.OpLiteral {
		return c.add(node{op: opRun, class: class, min: 1, max: 1, next: next})
	}
	switch re.Op {
	case syntax.OpEmptyMatch:
		return next
	case syntax.OpLiteral:
		return c.literal(re, next)
	case syntax.OpCapture:
		closing := c.add(node{op: opGroup, slot: 2*re.Cap + 1, next: next})
		return c.add(node{op: opGroup, slot: 2 * re.Cap, next: c.compile(re.Sub[0], closing)})
	case syntax.OpConcat:
		for _, sub := range slices.Backward(re.Sub) {
			next = c.compile(sub, next)
		}
		return next
	case syntax.OpAlternate, syntax.OpNoMatch:
		var choices []*node
		for _, sub := range re.Sub {
			choices = append(choices, c.compile(sub, next))
		}
		return c.add(node{op: opChoice, choices: choices})
	case syntax.OpQuest:
		return c.repeat(re, 0, 1, next)
	case syntax.OpStar:
		return c.repeat(re, 0, unbounded, next)
	case syntax.OpPlus:
		return c.repeat(re, 1, unbounded, next)
	case syntax.OpRepeat:
		if re.Max < 0 {
			return c.repeat(re, re.Min, unbounded, next)
		}
		return c.repeat(re, re.Min, re.Max, next)
	}
	return c.add(node{op: opAssert, assert: assertions[re.Op], next: next})
}

func (c *compiler) literal(re *syntax.Regexp, next *node) *node {
	if text := string(re.Rune); re.Flags&syntax.FoldCase != 0 && ascii.All(text) {
		return c.add(node{op: opLiteral, text: strings.ToLower(text), next: next})
	}
	for _, r := range slices.Backward(re.Rune) {
		next = c.add(node{op: opRun, class: classOf(&syntax.Regexp{Op: syntax.OpLiteral, Flags: re.Flags, Rune: []rune{r}}), min: 1, max: 1, next: next})
	}
	return next
}

func (c *compiler) repeat(re *syntax.Regexp, least, most int, next *node) *node {
	sub, lazy := re.Sub[0], re.Flags&syntax.NonGreedy != 0
	if class := classOf(sub); class != nil {
		return c.add(node{op: opRun, class: class, dot: sub.Op == syntax.OpAnyCharNotNL, min: least, max: most, lazy: lazy, next: next})
	}
	// Only regexp itself knows what it captures when a repeat matches the empty string.
	if most > 1 && mayBeEmpty(sub) {
		c.unsupported = true
		return next
	}
	optional := func(choice, more *node) *node {
		if choice.choices = []*node{more, next}; lazy {
			slices.Reverse(choice.choices)
		}
		return choice
	}
	rest := next
	if most == unbounded {
		loop := c.add(node{op: opChoice})
		rest = optional(loop, c.compile(sub, loop))
	} else {
		for range most - least {
			more := c.compile(sub, rest)
			rest = optional(c.add(node{op: opChoice}), more)
		}
	}
	for range least {
		rest = c.compile(sub, rest)
	}
	return rest
}

// classOf returns the ASCII characters that an expression of one character matches, and otherwise nil.
func classOf(re *syntax.Regexp) *byteSet {
	var ranges []rune
	switch {
	case re.Op == syntax.OpCharClass:
		ranges = re.Rune
	case re.Op == syntax.OpAnyChar:
		ranges = []rune{0, unicode.MaxRune}
	case re.Op == syntax.OpAnyCharNotNL:
		ranges = []rune{0, '\n' - 1, '\n' + 1, unicode.MaxRune}
	case re.Op == syntax.OpLiteral && len(re.Rune) == 1:
		ranges = []rune{re.Rune[0], re.Rune[0]}
		for r := unicode.SimpleFold(re.Rune[0]); re.Flags&syntax.FoldCase != 0 && r != re.Rune[0]; r = unicode.SimpleFold(r) {
			ranges = append(ranges, r, r)
		}
	default:
		return nil
	}
	var class byteSet
	for pair := range slices.Chunk(ranges, 2) {
		for r := pair[0]; r <= min(pair[1], utf8.RuneSelf-1); r++ {
			class[r] = true
		}
	}
	return &class
}

func mayBeEmpty(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL, syntax.OpNoMatch:
		return false
	case syntax.OpCapture, syntax.OpPlus, syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, mayBeEmpty)
	case syntax.OpRepeat:
		return re.Min == 0 || mayBeEmpty(re.Sub[0])
	case syntax.OpConcat:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !mayBeEmpty(sub) })
	}
	return true
}
