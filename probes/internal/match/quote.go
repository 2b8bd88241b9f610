package match

import (
	"strings"

	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/redact"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

// Quote is a line as a finding shows it: redacted, and then cut to logs.MaxQuote.
type Quote struct {
	Text string
	// Body is where the message starts, and Start and End are where the pattern matches.
	Body, Start, End int
}

// longLine remembers the work on a line that is too costly to redact and match again for each snapshot.
type longLine struct {
	redacted string
	quotes   map[*rules.Pattern]Quote
}

// Quote returns the line with a pattern's match, which is empty for a nil pattern. It is for the tally's goroutine.
func (m Mark) Quote(pattern *rules.Pattern) Quote {
	long := m.long
	if long == nil {
		return m.quote(redact.Text(m.Text), pattern)
	}
	if long.quotes == nil {
		long.redacted, long.quotes = redact.Text(m.Text), map[*rules.Pattern]Quote{}
	}
	if _, known := long.quotes[pattern]; !known {
		long.quotes[pattern] = m.quote(long.redacted, pattern)
	}
	return long.quotes[pattern]
}

func (m Mark) quote(redacted string, pattern *rules.Pattern) Quote {
	start, end := Locate(pattern, m.Program, redacted)
	q := Cut(redacted, start, end)
	if strings.HasPrefix(q.Text, m.Text[:m.Body]) {
		q.Body = m.Body
	}
	return q
}

// Locate returns where a pattern, which may be nil, matches a program's line.
func Locate(pattern *rules.Pattern, program, text string) (start, end int) {
	if pattern == nil {
		return 0, 0
	}
	part := searched(text)
	if found := pattern.Find([]byte(program), []byte(logs.Plain(part)), nil); found != nil {
		start, end = logs.Locate(part, found[0], found[1])
	}
	inText := func(offset int) int {
		if offset > searchedEnd {
			return offset + len(text) - len(part)
		}
		return offset
	}
	return inText(start), inText(end)
}

// Cut quotes a line that has been redacted.
func Cut(text string, start, end int) Quote {
	if len(text) > logs.MaxQuote {
		// A cut can put a word where a secret would stand, and the offsets must outlast any later redaction.
		if text, start, end = logs.Excerpt(text, start, end); redact.Text(text) != text {
			start, end = 0, 0
		}
	}
	return Quote{Text: text, Start: start, End: end}
}
