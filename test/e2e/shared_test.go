//go:build e2e

package e2e

import (
	"os"
	"testing"
	"time"
)

// A clusterKind is a cluster that takes minutes to raise, so that tests which follow each other share it.
type clusterKind int

const (
	noCluster clusterKind = iota
	threeControlPlanes
	controlPlaneAndVM
)

// standing is the cluster that the last test passed on, and left up.
var standing clusterKind

// shared returns the standing cluster if it is of this kind, and else boots the nodes and raises one. With
// LAB_KEEP=1 it returns the lab that is up, and leaves it up.
func shared(t *testing.T, kind clusterKind, nodes int, raise func(*lab)) *lab {
	t.Helper()
	l := attach(t, nodes)
	if os.Getenv("LAB_KEEP") == "1" {
		return l
	}
	t.Cleanup(func() {
		if l.keepLogsOnFailure(); t.Failed() || l.spent {
			l.down()
		} else {
			standing = kind
		}
	})
	if standing != kind {
		l.up()
		raise(l)
	}
	return l
}

// highlyAvailable returns the cluster of "lab.sh ha".
func highlyAvailable(t *testing.T) *lab {
	t.Helper()
	cluster := shared(t, threeControlPlanes, 4, func(l *lab) { l.script("lab.sh", "ha") })
	cluster.settle()
	return cluster
}

// withVM returns a cluster of node1 and the VM.
func withVM(t *testing.T) *lab {
	t.Helper()
	cluster := shared(t, controlPlaneAndVM, 1, func(l *lab) {
		booting := l.start("lab.sh", "vm")
		l.init()
		booting.wait()
		l.join()
	})
	cluster.nodes = append(cluster.nodes, vm)
	cluster.patience = 6 * time.Minute
	return cluster
}
