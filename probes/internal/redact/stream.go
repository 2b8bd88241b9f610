package redact

import (
	"slices"
	"strings"

	"github.com/kbtui/kbtui/probes/internal/ascii"
	"github.com/kbtui/kbtui/probes/internal/logs"
)

const (
	// maxContext bounds the earlier lines that a Stream reads again with each new one.
	maxContext = 1024
	// contextLines is how many consecutive lines without a secret end a context.
	contextLines = maxFields + 1
	// maxPrograms bounds the contexts of one Stream.
	maxPrograms = 16
)

// Stream hides the secrets of a log that can be recognised only from an earlier line: the value under
// a variable's name, the body of a key, the rest of a continued command. The zero value is ready.
type Stream struct {
	// contexts is by program, since their lines interleave. last is the program that opened one last.
	contexts map[string]*context
	last     string
}

// context is the lines since one that announced a secret.
type context struct {
	// opener is that line, which stays when text has grown too long.
	opener, text string
	// left counts down the lines that may still hold it.
	left int
}

// Next takes a log's next line, and reports whether it has changed it. What Text finds in the line alone may be left.
func (s *Stream) Next(line *logs.Line) (changed bool) {
	message, program := line.Message(), line.Program
	opens := precedesSecret(message)
	if !opens && len(s.contexts) == 0 {
		return false
	}
	c := s.contexts[program]
	if c == nil && program == "" { // the later lines of a message may have no header
		program, c = s.last, s.contexts[s.last]
	}
	if c != nil {
		if spans := c.secretsIn(message); len(spans) > 0 {
			line.Text = line.Text[:line.Body] + replace(message, spans, marked)
			c.left, changed = contextLines+1, true
		}
		c.left--
	}
	if opens {
		if s.contexts == nil || len(s.contexts) >= maxPrograms {
			s.contexts = map[string]*context{}
		}
		if c == nil {
			c = &context{}
		}
		s.last = strings.Clone(program)
		s.contexts[s.last], c.left = c, contextLines
		if !changed && !strings.HasSuffix(c.text, "\\\n") {
			c.opener = strings.Clone(tail(message))
		}
	}
	switch {
	case c == nil:
	case c.left == 0:
		delete(s.contexts, program)
	case len(c.text) > maxContext:
		c.text = c.opener + "\n" + tail(message) + "\n"
	default:
		c.text += tail(message) + "\n"
	}
	return changed
}

func tail(s string) string { return s[max(0, len(s)-maxContext):] }

// secretsIn returns the secrets of a message that follows the context.
func (c *context) secretsIn(message string) (spans []Span) {
	offset := len(c.text)
	for _, span := range findAll(c.text + message) {
		// What reaches a key's END line is only that line's prefix.
		if span.End > offset && (span.Start >= offset || !strings.Contains(message, "-----END ")) {
			spans = append(spans, Span{max(0, span.Start-offset), span.End - offset})
		}
	}
	return merge(spans)
}

// openers are the other last words after which a secret may follow.
var openers = strings.Fields(`data stringData chpasswd passwords EOF`)

// inName is isNameByte without branches, which the letters and digits of an id make unpredictable.
var inName = func() (in [256]bool) {
	for c := range in {
		in[c] = isNameByte(byte(c))
	}
	return in
}()

// precedesSecret reports whether a message ends as one does whose secret is on the next line. Every line of a log comes here.
func precedesSecret(message string) bool {
	// A search stops wherever its first byte is, so a rare one is looked for before it.
	if strings.HasSuffix(message, `\`) || strings.Contains(message, "Y") && strings.Contains(message, "PRIVATE KEY") {
		return true
	}
	if message = strings.TrimSuffix(message, "</name>"); strings.Contains(message, "#") {
		message, _, _ = strings.Cut(message, " # ")
	}
	end := len(message)
	for end > 0 && !isAlnum(message[end-1]) {
		end--
	}
	start := end
	for first := max(0, end-maxName); start > first && inName[message[start-1]]; {
		start--
	}
	name := message[start:end]
	if byteAt(message, start-1) == '/' {
		return false // a path
	}
	return slices.Contains(openers, name) || hasNameHint(name) && gradeOf(name) != ordinary
}

func hasNameHint(name string) bool {
	t := hints()
	for end := t.next(name, 2); end < len(name); end = t.next(name, end+1) {
		for _, h := range t.buckets[*t.slot(name[end-2:])] {
			if h.kind == 0 && ascii.HasPrefixFold(name[end-2:], h.word) {
				return true
			}
		}
	}
	return false
}
