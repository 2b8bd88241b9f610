package inventory

import (
	"cmp"
	"strings"

	"github.com/kbtui/kbtui/ui/internal/inventory/document"
)

var k0sRoles = map[string]Role{"controller": ControlPlane, "controller+worker": ControlPlane, "single": ControlPlane, "worker": Worker}

func readK0sctl(root document.Node) (*Inventory, error) {
	var entries []*entry
	for _, host := range root.Find("spec", "hosts").AsList() {
		e := k0sNode(host)
		e.setRoles(host.Find("role"), k0sRoles)
		entries = append(entries, e)
	}
	return inventoryOf(entries), nil
}

func k0sNode(host document.Node) *entry {
	name := field(host, "hostname")
	if openSSH := host.Find("openSSH"); openSSH.Kind == document.Map {
		e := newNode(host.Place, name, k0sLogin(openSSH, setting{}))
		e.setOpenSSHOptions(openSSH)
		return e
	}
	if winRM := host.Find("winRM"); winRM.Kind == document.Map {
		e := newNode(host.Place, name, login{address: field(winRM, "address")})
		e.skip(host.Place, "it is reached by WinRM and not SSH")
		return e
	}
	if strings.EqualFold(host.Find("localhost", "enabled").Text, "true") {
		e := newNode(host.Place, name, login{address: setting{text: "localhost"}})
		e.skip(host.Place, "it is the machine that k0sctl runs on")
		return e
	}
	ssh := host.Find("ssh")
	e := newNode(host.Place, name, k0sLogin(ssh, asRoot))
	var bastions []login
	for b := ssh.Find("bastion"); b.Kind == document.Map; b = b.Find("bastion") {
		bastions = append([]login{k0sLogin(b, asRoot)}, bastions...)
	}
	e.setBastions(bastions...)
	return e
}

func k0sLogin(n document.Node, user setting) login {
	return login{field(n, "address"), field(n, "port"), field(n, "user").or(user), field(n, "keyPath")}
}

func (e *entry) setOpenSSHOptions(openSSH document.Node) {
	if path := e.optional(field(openSSH, "configPath")); path != "" {
		e.SSHArgs = append(e.SSHArgs, "-F", path)
	}
	booleans := map[string]string{"true": "yes", "false": "no"}
	for name, option := range openSSH.Find("options").Entries() {
		value := e.optional(expand("an ssh option", option))
		e.setOption(name.Text, cmp.Or(booleans[value], value))
	}
}
