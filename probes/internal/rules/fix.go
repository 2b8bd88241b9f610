package rules

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/distribution"
)

// Fix is a repair that a rule offers. docs/rules.md describes the format.
type Fix struct {
	ID    string `yaml:"id"`
	Title string `yaml:"title"`
	// Needs is a feature that the node's distribution must have for the fix to be offered.
	Needs string `yaml:"needs"`
	// Components, in a general rule, names those for which the fix is offered. With none it is for all.
	Components []string `yaml:"components"`
	// Risk says what can go wrong, and Weakens what protection is given up.
	Risk    string `yaml:"risk"`
	Weakens string `yaml:"weakens"`
	// Impact says how far the fix reaches here, in measured values.
	Impact Template `yaml:"impact"`
	// OnControlPlane runs the steps on a working control plane, and not on the node that has the fault.
	OnControlPlane bool `yaml:"onControlPlane"`
	// OnRequest keeps the fix from being taken where the operator has named none.
	OnRequest bool `yaml:"onRequest"`
	// OnlyForeseen keeps it for the preflight checks that name it.
	OnlyForeseen bool `yaml:"onlyForeseen"`
	// Let names values as they are before the fix. They join the subject.
	Let map[string]string `yaml:"let"`
	// Requires must hold before the fix, and Verify after it.
	Requires []Check `yaml:"requires"`
	Steps    []Step  `yaml:"steps"`
	Verify   []Check `yaml:"verify"`
	// Within is how long Verify may take to come true.
	Within time.Duration `yaml:"within"`
	// Unverifiable says why nothing here can show that the fault is cured.
	Unverifiable string   `yaml:"unverifiable"`
	FollowUp     Template `yaml:"followUp"`
}

// Suits reports whether a distribution with those features has what the fix needs.
func (f *Fix) Suits(features []string) bool {
	return f.Needs == "" || slices.Contains(features, f.Needs)
}

// IsFor reports whether the fix is offered for a fault with this subject.
func (f *Fix) IsFor(subject map[string]string) bool {
	if suited, foreseen := subject[Foreseen]; foreseen {
		return slices.Contains(strings.Split(suited, ","), f.ID)
	}
	return !f.OnlyForeseen && (len(f.Components) == 0 || slices.Contains(f.Components, subject["component"]))
}

// Reversible reports whether undo takes back all that the fix does.
func (f *Fix) Reversible() bool {
	return !slices.ContainsFunc(f.Steps, func(s Step) bool { return s.Effect() == Irreversible })
}

// onlyNotes reports whether the fix changes nothing.
func (f *Fix) onlyNotes() bool {
	return !slices.ContainsFunc(f.Steps, func(s Step) bool { return s.Note == nil })
}

func (f *Fix) validate() error {
	switch {
	case !idPattern.MatchString(f.ID) || f.Title == "" || f.Risk == "" || len(f.Steps) == 0:
		return errors.New("a fix needs an id, a title, a risk and steps")
	case f.Needs != "" && !slices.Contains(distribution.Features, f.Needs):
		return fmt.Errorf("needs is one of %s", strings.Join(distribution.Features, ", "))
	case len(f.Verify) == 0 && f.Unverifiable == "" && !f.onlyNotes():
		return errors.New("a fix needs verify, or unverifiable to say why it has none")
	case len(f.Verify) > 0 && f.Within <= 0:
		return errors.New("verify needs within, the time that it may take to come true")
	case len(f.Verify) > 0 && !slices.ContainsFunc(f.Verify, func(c Check) bool { return !c.Veto }):
		return errors.New("verify needs a check that is not a veto")
	case slices.ContainsFunc(slices.Concat(f.Requires, f.Verify), func(c Check) bool { return c.Claim == "" || c.Holds == "" }):
		return errors.New("a check needs claim and holds")
	}
	for i, step := range f.Steps {
		if err := step.validate(); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return nil
}

// expressions returns the fix's conditions, and the expressions whose values it uses.
func (f *Fix) expressions() (conditions, values []string) {
	for _, check := range slices.Concat(f.Requires, f.Verify) {
		conditions = append(conditions, check.Holds)
	}
	values = slices.Sorted(maps.Values(f.Let))
	templates := []Template{f.Impact, f.FollowUp}
	for _, step := range f.Steps {
		conditions, values = append(conditions, step.If), append(values, step.Each)
		if step.Run != nil {
			conditions = append(conditions, step.Run.UndoIf)
		}
		for _, kind := range step.kinds() {
			templates = append(templates, kind.templates()...)
		}
	}
	for _, template := range templates {
		values = append(values, template.Expressions()...)
	}
	return conditions, values
}
