package literals

import (
	"unicode"
	"unicode/utf8"

	"github.com/kbtui/kbtui/probes/internal/ascii"
)

// AppendFolded appends text with its case folded: all cases of a letter become one, which for ASCII is the lower case.
func AppendFolded(dst, text []byte) []byte {
	for {
		if dst, text = ascii.AppendLower(dst, text); len(text) == 0 {
			return dst
		}
		r, size := utf8.DecodeRune(text)
		for other, start := unicode.SimpleFold(r), r; other != start; other = unicode.SimpleFold(other) {
			r = min(r, other)
		}
		if r < utf8.RuneSelf { // the Kelvin sign and the long s are cases of K and S
			r = unicode.ToLower(r)
		}
		dst, text = utf8.AppendRune(dst, r), text[size:]
	}
}

func folded(text string) string { return string(AppendFolded(make([]byte, 0, 64), []byte(text))) }
