package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/kbtui/kbtui/probes"
)

// configured gives the test a config file, and other files beside it as for write.
func configured(t *testing.T, config string, files ...string) {
	t.Helper()
	files = append(files, "config.yaml", config)
	for i := 0; i < len(files); i += 2 {
		files[i] = filepath.Join("kbtui", files[i])
	}
	t.Setenv("XDG_CONFIG_HOME", write(t, files...))
}

func TestConfigNamesTheClusterOnlyWhenTheCommandLineDoesNot(t *testing.T) {
	configured(t, "\ufeffversion: 1\r\ninventory: prod.ini\r\n---\r\n", "prod.ini", "configured-host\n")
	run(t, "", "inventory").says(t, 0, "configured-host")
	for _, args := range [][]string{{"named-host"}, {"-i", "-"}, {"--context", "staging"}} {
		if o := run(t, "piped-host\n", append([]string{"inventory"}, args...)...); strings.Contains(o.stdout, "configured-host") {
			t.Errorf("with %q, the config's inventory is still used:\n%s", args, o.stdout)
		}
	}
}

func TestUndoTakesTheConfigsClusterUnlessAHostIsNamed(t *testing.T) {
	configured(t, "inventory: prod.ini\n")
	record := probes.Record{ID: recordID, Node: "cp1", Target: "cp1", Machine: "m"}
	journal := probes.Journal(filepath.Join(stateWith(t, record), "kbtui", "journal"))
	for args, taken := range map[string]bool{"": true, recordID: true, "cp1": false, recordID + " cp1": false} {
		a := &app{journal: journal}
		undo, _, _ := a.rootCommand().Find([]string{"undo"})
		if err := a.configure(undo, strings.Fields(args)); err != nil || (a.inventory != "") != taken {
			t.Errorf("undo %s: the inventory is %q (%v)", args, a.inventory, err)
		}
	}
}

func TestConfigGivesDefaultsThatFlagsOverride(t *testing.T) {
	const rule = "id: ours\ntitle: our own\nstage: host\nseverity: critical\nwhy: A test.\nmatch: [{decisive: our own words}]\n"
	configured(t, "anonymize: true\nsince: 2h\nkubeconfig: none\nrules: [team]\n", "team/ours.yaml", rule)
	const log = "Jun 03 09:15:02 w1 agent[8]: our own words from 10.1.2.3\n"
	if o := run(t, log, "analyze", "-"); o.status != exitFault || strings.Contains(o.stdout, "10.1.2.3") {
		t.Errorf("the config's rule and anonymize were not both taken: %+v", o)
	}
	run(t, log, "analyze", "-", "--anonymize=false").says(t, exitFault, "10.1.2.3")
}

func TestConfigCanForbidChanges(t *testing.T) {
	configured(t, "read-only: yes\n")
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
		"# ours\nreadonly: true\n":          `config.yaml: line 2: unknown key "readonly"`,
		"user: ops\n---\nread-only: true\n": "several YAML documents",
		"timeout: soon\n":                   "a duration, such as 90s",
		"timeout: -1s\n":                    "cannot be negative",
		"version: 2\nnew: key\n":            "format version 2 needs a newer kbtui",
	} {
		configured(t, text)
		run(t, "", "rules", "list").says(t, exitUsage, want)
		run(t, "", "version", "-o", "json").says(t, 0, `"platform"`)
		run(t, "", "completion", "bash").says(t, 0, "complete -o")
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
