package console

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/kbtui/kbtui/probes"
)

// openFix leads from a finding, through any choice of fix and node, to a preview.
func (m *model) openFix(t target) tea.Cmd {
	if t.kind == aNode || t.kind == aSource {
		t = topFindingOn(m.snapshot, t.node)
	}
	finding, found := t.finding(m.snapshot)
	if refusal := m.whyNoFix(finding, found); refusal != "" {
		m.tell(refusal)
		return nil
	}
	t.kind = anOffer
	if t.fix == "" {
		if len(finding.Fixes) > 1 {
			m.push(&list{items: t.offerItems})
			return nil
		}
		t.fix = finding.Fixes[0].ID
	}
	if t.node == "" && len(finding.Nodes) > 0 {
		if len(finding.Nodes) > 1 {
			m.push(&list{items: t.offerNodeItems})
			return nil
		}
		t.node = finding.Nodes[0]
	}
	return m.preview(t)
}

func topFindingOn(s *probes.Snapshot, node string) target {
	i := slices.IndexFunc(s.Findings, func(f probes.Finding) bool { return slices.Contains(f.Nodes, node) })
	if i < 0 {
		return target{}
	}
	t := findingTarget(s, i)
	t.node = node
	return t
}

// whyNoFix spares the operator a choice that leads nowhere. Safety is the session's to enforce.
func (m *model) whyNoFix(f probes.Finding, found bool) string {
	switch {
	case !m.snapshot.Live:
		return "These are saved logs: a fix needs the live nodes."
	case m.options.ReadOnly:
		return "kbtui is in read-only mode, so it changes nothing. Start it without --read-only to fix."
	case m.applying != nil:
		return "A fix is already running. Go back to it and wait for its outcome."
	case !found:
		return "There is no finding here to fix."
	case f.Status == probes.Resolved:
		return "This finding is resolved: there is nothing to fix."
	case len(f.Fixes) > 0:
		return ""
	case len(f.ExplainedBy) > 0:
		return fmt.Sprintf("This is a symptom. Fix its cause: %s.", causes(m.snapshot, f)[0])
	}
	return fmt.Sprintf("This finding has no automatic fix. Press %s for what to do.", doDetails.key())
}

func (t target) offerItems(f frame, _ target) []item {
	finding, _ := t.finding(f.Snapshot)
	items := []item{question("Which fix?", finding.Title, f.width)}
	for _, o := range finding.Fixes {
		t.fix = o.ID
		rows := slices.Concat(offerTitle(o).wrap(f.width), hang(spaces(2), plain.prose(o.Risk, f.width-2)), []row{nil})
		items = append(items, item{target: t, rows: rows})
	}
	return items
}

func (t target) offerNodeItems(f frame, _ target) []item {
	finding, _ := t.finding(f.Snapshot)
	offer, _ := find(finding.Fixes, func(o probes.Offer) bool { return o.ID == t.fix })
	items := []item{question("On which node?", offer.Title, f.width)}
	for _, t.node = range finding.Nodes {
		n, _ := findNode(f.Snapshot, t.node)
		items = append(items, item{target: t, rows: []row{join(plain.say(t.node), dim.say("  "+n.Role))}})
	}
	return items
}

func question(text, about string, width int) item {
	rows := []row{join(strong.say(text), dim.say("  You will see a preview first."))}
	return item{rows: slices.Concat(rows, plain.prose(about, width), []row{nil}), pinned: true}
}
