package test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/kbtui/kbtui"

func TestImportsPointOneWay(t *testing.T) {
	allowed := map[string][]string{
		"":       {"ui"},
		"ui":     {"ui", "probes", "sshx", "kube", "assets"},
		"probes": {"probes", "assets"},
		"sshx":   {"sshx"},
		"kube":   {"kube"},
		"assets": {},
	}
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{.ImportPath}} {{join .Imports \" \"}}", module).Output()
	if err != nil {
		t.Fatal(err)
	}
	layer := func(path string) (string, bool) {
		rest, ours := strings.CutPrefix(path, module)
		top, _, _ := strings.Cut(strings.TrimPrefix(rest, "/"), "/")
		return top, ours
	}
	seen := map[string]bool{}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		from, ours := layer(paths[0])
		if !ours {
			continue
		}
		seen[from] = true
		for _, path := range paths[1:] {
			if to, ours := layer(path); ours && !slices.Contains(allowed[from], to) || path == "testing" {
				t.Errorf("%s imports %s", paths[0], path)
			}
		}
	}
	if len(seen) != len(allowed) {
		t.Errorf("the program is made of %v", seen)
	}
}
