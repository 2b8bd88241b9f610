package backtrack

import "unicode"

func upper(c byte) byte { return byte(unicode.ToUpper(rune(c))) }

// shiftOr finds the few offsets where a match can start, by the shift-or (bitap) algorithm on its first characters.
// Without it BenchmarkAnalyze takes 1.7 times the processor time.
type shiftOr struct {
	// masks has bit i set for a character that cannot be the ith of a match.
	masks [256]uint8
	// length is how many characters the masks cover. No match is shorter.
	length int
}

// newShiftOr collects the characters that can stand at each position, and then inverts the masks.
func newShiftOr(first *node) *shiftOr {
	o := &shiftOr{length: 8}
	type state struct {
		n        *node
		position int
	}
	seen := map[state]bool{}
	allow := func(position int, class *byteSet) {
		for c := range byte(128) {
			if class[c] {
				o.masks[c] |= 1 << position
			}
		}
	}
	var visit func(n *node, position int)
	visit = func(n *node, position int) {
		if position >= o.length || seen[state{n, position}] {
			return
		}
		switch seen[state{n, position}] = true; n.op {
		case opEnd:
			o.length = position
		case opLiteral:
			for i, c := range []byte(n.text[:min(len(n.text), o.length-position)]) {
				o.masks[c] |= 1 << (position + i)
				o.masks[upper(c)] |= 1 << (position + i)
			}
			visit(n.next, position+len(n.text))
		case opRun:
			for i := 0; i <= n.max && position+i < o.length; i++ {
				if i < n.max {
					allow(position+i, n.class)
				}
				if i >= n.min {
					visit(n.next, position+i)
				}
			}
		case opChoice:
			for _, choice := range n.choices {
				visit(choice, position)
			}
		default:
			visit(n.next, position)
		}
	}
	visit(first, 0)
	for c := range o.masks {
		o.masks[c] = ^o.masks[c] & (1<<o.length - 1)
	}
	return o
}

// next returns the first offset from at where a match may start, or one past the end of the text.
func (o *shiftOr) next(text []byte, at int) int {
	if o.length == 0 {
		return at
	}
	// Bit i of state is 0 if the last i+1 characters can start a match. The masks are 0 above length, so a hit survives four shifts.
	state, fits := ^uint32(0), uint32(1)<<(o.length-1)
	for ; at >= 0 && at+4 <= len(text); at += 4 {
		four := text[at : at+4]
		further := state<<4 | uint32(o.masks[four[0]])<<3 | uint32(o.masks[four[1]])<<2 | uint32(o.masks[four[2]])<<1 | uint32(o.masks[four[3]])
		if ^further&(fits*0xf) != 0 {
			break
		}
		state = further
	}
	for ; at < len(text); at++ {
		if state = state<<1 | uint32(o.masks[text[at]]); state&fits == 0 {
			return at + 1 - o.length
		}
	}
	return len(text) + 1
}

// previous is next, going back from at as far as stop. It returns -1 when there is no such offset.
func (o *shiftOr) previous(text []byte, at, stop int) int {
	if o.length == 0 {
		return at
	}
	var state uint8
	for i, last := min(at+o.length, len(text))-1, uint8(1)<<(o.length-1); i >= stop; i-- {
		if state = (state>>1 | last) &^ o.masks[text[i]]; state&1 != 0 {
			return i
		}
	}
	return -1
}
