package match

import (
	"iter"
	"math/bits"
	"strings"

	"github.com/kbtui/kbtui/probes/internal/ascii"
)

// A sieve finds literals by looking at a window of the text at every fourth byte. It holds each
// literal under a row of four windows, so that one is looked at wherever the literal lies.
type sieve struct {
	present ascii.Filter
	// first holds, for the top of a hash, 1 + the index of an entry.
	first   [1 << bucketBits]int32
	entries []entry
}

type entry struct {
	// row is all that the literal's four windows cover. Comparing it turns most texts away without a look at the literal.
	row     ascii.Row
	literal *literal
	// The window is at an offset in the literal, and at a place in the row. next is like sieve.first.
	offset, place, next int32
}

const (
	// span is the length of a row of windows. That of a shorter literal sticks out by a byte at each end.
	span       = ascii.WindowLen + ascii.Stride - 1
	bucketBits = 15
)

// A text is sifted between these, which leave room for a row that sticks out.
var leftMargin, rightMargin = " ", strings.Repeat(" ", ascii.Overrun)

// windowsAt yields what can be seen at an offset of a literal: one window, or all that an unknown byte can make.
func windowsAt(text string, offset int) iter.Seq[ascii.Window] {
	return func(yield func(ascii.Window) bool) {
		var bytes [8]byte
		var unknown ascii.Window
		if offset < 0 {
			unknown = ascii.WindowBits
			copy(bytes[1:], text)
		} else if copy(bytes[:], text[offset:]) < ascii.WindowLen {
			unknown = ascii.WindowBits << (8 * (ascii.WindowLen - 1))
		}
		// This goes through every subset of the unknown bits.
		for w, guess := ascii.WindowAt(string(bytes[:])), unknown; yield(w|guess) && guess != 0; {
			guess = (guess - 1) & unknown
		}
	}
}

// hold files a literal under the row of windows from start.
func (s *sieve) hold(l *literal, start int) {
	row := ascii.RowOf(l.text, start)
	for offset := start; offset < start+ascii.Stride; offset++ {
		for w := range windowsAt(l.text, offset) {
			s.present.Add(w)
			first := &s.first[w.Hash()>>(32-bucketBits)]
			s.entries = append(s.entries, entry{row: row, literal: l, offset: int32(offset), place: int32(offset - start), next: *first})
			*first = int32(len(s.entries))
		}
	}
}

// sift appends the literals that are in a text, which stands between its margins.
func (s *sieve) sift(text string, into []*literal) []*literal {
	for from, last := 0, len(text)-ascii.Overrun-ascii.WindowLen+1; from <= last; from += 64 * ascii.Stride {
		for found := s.present.Look(text[from:], min(64, (last-from)/ascii.Stride+1)); found != 0; found &= found - 1 {
			at := from + bits.TrailingZeros64(found)*ascii.Stride
			for next := s.first[ascii.WindowAt(text[at:]).Hash()>>(32-bucketBits)]; next != 0; {
				e := &s.entries[next-1]
				start, row := at-int(e.offset), at-int(e.place)
				if next = e.next; row >= 0 && e.row.Starts(text[row:]) && start >= 0 && ascii.HasPrefixFold(text[start:], e.literal.text) {
					into = append(into, e.literal)
				}
			}
		}
	}
	return into
}
