package diagnose

import (
	"cmp"
	"slices"

	"github.com/kbtui/kbtui/probes/internal/rules"
)

// group is the faults that make one finding: one rule, one status, any number of nodes.
type group struct {
	rule   *rules.Rule
	faults []*fault
	// root is true when some fault, of the surest that the group has, has no known cause.
	root bool
	// symptom is true for a symptom's rule, and where a fault that nodes can have is seen only from the cluster.
	symptom bool
	// hinted is true for a possible finding that rests on hints alone.
	hinted  bool
	finding Finding
}

var confidenceOrder = []Confidence{Confirmed, Likely, Possible}

func surest(a, b Confidence) int {
	return cmp.Compare(slices.Index(confidenceOrder, a), slices.Index(confidenceOrder, b))
}

// rank merges faults into findings, the best root cause first.
func rank(faults []*fault) []Finding {
	groups := merge(faults)
	slices.SortStableFunc(groups, compare)
	findings := make([]Finding, 0, len(groups))
	// Take the best finding whose causes are all placed; explains has no circles, so there is always one.
	for len(groups) > 0 {
		next := slices.IndexFunc(groups, func(g *group) bool {
			return g.root || !slices.ContainsFunc(groups, func(other *group) bool {
				return other.finding.Status == Active && slices.Contains(g.finding.ExplainedBy, other.rule.ID)
			})
		})
		findings = append(findings, groups[next].finding)
		groups = slices.Delete(groups, next, next+1)
	}
	return findings
}

func merge(faults []*fault) []*group {
	type key struct {
		rule   *rules.Rule
		status Status
	}
	var groups []*group
	byKey := map[key]*group{}
	for _, f := range faults {
		g := byKey[key{f.rule, f.status}]
		if g == nil {
			g = &group{rule: f.rule}
			byKey[key{f.rule, f.status}] = g
			groups = append(groups, g)
		}
		g.faults = append(g.faults, f)
	}
	for _, g := range groups {
		slices.SortStableFunc(g.faults, func(a, b *fault) int { return surest(a.confidence, b.confidence) })
		// A node that only might have the fault is not named beside those that do.
		if best := g.faults[0]; best.sure() {
			g.faults = slices.DeleteFunc(g.faults, func(f *fault) bool { return !f.sure() })
		}
		g.root = slices.ContainsFunc(g.faults, func(f *fault) bool { return len(f.causes) == 0 })
		g.finding = present(g.faults)
		g.symptom = g.rule.Symptom || g.rule.Of == rules.OfEither && len(g.finding.Nodes) == 0
		g.hinted = !slices.ContainsFunc(g.faults, (*fault).failing)
	}
	return groups
}

func compare(a, b *group) int {
	x, y := a.finding, b.finding
	if x.Status == Resolved && y.Status == Resolved {
		return cmp.Or(first(!a.symptom, !b.symptom), y.Last.Compare(x.Last), cmp.Compare(x.Rule, y.Rule))
	}
	return cmp.Or(
		first(x.Status == Active, y.Status == Active),
		first(x.Sure(), y.Sure()),
		first(a.root, b.root),
		cmp.Compare(rules.SeverityOrder(x.Severity), rules.SeverityOrder(y.Severity)),
		first(!a.symptom, !b.symptom),
		// A step that is seen failing says more than a warning of what might fail.
		first(!a.hinted, !b.hinted),
		// Of independent causes, the one that blocks the earliest stage comes first.
		cmp.Compare(rules.StageOrder(x.Stage), rules.StageOrder(y.Stage)),
		surest(x.Confidence, y.Confidence),
		cmp.Compare(y.Count, x.Count),
		cmp.Compare(x.Rule, y.Rule),
	)
}
