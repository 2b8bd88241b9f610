package collector

import (
	"path"
	"slices"
	"testing"

	"github.com/kbtui/kbtui/probes/internal/facts"
)

func TestLayoutsAreSound(t *testing.T) {
	layouts, err := Load()
	catalogue, noFacts := facts.Load()
	if err != nil || noFacts != nil {
		t.Fatal(err, noFacts)
	}
	groups := []string{"", "node", "namespace", "pod", "container", "previous", "joined"}
	for _, l := range layouts {
		for _, pattern := range slices.Concat(l.Recognise...) {
			if _, err := path.Match(pattern, ""); err != nil {
				t.Errorf("%s: %s: %v", l.ID, pattern, err)
			}
		}
		if (l.Begins.Regexp() == nil) != (l.Sections.Regexp() == nil) {
			t.Errorf("%s has only one of begins and sections", l.ID)
		}
		for _, e := range l.Files {
			e.Lines.Regexp()
			if !e.Is.IsLog() && !slices.Contains([]Content{Dump, Objects, Printed, Properties, Date, Uptime, Sysctls, Hosts, Fact}, e.Is) ||
				e.Is == Fact && catalogue.Definition(e.Fact) == nil ||
				slices.ContainsFunc(e.Path.whole().SubexpNames(), func(name string) bool { return !slices.Contains(groups, name) }) {
				t.Errorf("%s: %s has an unknown content, fact or group", l.ID, e.Path.text)
			}
		}
	}
}
