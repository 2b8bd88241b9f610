package logs

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kbtui/kbtui/probes/internal/ascii"
)

// Plain returns the form of text that rule patterns are matched against, so
// that one pattern fits a message however often it was quoted on its way:
// escaped and typographic quotes become plain ones, \u and HTML escapes their
// characters, and any run of spaces, \n and \t one space. Text that is already
// plain is returned without allocating.
func Plain(text string) string {
	if _, ok := nextEdit(text, 0); !ok {
		return text
	}
	plain, _ := AppendPlain(make([]byte, 0, 512), text)
	return string(plain)
}

// AppendPlain appends Plain(text). It reports true only if that is all ASCII.
func AppendPlain(into []byte, text string) (_ []byte, isASCII bool) {
	// Most lines need only their quotes unescaped and their spaces joined, which is quickly done.
	for quick, rest := into, text; ; {
		n := ascii.Ordinary(rest)
		switch quick, rest = append(quick, rest[:n]...), rest[n:]; {
		case rest == "":
			return quick, true
		case rest[0] == '\\' && at(rest, 1) == '"':
			rest = rest[1:]
		case rest[0] == ' ':
			rest = rest[skipRange(rest, 0, ' ', ' ')-1:]
		case rest[0] == '&' && isUpper(at(rest, 1)): // a pointer, as Go prints it
			quick, rest = append(quick, '&'), rest[1:]
		default:
			return appendEdited(quick[:len(into)], text)
		}
	}
}

func appendEdited(into []byte, text string) (_ []byte, isASCII bool) {
	done, isASCII := 0, ascii.All(text)
	for e, ok := nextEdit(text, 0); ok; e, ok = nextEdit(text, done) {
		into = utf8.AppendRune(append(into, text[done:e.start]...), e.with)
		done, isASCII = e.end, isASCII && e.with < utf8.RuneSelf
	}
	return append(into, text[done:]...), isASCII
}

// Locate maps the byte range [start, end) of Plain(text) to the range of text
// that it came from. Offsets out of range are clamped.
func Locate(text string, start, end int) (int, int) {
	start = max(start, 0)
	return origin(text, start), origin(text, max(start, end))
}

func origin(text string, offset int) int {
	done := 0
	for {
		e, ok := nextEdit(text, done)
		if !ok || offset <= e.start-done {
			return done + min(offset, len(text)-done)
		}
		offset = max(offset-(e.start-done)-utf8.RuneLen(e.with), 0)
		done = e.end
	}
}

// edit replaces text[start:end] with one character.
type edit struct {
	start, end int
	with       rune
}

// mayEdit holds the bytes that an edit can start with.
var mayEdit = [256]bool{' ': true, '\\': true, '&': true, '#': true, 0xc2: true, 0xe2: true}

// skipPlain returns the first offset from i at which an edit may start.
func skipPlain(text string, i int) int {
	i += max(0, ascii.Ordinary(text[i:])-1) // a space before an escape is part of its edit
	for i < len(text) && (!mayEdit[text[i]] || text[i] == ' ' && !mayEdit[at(text, i+1)]) {
		i++
	}
	return i
}

func nextEdit(text string, i int) (edit, bool) {
	for i = skipPlain(text, i); i < len(text); i = skipPlain(text, i) {
		c := text[i]
		r, n := unescape(text[i:])
		end := i + n
		for r == ' ' && end < len(text) {
			next, n := unescape(text[end:])
			if next != ' ' {
				break
			}
			end += n
		}
		if r != unchanged && (c != ' ' || end > i+1) {
			return edit{i, end, r}, true
		}
		i = end
	}
	return edit{}, false
}

const unchanged rune = -1

// unescape returns the plain character that the first n bytes of s stand for.
func unescape(s string) (r rune, n int) {
	switch s[0] {
	case ' ':
		return ' ', 1
	case '\\':
		return unescapeBackslash(s)
	case '&':
		return unescapeEntity(s)
	case '#':
		// rsyslog writes a tab and a newline in octal.
		if (strings.HasPrefix(s, "#011") || strings.HasPrefix(s, "#012")) && !isDigit(at(s, 4)) {
			return ' ', 4
		}
	case 0xc2, 0xe2:
		r, n := utf8.DecodeRuneInString(s)
		if plain := plainRune(r); plain != r {
			return plain, n
		}
	}
	return unchanged, 1
}

func unescapeBackslash(s string) (rune, int) {
	n := skipRange(s, 0, '\\', '\\')
	switch c := at(s, n); c {
	case '"', '\'':
		return rune(c), n + 1
	case 'n', 't', 'r':
		return ' ', n + 1
	case 'u':
		if len(s) < n+5 {
			break
		}
		if v, err := strconv.ParseUint(s[n+1:n+5], 16, 16); err == nil {
			if r := plainRune(rune(v)); unicode.IsPrint(r) {
				return r, n + 5
			}
		}
	case '&', 0xe2:
		// A quote that was escaped first and prettified afterwards.
		if r, m := unescape(s[n:]); r == '"' || r == '\'' {
			return r, n + m
		}
	}
	return unchanged, n
}

var entities = []struct {
	name string
	is   rune
}{
	{"gt;", '>'}, {"lt;", '<'}, {"quot;", '"'}, {"apos;", '\''}, {"nbsp;", ' '},
	{"#34;", '"'}, {"#39;", '\''}, {"#039;", '\''}, {"#x22;", '"'}, {"#x27;", '\''}, {"#x2F;", '/'},
	{"ldquo;", '"'}, {"rdquo;", '"'}, {"lsquo;", '\''}, {"rsquo;", '\''},
}

func unescapeEntity(s string) (rune, int) {
	n := 1
	for strings.HasPrefix(s[n:], "amp;") {
		n += len("amp;")
	}
	for _, e := range entities {
		if strings.HasPrefix(s[n:], e.name) {
			return e.is, n + len(e.name)
		}
	}
	if n > 1 {
		return '&', n
	}
	return unchanged, 1
}

func plainRune(r rune) rune {
	switch r {
	case '“', '”', '„':
		return '"'
	case '‘', '’':
		return '\''
	case '\u00a0', '\u202f', '\t', '\n', '\r':
		return ' '
	}
	return r
}
