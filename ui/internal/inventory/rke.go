package inventory

import "github.com/kbtui/kbtui/ui/internal/inventory/document"

var rkeRoles = map[string]Role{"controlplane": ControlPlane, "etcd": Etcd, "worker": Worker}

func readRKE(root document.Node) (*Inventory, error) {
	loginOf := func(n document.Node) login {
		return login{field(n, "address"), field(n, "port"), field(n, "user"), field(n, "ssh_key_path").or(field(root, "ssh_key_path"))}
	}
	var entries []*entry
	for _, node := range root.Get("nodes").Items {
		e := newNode(node.Place, field(node, "hostname_override"), loginOf(node))
		e.setRoles(node.Find("role"), rkeRoles)
		e.setBastions(loginOf(root.Find("bastion_host")))
		e.setPathOption("CertificateFile", field(node, "ssh_cert_path").or(field(root, "ssh_cert_path")))
		for _, key := range []document.Node{node.Find("ssh_key"), root.Find("bastion_host", "ssh_key")} {
			if key.Text != "" {
				e.warn(key.Place, "the key in ssh_key is not used; load it with ssh-add, or give ssh_key_path")
			}
		}
		entries = append(entries, e)
	}
	return inventoryOf(entries), nil
}
