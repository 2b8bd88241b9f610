// Package ascii looks at text many bytes at a time, for the loops that every line of a log goes through.
package ascii

import "unsafe"

// View is b as a string, for as long as b does not change. Nothing may keep a part of it.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// word is eight bytes of text, the first lowest.
type word uint64

// each times a byte is that byte eight times.
const each word = 0x0101010101010101

// highs has the top bit of each byte.
const highs = each * 0x80

// load returns the first eight bytes of s. The compiler makes it one instruction.
func load(s string) word {
	_ = s[7]
	return word(s[0]) | word(s[1])<<8 | word(s[2])<<16 | word(s[3])<<24 | word(s[4])<<32 | word(s[5])<<40 | word(s[6])<<48 | word(s[7])<<56
}

// wide is not 0 if a byte is outside ASCII.
func (w word) wide() word { return w & highs }

// below is not 0 if an ASCII byte is less than c.
func (w word) below(c byte) word { return (w - each*word(c)) &^ w & highs }

// has is not 0 if a byte is c.
func (w word) has(c byte) word { return (w ^ each*word(c)).below(1) }

// lower puts ASCII letters in lower case.
func (w word) lower() word {
	low := w &^ highs
	return w | (low+each*(0x80-'A'))&^(low+each*(0x7f-'Z'))&^w&highs>>2
}

// All reports whether the whole text is ASCII.
func All(s string) bool {
	for i := Printable(s); i < len(s); i += 1 + Printable(s[i+1:]) {
		if s[i] >= 0x80 {
			return false
		}
	}
	return true
}

func lower(c byte) byte {
	if c-'A' <= 'Z'-'A' {
		return c + 'a' - 'A'
	}
	return c
}

// HasPrefixFold reports whether s starts with prefix, which is in lower case, once its ASCII letters are too.
func HasPrefixFold(s, prefix string) bool {
	if len(s) < len(prefix) {
		return false
	}
	if last := len(prefix) - 8; last >= 0 {
		for i := 0; i < last; i += 8 {
			if load(s[i:]).lower() != load(prefix[i:]) {
				return false
			}
		}
		return load(s[last:]).lower() == load(prefix[last:])
	}
	for i := range len(prefix) {
		if lower(s[i]) != prefix[i] {
			return false
		}
	}
	return true
}
