//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// The collectors, as lab.sh calls them.
const sos, dump = "sos", "dump"

// toCollect is how long after a fault a collector must show it. An archive has one moment, in which the fault must have outlasted its grace.
const toCollect = 60 * time.Second

// collectors gives some of the incidents the collector whose output holds their evidence.
var collectors = map[string]string{
	"kubelet-masked node4":           sos,
	"removed-kubeadm-flag node4":     sos,
	"runtime-stopped node4":          sos,
	"runtime-mount node4":            sos,
	"ip-forward node4":               sos,
	"cgroupfs node4":                 sos,
	"manifest-typo node2":            sos,
	"manifest-backup node3":          sos,
	"scheduler-manifest-moved node2": sos,
	"sa-key-missing node3":           sos,
	"audit-policy node2":             sos,
	"cni-binary-missing node4":       dump,
	"bad-corefile":                   dump,
	"kube-proxy-config":              dump,
	"scheduler-flag":                 dump,
	"controllers-bad-duration node2": dump,
	"coredns-unschedulable":          dump,
	"dead-webhook node4":             dump,
}

// A fault that is renamed must not lose its archive unnoticed.
func TestEachCollectorHasItsIncident(t *testing.T) {
	for fault := range collectors {
		if !slices.ContainsFunc(incidents, func(in incident) bool { return in.fault == fault }) {
			t.Errorf("%q is no incident", fault)
		}
	}
}

// archivesAreQuiet wants no fault in real archives of a whole cluster, alone or together.
func (l *lab) archivesAreQuiet() {
	l.t.Helper()
	l.scanUntil("no alarm", func(d diagnosis) bool { return !d.alarms() })
	files := []string{l.collect(dump), l.collect(sos, "node2"), l.collect(sos, "node4")}
	for _, given := range append(slices.Collect(slices.Chunk(files, 1)), files) {
		if d := l.analyze(given...); d.exitStatus != 0 || len(d.Nodes) != len(l.nodes) && len(given) > 1 {
			l.t.Errorf("%s:\n%s", given, d)
		}
	}
}

// archiveNames wants an incident first in a real archive, if it has a collector.
func (l *lab) archiveNames(in incident, caused time.Time) {
	l.t.Helper()
	var from []string
	switch collectors[in.fault] {
	case sos:
		from = []string{sos, strings.Fields(in.fault)[1]}
	case dump:
		from = []string{dump}
	default:
		return
	}
	d := l.analyze(l.collect(from...))
	if !in.isFirst(d) {
		l.t.Logf("%s, at first:\n%s", from[0], d)
		time.Sleep(time.Until(caused.Add(toCollect)))
		d = l.analyze(l.collect(from...))
	}
	if !in.isFirst(d) {
		l.t.Errorf("%s does not have the fault first:\n%s", from[0], d)
	}
}

// collect leaves the archive in the lab's folder.
func (l *lab) collect(collector ...string) (file string) {
	l.t.Helper()
	file = labPath("archives", l.t.Name(), strings.Join(collector, "-"))
	if err := os.MkdirAll(filepath.Dir(file), 0o750); err != nil {
		l.t.Fatal(err)
	}
	l.script("lab.sh", append(collector, file)...)
	return file
}

func (l *lab) analyze(files ...string) diagnosis {
	l.t.Helper()
	binary, err := build()
	if err != nil {
		l.t.Fatal(err)
	}
	cmd := exec.Command(binary, append([]string{"analyze", "-o", "json"}, files...)...)
	cmd.Env = []string{"HOME=" + l.home}
	return l.diagnosisOf(cmd)
}
