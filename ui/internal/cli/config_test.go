package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// configured gives the test a config folder with these files.
func configured(t *testing.T, files map[string]string) {
	t.Helper()
	home := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", home)
	for name, text := range files {
		name = filepath.Join(home, "kbtui", name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func (o outcome) says(t *testing.T, status int, text string) {
	t.Helper()
	if o.status != status || !strings.Contains(o.stdout+o.stderr, text) {
		t.Errorf("want status %d and %q, got %+v", status, text, o)
	}
}

func TestConfigNamesTheClusterOnlyWhenTheCommandLineDoesNot(t *testing.T) {
	configured(t, map[string]string{"config.yaml": "\ufeffversion: 1\r\ninventory: prod.ini\r\n", "prod.ini": "configured-host\n"})
	run(t, "", "inventory").says(t, 0, "configured-host")
	for _, args := range [][]string{{"named-host"}, {"-i", "-"}, {"--context", "staging"}} {
		if o := run(t, "piped-host\n", append([]string{"inventory"}, args...)...); strings.Contains(o.stdout, "configured-host") {
			t.Errorf("with %q, the config's inventory is still used:\n%s", args, o.stdout)
		}
	}
}

func TestConfigGivesDefaultsThatFlagsOverride(t *testing.T) {
	const rule = "id: ours\ntitle: our own\nstage: host\nseverity: critical\nwhy: A test.\nmatch: [{decisive: our own words}]\n"
	configured(t, map[string]string{"config.yaml": "anonymize: true\nsince: 2h\nkubeconfig: none\nrules: [team]\n", "team/ours.yaml": rule})
	const log = "Jun 03 09:15:02 w1 agent[8]: our own words from 10.1.2.3\n"
	if o := run(t, log, "analyze", "-"); o.status != exitFault || strings.Contains(o.stdout, "10.1.2.3") {
		t.Errorf("the config's rule and anonymize were not both taken: %+v", o)
	}
	run(t, log, "analyze", "-", "--anonymize=false").says(t, exitFault, "10.1.2.3")
}

func TestConfigCanForbidChanges(t *testing.T) {
	configured(t, map[string]string{"config.yaml": "read-only: yes\n"})
	for flag, want := range map[string]bool{"--no-kube": true, "--read-only=false": false} {
		a := &app{stdout: &strings.Builder{}}
		root := a.rootCommand()
		if root.SetArgs([]string{"rules", "list", flag}); root.Execute() != nil || a.readOnly != want {
			t.Errorf("with %s, read-only is %t", flag, a.readOnly)
		}
	}
}

func TestBadConfigIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"# ours\nreadonly: true\n": `config.yaml: line 2: unknown key "readonly"`,
		"timeout: soon\n":          "a duration, such as 90s",
		"timeout: -1s\n":           "cannot be negative",
		"version: 2\nnew: key\n":   "format version 2 needs a newer kbtui",
	} {
		configured(t, map[string]string{"config.yaml": text})
		run(t, "", "rules", "list").says(t, exitUsage, want)
		run(t, "", "version", "-o", "json").says(t, 0, `"platform"`)
	}
}

func TestCompletions(t *testing.T) {
	for line, want := range map[string]string{
		"fix ": "swap-enabled\t", "rules show ": "apiserver-down\t", "demo ": "healthy\t", "scan -o ": "markdown\n",
		"fix kube-vip-rbac-deadlock --fix ": "bind-vip\t", "scan --rules ": ":16\n",
	} {
		run(t, "", append([]string{"__complete"}, strings.Split(line, " ")...)...).says(t, 0, want)
	}
	if o := run(t, "", "__complete", "fix", ""); strings.Contains(o.stdout, "apiserver-down") {
		t.Error("a rule with no fix is offered to be fixed")
	}
}
