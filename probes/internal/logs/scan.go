package logs

import "strings"

// at returns s[i], or 0 past the end, which spares the scanners their length checks.
func at(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

func isDigit(c byte) bool  { return c-'0' <= 9 }
func isUpper(c byte) bool  { return c-'A' <= 'Z'-'A' }
func isLetter(c byte) bool { return isUpper(c &^ ('a' - 'A')) }

// skipRange returns the offset of the first byte from i that is outside lo to hi.
func skipRange(s string, i int, lo, hi byte) int {
	for i < len(s) && s[i] >= lo && s[i] <= hi {
		i++
	}
	return i
}

func skipDigits(s string, i int) int { return skipRange(s, i, '0', '9') }

func skipLetters(s string, i int) int {
	for isLetter(at(s, i)) {
		i++
	}
	return i
}

func trimSpaces(s string) string {
	for len(s) > 0 && s[0] == ' ' {
		s = s[1:]
	}
	return s
}

// indexByFirst is strings.Index, and quicker in a short text that has few of the first byte.
func indexByFirst(s, part string) int {
	for i := 0; ; i++ {
		next := strings.IndexByte(s[i:], part[0])
		if next < 0 {
			return -1
		}
		if i += next; at(s, i+1) == part[1] && strings.HasPrefix(s[i:], part) {
			return i
		}
	}
}

// word splits s at its first run of spaces.
func word(s string) (first, rest string) {
	i := strings.IndexByte(s, ' ')
	if i < 0 {
		return s, ""
	}
	return s[:i], trimSpaces(s[i:])
}

// number reads exactly n digits at i. It returns -1 when they are not there.
func number(s string, i, n int) int {
	v := 0
	for end := i + n; i < end; i++ {
		c := at(s, i)
		if !isDigit(c) {
			return -1
		}
		v = v*10 + int(c-'0')
	}
	return v
}

// pair is number for two digits.
func pair(s string, i int) int {
	if i+1 >= len(s) || !isDigit(s[i]) || !isDigit(s[i+1]) {
		return -1
	}
	return int(s[i]-'0')*10 + int(s[i+1]-'0')
}

// lookup finds a short word in a table of lower-case keys, without allocating.
func lookup[V any](table map[string]V, key string) (V, bool) {
	var buf [16]byte
	if len(key) > len(buf) {
		var none V
		return none, false
	}
	for i := range len(key) {
		buf[i] = key[i]
		if isUpper(key[i]) {
			buf[i] += 'a' - 'A'
		}
	}
	v, ok := table[string(buf[:len(key)])]
	return v, ok
}
