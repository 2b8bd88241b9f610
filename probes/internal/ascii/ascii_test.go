package ascii

import (
	"bytes"
	"testing"
)

func TestEveryByteAtEveryPlace(t *testing.T) {
	for c := range 256 {
		for length := 1; length <= 100; length += 1 + length/70*9 {
			for place := range length {
				text := bytes.Repeat([]byte("mM_[`{@~!"), 12)[:length]
				want := bytes.ToLower(text)
				text[place], want[place] = byte(c), lower(byte(c))
				s, printable, ordinary := string(text), length, length
				if c < ' ' || c > '~' {
					printable = place
				}
				if c >= 128 || c == '\\' || c == '&' || c == '#' {
					ordinary = place
				}
				if Printable(s) != printable || Ordinary(s) != ordinary || All(s) != (c < 128) {
					t.Fatalf("%q: printable for %d, ordinary for %d, ASCII: %t", s, Printable(s), Ordinary(s), All(s))
				}
				lowered, rest := AppendLower(nil, text)
				if !bytes.HasPrefix(want, lowered) || len(lowered)+len(rest) != length || c < 128 && len(rest) > 0 || c >= 128 && len(lowered) != place {
					t.Fatalf("%q is lowered to %q, with %q left", s, lowered, rest)
				}
				same := HasPrefixFold(s, string(want))
				if want[place] ^= 1; !same || HasPrefixFold(s, string(want)) {
					t.Fatalf("%q is wrongly compared with %q", s, want)
				}
			}
		}
	}
}

func TestTwoSpacesAtEveryPlace(t *testing.T) {
	for length := 2; length <= 100; length++ {
		for place := range length - 1 {
			text := bytes.Repeat([]byte("m"), length)
			text[place], text[place+1] = ' ', ' '
			if s := string(text); Ordinary(s) != place {
				t.Fatalf("%q is ordinary for %d", s, Ordinary(s))
			}
		}
	}
}
