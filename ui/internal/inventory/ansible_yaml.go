package inventory

import (
	"fmt"
	"maps"

	"github.com/kbtui/kbtui/ui/internal/inventory/document"
)

const errNotAnsible refusal = "no hosts here: these are not Ansible groups with `hosts` or `children`"

// read adds one file to the inventory.
func (inv *ansible) read(c content) error {
	for _, root := range c.documents {
		if !isAnsible(root) {
			return root.Errorf("%w", errNotAnsible)
		}
		if err := inv.readDocument(root); err != nil {
			return err
		}
	}
	return inv.readINI(c.lines)
}

func isAnsible(root document.Node) bool {
	if root.Get("apiVersion").Kind == document.Scalar {
		return false
	}
	for name, body := range root.Entries() {
		if name.Text == "all" || name.Text == "_meta" || body.Has("hosts") || body.Has("children") || body.Has("vars") {
			return true
		}
	}
	return false
}

// readDocument reads a YAML inventory, or what `ansible-inventory --list`
// prints. The latter has lists for mappings, and hosts' variables under _meta.
func (inv *ansible) readDocument(root document.Node) error {
	for name, body := range root.Entries() {
		if name.Text == "_meta" {
			continue
		}
		if body.Kind == document.List && root.Has("_meta") {
			if err := inv.readMembers(inv.declare(name), body); err != nil {
				return err
			}
		} else if _, err := inv.readGroup(name, body); err != nil {
			return err
		}
	}
	inv.dumped = inv.dumped || root.Has("_meta")
	for name, vars := range root.Get("_meta").Get("hostvars").Entries() {
		if m := inv.byName[name.Text]; m != nil {
			maps.Copy(m.vars, variablesIn(vars))
		} else if err := inv.addHosts(name.Text, inv.groups["all"], variablesIn(vars), name.Place); err != nil {
			return name.Errorf("%w", err)
		}
	}
	return nil
}

func (inv *ansible) declare(name document.Node) *group {
	g := inv.group(name.Text, name.Place)
	g.defined = true
	return g
}

func (inv *ansible) readGroup(name, body document.Node) (*group, error) {
	if !printable(name.Text) {
		return nil, name.Errorf("expected the name of a group")
	}
	g := inv.declare(name)
	if body.Kind != document.Map && body.Kind != document.Null {
		inv.ignore(name, "a group holds `hosts`, `children` and `vars`")
	}
	for key, section := range body.Entries() {
		var err error
		switch key.Text {
		case "hosts":
			err = inv.readMembers(g, section)
		case "children":
			err = inv.readChildren(g, section)
		case "vars":
			err = g.readVariables(section)
		default:
			inv.ignore(key, "it belongs under `hosts`, `children` or `vars`")
		}
		if err != nil {
			return nil, err
		}
	}
	return g, nil
}

func (inv *ansible) ignore(key document.Node, reason string) {
	inv.warnings = append(inv.warnings, warning{key.Place, fmt.Sprintf("%.60q is ignored, as by Ansible: %s", key.Text, reason)})
}

// eachNamed visits a mapping, a list of names, or one name.
func eachNamed(section document.Node, visit func(name, body document.Node) error) error {
	for _, item := range section.AsList() {
		if item.Kind != document.Map {
			if err := visit(item, document.Node{}); err != nil {
				return err
			}
		}
		for name, body := range item.Entries() {
			if err := visit(name, body); err != nil {
				return err
			}
		}
	}
	return nil
}

func (inv *ansible) readMembers(g *group, section document.Node) error {
	return eachNamed(section, func(name, vars document.Node) error {
		if vars.Kind != document.Map && (vars.Text != "" || len(vars.Items) > 0) {
			return name.Errorf("expected variables below host %.60q, such as `ansible_host: ADDRESS`; check the indentation", name.Text)
		}
		if words, _ := splitWords(name.Text, false); len(words) != 1 {
			return name.Errorf("expected one host name and a colon, with its variables below it")
		}
		if err := inv.addHosts(name.Text, g, variablesIn(vars), name.Place); err != nil {
			return name.Errorf("%w", err)
		}
		return nil
	})
}

func (inv *ansible) readChildren(parent *group, section document.Node) error {
	return eachNamed(section, func(name, body document.Node) error {
		child, err := inv.readGroup(name, body)
		if err != nil {
			return err
		}
		if err := child.addParent(parent); err != nil {
			return name.Errorf("%w", err)
		}
		return nil
	})
}

func (g *group) readVariables(section document.Node) error {
	if section.Kind != document.Map && section.Kind != document.Null {
		return section.Errorf("expected one `name: value` a line under the vars of %s", g.name)
	}
	for name, value := range section.Entries() {
		if err := g.set(name.Text, value); err != nil {
			return name.Errorf("%w", err)
		}
	}
	return nil
}
