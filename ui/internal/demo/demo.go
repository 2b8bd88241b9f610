// Package demo starts simulated clusters for kbtui demo and for tests. The
// nodes are SSH servers on loopback, so the real clients and scripts run
// against them; nothing else of this machine or its network is touched.
package demo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/kbtui/kbtui/ui/internal/demo/scenario"
)

// Scenario is a simulated incident.
type Scenario struct{ Name, About string }

// Scenarios lists the scenarios. The first is the default.
func Scenarios() (list []Scenario) {
	for _, s := range scenario.All() {
		list = append(list, Scenario{s.Name, s.About})
	}
	return list
}

// Host is a node of the inventory. Its Name is also its alias in the SSH configuration.
type Host struct {
	Name string
	// Role is "control-plane" or "worker".
	Role string
}

// Cluster is a running scenario.
type Cluster struct {
	Hosts []Host
	// SSHConfig and Kubeconfig are files in a private folder that Close removes.
	SSHConfig, Kubeconfig string
	// Journal is a folder in the same place, for the record of fixes.
	Journal string

	world   *scenario.World
	dir     string
	stop    context.CancelFunc
	workers sync.WaitGroup
}

// Start starts the named scenario, or for "" the default. It runs until ctx
// ends or it is closed; the caller closes it in either case.
func Start(ctx context.Context, name string) (*Cluster, error) { return StartBroken(ctx, name, nil) }

// StartBroken is Start for a test that brings its own fault. cause is called three simulated
// minutes before the start, and may use the cluster's nodes and objects but not its clients' files.
func StartBroken(ctx context.Context, name string, cause func(*Cluster)) (*Cluster, error) {
	all := scenario.All()
	i := slices.IndexFunc(all, func(s scenario.Scenario) bool { return name == "" || s.Name == name })
	if i < 0 {
		var names []string
		for _, s := range all {
			names = append(names, s.Name)
		}
		return nil, fmt.Errorf("there is no scenario %q; choose one of %s", name, strings.Join(names, ", "))
	}
	dir, err := os.MkdirTemp("", "kbtui-demo-")
	if err != nil {
		return nil, fmt.Errorf("the demo needs a temporary folder: %w", err)
	}
	c := &Cluster{dir: dir, Journal: filepath.Join(dir, "journal")}
	c.world = all[i].Build(func(w *scenario.World) {
		if c.world = w; cause != nil {
			cause(c)
		}
	})
	ctx, c.stop = context.WithCancel(ctx)
	if err = c.serveSSH(ctx); err == nil {
		err = c.serveProxy(ctx)
	}
	if err != nil {
		_ = c.Close() // the first failure is the one to tell
		return nil, fmt.Errorf("starting the simulated cluster: %w", err)
	}
	c.workers.Go(func() { c.world.Run(ctx) })
	return c, nil
}

// Close stops the simulation, awaits it and removes its files. It may be called more than once.
func (c *Cluster) Close() error {
	c.stop()
	c.workers.Wait()
	return os.RemoveAll(c.dir)
}
