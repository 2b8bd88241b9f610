package cli

import (
	"slices"
	"strings"
	"testing"
)

const notAwaited = "no answer yet when the cause was known"

func TestAScanDoesNotWaitForFrozenAPIServers(t *testing.T) {
	t.Parallel()
	cluster, hosts := simulate(t, "healthy"), []string{"cp1", "cp2", "cp3"}
	for _, name := range hosts {
		cluster.Node(name).FreezeAPIServer()
	}
	d, status := scanThrough(t, cluster, cluster.SSHConfig, hosts...)
	if status != exitFault || d.Findings[0].Rule != "component-not-starting" || !slices.Equal(d.Findings[0].Nodes, hosts) {
		t.Fatalf("exit %d with %+v", status, d)
	}
	for _, source := range []string{"api", "connections"} {
		if gaps := d.gapsOf(source); len(gaps) == 0 || !strings.Contains(gaps[0], notAwaited) {
			t.Errorf("the gaps of %s are %q", source, gaps)
		}
	}
}

func TestAFrozenAPIServerIsPassedOverAsAWayIn(t *testing.T) {
	t.Parallel()
	cluster := simulate(t, "healthy")
	cluster.Node("cp1").FreezeAPIServer()
	d, status := scan(t, cluster, "cp1", "cp2", "cp3")
	if status != exitFault || d.Findings[0].Rule != "component-not-starting" || d.API.Via == "" || d.API.Via == "cp1" {
		t.Errorf("exit %d with %+v", status, d)
	}
}
