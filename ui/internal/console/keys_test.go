package console

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestDocsListExactlyTheKeys(t *testing.T) {
	text, err := os.ReadFile("../../../docs/keys.md")
	if err != nil {
		t.Fatal(err)
	}
	docs, bindings := strings.ReplaceAll(string(text), "\r\n", "\n"), 0
	for _, group := range keyTable {
		want := fmt.Sprintf("## %s\n\n| Key | Action |\n|---|---|\n", group.title)
		for _, b := range group.bindings {
			want += fmt.Sprintf("| `%s` | %s |\n", strings.Join(b.names(), "` `"), b.help)
			bindings++
		}
		if !strings.Contains(docs, want) {
			t.Errorf("docs/keys.md lacks:\n%s", want)
		}
	}
	if listed := strings.Count(docs, "\n| `"); listed != bindings {
		t.Errorf("docs/keys.md lists %d bindings, want %d", listed, bindings)
	}
}

func TestNoKeyHasTwoMeaningsOnOneScreen(t *testing.T) {
	taken := map[string]scope{}
	for _, group := range keyTable {
		for _, b := range group.bindings {
			for _, key := range b.keys {
				if taken[key]&b.scope != 0 {
					t.Errorf("%q is bound twice", key)
				}
				taken[key] |= b.scope
			}
		}
	}
}

func TestHelp(t *testing.T) {
	o := sit(t, newFake(), Options{})
	o.hit("?", "?")
	o.sees("f preview a fix")
	o.hit("G")
	o.sees("Marks")
	o.hit("esc")
	o.sees("NODE")
}
