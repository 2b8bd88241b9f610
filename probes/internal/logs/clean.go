package logs

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kbtui/kbtui/probes/internal/ascii"
)

const (
	esc = 0x1b
	// c1Shift turns the byte after ESC into the one-character control that means the same.
	c1Shift = 0x40

	dcs, sos, csi, osc, pm, apc = 0x90, 0x98, 0x9b, 0x9d, 0x9e, 0x9f

	// maxControlString bounds the search for the end of a title or link.
	maxControlString = 4096
)

// Clean returns s as valid UTF-8 that is safe to draw: without terminal
// escapes, control characters, or characters that reorder text. Tabs, line breaks
// and a web page's no-break spaces become spaces. Clean text is returned without allocating.
func Clean(s string) string {
	i := cleanPrefix(s)
	if i == len(s) {
		return s
	}
	var b strings.Builder
	b.Grow(len(s))
	for {
		b.WriteString(s[:i])
		s = s[i:]
		if s == "" {
			return b.String()
		}
		r, n := utf8.DecodeRuneInString(s)
		switch r {
		case utf8.RuneError:
			b.WriteRune(r)
		case '\t', '\n', '\u00a0', '\u2028', '\u2029':
			b.WriteByte(' ')
		case esc:
			n += escapeLen(s[n:])
		default:
			n += argumentLen(r, s[n:])
		}
		s = s[n:]
		i = cleanPrefix(s)
	}
}

// Uncoloured is Clean for a line that holds an escape. Any other is returned as it is, with its tabs.
func Uncoloured(line []byte) []byte {
	if bytes.IndexByte(line, esc) < 0 {
		return line
	}
	return []byte(Clean(string(line)))
}

// CleanLines is Clean for text that keeps its line breaks.
func CleanLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Clean(line)
	}
	return strings.Join(lines, "\n")
}

// cleanPrefix returns how many bytes at the start of s need no change.
func cleanPrefix(s string) int {
	i := ascii.Printable(s)
	for i < len(s) {
		r, n := utf8.DecodeRuneInString(s[i:])
		if r == utf8.RuneError && n == 1 || unsafeRune(r) {
			break
		}
		i += n + ascii.Printable(s[i+n:])
	}
	return i
}

func unsafeRune(r rune) bool {
	switch r {
	case '\u00a0', '\u200b', '\u2028', '\u2029', '\ufeff':
		return true
	}
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

// escapeLen returns how much of s belongs to the ESC before it (ECMA-48).
func escapeLen(s string) int {
	if s != "" && s[0] >= '@' && s[0] <= '_' {
		return 1 + argumentLen(rune(s[0])+c1Shift, s[1:])
	}
	return finalByte(s, skipRange(s, 0, ' ', '/'))
}

// argumentLen returns how much of s belongs to the control before it. A string
// that never ends takes nothing, so that it cannot hide the rest of the line.
func argumentLen(control rune, s string) int {
	switch control {
	case csi:
		return finalByte(s, skipRange(s, 0, ' ', '?'))
	case dcs, sos, osc, pm, apc:
		for i, r := range s[:min(len(s), maxControlString)] {
			if !unicode.IsControl(r) {
				continue
			}
			for _, end := range [...]string{"\a", "\x1b\\", "\u009c"} {
				if strings.HasPrefix(s[i:], end) {
					return i + len(end)
				}
			}
			break
		}
	}
	return 0
}

func finalByte(s string, i int) int {
	if i < len(s) && s[i] >= '0' && s[i] <= '~' {
		return i + 1
	}
	return i
}
