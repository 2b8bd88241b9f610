// Package ascii looks at text many bytes at a time, for the loops that every line of a log goes through.
package ascii

// Word is eight bytes of text, the first lowest.
type Word uint64

// Each times a byte is that byte eight times.
const Each Word = 0x0101010101010101

// highs has the top bit of each byte.
const highs = Each * 0x80

// Load returns the first eight bytes of s. The compiler makes it one instruction.
func Load(s string) Word {
	_ = s[7]
	return Word(s[0]) | Word(s[1])<<8 | Word(s[2])<<16 | Word(s[3])<<24 | Word(s[4])<<32 | Word(s[5])<<40 | Word(s[6])<<48 | Word(s[7])<<56
}

// wide is not 0 if a byte is outside ASCII.
func (w Word) wide() Word { return w & highs }

// below is not 0 if an ASCII byte is less than c.
func (w Word) below(c byte) Word { return (w - Each*Word(c)) &^ w & highs }

// has is not 0 if a byte is c.
func (w Word) has(c byte) Word { return (w ^ Each*Word(c)).below(1) }

// lower puts ASCII letters in lower case.
func (w Word) lower() Word {
	low := w &^ highs
	return w | (low+Each*(0x80-'A'))&^(low+Each*(0x7f-'Z'))&^w&highs>>2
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
			if Load(s[i:]).lower() != Load(prefix[i:]) {
				return false
			}
		}
		return Load(s[last:]).lower() == Load(prefix[last:])
	}
	for i := range len(prefix) {
		if lower(s[i]) != prefix[i] {
			return false
		}
	}
	return true
}
