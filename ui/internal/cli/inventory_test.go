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

func TestInventoryAsRead(t *testing.T) {
	got := run(t, "[kube_control_plane]\ncp1 ansible_host=192.0.2.11 ansible_user=ops\n", "inventory", "-i", "-", "-o", "json", "w1:2222")
	want := `{"schema":1,"hosts":[{"name":"cp1","address":"192.0.2.11","port":22,"user":"ops","role":"control-plane","groups":["kube_control_plane"]},`
	if compact := strings.Join(strings.Fields(got.stdout), ""); !strings.HasPrefix(compact, want) || !strings.Contains(compact, `"port":2222,"user":"","role":"","groups":[]`) {
		t.Errorf("got %+v", got)
	}
}
