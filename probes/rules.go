package probes

import (
	"errors"

	"github.com/kbtui/kbtui/probes/internal/diagnose"
	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/match"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

// Rule describes a fault that kbtui knows.
type Rule struct {
	ID, Title, Stage, Severity string
	// Patterns are the RE2 expressions of the lines that count for it.
	Patterns []string
	// Checked is true when a check on the live system can confirm it.
	Checked bool
	Fixes   []Offer
	// Source is the text of its file.
	Source string

	test func() error
}

// Test compiles the rule's conditions and holds it to its examples. Each failure names its file and line.
func (r Rule) Test() error { return r.test() }

// Rules returns the built-in rules and those in the folders, by stage.
func Rules(dirs ...string) ([]Rule, error) {
	catalogue, err := facts.Load()
	if err != nil {
		return nil, err
	}
	set, err := rules.Load(catalogue, dirs...)
	if err != nil {
		return nil, err
	}
	matcher := match.New(set.Patterns())
	described := make([]Rule, len(set.Rules))
	for i, rule := range set.Rules {
		described[i] = Rule{
			ID: rule.ID, Title: rule.Title, Stage: string(rule.Stage), Severity: string(rule.Severity),
			Checked: rule.Checked(), Fixes: diagnose.Offers(rule), Source: rule.Source(),
			test: func() error { return errors.Join(rule.CheckExpressions(catalogue), matcher.CheckExamples(rule)) },
		}
		for _, pattern := range rule.Match {
			if pattern.Kind != rules.Noise {
				described[i].Patterns = append(described[i].Patterns, pattern.String())
			}
		}
	}
	return described, nil
}
