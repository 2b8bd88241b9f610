package match

import (
	"slices"
	"testing"
	"time"

	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/redact"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

// A bundle's lines are matched after they were redacted, and perhaps anonymised.
func TestSharingChangesNoExamplesMatch(t *testing.T) {
	catalogue, err := facts.Load()
	if err != nil {
		t.Fatal(err)
	}
	set, err := rules.Load(catalogue)
	if err != nil {
		t.Fatal(err)
	}
	matcher := New(set.Patterns())
	var aliases redact.Aliases
	for _, rule := range set.Rules {
		for _, text := range slices.Concat(rule.Examples.Match, rule.Examples.Ignore, rule.Examples.Clear) {
			line, _ := logs.NewParser("", time.Now()).Parse([]byte(text))
			want := matcher.Match(line)
			for _, share := range []func(string) string{redact.Text, aliases.Text} {
				line.Text = share(line.Text)
				if !slices.EqualFunc(matcher.Match(line), want, func(a, b Hit) bool { return a.Pattern == b.Pattern }) {
					t.Errorf("%s: %s\nmatches otherwise as\n%s", rule.ID, text, line.Text)
					break
				}
			}
		}
	}
}
