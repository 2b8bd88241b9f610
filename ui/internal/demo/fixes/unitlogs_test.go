package fixes

import (
	"slices"
	"testing"

	"github.com/kbtui/kbtui/probes"
	"github.com/kbtui/kbtui/ui/internal/demo"
)

// linesOf counts the lines of one of a node's logs.
func (o operator) linesOf(node, log string) int {
	for _, n := range o.Snapshot().Nodes {
		if i := slices.IndexFunc(n.Sources, func(s probes.Source) bool { return s.Name == log }); n.Name == node && i >= 0 {
			return n.Sources[i].End
		}
	}
	return 0
}

func failUnit(n *demo.Node, unit string, lines ...string) {
	n.RunUnit(unit, "sh")
	for _, line := range lines {
		n.Log(unit, line)
	}
	n.Exit(unit, 1)
}

func TestAScanWaitsForUnitsAndAppliesRulesOnlyToTheClusters(t *testing.T) {
	const hash = `cluster CA found in cluster-info ConfigMap is invalid: none of the public keys "sha256:00" are pinned`
	s := start(t, "healthy", func(c *demo.Cluster) {
		failUnit(c.Node("cp1"), "apt-daily", "E: Could not get lock /var/lib/dpkg/lock-frontend", hash, "error: a mirror is gone")
		failUnit(c.Node("cp2"), "rejoin", "[preflight] Running pre-flight checks", hash)
		c.Node("cp1").RunUnit("nginx", "nginx") // it serves a web site
		c.Node("cp1").Log("nginx", hash)
		c.Node("cp1").AddUnit("haproxy") // it is only installed
		c.Node("cp1").Log("haproxy", hash)
		c.Node("cp3").RunUnit("haproxy", "haproxy")
		c.Node("cp3").RunUnit("kops-configuration", "nodeup")
		c.Node("cp3").RunUnit("upgrade", "kubeadm")
	})
	s.options.Once = true
	o := s.open()
	for _, want := range [][2]string{{"cp1", "apt-daily"}, {"cp2", "rejoin"}, {"cp3", "haproxy"}, {"cp3", "kops-configuration"}, {"cp3", "upgrade"}} {
		if o.linesOf(want[0], "journal/"+want[1]+".service") == 0 {
			t.Errorf("%v was not read", want)
		}
	}
	var nodes []string
	for _, f := range o.Snapshot().Findings {
		nodes = append(nodes, f.Nodes...)
	}
	for _, u := range o.Snapshot().Unexplained {
		if u.Example.Source == "journal/apt-daily.service" {
			t.Errorf("unexplained: %s", u.Template)
		}
	}
	if !slices.Equal(slices.Compact(nodes), []string{"cp2"}) || len(o.Snapshot().Gaps) > 0 {
		t.Errorf("findings on %v, and gaps %v", nodes, o.Snapshot().Gaps)
	}
}

func TestAUnitThatFailsLaterIsReadAndFollowed(t *testing.T) {
	s := start(t, "healthy", nil)
	s.hosts = []string{"cp1"}
	o := s.open()
	const log = "journal/rejoin.service"
	failUnit(s.Node("cp1"), "rejoin", "join.sh: 3: kubeadm: not found")
	o.eventually("the unit is read", func() bool { return o.linesOf("cp1", log) == 5 })
	s.Node("cp1").Log("rejoin", "once more")
	o.eventually("its new line arrives", func() bool { return o.linesOf("cp1", log) == 6 })
}
