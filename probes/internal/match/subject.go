package match

import (
	"regexp"
	"strings"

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

// of returns a pattern's named groups, less any that is not a plain name, path or address.
func (s *subjects) of(pattern *rules.Pattern, plain string, found []int) map[string]string {
	s.key = s.key[:0]
	for i, name := range pattern.Groups() {
		if start, end := found[2*i], found[2*i+1]; name != "" && start >= 0 && end-start <= maxValue {
			// A line holds no LF.
			s.key = append(append(append(append(s.key, name...), '='), plain[start:end]...), '\n')
		}
	}
	subject, known := s.known[string(s.key)]
	if known {
		return subject
	}
	key := string(s.key)
	for group := range strings.SplitSeq(key, "\n") {
		if name, value, _ := strings.Cut(group, "="); plainValue.MatchString(value) && redact.Text(value) == value {
			if subject == nil {
				subject = map[string]string{}
			}
			subject[name] = value
		}
	}
	if s.known == nil || len(s.known) >= maxKnown {
		s.known = map[string]map[string]string{}
	}
	s.known[key] = subject
	return subject
}
