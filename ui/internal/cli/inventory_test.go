package cli

import (
	"strings"
	"testing"
)

func TestInventoryWarningsAndLimit(t *testing.T) {
	const text = "localhost ansible_connection=local\n[masters]\ncp[1:2]\n[nodes]\nw1\n"
	got := run(t, text, "inventory", "-i", "-", "--limit", "!cp2:!nodes")
	if got.status != exitOK || strings.Count(got.stdout, "\n") != 3 || !strings.Contains(got.stdout, "cp1") || !strings.Contains(got.stdout, "localhost") ||
		!strings.HasPrefix(got.stderr, "kbtui: warning: stdin:1: localhost: skipped") {
		t.Errorf("got %+v", got)
	}
	for want, args := range map[string][]string{
		"warning: stdin:1: localhost: skipped": {"scan", "--no-kube", "-i", "-", "--limit", "localhost"},
		`"typo" leaves no hosts`:               {"scan", "--no-kube", "-i", "-", "--limit", "typo"},
		"--limit picks from an inventory":      {"scan", "--no-kube", "--limit", "cp1"},
	} {
		if got := run(t, text, args...); got.status != exitUsage || !strings.Contains(got.stderr, want) {
			t.Errorf("%v: got %+v, want %q", args, got, want)
		}
	}
}
