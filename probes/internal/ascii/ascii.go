// Package ascii scans text eight bytes at a time, for the loops that every line of a log goes through.
package ascii

import "encoding/binary"

// Text is a line in either form.
type Text interface{ string | []byte }

// word is eight bytes of text, little-endian.
type word uint64

// each has a 1 in every byte, so multiplying a byte by it repeats that byte.
const each word = 0x0101010101010101

// topBits has the top bit of each byte.
const topBits = each * 0x80

// load returns the first eight bytes of s. The compiler makes it one instruction.
func load[T Text](s T) word {
	_ = s[7]
	return word(s[0]) | word(s[1])<<8 | word(s[2])<<16 | word(s[3])<<24 | word(s[4])<<32 | word(s[5])<<40 | word(s[6])<<48 | word(s[7])<<56
}

// nonASCII is not 0 if a byte is outside ASCII.
func (w word) nonASCII() word { return w & topBits }

// lower puts ASCII letters in lower case.
func (w word) lower() word {
	low := w &^ topBits
	return w | (low+each*(0x80-'A'))&^(low+each*(0x7f-'Z'))&^w&topBits>>2
}

// All reports whether the whole text is ASCII.
func All[T Text](s T) bool {
	var all word
	for ; len(s) >= 8; s = s[8:] {
		all |= load(s)
	}
	for i := range len(s) {
		all |= word(s[i])
	}
	return all.nonASCII() == 0
}

// AppendLower appends text in lower case up to its first byte that is not ASCII, and returns the rest too.
func AppendLower(dst, text []byte) (_, rest []byte) {
	for ; len(text) >= 8; text = text[8:] {
		w := word(binary.LittleEndian.Uint64(text))
		if w.nonASCII() != 0 {
			break
		}
		dst = binary.LittleEndian.AppendUint64(dst, uint64(w.lower()))
	}
	for ; len(text) > 0 && text[0] < 0x80; text = text[1:] {
		dst = append(dst, lower(text[0]))
	}
	return dst, text
}

func lower(c byte) byte {
	if c-'A' <= 'Z'-'A' {
		return c + 'a' - 'A'
	}
	return c
}

// HasPrefixFold reports whether s starts with prefix, ignoring the case of ASCII letters. prefix must be in lower case.
func HasPrefixFold[T Text](s T, prefix string) bool {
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
