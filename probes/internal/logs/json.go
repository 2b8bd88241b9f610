package logs

import (
	"encoding/json"
	"iter"
	"strconv"
	"strings"
)

// members yields the names and undecoded values of the JSON object that s
// starts with, as far as it is whole. Unlike encoding/json it allocates
// nothing, and it gives the first fields of a line that a pager has cut.
func members(s string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for open := byte('{'); at(s, 0) == open; open = ',' {
			s = trimSpaces(s[1:])
			n := quotedLen(s)
			if n == 0 {
				return
			}
			name := s[1 : n-1]
			if s = trimSpaces(s[n:]); at(s, 0) != ':' {
				return
			}
			s = trimSpaces(s[1:])
			if n = valueLen(s); n == 0 || !yield(name, s[:n]) {
				return
			}
			s = trimSpaces(s[n:])
		}
	}
}

// quotedLen returns the length of the quoted string that s starts with, or 0.
func quotedLen(s string) int {
	if at(s, 0) != '"' {
		return 0
	}
	for i := 1; ; i++ {
		n := strings.IndexByte(s[i:], '"')
		if n < 0 {
			return 0
		}
		i += n
		slashes := 0
		for s[i-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return i + 1
		}
	}
}

// valueLen returns the length of the JSON value that s starts with, or 0 if it is cut.
func valueLen(s string) int {
	depth := 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			n := quotedLen(s[i:])
			if n == 0 || i == 0 {
				return n
			}
			i += n - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth < 0 {
				return i
			}
		case ',', ' ':
			if depth == 0 {
				return i
			}
		}
	}
	return 0
}

// unquote decodes a JSON or logfmt string. Any other value is returned as it is.
func unquote(value string) string {
	if len(value) < 2 || value[0] != '"' {
		return value
	}
	inner := value[1 : len(value)-1]
	if strings.IndexByte(inner, '\\') < 0 {
		return inner
	}
	// Go's syntax is quicker to decode, and lacks only \/ and surrogate pairs.
	if s, err := strconv.Unquote(value); err == nil {
		return s
	}
	var s string
	if json.Unmarshal([]byte(value), &s) != nil {
		return inner
	}
	return s
}

// appendUnescaped decodes a string that escapes nothing but quotes and backslashes, or else reports false.
func appendUnescaped(to []byte, s string) ([]byte, bool) {
	for {
		before, after, escapes := strings.Cut(s, `\`)
		if to = append(to, before...); !escapes {
			return to, true
		}
		if c := at(after, 0); c != '"' && c != '\\' {
			return nil, false
		}
		to, s = append(to, after[0]), after[1:]
	}
}
