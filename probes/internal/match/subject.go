package match

import (
	"maps"
	"regexp"
	"strings"

	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/redact"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

// plainValue is what a capture must look like to be shown in advice, or to reach a check.
var plainValue = regexp.MustCompile(`^[\w/\[-][\w.:/@\[\]=+-]*$`)

const (
	maxValue = 253
	// maxKnown bounds the subjects that are remembered.
	maxKnown = 1024
)

// subjects remembers the subjects that it has made, since the same few come again and again.
type subjects struct {
	known map[string]map[string]string
	key   []byte
}

// of returns a pattern's named groups, less any that is a secret, or is not a plain name, path or address.
func (s *subjects) of(pattern *rules.Pattern, text []byte, found []int) map[string]string {
	s.key = s.key[:0]
	for i, name := range pattern.Groups() {
		if start, end := found[2*i], found[2*i+1]; name != "" && start >= 0 && end-start <= maxValue {
			// A line holds no LF.
			s.key = append(append(append(append(s.key, name...), '='), text[start:end]...), '\n')
		}
	}
	subject, known := s.known[string(s.key)]
	if known || len(s.key) == 0 {
		return subject
	}
	plain := string(text)
	secrets := redact.Find(plain)
	for i, name := range pattern.Groups() {
		if start, end := found[2*i], found[2*i+1]; name != "" && start >= 0 && end-start <= maxValue {
			if value := withoutSecrets(plain, start, end, secrets); plainValue.MatchString(value) {
				if subject == nil {
					subject = map[string]string{}
				}
				subject[name] = strings.Clone(value)
			}
		}
	}
	if s.known == nil || len(s.known) >= maxKnown {
		s.known = map[string]map[string]string{}
	}
	if len(secrets) == 0 {
		s.known[string(s.key)] = subject
	}
	return subject
}

// withoutSecrets returns a part of a line, or nothing if it touches a secret. Of USER:PASSWORD@HOST it returns
// the host, also where the password was redacted before, so that a bundle's line names what the original did.
func withoutSecrets(line string, start, end int, secrets []redact.Span) string {
	from := start
	if at := strings.LastIndex(line[start:end], redact.Mark); at >= 0 {
		from += at + len(redact.Mark)
	}
	for _, secret := range secrets {
		if secret.Start < end && secret.End > from {
			from = min(secret.End, end)
		}
	}
	if host, isHost := strings.CutPrefix(line[from:end], "@"); isHost || from == start {
		return host
	}
	return ""
}

// dropHiddenSubjects is for a line that was redacted after it was matched.
func (e *Examined) dropHiddenSubjects() {
	plain := logs.Plain(e.Text)
	for i, hit := range e.Hits {
		e.Hits[i].Subject = maps.Clone(hit.Subject)
		maps.DeleteFunc(e.Hits[i].Subject, func(_, value string) bool { return !strings.Contains(plain, value) })
	}
}
