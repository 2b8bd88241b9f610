package console

import (
	"cmp"
	"regexp"

	"github.com/kbtui/kbtui/probes"
)

// gutterWidth holds the mark of the line in focus, the mark of its kind, and a space.
const gutterWidth = 3

// position is a row of a log: a line, and how many of its wrapped rows come before.
type position struct{ line, row int }

func (p position) compare(q position) int {
	return cmp.Or(cmp.Compare(p.line, q.line), cmp.Compare(p.row, q.row))
}

// focus is the part of a line that the operator was taken to.
type focus struct{ line, start, end int }

// logWindow lays out one source for one frame. It reads only the lines that it is asked about.
type logWindow struct {
	session       Session
	node          string
	source        probes.Source
	width, height int
	wrap          bool
	shift         int
	focus         *focus
	search        *regexp.Regexp
}

// quote returns a line with its highlight, and its gutter.
func (w logWindow) quote(index int) (q quote, gutter row) {
	lines := w.session.Lines(w.node, w.source.Name, index, 1)
	if len(lines) == 0 || lines[0].Index != index { // The store has moved on since the snapshot.
		return quote{row: dim.say("(dropped)")}, spaces(gutterWidth)
	}
	line := lines[0]
	base, mark, start, end := plain, spaces(1), 0, 0
	switch {
	case line.Noise:
		base, mark = dim, dim.say("~")
	case line.Rule != "":
		mark, start, end = alarm.say("!"), line.Start, line.End
	case line.Level >= probes.LevelError:
		mark = bad.say("E")
	case line.Level == probes.LevelWarning:
		mark = warn.say("W")
	}
	if w.search != nil {
		start, end = searchLine(w.search, line)
	}
	cursor := spaces(1)
	if w.focus != nil && w.focus.line == index {
		base, cursor, start, end = strong, accent.say("▸"), w.focus.start, w.focus.end
	}
	return newQuote(line.Text, start, end, base), join(cursor, mark, spaces(1))
}

func searchLine(search *regexp.Regexp, line probes.Line) (start, end int) {
	if at := search.FindStringIndex(line.Text); at != nil {
		return at[0], at[1]
	}
	return 0, 0
}

func (w logWindow) textWidth() int { return max(narrowest, w.width-gutterWidth) }

func (w logWindow) rows(index int) []row {
	q, gutter := w.quote(index)
	if !w.wrap {
		return []row{join(gutter, q.shifted(w.shift))}
	}
	rows := q.fold(w.textWidth())
	for i := range rows {
		rows[i], gutter = join(gutter, rows[i]), dim.say("  ↪")
	}
	return rows
}

// step moves by n rows, and stops at the first row held and just past the last.
func (w logWindow) step(p position, n int) position {
	p.row += n
	for p.row < 0 && p.line > w.source.First {
		p.line--
		p.row += len(w.rows(p.line))
	}
	for p.line < w.source.End {
		height := len(w.rows(p.line))
		if p.row < height {
			return position{p.line, max(0, p.row)}
		}
		p = position{p.line + 1, p.row - height}
	}
	return position{line: w.source.End}
}

// bottom is the top row when the log's last row is at the foot of the window.
func (w logWindow) bottom() position { return w.step(position{line: w.source.End}, -w.height) }

func (w logWindow) clamp(p position) position {
	if p.line < w.source.First {
		return position{line: w.source.First}
	}
	if bottom := w.bottom(); p.compare(bottom) > 0 {
		return bottom
	}
	return w.step(p, 0)
}

// around returns the top row and the sideways shift that show the focus, with what led up to it.
func (w logWindow) around() (top position, shift int) {
	if w.focus.line < w.source.First || w.focus.line >= w.source.End {
		return position{line: w.focus.line}, 0
	}
	q, _ := w.quote(w.focus.line)
	at := position{line: w.focus.line}
	if !w.wrap {
		return w.step(at, -w.height/3), q.offset(w.textWidth())
	}
	for _, r := range q.fold(w.textWidth()) {
		if q.from -= r.width(); q.from < 0 {
			break
		}
		at.row++
	}
	return w.step(at, -w.height/3), 0
}

// draw returns the rows from top on, and the last line among them.
func (w logWindow) draw(top position) (rows []row, last int) {
	for p := top; p.line < w.source.End && len(rows) < w.height; p = (position{line: p.line + 1}) {
		line := w.rows(p.line)
		rows, last = append(rows, line[min(p.row, len(line)):]...), p.line
	}
	return rows[:min(len(rows), w.height)], last
}
