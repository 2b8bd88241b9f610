package rules

import (
	"errors"
	"regexp"
	"time"
)

// Fix is a repair that a rule offers.
type Fix struct {
	ID    string `yaml:"id"`
	Title string `yaml:"title"`
	// Risk says what can go wrong, and Weakens what protection is given up.
	Risk    string `yaml:"risk"`
	Weakens string `yaml:"weakens"`
	// Requires must hold before the fix, and Verify after it.
	Requires []Check `yaml:"requires"`
	Steps    []Step  `yaml:"steps"`
	Verify   []Check `yaml:"verify"`
	// Within is how long Verify may take to come true.
	Within   time.Duration `yaml:"within"`
	FollowUp Template      `yaml:"followUp"`
}

// Step is one change.
type Step struct {
	Edit *Edit `yaml:"edit"`
}

// Edit changes a file by replacing what an RE2 expression matches.
type Edit struct {
	Path    Template `yaml:"path"`
	Replace string   `yaml:"replace"`
	// With may name Replace's groups, as ${1}.
	With string `yaml:"with"`
}

func (f *Fix) validate() error {
	if !idPattern.MatchString(f.ID) || f.Title == "" || f.Risk == "" || len(f.Steps) == 0 || len(f.Verify) == 0 || f.Within <= 0 {
		return errors.New("a fix needs an id, a title, a risk, steps, verify and within")
	}
	for _, step := range f.Steps {
		if step.Edit == nil || step.Edit.Path == "" || step.Edit.Replace == "" {
			return errors.New("a step needs an edit, with a path and what to replace")
		}
		if _, err := regexp.Compile(step.Edit.Replace); err != nil {
			return err
		}
	}
	return nil
}

// expressions returns the fix's conditions, and the expressions whose values it uses.
func (f *Fix) expressions() (conditions, values []string) {
	for _, checks := range [][]Check{f.Requires, f.Verify} {
		for _, check := range checks {
			conditions = append(conditions, check.Holds)
		}
	}
	for _, step := range f.Steps {
		values = append(values, step.Edit.Path.Expressions()...)
	}
	return conditions, append(values, f.FollowUp.Expressions()...)
}
