// Package redact hides secrets, and on request host names and addresses, in what is about to leave kbtui.
package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

const mark = "[redacted]"

// Text returns s, which may hold many lines, with its secrets replaced by
// "[redacted]". What identifies a secret without granting anything, such as a
// bootstrap token's id, is kept.
func Text(s string) string {
	lower := strings.ToLower(s)
	for _, k := range kinds {
		if k.likely(s, lower) {
			s = k.hide(s)
		}
	}
	return s
}

// kind is one shape of secret.
type kind struct {
	// hints are lower-case words of which one must be present, and shape a quick
	// test for kinds without such words. They spare most lines the pattern.
	hints []string
	shape func(string) bool
	// pattern's first group is the secret.
	pattern func() *regexp.Regexp
	// accept, if set, tells a secret from ordinary words in its place.
	accept func(secret string) bool
}

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

func (k kind) likely(s, lower string) bool {
	if k.shape != nil {
		return k.shape(s)
	}
	return slices.ContainsFunc(k.hints, func(hint string) bool { return strings.Contains(lower, hint) })
}

func (k kind) hide(s string) string {
	var b strings.Builder
	done := 0
	for _, m := range k.pattern().FindAllStringSubmatchIndex(s, -1) {
		if secret := s[m[2]:m[3]]; strings.HasPrefix(secret, mark) || k.accept != nil && !k.accept(secret) {
			continue
		}
		b.WriteString(s[done:m[2]])
		b.WriteString(mark)
		done = m[3]
	}
	if done == 0 {
		return s
	}
	b.WriteString(s[done:])
	return b.String()
}
