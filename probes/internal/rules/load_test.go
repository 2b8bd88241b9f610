package rules

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"go.yaml.in/yaml/v3"

	"github.com/kbtui/kbtui/assets"
	"github.com/kbtui/kbtui/probes/internal/facts"
)

const good = `id: mine
title: a fault
why: a reason
stage: host
severity: critical
match:
  - decisive: widget is broken
`

func loadFiles(t *testing.T, texts ...string) (*Set, error) {
	t.Helper()
	dir := t.TempDir()
	for i, text := range texts {
		if err := os.WriteFile(filepath.Join(dir, string(rune('a'+i))+".yaml"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	catalogue, err := facts.Load()
	if err != nil {
		t.Fatal(err)
	}
	return Load(catalogue, dir)
}

func TestBadRuleNamesFileLineAndReason(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"", "a.yaml:1: the file is empty"},
		{good + "matches: []\n", `a.yaml:8: unknown key "matches"`},
		{good + "  - decisive: '('\n", "a.yaml:8: error parsing regexp: missing closing )"},
		{good + "  - {decisive: a, noise: b}\n", "a.yaml:8: a pattern needs exactly one of"},
		{good + "  - {hint: a, grace: 1m}\n", "a.yaml:8: only a decisive or transient pattern has a grace"},
		{good + "  - {transient: a, grace: soon}\n", "a.yaml:8: cannot unmarshal"},
		{good + "  -\n", "a.yaml:6: match or fixes has an empty item"},
		{good + "\tclear: []\n", "a.yaml:"},
		{good + "clear: [milestone: nirvana]\n", `a.yaml:8: there is no milestone "nirvana"`},
		{good + "explains:\n  - {rule: nothing, scope: node}\n", `a.yaml:9: there is no rule "nothing"`},
		{good + "explains:\n  - {rule: mine, scope: node}\n", "a.yaml:9: explains leads in a circle: mine > mine"},
		{good + "explains:\n  - rule: apiserver-down\n", "a.yaml:9: the scope must be"},
		{good + "checks:\n  - claim: c\n    holds: node.nothing\n", "a.yaml:10: bad expression: undeclared reference"},
		{good + "checks:\n  - claim: c\n    holds: node.hostname\n", "a.yaml:10: bad expression: it gives string"},
		{good + "when: 'true'\n", "a.yaml:8: when needs a check"},
		{good + "advice: '{{ 1 + }}'\n", "a.yaml:8: bad expression"},
		{good + "version: 2\nnovelty: true\n", "a.yaml:8: format version 2 needs a newer kbtui"},
		{good + "---\n" + good, "a.yaml: holds several YAML documents"},
		{good + "---\nid: [\n", "a.yaml:9: did not find"},
		{good + "fixes:\n" + strings.Repeat("  - {id: a, title: t, risk: r, steps: [note: {title: t, text: t}]}\n", 2), "a.yaml:10: two fixes have the id a"},
		{strings.Replace(good, "host", "hosts", 1), "a.yaml:4: the stage must be one of"},
		{"id: nothing\ndisabled: true\n", `a.yaml:1: there is no rule "nothing" to switch off`},
	} {
		if _, err := loadFiles(t, c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	if _, err := loadFiles(t, good, good); err == nil || !strings.Contains(err.Error(), "b.yaml:1: mine is also the id in") {
		t.Errorf("twins: %v", err)
	}
}

func TestRuleAsEditorsSaveIt(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(good)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"BOM": "\ufeff" + good, "CRLF": strings.ReplaceAll(good, "\n", "\r\n"), "UTF-16": utf16,
		"document markers": "---\n" + good + "---\n",
	} {
		set, err := loadFiles(t, text)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := set.Rule("mine").Match[0].String(); got != "(?i)widget is broken" {
			t.Errorf("%s: %q", name, got)
		} else if shown := set.Rule("mine").Source(); !strings.Contains(shown, "id: mine") {
			t.Errorf("%s is shown as %q", name, shown)
		}
	}
}

// The folder has every key of version 1. It is never edited: every later release must read it.
func TestVersionOneLoadsForGood(t *testing.T) {
	catalogue, err := facts.Load()
	if err != nil {
		t.Fatal(err)
	}
	set, err := Load(catalogue, "testdata/version-1")
	if err != nil {
		t.Fatal(err)
	}
	rule := set.Rule("every-key")
	var kinds []Kind
	for _, p := range rule.Match {
		kinds = append(kinds, p.Kind)
	}
	if !slices.Equal(kinds, []Kind{Decisive, Transient, Hint, Noise}) || rule.Match[1].Grace != 30*time.Second || rule.Of != OfEither {
		t.Errorf("the patterns are %v, in %+v", kinds, rule)
	}
	var effects string
	for _, step := range rule.Fixes[0].Steps {
		effects += string(step.Effect()[0])
	}
	if want := "rrrrrr" + "cci" + "rrcii" + "r"; effects != want {
		t.Errorf("the steps' effects start with %s, want %s", effects, want)
	}
	if !set.Rule("swap-enabled").Disabled {
		t.Error("swap-enabled is still on")
	}
}

func TestReplaceAndSwitchOff(t *testing.T) {
	set, err := loadFiles(t, strings.Replace(good, "mine", "api-endpoint-dns", 1), "id: apiserver-down\ndisabled: true\n")
	if err != nil {
		t.Fatal(err)
	}
	if got := set.Rule("api-endpoint-dns").Title; got != "a fault" {
		t.Errorf("the title is still %q", got)
	}
	if slices.ContainsFunc(set.Rules, func(r *Rule) bool { return r.ID == "apiserver-down" }) {
		t.Error("apiserver-down is still on")
	}
}

// What may be left out of a user's rule is required of a built-in one.
func TestBuiltInRulesAreComplete(t *testing.T) {
	set, err := loadFiles(t)
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range set.Rules {
		if want := filepath.Join("built-in", string(rule.Stage), rule.ID+".yaml"); rule.file.Name != want {
			t.Errorf("%s should be %s", rule.file.Name, want)
		}
		reports := rule.When != ""
		for _, p := range rule.Match {
			reports = reports || p.Kind != Noise
			if p.Kind == Decisive && p.Quiet == 0 && !p.Dies && len(rule.Clear) == 0 {
				t.Errorf("%s: nothing ends the fault after %s", rule.ID, p)
			}
		}
		if rule.Version != 1 || len(rule.References) == 0 || reports && rule.Advice == "" || len(rule.Match) > 0 && len(rule.Examples.Ignore) == 0 {
			t.Errorf("%s lacks a version, a reference, advice or an example to ignore", rule.ID)
		}
	}
}

func TestGatesCompile(t *testing.T) {
	catalogue, err := facts.Load()
	if err != nil {
		t.Fatal(err)
	}
	progress, err := loadProgress()
	if err != nil || len(progress.Gates) != len(Stages)-1 {
		t.Fatalf("%d gates: %v", len(progress.Gates), err)
	}
	for _, gate := range progress.Gates {
		for _, condition := range []string{gate.Applies, gate.Passed} {
			if err := catalogue.CheckCondition(condition); condition != "" && err != nil {
				t.Errorf("%s: %v", gate.Stage, err)
			}
		}
	}
}

func TestOnlyExamplesAreLeftOut(t *testing.T) {
	names, _ := fs.Glob(assets.FS, "rules/*/*.yaml")
	for _, name := range names {
		text, _ := fs.ReadFile(assets.FS, name)
		var want, got Rule
		if err := errors.Join(yaml.Unmarshal(text, &want), yaml.Unmarshal(withoutExamples(text), &got)); err != nil {
			t.Fatal(name, err)
		}
		if want.Examples = (Examples{}); !reflect.DeepEqual(got, want) {
			t.Errorf("%s becomes:\n%s", name, withoutExamples(text))
		}
	}
}
