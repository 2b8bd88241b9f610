package fixes

import (
	"context"
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kbtui/kbtui/probes"
	"github.com/kbtui/kbtui/ui/internal/demo"
)

// The tests of the machinery use a rule of their own, whose fault is that a file exists.
//
//go:embed testdata/drill.yaml
var drillRule string

const (
	drill     = "drill"
	faultFile = "/etc/kubernetes/drill.conf"
	settings  = "/etc/drill/settings.yaml"
	password  = "correct-horse-battery"

	editStep  = "      - edit: {path: /etc/drill/settings.yaml, set: mode, to: fast}\n"
	moveStep  = "      - move: [/etc/kubernetes/drill.conf, '/etc/drill/cert*']\n"
	runStep   = "      - run: {command: [counter, up], undo: [counter, down], afterUndo: [reload]}\n"
	patchStep = "      - patch: {apiVersion: v1, kind: ConfigMap, namespace: default, name: kept, merge: {data: {a: changed, new: added}}}\n"
	everyStep = editStep +
		"      - write: {path: /etc/new/deep/file.conf, content: \"on {{ node.name }}\\n\", mode: '0600'}\n" +
		runStep + patchStep +
		"      - create: {apiVersion: v1, kind: ConfigMap, namespace: default, name: made, fields: {data: {b: '1'}}}\n" +
		"      - delete: {apiVersion: v1, kind: ConfigMap, namespace: default, name: doomed, recreate: true}\n" +
		moveStep
)

// drillSite has the drill's fault on its nodes.
type drillSite struct {
	*site
	node *demo.Node
	// counter is what the run step changes, and loaded the settings as reload last saw them.
	counter atomic.Int32
	loaded  atomic.Value
}

func startDrill(t *testing.T, steps string, nodes ...string) *drillSite {
	t.Helper()
	d := &drillSite{}
	if len(nodes) == 0 {
		nodes = []string{"cp2"}
	}
	d.site = start(t, "healthy", func(c *demo.Cluster) {
		for _, name := range nodes {
			n := c.Node(name)
			n.Write(faultFile, "fault\n")
			n.Write(settings, "# Ours.\nmode: slow # for now\nowner: "+password+"\n")
			n.Write("/etc/drill/cert-1.pem", "old\n")
			n.Sh("chmod 640 " + settings + "; ln -s cert-1.pem /etc/drill/cert-current.pem")
			n.Install("counter", func(args []string) (string, error) {
				d.counter.Add(map[string]int32{"up": 1, "down": -1}[args[0]])
				return "counted", nil
			})
			n.Install("reload", func([]string) (string, error) { d.loaded.Store(n.Read(settings)); return "", nil })
		}
		c.Apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: kept, namespace: default}, data: {a: old, other: same}}\n---\n" +
			"{apiVersion: v1, kind: ConfigMap, metadata: {name: doomed, namespace: default}, data: {c: d}}")
	})
	d.hosts, d.node = nodes, d.Node(nodes[0])
	d.options.Settling = 100 * time.Millisecond // no daemon takes part, so no tick has to pass
	d.addRule(drillRule + "    within: 1s\n    steps:\n" + steps)
	return d
}

func (d *drillSite) counted(want int32) {
	d.t.Helper()
	if got := d.counter.Load(); got != want {
		d.t.Fatalf("the command's effect stands at %d, want %d", got, want)
	}
}

// journal returns the text of every file in the journal, by name.
func (s *site) journal() map[string]string {
	names, err := filepath.Glob(filepath.Join(s.Journal, "*.json"))
	check(s.t, err)
	files := map[string]string{}
	for _, name := range names {
		data, err := os.ReadFile(name)
		check(s.t, err)
		files[name] = string(data)
	}
	return files
}

func (s *site) journalLacks(secret string) {
	s.t.Helper()
	for name, text := range s.journal() {
		if strings.Contains(text, secret) {
			s.t.Errorf("%s holds %q", name, secret)
		}
	}
}

func TestEveryKindOfStepIsAppliedOnceAndUndone(t *testing.T) {
	d := startDrill(t, everyStep)
	o, before := d.open(), d.state()
	plan := o.plan(drill, "", "cp2")
	d.unchanged("the preview", before)
	o.ends(plan, "fixed", "")

	after := d.state()
	for name, want := range map[string]string{
		"cp2:" + settings:             "-rw-r-----\n# Ours.\nmode: fast # for now\nowner: " + password + "\n",
		"cp2:/etc/new/deep/file.conf": "-rw-------\non cp2\n",
		"ConfigMap default/kept":      `"a": "changed"`,
		"ConfigMap default/made":      `"b": "1"`,
	} {
		if !strings.Contains(after[name], want) {
			t.Errorf("%s is %q, want %q", name, after[name], want)
		}
	}
	if left := after["ConfigMap default/doomed"] + after["cp2:/etc/drill/cert-current.pem"]; left != "" {
		t.Errorf("still there: %s", left)
	}
	d.journalLacks(password)

	o.ends(plan, "not applied", "is now applied")
	d.unchanged("applying twice", after)
	d.counted(1)

	d.node.Write("/etc/drill/cert-2.pem", "made by a daemon since\n")
	undo := o.planRecorded(probes.Undo, plan.ID)
	o.ends(undo, "undone", "")
	o.ends(undo, "not applied", "is now undone")
	d.unchanged("the fix and its undo", before)
	d.counted(0)
	if loaded, _ := d.loaded.Load().(string); !strings.Contains(loaded, "slow") {
		t.Errorf("the last command ran before the file was restored, and saw %q", loaded)
	}
}

func TestEachAndIfChooseTheSteps(t *testing.T) {
	d := startDrill(t, `      - each: "['a', 'b', 'c']"
        if: item != 'b'
        edit: {path: /etc/drill/list, line: 'has {{ item }}', under: '[items]'}
      - if: "false"
        run: {command: [counter, up], harmless: never}
`+moveStep)
	o := d.open()
	o.ends(o.plan(drill, "", "cp2"), "fixed", "")
	if got := d.node.Read("/etc/drill/list"); got != "[items]\nhas c\nhas a\n" {
		t.Errorf("wrote %q", got)
	}
	d.counted(0)
}

func TestSecretOutputIsShownOnce(t *testing.T) {
	d := startDrill(t, editStep+`
  - id: mint
    title: mint
    risk: None.
    onControlPlane: true
    unverifiable: the join is yours to run
    steps: [run: {command: [mint], secret: true, harmless: it expires}]
  - {id: note, title: tell, risk: None., steps: [note: {title: For the owner, text: 'look at {{ node.name }}'}]}
`)
	d.hosts = []string{"cp1", "cp2"}
	d.Node("cp1").Install("mint", func([]string) (string, error) { return "join with " + password, nil })
	o := d.open()
	var output []string
	result := o.Apply(t.Context(), []probes.Plan{o.plan(drill, "mint", "cp2")}, func(line string) { output = append(output, line) })[0]
	if result.Outcome != probes.Unverified || result.Plan.Target != "cp1" || result.Secret != "join with "+password {
		t.Errorf("got %+v", result)
	}
	if d.journalLacks(password); o.Snapshot().Actions[0].Secret != "" || strings.Contains(strings.Join(output, " "), password) {
		t.Error("the secret is in the snapshot or the progress")
	}

	note := o.plan(drill, "note", "cp2")
	if o.ends(note, "noted", ""); note.Steps[0].Preview != "look at cp2" || len(d.journal()) != 1 {
		t.Errorf("the note is %+v, and the journal has %d entries", note.Steps, len(d.journal()))
	}
}

func TestFixOfTheWholeClusterNeedsNoNode(t *testing.T) {
	d := startDrill(t, "")
	d.options.RuleDirs = nil
	d.addRule(`
id: drill
title: CoreDNS has the wrong image
stage: network
severity: warning
of: cluster
why: It is a drill.
when: "!cluster.dnsImage.endsWith(':drilled')"
checks: [{claim: it is so, holds: "!cluster.dnsImage.endsWith(':drilled')"}]
fixes:
  - id: drill
    title: drill
    risk: None.
    let: {image: "cluster.dnsImage.split(':')[0] + ':drilled'"}
    verify: [{claim: it is cured, holds: cluster.dnsImage == subject.image}]
    within: 10s
    steps:
      - patch:
          {apiVersion: apps/v1, kind: Deployment, namespace: kube-system, name: coredns,
           merge: {spec: {template: {spec: {containers: {0: {image: '{{ subject.image }}'}}}}}}}
`)
	d.node.RevokeSudo()
	o, before := d.open(), d.state()
	plan := o.plan(drill, "", "")
	d.Apply("{apiVersion: apps/v1, kind: Deployment, metadata: {name: coredns, namespace: kube-system}, status: {replicas: 7}}")
	o.ends(plan, "fixed", "")
	if len(o.Snapshot().InForce) != 1 {
		t.Errorf("in force: %+v", o.Snapshot().InForce)
	}
	o.undo(plan.ID)
	d.unchanged("the fix and its undo", before)
}

func TestFailedCommandIsNotCountered(t *testing.T) {
	d := startDrill(t, editStep+"      - run: {command: [broken], undo: [counter, down]}\n"+moveStep)
	d.node.Install("broken", func([]string) (string, error) { return "", errors.New("it is someone else's") })
	o, before := d.open(), d.state()
	plan := o.plan(drill, "", "cp2")
	o.ends(plan, "outcome unknown", "stopped at step 2 of 3: broken: broken: it is someone else's")
	o.refuses("is half done")
	o.undo(plan.ID)
	d.unchanged("the fix and its undo", before)
	d.counted(0)
}

func (o operator) refuses(words string) {
	o.t.Helper()
	if _, err := o.Plan(o.t.Context(), drill, "", "cp2"); err == nil || !strings.Contains(err.Error(), words) {
		o.t.Fatalf("planning: got %v, want %q", err, words)
	}
}

func TestOutputShowsWhileItsCommandRuns(t *testing.T) {
	d := startDrill(t, "      - run: {command: [journalctl, --follow, --output=json], harmless: It only reads.}\n")
	o := d.open()
	plan := o.plan(drill, "", "cp2")
	// The command never ends, so a line of it can only be seen while it runs.
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	seen := false
	o.Apply(ctx, []probes.Plan{plan}, func(line string) {
		if line == plan.Steps[0].Summary {
			d.node.Log("kubelet", "said meanwhile")
		} else if strings.Contains(line, "said meanwhile") {
			seen = true
			cancel()
		}
	})
	if !seen {
		t.Error("the command's output was held back")
	}
}
