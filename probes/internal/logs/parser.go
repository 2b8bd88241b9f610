package logs

import (
	"cmp"
	"strings"
	"time"
)

// Parser reads the lines of one log, in order. Only Draft is safe for concurrent use.
type Parser struct {
	program string
	calendar
	last time.Time // of the last line that had a time
	// lag is how long after it was written the last such line was relayed, if it was.
	lag    time.Duration
	system bool // the last time came from the journal or syslog
	pieces pieces
	client string // that the last prompt ran, until a blank line
}

// NewParser returns a parser for one log. program is the default for lines that name none, and
// collected is when the log was saved. A time without a year takes the year that puts it nearest
// to the last dated line and not after collected; until there is one, it falls in the year before collected.
func NewParser(program string, collected time.Time) *Parser {
	limit := collected.Unix() + zoneSlack
	return &Parser{program: program, calendar: calendar{latest: limit, limit: limit}}
}

// Parse reads one line, given without its ending. The format is recognised line
// by line, since people paste mixtures. It returns false for a blank line, and
// for a piece of a container's line, which is kept until the last piece comes.
// The result does not refer to raw.
func (p *Parser) Parse(raw []byte) (Line, bool) {
	var d Draft
	p.Draft(string(raw), &d)
	p.Finish(&d)
	return d.Line, d.Text != ""
}

// Draft is a line as it reads by itself. Its Text is empty if there is no line to show.
type Draft struct {
	Line
	stamp stamp
	// system says that the stamp is the journal's or syslog's.
	system bool
	// record is what a container runtime wrote, and partial says that it is only a piece.
	record  string
	partial bool
}

// Draft does the costly part of Parse, which needs no other line, so many goroutines may call it at once.
// The draft refers to raw.
func (p *Parser) Draft(raw string, d *Draft) {
	if at(raw, 0) == envelopeMark && p.draftEnveloped(raw, d) {
		return
	}
	raw = strings.TrimPrefix(raw, "\ufeff")
	if draftJournal(raw, d) {
		return
	}
	if !mayBeRecord(raw) {
		p.draftText(raw, d)
		return
	}
	r, ok := readRecord(raw)
	switch {
	case !ok:
		p.draftText(raw, d)
	case r.partial:
		*d = Draft{record: raw, partial: true}
	default:
		p.draftText(r.whole(raw), d)
		d.record = raw
	}
}

func (p *Parser) draftText(s string, d *Draft) { draftText(s, p.program, Info, d) }

// draftText takes the program and the level for a line that states none.
func draftText(s, program string, level Level, d *Draft) {
	text := strings.TrimRight(Clean(s), " ")
	h := header{level: level}
	if text != "" {
		h.read(text)
	}
	if h.program == "" {
		h.program = cmp.Or(program, h.guess)
	}
	*d = Draft{}
	d.Level, d.Program, d.Host, d.Text, d.Body = h.level, h.program, h.host, text, len(text)-len(h.rest)
	d.stamp, d.system = h.stamp, h.system
}

// Finish does the rest of Parse, for each draft in turn. It reports whether it
// changed more than the time, as it does for the last piece of a container's line.
func (p *Parser) Finish(d *Draft) (rewritten bool) {
	if rewritten = d.partial || d.record != "" && p.pieces.open(); rewritten {
		p.draftText(p.pieces.join(d.record), d)
	}
	if d.Body == 0 {
		if _, command, isPrompt := Prompt(d.Text); isPrompt || d.Text == "" {
			p.client = clientOf(command)
		}
	}
	if p.client != "" && d.Program == p.program {
		d.Program, rewritten = p.client, true
	}
	// journalctl indents the later lines of a message. A time in one of them is
	// the program's own, which may be in another zone than the journal's.
	switch {
	case d.Text == "":
	case d.Clock >= LocalClock:
		p.note(d.Time, true)
	case d.stamp.clock != NoClock && (!p.system || d.Text[0] != ' ' || d.system):
		written := p.resolve(d.stamp)
		if d.Clock == InheritedClock {
			p.lag = d.Time.Sub(written)
		}
		d.Time, d.Clock = written, d.stamp.clock
		p.note(d.Time, d.system)
	case d.Clock == InheritedClock: // the lag keeps the log on one clock
		d.Time = d.Time.Add(-p.lag)
	case !p.last.IsZero():
		d.Time, d.Clock = p.last, InheritedClock
	}
	return rewritten
}

// Flush returns the lines whose last piece never came. Call it at the end of a log.
func (p *Parser) Flush() []Line {
	var lines []Line
	for _, s := range p.pieces.drain() {
		var d Draft
		p.draftText(s, &d)
		if p.Finish(&d); d.Text != "" {
			lines = append(lines, d.Line)
		}
	}
	return lines
}

// draftJournal reads a line of journalctl's json, json-seq or json-sse.
func draftJournal(s string, d *Draft) bool {
	switch at(s, 0) {
	case 0x1e:
		s = s[1:]
	case 'd':
		s = strings.TrimPrefix(s, "data: ")
	}
	if at(trimSpaces(s), 0) != '{' || !strings.Contains(s, `REALTIME_TIMESTAMP"`) { // R is rare, so this is quick
		return false
	}
	e, ok := ParseJournal(s)
	*d = Draft{Line: e.Line, system: true}
	return ok
}

func (p *Parser) note(t time.Time, system bool) {
	p.last, p.system = t, system
	// A machine without a clock starts in 1970, which says nothing of later lines.
	if t.Unix() >= firstCredible {
		p.Around(t)
	}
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
	e, s, _ := OpenEnvelope(string(raw))
	if r, ok := readRecord(s); ok {
		s = r.whole(s)
	}
	var h header
	h.read(Clean(s))
	var d Draft
	t := e.Time
	if draftJournal(s, &d) {
		t = d.Time
	} else if h.dated.year != 0 {
		t = h.dated.in(h.dated.year)
	} else if _, end, ok := strings.Cut(s, ", end at "); ok && strings.Contains(s, "-- Logs begin at ") {
		if st, _, ok := readStamp(end); ok {
			t = st.in(st.year)
		}
	}
	return t, t.Unix() >= firstCredible
}
