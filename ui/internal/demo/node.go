package demo

import (
	"io/fs"
	"path"

	"github.com/kbtui/kbtui/ui/internal/demo/machine"
	"github.com/kbtui/kbtui/ui/internal/demo/scenario"
)

// Node lets a test look at a simulated machine and disturb it, behind kbtui's back.
type Node struct {
	machine *machine.Machine
	world   *scenario.World
}

// Node returns one of the Hosts, or "gateway", whose files set the site's load
// balancer, DNS and firewall. It returns nil for any other name.
func (c *Cluster) Node(name string) *Node {
	for _, host := range c.world.Hosts() {
		if host.Name == name {
			return &Node{host.Machine, c.world}
		}
	}
	return nil
}

// Mutations lists the API's requests other than GET, as "METHOD /path?query".
func (c *Cluster) Mutations() []string { return c.world.API.Mutations() }

// Read returns a file's content, or "" if there is no such file.
func (n *Node) Read(name string) string { return n.machine.Read(name) }

// Write replaces a file's content, or creates it and the directories above it.
func (n *Node) Write(name, content string) { n.machine.Write(name, content, 0o644) }

// Files describes every file, link and directory below dir, by path.
func (n *Node) Files(dir string) map[string]fs.FileInfo {
	files := map[string]fs.FileInfo{}
	var walk func(dir string)
	walk = func(dir string) {
		entries, _ := n.machine.FS.ReadDir(dir) // a directory that is missing has no files
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			if files[name], _ = entry.Info(); entry.IsDir() {
				walk(name)
			}
		}
	}
	walk(dir)
	return files
}

// Log writes a line to the journal as a unit, such as "kubelet".
func (n *Node) Log(unit, message string) { n.machine.Log(unit, message) }

// DropConnections cuts every SSH connection. New ones are accepted.
func (n *Node) DropConnections() { n.machine.DropConnections() }

// ForbidForwarding makes sshd refuse to open connections from the node.
func (n *Node) ForbidForwarding() { n.machine.ForbidForwarding() }

// RevokeSudo makes sudo ask for a password. Shells that are root already stay so.
func (n *Node) RevokeSudo() { n.machine.RevokeSudo() }
