package console

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/kbtui/kbtui/probes"
	"github.com/kbtui/kbtui/ui/internal/report"
)

// factsPage shows the facts of some nodes, which a search narrows.
type factsPage struct {
	page
	form   *form
	search *pattern
	// drawn is kept for as long as the width is drawnAt, as there are hundreds of rows.
	drawn   []row
	drawnAt int
}

func newFactsPage(title, node string, facts [][]probes.Fact, rows func([][]probes.Fact, int) []row) *factsPage {
	p := &factsPage{page: page{title: title, about: target{kind: theFacts, node: node}}}
	p.rows = func(f frame) []row {
		if f.width != p.drawnAt {
			p.drawn, p.drawnAt = rows(p.narrowed(facts), f.width), f.width
		}
		switch {
		case p.form != nil:
			return append([]row{p.form.row(f.width)}, p.drawn...)
		case p.search != nil:
			return append([]row{accent.say(`Only the facts with "` + p.search.text + `"`)}, p.drawn...)
		}
		return p.drawn
	}
	return p
}

// narrowed keeps, for every node, the facts that match the search on any.
func (p *factsPage) narrowed(facts [][]probes.Fact) [][]probes.Fact {
	if p.search == nil {
		return facts
	}
	wanted := map[string]bool{}
	for _, fact := range slices.Concat(facts...) {
		wanted[fact.ID] = wanted[fact.ID] || p.search.MatchString(factName(fact)+" "+fact.About) ||
			slices.ContainsFunc(fact.Values, func(v probes.FactValue) bool { return p.search.MatchString(v.Text) })
	}
	kept := make([][]probes.Fact, len(facts))
	for i := range facts {
		kept[i] = slices.DeleteFunc(slices.Clone(facts[i]), func(f probes.Fact) bool { return !wanted[f.ID] })
	}
	return kept
}

func (p *factsPage) scope() scope {
	if p.form != nil {
		return inPrompt
	}
	return inPage
}

func (p *factsPage) typed(key tea.KeyMsg) { p.form.typed(key) }

func (p *factsPage) hints(f frame) []hint {
	if p.form != nil {
		return p.form.hints()
	}
	return append([]hint{{doSearch, "search"}}, p.page.hints(f)...)
}

func (p *factsPage) act(m *model, a action) tea.Cmd {
	switch {
	case p.form != nil:
		return p.form.act(a, func() { p.form = nil })
	case a != doSearch:
		return p.page.act(m, a)
	}
	p.offset, p.form = 0, patternForm(m, "Search", "search", func(search *pattern) tea.Cmd {
		p.search, p.drawnAt = search, 0
		return nil
	})
	return nil
}

// withFacts fetches the facts of some nodes, and opens a page on them unless the operator has moved on.
func (m *model) withFacts(title string, nodes []string, rows func(facts [][]probes.Fact, width int) []row) tea.Cmd {
	asked := m.top()
	if p, ok := asked.(*factsPage); ok && p.title == title {
		return nil
	}
	m.notice = dim.say("Gathering the facts…")
	return m.tasks.start(func(context.Context) finish {
		facts := make([][]probes.Fact, len(nodes))
		for i, node := range nodes {
			var err error
			if facts[i], err = m.session.Facts(node); err != nil {
				return func() { m.tell(err.Error()) }
			}
		}
		return func() {
			if m.top() != asked {
				return
			}
			m.notice = nil
			m.push(newFactsPage(title, nodes[0], facts, rows))
		}
	})
}

func (m *model) openFacts(node string) tea.Cmd {
	return m.withFacts("Facts of "+node, []string{node}, func(facts [][]probes.Fact, width int) []row {
		var rows []row
		column := min(26, width/3)
		for _, fact := range facts[0] {
			mark, values := good.say("✓ "), []row(nil)
			for _, v := range fact.Values {
				values = append(values, plain.say(v.Text).wrap(width-column-2)...)
			}
			switch {
			case fact.Unknown != "":
				mark, values = warn.say("? "), warn.prose("unknown: "+fact.Unknown, width-column-2)
			case fact.Absent:
				mark, values = dim.say("– "), dim.prose("absent: "+fact.About, width-column-2)
			case len(values) == 0:
				values = []row{dim.say("none")}
			}
			rows = append(rows, beside([][]row{hang(mark, strong.say(factName(fact)).wrap(column-2)), values}, []int{column, width})...)
		}
		return rows
	})
}

func factName(f probes.Fact) string { return strings.TrimPrefix(f.ID, "node.") }

// nodeOf is the node that a target is about, or the first of several.
func (t target) nodeOf(s *probes.Snapshot) (probes.Node, bool) {
	if members := t.members(s); len(members) > 0 {
		return members[0], true
	}
	f, _ := t.finding(s)
	u, _ := t.unexplained(s)
	for _, name := range slices.Concat([]string{t.node}, f.Nodes, u.Nodes) {
		if n, ok := findNode(s, name); ok {
			return n, true
		}
	}
	return probes.Node{}, false
}

// peerOf picks what to compare a node with: the reachable node that is healthiest, and then one of the same role.
func peerOf(s *probes.Snapshot, n probes.Node) (probes.Node, bool) {
	peers := slices.DeleteFunc(slices.Clone(s.Nodes), func(p probes.Node) bool {
		return p.Name == n.Name || p.Link == probes.Down || p.Link == probes.Connecting || len(p.Sources) == 0
	})
	if len(peers) == 0 {
		return probes.Node{}, false
	}
	worth := func(p probes.Node) int {
		if p.Role == n.Role {
			return 2*int(conditionOf(p)) + 1
		}
		return 2 * int(conditionOf(p))
	}
	return slices.MaxFunc(peers, func(a, b probes.Node) int { return worth(a) - worth(b) }), true
}

func (m *model) compare(t target) tea.Cmd {
	n, ok := t.nodeOf(m.snapshot)
	if !ok {
		m.tell("Select a node to compare.")
		return nil
	}
	peer, ok := peerOf(m.snapshot, n)
	if !ok {
		m.tell("No other node has been read, so there is nothing to compare " + n.Name + " with.")
		return nil
	}
	return m.withFacts("How "+n.Name+" differs from "+peer.Name, []string{n.Name, peer.Name}, func(facts [][]probes.Fact, width int) []row {
		side := func(sign row, n probes.Node) row {
			return join(sign, strong.say(n.Name), dim.say("  "+report.Join(", ", n.Role, conditionNames[conditionOf(n)])))
		}
		head := []row{side(bad.say("- "), n), side(good.say("+ "), peer)}
		if conditionOf(peer) != ready {
			head = append(head, warn.prose("No other node is ready, so this is the healthiest there is.", width)...)
		}
		return paragraphs(head, differences(facts[0], facts[1], width))
	})
}

// differences takes two nodes' facts, which come in the same order.
func differences(ours, theirs []probes.Fact, width int) []row {
	var rows []row
	var unknown []string
	for i, a := range ours[:min(len(ours), len(theirs))] {
		b := theirs[i]
		if a.Unknown != "" || b.Unknown != "" {
			unknown = append(unknown, factName(a))
			continue
		}
		var lines []row
		for _, text := range onlyIn(a, b) {
			lines = append(lines, hang(bad.say("  - "), bad.say(text).wrap(width-4))...)
		}
		for _, text := range onlyIn(b, a) {
			lines = append(lines, hang(good.say("  + "), good.say(text).wrap(width-4))...)
		}
		if len(lines) > 0 {
			rows = slices.Concat(rows, []row{join(strong.say(factName(a)), dim.say("  "+a.About))}, lines)
		}
	}
	if len(rows) == 0 {
		rows = plain.prose("Nothing that was measured on both differs, other than what always does.", width)
	}
	if len(unknown) == 0 {
		return rows
	}
	return paragraphs(rows, dim.prose("Not compared, as they are unknown on one or both: "+strings.Join(unknown, ", "), width))
}

// onlyIn lists what a has and b lacks.
func onlyIn(a, b probes.Fact) []string {
	if a.Absent != b.Absent {
		if a.Absent {
			return []string{"absent"}
		}
		if len(a.Values) != 1 { // A whole file would bury the other differences.
			return []string{"present"}
		}
		return []string{a.Values[0].Text}
	}
	var texts []string
	for _, v := range a.Values {
		// A virtual address is one node's own, and the same text on the others.
		alike := func(w probes.FactValue) bool { return w.Common == v.Common || w.Text == v.Text }
		if v.Common != "" && !slices.ContainsFunc(b.Values, alike) {
			texts = append(texts, v.Text)
		}
	}
	return texts
}
