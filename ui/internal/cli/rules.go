package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sahilm/fuzzy"
	"github.com/spf13/cobra"

	"github.com/kbtui/kbtui/assets"
	"github.com/kbtui/kbtui/probes"
	"github.com/kbtui/kbtui/ui/internal/report"
)

func (a *app) rulesCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "rules", Short: "List, show and test the faults that kbtui knows", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.listRules() },
	}
	command.AddCommand(&cobra.Command{
		Use: "list", Short: "List the rules", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.listRules() },
	}, &cobra.Command{
		Use: "show ID", Short: "Print a rule's file", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return a.showRule(args[0]) },
	}, &cobra.Command{
		Use: "test [DIR]", Short: "Hold the rules, with those in DIR, to their own examples", Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, dirs []string) error { return a.testRules(dirs) },
	}, &cobra.Command{
		Use: "schema", Short: "Print the JSON Schema of a rule file, for editors", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			schema, err := assets.FS.ReadFile("schemas/rule.json")
			if err == nil {
				_, err = a.stdout.Write(schema)
			}
			return err
		},
	})
	return command
}

type ruleJSON struct {
	ID       string    `json:"id"`
	Title    string    `json:"title"`
	Stage    string    `json:"stage"`
	Severity string    `json:"severity"`
	Patterns []string  `json:"patterns"`
	Checked  bool      `json:"checked"`
	Fixes    []fixJSON `json:"fixes"`
}

type fixJSON struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Risk  string `json:"risk"`
}

func (a *app) listRules() error {
	rules, err := probes.Rules(a.ruleDirs...)
	if err != nil {
		return err
	}
	listing := struct {
		Schema int        `json:"schema"`
		Rules  []ruleJSON `json:"rules"`
	}{Schema: 1}
	rows := [][]string{{"ID", "STAGE", "HAS", "TITLE"}}
	for _, r := range rules {
		entry := ruleJSON{r.ID, r.Title, r.Stage, r.Severity, append([]string{}, r.Patterns...), r.Checked, []fixJSON{}}
		for _, fix := range r.Fixes {
			entry.Fixes = append(entry.Fixes, fixJSON{fix.ID, fix.Title, fix.Risk})
		}
		var has []string
		if r.Checked {
			has = append(has, "check")
		}
		if len(r.Fixes) > 0 {
			has = append(has, "fix")
		}
		listing.Rules, rows = append(listing.Rules, entry), append(rows, []string{r.ID, r.Stage, strings.Join(has, ","), r.Title})
	}
	return list(a, listing, rows)
}

func (a *app) findRule(id string) (probes.Rule, error) {
	rules, err := probes.Rules(a.ruleDirs...)
	if err != nil {
		return probes.Rule{}, err
	}
	var ids []string
	for _, rule := range rules {
		if rule.ID == id {
			return rule, nil
		}
		ids = append(ids, rule.ID)
	}
	if near := fuzzy.Find(id, ids); len(near) > 0 {
		return probes.Rule{}, fmt.Errorf("there is no rule %q; did you mean %s?", id, near[0].Str)
	}
	return probes.Rule{}, fmt.Errorf("there is no rule %q; kbtui rules list shows them", id)
}

func (a *app) showRule(id string) error {
	rule, err := a.findRule(id)
	if err == nil {
		_, err = io.WriteString(a.stdout, rule.Source)
	}
	return err
}

func (a *app) testRules(dirs []string) error {
	rules, err := probes.Rules(slices.Concat(a.ruleDirs, dirs)...)
	if err != nil {
		return err
	}
	failed := 0
	for _, rule := range rules {
		if err := rule.Test(); err != nil {
			failed, a.status = failed+1, exitFault
			fmt.Fprintln(a.stdout, err)
		}
	}
	_, err = fmt.Fprintf(a.stdout, "%s tested, %d failed\n", report.Count(len(rules), "rule"), failed)
	return err
}
