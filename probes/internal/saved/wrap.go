package saved

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/kbtui/kbtui/probes/internal/logs"
)

// The range of widths that a terminal is likely to have.
const minWidth, maxWidth = 60, 400

// wrapWidth returns the width at which a terminal plainly wrapped lines, or 0:
// no line is wider, and those that fill it are followed by their remainders.
// Lines that a pager cut also fill it, but a new record follows each.
func wrapWidth(lines [][]byte) int {
	width := 0
	for _, line := range lines {
		width = max(width, utf8.RuneCount(line))
	}
	if width < minWidth || width > maxWidth {
		return 0
	}
	var full, marked, joins, ends int
	for i, line := range lines {
		if !fills(line, width) {
			continue
		}
		full++
		if bytes.HasSuffix(line, []byte(">")) {
			marked++
		}
		if i+1 < len(lines) && continues(line, lines[i+1]) {
			joins++
			if !fills(lines[i+1], width) {
				ends++
			}
		}
	}
	// Every file has a longest line, so a single one counts only at a usual width.
	enough := joins >= 2 || joins == 1 && slices.Contains([]int{80, 100, 120, 132}, width)
	if enough && ends > 0 && joins*2 > full && marked*2 < full {
		return width
	}
	return 0
}

// fills reports whether line reaches the edge, with tabs as one column or as drawn.
func fills(line []byte, width int) bool {
	if bytes.HasSuffix(line, []byte("   ")) {
		return false // padded to the edge by a copy from the screen
	}
	runes, columns := 0, 0
	for _, r := range string(line) {
		runes++
		if columns++; r == '\t' {
			columns = (columns + 7) / 8 * 8
		}
	}
	return runes == width || columns == width
}

// continues reports whether next can be the remainder of line.
func continues(line, next []byte) bool {
	const alike = 6 // rows of a table, and records of an unknown format, start alike
	if len(next) == 0 || len(next) >= alike && bytes.HasPrefix(line, next[:alike]) {
		return false
	}
	return !logs.HasHeader(next)
}

// splitWrapped is logs.Split for text that was wrapped at width, if that is not 0.
func splitWrapped(r io.Reader, width int, each func(raw []byte) error) error {
	if width == 0 {
		return logs.Split(r, each)
	}
	var open []byte // a line whose last row filled the width
	err := logs.Split(r, func(row []byte) error {
		if len(open) > 0 && (len(open) > logs.MaxLine || !continues(open, row)) {
			line := open
			open = open[:0]
			if err := each(line); err != nil {
				return err
			}
		}
		open = append(open, row...)
		if fills(row, width) {
			return nil
		}
		line := open
		open = open[:0]
		return each(line)
	})
	if len(open) > 0 {
		return cmp.Or(each(open), err)
	}
	return err
}
