package ascii

import "math/bits"

// unprintable is not 0 if a byte is outside ' ' to '~'. Adding 1 sets the top bit of DEL.
func (w word) unprintable() word { return ((w - each*' ') | w | (w + each)).nonASCII() }

// first returns the offset of the first byte that a test has marked. Only later ones can be marked wrongly.
func (w word) first() int { return bits.TrailingZeros64(uint64(w)) / 8 }

// Printable returns how many bytes at the start of s are from ' ' to '~'.
func Printable(s string) (i int) {
	for ; i+16 <= len(s); i += 16 {
		if sixteen := s[i : i+16]; load(sixteen).unprintable()|load(sixteen[8:]).unprintable() != 0 {
			break
		}
	}
	if end := len(s) - 16; end >= 0 && i > end && load(s[end:]).unprintable()|load(s[end+8:]).unprintable() == 0 {
		return len(s)
	}
	for i < len(s) && s[i] >= ' ' && s[i] <= '~' {
		i++
	}
	return i
}

// unusual marks the first byte that ends Ordinary. next is the word that starts a byte later.
func (w word) unusual(next word) word {
	twoSpaces := ((w ^ each*' ') | (next ^ each*' ')) - each
	return (w | twoSpaces&^next | ((w ^ each*'\\') - each) | ((w ^ each*'&') - each) | ((w ^ each*'#') - each)).nonASCII()
}

// Ordinary returns how many bytes at the start of s are ASCII, before the start of an escape (\, & or #) or two spaces in a row.
func Ordinary(s string) (i int) {
	for ; i+17 <= len(s); i += 16 {
		part := s[i : i+17]
		low, high := load(part).unusual(load(part[1:])), load(part[8:]).unusual(load(part[9:]))
		if low != 0 {
			return i + low.first()
		}
		if high != 0 {
			return i + 8 + high.first()
		}
	}
	// The rest is looked at together with some bytes that are known to be ordinary.
	if start := len(s) - 17; start >= 0 {
		part := s[start:]
		if load(part).unusual(load(part[1:]))|load(part[8:]).unusual(load(part[9:])) == 0 {
			i = len(s) - 1
		}
	}
	for ; i < len(s); i++ {
		if c := s[i]; c >= 0x80 || c == '\\' || c == '&' || c == '#' || c == ' ' && i+1 < len(s) && s[i+1] == ' ' {
			break
		}
	}
	return i
}
