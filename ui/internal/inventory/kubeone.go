package inventory

import (
	"strings"

	"github.com/kbtui/kbtui/ui/internal/inventory/document"
)

// kubeOneHost is a host of KubeOne's manifest or of its Terraform outputs.
type kubeOneHost struct {
	at                       document.Place
	name, public, private    setting
	login, bastion           login // login's address comes from public and private
	certificate, agentSocket setting
}

func (h kubeOneHost) entry(role Role, group string) *entry {
	h.login.address = h.public.or(h.private)
	h.login.user = h.login.user.or(asRoot)
	h.bastion.user = h.bastion.user.or(h.login.user)
	h.bastion.key = h.bastion.key.or(h.login.key)
	for _, port := range []*setting{&h.login.port, &h.bastion.port} {
		if port.text == "0" { // how KubeOne writes a port that is not set
			*port = setting{}
		}
	}
	e := newNode(h.at, h.name, h.login)
	e.Role, e.Groups = role, []string{group}
	e.setBastions(h.bastion)
	e.setPathOption("CertificateFile", h.certificate)
	if variable, ok := strings.CutPrefix(h.agentSocket.text, "env:"); !ok {
		e.setPathOption("IdentityAgent", h.agentSocket)
	} else if variable != "SSH_AUTH_SOCK" {
		e.setOption("IdentityAgent", "$"+variable)
	}
	return e
}

func readKubeOne(root document.Node) (*Inventory, error) {
	var entries []*entry
	add := func(hosts document.Node, role Role, group string) {
		for _, n := range hosts.AsList() {
			entries = append(entries, kubeOneHost{
				at: n.Place, name: field(n, "hostname"), public: field(n, "publicAddress"), private: field(n, "privateAddress"),
				login:       login{port: field(n, "sshPort"), user: field(n, "sshUsername"), key: field(n, "sshPrivateKeyFile")},
				bastion:     login{field(n, "bastion"), field(n, "bastionPort"), field(n, "bastionUser"), field(n, "bastionPrivateKeyFile")},
				certificate: field(n, "sshCertFile"), agentSocket: field(n, "sshAgentSocket"),
			}.entry(role, group))
		}
	}
	add(root.Find("controlPlane", "hosts"), ControlPlane, "control_plane")
	add(root.Find("staticWorkers", "hosts"), Worker, "static_workers")
	// v1alpha1 has both lists at the top.
	add(root.Find("hosts"), ControlPlane, "control_plane")
	if workers := root.Find("staticWorkers"); workers.Kind == document.List {
		add(workers, Worker, "static_workers")
	}
	if len(entries) == 0 {
		return nil, root.Errorf("the KubeOne manifest has no hosts; if Terraform makes them, use `terraform output -json | kbtui -i -`")
	}
	return inventoryOf(entries), nil
}

func readKubeOneOutputs(outputs document.Node) *Inventory {
	var entries []*entry
	for _, pool := range outputs.Find("kubeone_hosts", "value", "control_plane").AsList() {
		entries = append(entries, kubeOnePool(pool, ControlPlane, "control_plane")...)
	}
	for _, pool := range outputs.Find("kubeone_static_workers", "value").Entries() {
		entries = append(entries, kubeOnePool(pool, Worker, "static_workers")...)
	}
	return inventoryOf(entries)
}

// kubeOnePool reads parallel lists of names and addresses that share one login.
func kubeOnePool(n document.Node, role Role, group string) []*entry {
	h := kubeOneHost{
		at:          n.Place,
		login:       login{port: field(n, "ssh_port"), user: field(n, "ssh_user"), key: field(n, "ssh_private_key_file")},
		bastion:     login{field(n, "bastion"), field(n, "bastion_port"), field(n, "bastion_user"), field(n, "bastion_private_key_file")},
		certificate: field(n, "ssh_cert_file"), agentSocket: field(n, "ssh_agent_socket"),
	}
	item := func(key string, i int) setting {
		if items := n.Get(key).AsList(); i < len(items) {
			return expand(key, items[i])
		}
		return setting{name: key}
	}
	var entries []*entry
	for i := range max(len(n.Get("public_address").AsList()), len(n.Get("private_address").AsList())) {
		h.name, h.public, h.private = item("hostnames", i), item("public_address", i), item("private_address", i)
		entries = append(entries, h.entry(role, group))
	}
	return entries
}
