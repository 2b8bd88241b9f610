package logs

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
	"time"
)

// Entry is one record of the journal.
type Entry struct {
	Line
	// Cursor lets journalctl resume at this record.
	Cursor string
}

// ParseJournal reads one record of `journalctl -o json`. Its text is what
// `journalctl --utc -o short` would print, on one line.
func ParseJournal(raw []byte) (Entry, bool) {
	e, ok := parseJournal(string(raw))
	e.Cursor = strings.Clone(e.Cursor) // or it would keep the whole record alive
	return e, ok
}

// journalRecord holds the undecoded values of the fields that are shown.
type journalRecord struct {
	cursor, realtime, host, identifier, command, pid, syslogPID, priority, message string
}

func readJournalRecord(s string) (r journalRecord) {
	for name, value := range members(trimSpaces(s)) {
		switch name {
		case "__CURSOR":
			r.cursor = value
		case "__REALTIME_TIMESTAMP":
			r.realtime = value
		case "_HOSTNAME":
			r.host = value
		case "SYSLOG_IDENTIFIER":
			r.identifier = value
		case "_COMM":
			r.command = value
		case "_PID":
			r.pid = value
		case "SYSLOG_PID":
			r.syslogPID = value
		case "PRIORITY":
			r.priority = value
		case "MESSAGE":
			r.message = value
		}
	}
	return r
}

func parseJournal(s string) (Entry, bool) {
	r := readJournalRecord(s)
	micros, err := strconv.ParseInt(firstValue(r.realtime), 10, 64)
	when := time.UnixMicro(micros).UTC()
	if err != nil || micros < 0 || when.Year() > lastYear {
		return Entry{}, false
	}
	var message string
	switch {
	case at(r.message, 0) == '"':
		message = unquote(r.message)
	case r.message == "null":
		message = "[message too long: run journalctl with --all]"
	case r.message == "" && !strings.HasSuffix(strings.TrimSpace(s), "}"):
		return Entry{}, false // cut inside its message, which is better shown raw than lost
	default:
		message = strings.Join(journalValues(r.message), " ")
	}
	message = strings.TrimRight(Clean(message), " ")
	host := firstValue(r.host)
	tag := cmp.Or(firstValue(r.identifier), firstValue(r.command), "unknown")
	pid := cmp.Or(firstValue(r.pid), firstValue(r.syslogPID))

	var buf [128]byte
	head := appendShortTime(buf[:0], when)
	if host != "" {
		head = append(append(head, host...), ' ')
	}
	tagAt := len(head)
	head = append(head, tag...)
	if pid != "" {
		head = append(append(append(head, '['), pid...), ']')
	}
	text := string(head) + ": " + message

	h := header{rest: text[len(text)-len(message):], program: programName(text[tagAt : tagAt+len(tag)])}
	if p := firstValue(r.priority); len(p) == 1 && isDigit(p[0]) {
		h.level = priorityLevel(int(p[0] - '0'))
	}
	h.peel()
	h.readEvent()
	line := Line{Time: when, Clock: ExactClock, Level: h.level, Program: h.program, Text: text, Body: len(text) - len(h.rest)}
	return Entry{Line: line, Cursor: firstValue(r.cursor)}, true
}

// appendShortTime is AppendFormat for "Jan 02 15:04:05 ", without reading a layout.
func appendShortTime(b []byte, t time.Time) []byte {
	_, month, day := t.Date()
	hour, minute, second := t.Clock()
	b = append(append(b, month.String()[:3]...), ' ')
	for i, n := range [...]int{day, hour, minute, second} {
		b = append(b, byte('0'+n/10), byte('0'+n%10), " :: "[i])
	}
	return b
}

// firstValue returns a field's text, or the first if the field is repeated.
func firstValue(value string) string {
	if at(value, 0) == '"' {
		return Clean(unquote(value))
	}
	if values := journalValues(value); len(values) > 0 {
		return Clean(values[0])
	}
	return ""
}

// journalValues decodes a field: a string, an array of bytes, an array of those, or null.
func journalValues(value string) []string {
	switch {
	case value == "" || value == "null":
		return nil
	case value[0] != '[':
		return []string{unquote(value)}
	}
	var data []byte
	if json.Unmarshal([]byte(value), &data) == nil && isDigit(at(trimSpaces(value[1:]), 0)) {
		return []string{string(data)}
	}
	var repeated []json.RawMessage
	if json.Unmarshal([]byte(value), &repeated) != nil {
		return nil
	}
	var values []string
	for _, v := range repeated {
		if v[0] == '"' {
			values = append(values, unquote(string(v)))
		} else if v[0] == '[' && json.Unmarshal(v, &data) == nil {
			values = append(values, string(data))
		}
	}
	return values
}
