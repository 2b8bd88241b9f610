package console

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kbtui/kbtui/probes"
	"github.com/kbtui/kbtui/ui/internal/report"
)

// group is one row of the table of nodes: a node, or several that stand alike.
type group struct {
	// shared is what its nodes have in common.
	shared string
	nodes  []probes.Node
}

// fewestGrouped keeps a pair of nodes under their own names.
const fewestGrouped = 3

func singly(nodes []probes.Node) []group {
	groups := make([]group, len(nodes))
	for i := range nodes {
		groups[i].nodes = nodes[i : i+1]
	}
	return groups
}

// likenesses says of each node what it must share with another to be alike: its role, its stages and its findings.
func likenesses(s *probes.Snapshot) map[string]string {
	like := map[string]string{}
	for _, n := range s.Nodes {
		reason := strings.ReplaceAll(n.Reason, n.Name, "")
		like[n.Name] = fmt.Sprint(conditionOf(n), n.Role, n.Link, n.Membership, n.Steps, strings.Map(dropDigit, reason))
	}
	for _, f := range s.Findings {
		for _, node := range f.Nodes {
			if f.Status == probes.Active {
				like[node] += " " + f.Rule
			}
		}
	}
	return like
}

// dropDigit takes addresses and durations out of a reason.
func dropDigit(r rune) rune {
	if '0' <= r && r <= '9' {
		return -1
	}
	return r
}

// grouped lists the nodes, the broken first and the alike together.
func grouped(s *probes.Snapshot) []group {
	like, members := likenesses(s), map[string][]probes.Node{}
	var order []string
	for _, n := range brokenFirst(s.Nodes) {
		shared := like[n.Name]
		if members[shared] == nil {
			order = append(order, shared)
		}
		members[shared] = append(members[shared], n)
	}
	var groups []group
	for _, shared := range order {
		if nodes := members[shared]; len(nodes) < fewestGrouped {
			groups = append(groups, singly(nodes)...)
		} else {
			groups = append(groups, group{shared, nodes})
		}
	}
	return groups
}

func (g group) target() target {
	if len(g.nodes) == 1 {
		return target{kind: aNode, node: g.nodes[0].Name}
	}
	return target{kind: aGroup, name: g.shared}
}

// face is the node that is drawn for the group.
func (g group) face() probes.Node {
	n := g.nodes[0]
	if len(g.nodes) > 1 {
		n.Name, n.ClockOffset = fmt.Sprintf("%d nodes", len(g.nodes)), 0
		for _, other := range g.nodes[1:] {
			n.Lines += other.Lines
		}
	}
	return n
}

// members lists the nodes of a group as it is now.
func (t target) members(s *probes.Snapshot) []probes.Node {
	if t.kind != aGroup {
		return nil
	}
	like := likenesses(s)
	return slices.DeleteFunc(slices.Clone(s.Nodes), func(n probes.Node) bool { return like[n.Name] != t.name })
}

// nodeSummary is the table of nodes, held to a third of the screen so that the top finding fits.
func nodeSummary(f frame, chosen target) []item {
	room := max(2, f.height/3)
	if len(f.Nodes) <= room {
		return nodeTable(f, singly(f.Nodes))
	}
	groups := grouped(f.Snapshot)
	if len(groups) <= room {
		return nodeTable(f, groups)
	}
	shown, rest := groups[:room-1], groups[room-1:]
	if i := slices.IndexFunc(rest, func(g group) bool { return chosen == g.target() }); i >= 0 {
		shown[room-2], rest[i] = rest[i], shown[room-2]
	}
	var counts [len(conditionNames)]int
	more := 0
	for _, g := range rest {
		counts[conditionOf(g.nodes[0])] += len(g.nodes)
		more += len(g.nodes)
	}
	var parts []string
	for c, n := range counts {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, conditionNames[c]))
		}
	}
	summary := plain.sayf("and %d more: %s", more, strings.Join(parts, ", "))
	return append(nodeTable(f, shown), item{target: target{kind: allNodes}, rows: []row{summary}})
}

func allNodeItems(f frame, _ target) []item {
	return underHeading("All "+report.Count(len(f.Nodes), "node")+", the broken first", nodeTable(f, grouped(f.Snapshot)))
}

func (t target) groupItems(f frame, _ target) []item {
	members := t.members(f.Snapshot)
	return underHeading(report.Count(len(members), "node")+" with the same role, stages and findings", nodeTable(f, singly(members)))
}

func underHeading(title string, table []item) []item {
	if len(table) == 0 {
		return []item{heading(dim.say("No node stands like this any more."))}
	}
	table[0].pinned = true
	return append([]item{{rows: []row{strong.say(title)}, pinned: true}}, table...)
}
