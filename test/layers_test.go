package test

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/kbtui/kbtui"

// mayImport lists, for each package of the program, all of ours that it may import. Paths leave out "internal/".
var mayImport = map[string]string{
	"main":   "ui",
	"assets": "",
	"kube":   "",
	"sshx":   "",

	"ui":                    "ui/cli",
	"ui/cli":                "assets kube probes sshx ui/console ui/demo ui/inventory ui/report ui/tty",
	"ui/console":            "probes ui/gist ui/report ui/tty",
	"ui/gist":               "probes",
	"ui/tty":                "",
	"ui/report":             "probes ui/gist",
	"ui/inventory":          "ui/inventory/document ui/inventory/jinja",
	"ui/inventory/document": "",
	"ui/inventory/jinja":    "",
	"ui/demo":               "ui/demo/apiserver ui/demo/machine ui/demo/pki ui/demo/scenario ui/demo/shell ui/demo/sshd",
	"ui/demo/scenario":      "assets ui/demo/apiserver ui/demo/machine ui/demo/memfs ui/demo/pki ui/demo/shell",
	"ui/demo/machine":       "ui/demo/memfs ui/demo/shell ui/demo/sshd",
	"ui/demo/shell":         "ui/demo/memfs",
	"ui/demo/apiserver":     "",
	"ui/demo/memfs":         "",
	"ui/demo/pki":           "",
	"ui/demo/sshd":          "",

	"probes": "probes/diagnose probes/engine probes/etcd probes/facts probes/fix probes/health probes/incident probes/match probes/redact probes/remote " +
		"probes/rules probes/source/cluster probes/store",
	"probes/engine": "probes/bundle probes/collect probes/diagnose probes/export probes/facts probes/fix probes/incident probes/kubeadm probes/logs " +
		"probes/match probes/redact probes/remote probes/rules probes/source probes/source/archive probes/source/cluster " +
		"probes/source/node probes/store probes/wait",
	"probes/source/node": "assets probes/collect probes/diagnose probes/etcd probes/etcd/client probes/facts probes/firewall probes/fix probes/health probes/incident probes/logs probes/network probes/redact probes/remote " +
		"probes/source probes/wait",
	"probes/source/cluster": "probes/collect probes/facts probes/fix probes/incident probes/logs probes/match probes/remote " +
		"probes/source probes/wait",
	"probes/source/archive": "probes/bundle probes/collect probes/collector probes/facts probes/incident probes/logs probes/match probes/printed " +
		"probes/redact probes/saved probes/source/replay",
	"probes/source/replay": "probes/bundle probes/diagnose probes/fix probes/incident probes/logs probes/match probes/rules",
	"probes/source":        "probes/collect probes/fix probes/incident probes/logs probes/match probes/redact",
	"probes/export":        "probes/bundle probes/diagnose probes/facts probes/fix probes/incident probes/logs probes/redact probes/store",
	"probes/incident": "probes/collect probes/diagnose probes/etcd probes/facts probes/firewall probes/fix probes/health probes/kubeadm probes/logs probes/match " +
		"probes/network probes/preflight probes/redact probes/rules",

	"probes/fix":          "probes/etcd probes/etcd/client probes/facts probes/logs probes/redact probes/remote probes/rules probes/wait",
	"probes/etcd/client":  "probes/etcd probes/remote",
	"probes/etcd":         "",
	"probes/network":      "probes/firewall",
	"probes/preflight":    "probes/firewall probes/network",
	"probes/kubeadm":      "assets probes/yamlfile",
	"probes/firewall":     "",
	"probes/health":       "probes/facts probes/logs probes/rules",
	"probes/diagnose":     "probes/facts probes/health probes/logs probes/match probes/rules",
	"probes/bundle":       "probes/facts probes/logs probes/redact",
	"probes/collect":      "assets probes/distribution probes/logs probes/remote probes/yamlfile",
	"probes/facts":        "assets probes/distribution probes/backtrack probes/etcd probes/kubeadm probes/logs probes/network probes/preflight probes/redact probes/yamlfile",
	"probes/match":        "probes/literals probes/logs probes/redact probes/rules",
	"probes/store":        "probes/backtrack probes/literals probes/logs probes/redact",
	"probes/rules":        "assets probes/distribution probes/backtrack probes/literals probes/yamlfile",
	"probes/redact":       "assets probes/ascii probes/logs",
	"probes/remote":       "probes/logs",
	"probes/saved":        "probes/bundle probes/framing probes/logs",
	"probes/collector":    "assets probes/yamlfile",
	"probes/printed":      "probes/logs",
	"probes/framing":      "probes/logs probes/records",
	"probes/records":      "probes/logs",
	"probes/distribution": "assets probes/yamlfile",
	"probes/logs":         "probes/ascii",
	"probes/backtrack":    "probes/ascii",
	"probes/literals":     "probes/ascii",
	"probes/ascii":        "",
	"probes/wait":         "",
	"probes/yamlfile":     "",
}

func TestImportsPointOneWay(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{.ImportPath}} {{join .Imports \" \"}}", module).Output()
	if err != nil {
		t.Fatal(err)
	}
	short := func(path string) (name string, ours bool) {
		if path == module {
			return "main", true
		}
		name, ours = strings.CutPrefix(path, module+"/")
		return strings.ReplaceAll(name, "internal/", ""), ours
	}
	seen := map[string]bool{}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		from, ours := short(paths[0])
		if !ours {
			continue
		}
		allowed, listed := mayImport[from]
		if seen[from] = true; !listed {
			t.Errorf("%s is new: list what it may import", from)
		}
		for _, path := range paths[1:] {
			if to, ours := short(path); ours && !slices.Contains(strings.Fields(allowed), to) || path == "testing" {
				t.Errorf("%s may not import %s", from, to)
			}
		}
	}
	for name := range mayImport {
		if !seen[name] {
			t.Errorf("%s is listed, and is no part of the program", name)
		}
	}
}

// forbidInSource fails for each match of a pattern in the files, tests and comments apart.
func forbidInSource(t *testing.T, pattern string, files ...string) {
	t.Helper()
	forbidden, comment := regexp.MustCompile(pattern), regexp.MustCompile(`(?m)(^|\s)// .*`)
	for _, glob := range files {
		names, _ := filepath.Glob("../probes/internal/" + glob)
		if len(names) == 0 {
			t.Errorf("there is no %s", glob)
		}
		for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
			for _, found := range forbidden.FindAllString(comment.ReplaceAllString(read(t, name), ""), -1) {
				t.Errorf("%s has %s", name, found)
			}
		}
	}
}

func TestIncidentAndDiagnoseHaveNoIOClockOrGoroutine(t *testing.T) {
	const pattern = `"(os|io|net/http|context|sync)["/]|\bnet\.(Dial|Listen|Lookup)|\btime\.(Now|Since|Until|After|Sleep|New|Tick)|\bgo [\w.]+\(`
	forbidInSource(t, pattern, "incident/*.go", "diagnose/*.go", "health/*.go", "printed/*.go")
}

// Loading checks the expressions in assets/probes/queries.yaml. One in a Go string would just be unknown once its fact is renamed.
func TestNoFactIsNamedInAGoString(t *testing.T) {
	const pattern = `"([^"\s]*[(!\[])?(node|cluster)\.[a-z]\w*`
	forbidInSource(t, pattern, "diagnose/*.go", "engine/*.go", "export/*.go", "fix/*.go", "health/*.go", "incident/*.go", "source/*.go", "source/*/*.go")
}
