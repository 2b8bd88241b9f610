package match

import (
	"bytes"
	"encoding/binary"
	"iter"
	"strings"

	"github.com/kbtui/kbtui/probes/internal/rules"
)

// literalIndex finds many literals in one pass, by hashing one window of the text in every stride. Each literal is
// filed under the stride consecutive windows of its anchor, so one of them is hashed wherever the literal lies.
type literalIndex struct {
	present bloomFilter
	// buckets holds, for the top bits of a window's hash, 1 + the index of its first entry.
	buckets [1 << bucketBits]int32
	entries []indexEntry
}

type indexEntry struct {
	anchor  anchor
	literal *literal
	// inLiteral and inAnchor are the window's offsets. next is 1 + the index of the bucket's next entry.
	inLiteral, inAnchor, next int32
}

const (
	// The anchor of the shortest literal sticks out by a byte at each end.
	anchorLen  = rules.MinLiteral + 2
	stride     = anchorLen - windowLen + 1
	bucketBits = 15
)

// A text is searched between these margins, so that every window and anchor can be loaded.
var leftMargin, rightMargin = " ", strings.Repeat(" ", loadLen)

// An anchor is anchorLen bytes of a literal, masked like a window. Comparing it rejects most false hits.
type anchor struct{ bits, mask uint64 }

// anchorAt masks out any byte that lies outside the literal.
func anchorAt(literal string, offset int) (a anchor) {
	for i := max(0, -offset); i < anchorLen && offset+i < len(literal); i++ {
		a.bits |= uint64(literal[offset+i]&byteMask) << (8 * i)
		a.mask |= byteMask << (8 * i)
	}
	return a
}

func (a anchor) starts(text []byte) bool { return binary.LittleEndian.Uint64(text)&a.mask == a.bits }

// windowsAt yields the window at an offset of a literal. Where a byte lies outside the literal, it yields one for each value of that byte.
func windowsAt(literal string, offset int) iter.Seq[window] {
	return func(yield func(window) bool) {
		var known [loadLen]byte
		var unknown window
		if offset < 0 {
			unknown = byteMask
			copy(known[1:], literal)
		} else if copy(known[:], literal[offset:]) < windowLen {
			unknown = byteMask << (8 * (windowLen - 1))
		}
		// This goes through every subset of the unknown bits.
		for w, guess := windowAt(known[:]), unknown; yield(w|guess) && guess != 0; {
			guess = (guess - 1) & unknown
		}
	}
}

// add files a literal under the anchor that begins at start.
func (x *literalIndex) add(l *literal, start int) {
	a := anchorAt(l.text, start)
	for offset := start; offset < start+stride; offset++ {
		for w := range windowsAt(l.text, offset) {
			x.present.add(w)
			bucket := &x.buckets[w.hash()>>(64-bucketBits)]
			x.entries = append(x.entries, indexEntry{anchor: a, literal: l, inLiteral: int32(offset), inAnchor: int32(offset - start), next: *bucket})
			*bucket = int32(len(x.entries))
		}
	}
}

// appendFound appends the literals that occur in a text, which must include its margins.
func (x *literalIndex) appendFound(found []*literal, text []byte) []*literal {
	for at := x.present.next(text, 0); at >= 0; at = x.present.next(text, at+stride) {
		for next := x.buckets[windowAt(text[at:]).hash()>>(64-bucketBits)]; next != 0; {
			e := &x.entries[next-1]
			next = e.next
			start, anchorStart := at-int(e.inLiteral), at-int(e.inAnchor)
			if anchorStart >= 0 && e.anchor.starts(text[anchorStart:]) && start >= 0 &&
				bytes.EqualFold(text[start:min(len(text), start+len(e.literal.text))], []byte(e.literal.text)) {
				found = append(found, e.literal)
			}
		}
	}
	return found
}
