package logs

import (
	"cmp"
	"strings"
	"time"
)

// futureSlack is how far past `near` a first line without a year may lie. It
// covers zones and clocks that are off.
const futureSlack = 31 * 24 * time.Hour

const halfYear = 183 * 24 * time.Hour

// Parser reads the lines of one log, in order. It is not safe for concurrent use.
type Parser struct {
	program string
	// latest ends the twelve months in which a time without a year is put.
	latest time.Time
	last   time.Time // of the last line that had a time
	system bool      // the last time came from the journal or syslog
	pieces pieces
}

// NewParser returns a parser for one log. program is the default for lines that
// name none. A time without a year takes the year that puts it nearest to the
// last dated line; until there is one, it falls in the months before near, or
// shortly after.
func NewParser(program string, near time.Time) *Parser {
	return &Parser{program: program, latest: near.Add(futureSlack)}
}

// Around tells the parser that the log was written around t, before or after it.
func (p *Parser) Around(t time.Time) { p.latest = t.Add(halfYear) }

// Parse reads one line, given without its ending. The format is recognised line
// by line, since people paste mixtures. It returns false for a blank line, and
// for a piece of a container's line, which is kept until the last piece comes.
// The result does not refer to raw.
func (p *Parser) Parse(raw []byte) (Line, bool) {
	s := strings.TrimPrefix(string(raw), "\ufeff")
	if isJournalRecord(s) {
		if e, ok := parseJournal(s); ok {
			p.note(e.Time, true)
			return e.Line, true
		}
	}
	s, whole := p.pieces.join(s)
	if !whole {
		return Line{}, false
	}
	return p.parseText(s)
}

// Flush returns the lines whose last piece never came. Call it at the end of a log.
func (p *Parser) Flush() []Line {
	var lines []Line
	for _, s := range p.pieces.drain() {
		if line, ok := p.parseText(s); ok {
			lines = append(lines, line)
		}
	}
	return lines
}

func isJournalRecord(s string) bool {
	return at(trimSpaces(s), 0) == '{' && strings.Contains(s, `"__REALTIME_TIMESTAMP"`)
}

func (p *Parser) parseText(s string) (Line, bool) {
	text := strings.TrimRight(Clean(s), " ")
	if text == "" {
		return Line{}, false
	}
	h := readHeader(text)
	line := Line{Level: h.level, Program: cmp.Or(h.program, p.program, h.guess), Text: text, Body: len(text) - len(h.rest)}
	// journalctl indents the later lines of a message. A time in one of them is
	// the program's own, which may be in another zone than the journal's.
	continued := p.system && text[0] == ' ' && !h.system
	switch {
	case h.stamp.clock != NoClock && !continued:
		line.Time, line.Clock = p.resolve(h.stamp), h.stamp.clock
		p.note(line.Time, h.system)
	case !p.last.IsZero():
		line.Time, line.Clock = p.last, InheritedClock
	}
	return line, true
}

func (p *Parser) note(t time.Time, system bool) {
	p.last, p.system = t, system
	// A machine without a clock starts in 1970, which says nothing of later lines.
	if t.Unix() >= firstCredible {
		p.Around(t)
	}
}

// firstCredible is the start of the year 2000.
const firstCredible = 946684800

func (p *Parser) resolve(s stamp) time.Time {
	if s.year != 0 {
		return s.in(s.year)
	}
	year := p.latest.Year()
	if t := s.in(year); !t.After(p.latest) {
		return t
	}
	return s.in(year - 1)
}

// HasHeader reports whether raw starts the way a line of some known format
// does, which the remainder of a wrapped line does not.
func HasHeader(raw []byte) bool {
	s := trimQuoting(Clean(string(raw)))
	h := header{rest: s}
	return h.peel() || strings.HasPrefix(s, `{"`)
}

// Date returns a time with a year that raw states for itself, at any depth of
// its headers. It tells the year of the lines around it that give none.
func Date(raw []byte) (time.Time, bool) {
	var p Parser
	s, _ := p.pieces.join(string(raw))
	var t time.Time
	if e, ok := parseJournal(s); ok {
		t = e.Time
	} else if st := readHeader(Clean(s)).dated; st.year != 0 {
		t = st.in(st.year)
	} else if _, end, ok := strings.Cut(s, ", end at "); ok && strings.Contains(s, "-- Logs begin at ") {
		if st, _, ok := readStamp(end); ok {
			t = st.in(st.year)
		}
	}
	return t, t.Unix() >= firstCredible
}
