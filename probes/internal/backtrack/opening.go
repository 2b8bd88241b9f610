package backtrack

import "unicode"

// opening is the characters with which a match can go on from a node. It spares the machine most dead ends.
type opening [2]uint64

// anything is the opening of a node from which the match can end at once.
var anything = opening{^uint64(0), ^uint64(0)}

func (o *opening) has(c byte) bool { return o[c>>6&1]>>(c&63)&1 != 0 }

func (o opening) or(other opening) opening { return opening{o[0] | other[0], o[1] | other[1]} }

func (o opening) with(c byte) opening {
	o[c>>6&1] |= 1 << (c & 63)
	return o
}

func upper(c byte) byte { return byte(unicode.ToUpper(rune(c))) }

func (s *byteSet) opening() (o opening) {
	for c, has := range s {
		if has {
			o = o.with(byte(c))
		}
	}
	return o
}

// findOpenings goes round until nothing changes, since loops lead back.
func findOpenings(nodes []*node) {
	for _, n := range nodes {
		if n.op == opRun {
			n.chars = n.class.opening()
		}
	}
	for changed := true; changed; {
		changed = false
		for _, n := range nodes {
			if o := n.opens(); o != n.opening {
				n.opening, changed = o, true
			}
		}
	}
}

func (n *node) opens() (o opening) {
	switch n.op {
	case opLiteral:
		return opening{}.with(n.text[0]).with(upper(n.text[0]))
	case opRun:
		if o = n.chars; n.min == 0 {
			o = o.or(n.next.opening)
		}
	case opChoice:
		for _, choice := range n.choices {
			o = o.or(choice.opening)
		}
	case opGroup, opAssert:
		return n.next.opening
	case opEnd:
		return anything
	}
	return o
}

// An outline says which characters cannot stand at each of the first places of a match: bit i of an entry is for place i.
// One look-up a character then finds the few places where a match is worth trying.
type outline struct {
	bars [256]uint8
	// places is how many are known. No match is shorter.
	places int
}

// outlineOf notes what can stand at each place, and then turns that round.
func outlineOf(first *node) *outline {
	o := &outline{places: 8}
	type state struct {
		n     *node
		place int
	}
	seen := map[state]bool{}
	allow := func(place int, chars opening) {
		for c := range byte(128) {
			if chars.has(c) {
				o.bars[c] |= 1 << place
			}
		}
	}
	var visit func(n *node, place int)
	visit = func(n *node, place int) {
		if place >= o.places || seen[state{n, place}] {
			return
		}
		switch seen[state{n, place}] = true; n.op {
		case opEnd:
			o.places = place
		case opLiteral:
			for i, c := range []byte(n.text[:min(len(n.text), o.places-place)]) {
				o.bars[c] |= 1 << (place + i)
				o.bars[upper(c)] |= 1 << (place + i)
			}
			visit(n.next, place+len(n.text))
		case opRun:
			for i := 0; i <= n.max && place+i < o.places; i++ {
				if i < n.max {
					allow(place+i, n.chars)
				}
				if i >= n.min {
					visit(n.next, place+i)
				}
			}
		case opChoice:
			for _, choice := range n.choices {
				visit(choice, place)
			}
		default:
			visit(n.next, place)
		}
	}
	visit(first, 0)
	for c := range o.bars {
		o.bars[c] = ^o.bars[c] & (1<<o.places - 1)
	}
	return o
}

// next returns the first place from at where a match may start, or one past the end of the text.
func (o *outline) next(text string, at int) int {
	if o.places == 0 {
		return at
	}
	// A bit of state is 0 while the text so far fits that many places. Above the last place nothing is barred, so a fit stays in sight.
	state, fits := ^uint32(0), uint32(1)<<(o.places-1)
	for ; at >= 0 && at+4 <= len(text); at += 4 {
		four := text[at : at+4]
		further := state<<4 | uint32(o.bars[four[0]])<<3 | uint32(o.bars[four[1]])<<2 | uint32(o.bars[four[2]])<<1 | uint32(o.bars[four[3]])
		if ^further&(fits*0xf) != 0 {
			break
		}
		state = further
	}
	for ; at < len(text); at++ {
		if state = state<<1 | uint32(o.bars[text[at]]); state&fits == 0 {
			return at + 1 - o.places
		}
	}
	return len(text) + 1
}

// previous is next, going back from at as far as stop. It returns -1 when there is no such place.
func (o *outline) previous(text string, at, stop int) int {
	if o.places == 0 {
		return at
	}
	var state uint8
	for i, last := min(at+o.places, len(text))-1, uint8(1)<<(o.places-1); i >= stop; i-- {
		if state = (state>>1 | last) &^ o.bars[text[i]]; state&1 != 0 {
			return i
		}
	}
	return -1
}
