package inventory

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// ansible is Ansible's model of an inventory, whatever syntax it came in.
type ansible struct {
	dir    string // inventory_dir, or "" for stdin
	groups map[string]*group
	hosts  []*member
	byName map[string]*member
}

type group struct {
	name     string
	line     int  // where it is first mentioned
	defined  bool // as opposed to only named as a child, or given variables
	priority int
	depth    int // of its longest chain of parents; zero until measured
	parents  []*group
	vars     variables
}

type member struct {
	name   string
	groups []*group
	vars   variables
}

func newAnsible(path string) *ansible {
	inv := &ansible{groups: map[string]*group{}, byName: map[string]*member{}}
	if abs, err := filepath.Abs(path); err == nil && path != "-" {
		inv.dir = filepath.Dir(abs)
	}
	inv.group("all", 0).defined = true
	inv.group("ungrouped", 0).defined = true
	return inv
}

// group returns the named group, creating it at its first mention.
func (inv *ansible) group(name string, line int) *group {
	if inv.groups[name] == nil {
		inv.groups[name] = &group{name: name, line: line, priority: 1, vars: variables{}}
	}
	return inv.groups[name]
}

func (g *group) implicit() bool { return g.name == "all" || g.name == "ungrouped" }

func (g *group) addParent(parent *group) error {
	if g.name == "all" || slices.Contains(withAncestors(parent), g) {
		return fmt.Errorf("group %s would contain itself by way of %s", g.name, parent.name)
	}
	if parent.name != "all" {
		g.parents = append(g.parents, parent)
	}
	return nil
}

func withAncestors(groups ...*group) []*group {
	var found []*group
	seen := map[*group]bool{}
	for queue := slices.Clone(groups); len(queue) > 0; queue = queue[1:] {
		if g := queue[0]; !seen[g] {
			seen[g] = true
			found = append(found, g)
			queue = append(queue, g.parents...)
		}
	}
	return found
}

func (g *group) measureDepth() int {
	if g.depth == 0 {
		g.depth = 1
		for _, parent := range g.parents {
			g.depth = max(g.depth, parent.measureDepth()+1)
		}
	}
	return g.depth
}

// addHost merges one mention of a host into the inventory. As in Ansible, a port
// written as host:port counts only at the first mention.
func (inv *ansible) addHost(h Host, g *group, vars variables, line int) error {
	m := inv.byName[h.Name]
	if m == nil {
		if len(inv.hosts) == maxHosts {
			return errTooManyHosts
		}
		m = &member{name: h.Name, vars: variables{}}
		inv.byName[h.Name] = m
		inv.hosts = append(inv.hosts, m)
		if h.Port != 0 {
			m.vars["ansible_port"] = variable{strconv.Itoa(h.Port), line}
		}
	}
	if h.User != "" {
		m.vars["ansible_user"] = variable{h.User, line}
	}
	maps.Copy(m.vars, vars)
	if !g.implicit() {
		m.groups = append(m.groups, g)
	}
	return nil
}

func (inv *ansible) resolve() ([]Host, error) {
	byLine := func(a, b *group) int { return cmp.Compare(a.line, b.line) }
	for _, g := range slices.SortedFunc(maps.Values(inv.groups), byLine) {
		if !g.defined {
			return nil, errorAt(g.line, "group %.60q is not defined; check its spelling, or add an empty section for it", g.name)
		}
		g.measureDepth()
	}
	roles := rolesOf(slices.Collect(maps.Keys(inv.groups)))
	hosts := make([]Host, len(inv.hosts))
	for i, m := range inv.hosts {
		h := &hosts[i]
		h.Name, h.Address = m.name, m.name
		groups := withAncestors(m.groups...)
		for _, g := range groups {
			h.Groups = append(h.Groups, g.name)
		}
		slices.Sort(h.Groups)
		h.Role = roles.of(h.Groups)
		if err := inv.variablesOf(m, groups).apply(h); err != nil {
			return nil, err
		}
	}
	return hosts, nil
}

// variablesOf merges variables in Ansible's order, later ones winning: all,
// then groups by depth, priority and name, then the host's own.
func (inv *ansible) variablesOf(m *member, groups []*group) variables {
	if len(groups) == 0 {
		groups = []*group{inv.groups["ungrouped"]}
	}
	slices.SortFunc(groups, func(a, b *group) int {
		return cmp.Or(cmp.Compare(a.depth, b.depth), cmp.Compare(a.priority, b.priority), cmp.Compare(a.name, b.name))
	})
	vars := maps.Clone(inv.groups["all"].vars)
	for _, g := range groups {
		maps.Copy(vars, g.vars)
	}
	maps.Copy(vars, m.vars)
	short, _, _ := strings.Cut(m.name, ".")
	vars["inventory_hostname"] = variable{value: m.name}
	vars["inventory_hostname_short"] = variable{value: short}
	if inv.dir != "" {
		vars["inventory_dir"] = variable{value: inv.dir}
	}
	return vars
}
