package demo

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/kbtui/kbtui/ui/internal/demo/apiserver"
	"github.com/kbtui/kbtui/ui/internal/demo/machine"
	"github.com/kbtui/kbtui/ui/internal/demo/pki"
	"github.com/kbtui/kbtui/ui/internal/demo/shell"
)

// What follows lets a test simulate a fault of its own. Like a scene, a mistake in one panics.

// Sh runs a script on the node as root, and returns its output.
func (n *Node) Sh(script string) string {
	output, status := n.machine.Run(context.Background(), script)
	if status != 0 {
		panic(fmt.Sprintf("%s: %s\n%s", n.machine.Name, script, output))
	}
	return output
}

// Replace changes text in a file, which must have it.
func (n *Node) Replace(name, from, to string) {
	if !strings.Contains(n.Read(name), from) {
		panic(fmt.Sprintf("%s: %s has no %q", n.machine.Name, name, from))
	}
	n.Write(name, strings.ReplaceAll(n.Read(name), from, to))
}

// Install adds a program, or stands in for some uses of one. run gets every argument and returns the
// output. If it returns errors.ErrUnsupported, the program that was there before is run, if any was.
func (n *Node) Install(name string, run func(args []string) (string, error)) {
	n.machine.Wrap(name, func(c *shell.Call) error {
		output, err := run(c.Args)
		if output != "" {
			_ = c.Println(strings.TrimSuffix(output, "\n")) // a closed pipe ends a real program silently
		}
		return err
	})
}

// Every runs daemon on each tick of the world, before the node's kubelet acts.
func (n *Node) Every(daemon func()) { n.world.Every(n.machine, daemon) }

// AddUnit installs a service, without starting it.
func (n *Node) AddUnit(name string) {
	n.machine.AddUnit(name, machine.Unit{Description: name, Program: name})
}

// RunUnit starts a service that runs a program once, as systemd-run does.
func (n *Node) RunUnit(name, program string) {
	n.machine.AddUnit(name, machine.Unit{Description: name, Program: program, Oneshot: true})
	n.machine.Restart(name)
}

// Exit ends a service's main process with a status.
func (n *Node) Exit(unit string, status int) { n.machine.Exit(unit, status) }

// OnStart restarts a service, and calls started each time that it starts from now on. Unless
// that returns "", the service logs those last words and fails, to be restarted ten seconds later.
func (n *Node) OnStart(unit string, started func() (lastWords string)) {
	n.machine.Restart(unit)
	seen := 0
	n.Every(func() {
		if pid := n.machine.Unit(unit).PID; pid != 0 && pid != seen {
			seen = pid
			if words := started(); words != "" {
				n.Log(unit, words)
				n.machine.Exit(unit, 1)
			}
		}
	})
}

// Kill ends every process of a program.
func (n *Node) Kill(program string) {
	for _, pid := range n.machine.Processes(program) {
		n.machine.Kill(pid)
	}
}

// FreezeAPIServer stops the node's with a signal. Only a cluster that has started may be told to.
func (n *Node) FreezeAPIServer() { n.world.FreezeAPIServer(n.machine.Name) }

// Backdate sets the time at which a file was last written.
func (n *Node) Backdate(name string, written time.Time) {
	_ = n.machine.FS.Chtime(name, written) // a file that has gone since has no time
}

// FillDisk leaves no room for any file below dir to grow. With "" there is room again.
func (n *Node) FillDisk(dir string) { n.machine.FS.Fill(dir) }

// SetReadOnly stands for a read-only mount of a folder, or an immutable file. With "" all can be changed again.
func (n *Node) SetReadOnly(name string) { n.machine.FS.SetReadOnly(name) }

// API is the cluster's store of objects.
func (c *Cluster) API() *apiserver.Server { return c.world.API }

// Apply merges YAML documents into the API's objects, as a controller would.
func (c *Cluster) Apply(documents string) {
	if err := c.world.API.ApplyYAML(documents); err != nil {
		panic(err)
	}
}

// Between holds the simulation still while look runs. look may read nodes and objects, but not use their network.
func (c *Cluster) Between(look func()) { c.world.Between(look) }

// Now is the simulated time.
func (c *Cluster) Now() time.Time { return c.world.Now() }

// CA is the cluster's certificate authority.
func (c *Cluster) CA() pki.Pair { return c.world.CA() }

// FillEtcd takes etcd's members to their quota, and raises the alarm NOSPACE.
func (c *Cluster) FillEtcd() { c.world.FillEtcd() }

// KeepEtcdMember has etcd go on listing the node's member, with or without a vote, whatever becomes of the node.
func (n *Node) KeepEtcdMember(asLearner bool) { n.world.KeepEtcdMember(n.machine.Name, asLearner) }

// EtcdChanges lists the requests that changed etcd, or took a snapshot of it, such as "defragment cp2".
func (c *Cluster) EtcdChanges() []string { return c.world.EtcdChanges() }

// Listen opens a TCP port in the node's table of sockets.
func (n *Node) Listen(port uint16) { n.machine.SetListening(port, true) }

// AddWorker adds worker1 to the hosts, ready to join. Only a cause may call it.
func (c *Cluster) AddWorker() { c.world.AddWorker() }
