package diagnose

import (
	"slices"
	"time"

	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/health"
	"github.com/kbtui/kbtui/probes/internal/match"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

// Node is the evidence about one machine. The Node with no name stands for the cluster as a whole.
type Node struct {
	Name    string
	Sources []Source
	// Facts knows nothing for saved logs, but still fills in advice.
	Facts *facts.Scope
	// HasFacts is true where there are facts to check rules against, and not only logs.
	HasFacts bool
	// Collected is set instead where saved logs come with some states and facts.
	Collected *Collected
	// Now is the node's time up to which its logs are known to have been read; zero for saved logs.
	Now time.Time
	// Measured is the node's time at which its facts were taken.
	Measured time.Time
	// Present is the node's time at present, and Ahead how far that is ahead of this machine's. Both are zero for saved logs.
	Present time.Time
	Ahead   time.Duration
	// Reached is how the node stands at the SSH stage.
	Reached Progress
	// Components are those that were measured.
	Components []health.Observation
	History    History
	// Watched is true once all evidence has been read, so that a fault which is new to History has just begun.
	Watched bool
	// HalfRead is true while the lines or facts that would end a fault may be just about to come.
	HalfRead bool
	// Tasks say which preflight checks are put to it, and Checking that the operator has asked for those above all.
	Tasks    []rules.Task
	Checking bool
}

// Source is one log of a Node.
type Source struct {
	Name string
	*match.Tally
	// Unrelated marks the journal of a unit that is not known to have a part in the cluster. No rule applies to it.
	Unrelated bool
	// Reported marks one that words the API's objects, and that no program wrote.
	Reported bool
	// Until, if set, is up to when it has been read, whether or not the node is in reach.
	Until time.Time
}

// Diagnosis is what the evidence shows.
type Diagnosis struct {
	Findings    []Finding
	Unexplained []Unexplained
	Firmness    Firmness
	// Standings and Histories are by node.
	Standings map[string]Standing
	Histories map[string]History
}

// Diagnose weighs the evidence against the rules, and the components against each other.
func Diagnose(set *rules.Set, nodes []Node) Diagnosis {
	timelines := newTimelines(set, nodes)
	byNode := make(map[*timeline][]*fault, len(nodes))
	for _, node := range timelines {
		if node.logsOnly() {
			collected := node.parts
			node.parts = nil
			node.rebuildParts(set)
			node.reconcile(collected)
		}
		byNode[node] = faultsOf(set, node)
	}
	dropHearsay(byNode)
	var faults []*fault
	common := newLoggedByReady(set, timelines)
	causeKnown := slices.ContainsFunc(timelines, func(t *timeline) bool { return slices.ContainsFunc(byNode[t], (*fault).namesCause) })
	for _, node := range timelines {
		if node.logsOnly() {
			node.rebuildJobs(byNode[node])
			if !causeKnown {
				node.addComplaining(set, byNode[node], common)
			}
		}
		byNode[node] = node.sift(node.reportParts(set, byNode[node]))
		node.placeRebuilt(byNode[node])
		faults = append(faults, byNode[node]...)
	}
	doubtPassing(timelines, faults)
	link(set, timelines, faults)

	d := Diagnosis{Standings: make(map[string]Standing, len(nodes)), Histories: make(map[string]History, len(nodes))}
	for _, node := range timelines {
		s := standing(set, node, byNode[node])
		s.Distribution, s.Runtime = software(node.profiled())
		s.Preflight, s.Boots = node.preflight, node.boots(set)
		history, ended := node.remember(set, byNode[node])
		d.Standings[node.Name], d.Histories[node.Name], faults = s, history, append(faults, ended...)
	}
	faults = slices.DeleteFunc(faults, func(f *fault) bool { return f.hidden })
	d.Findings = rank(faults)
	d.Firmness = firmness(d.Findings, faults)
	d.Unexplained = unexplained(set, timelines, healthyOf(&d, timelines))
	addContext(set, &d, timelines)
	return d
}

// newTimelines judges every node's components, the cluster's first, since the others depend on them.
func newTimelines(set *rules.Set, nodes []Node) []*timeline {
	timelines := make([]*timeline, len(nodes))
	var cluster *timeline
	for i := range nodes {
		if timelines[i] = newTimeline(set, &nodes[i]); nodes[i].Name == "" {
			cluster = timelines[i]
			cluster.judgeParts(set)
		}
	}
	for _, t := range timelines {
		if t != cluster {
			t.cluster = cluster
			t.judgeParts(set)
		}
	}
	judgeMachines(timelines)
	return timelines
}

// Confirms returns the facts under which a rule is confirmed on a node, with
// the subject that its lines name, or nil where it is not confirmed.
// For a general rule, the subject is the first component that has its trouble and one of its fixes.
func Confirms(set *rules.Set, rule *rules.Rule, node Node) *facts.Scope {
	line := newTimelines(set, []Node{node})[0]
	for _, p := range line.parts {
		if p.broken() && p.Trouble == rule.State && p.confidence == Confirmed && slices.ContainsFunc(rule.Fixes, func(f *rules.Fix) bool { return f.IsFor(p.subject()) }) {
			return node.Facts.About(p.subject())
		}
	}
	if f := line.foresee(rule, judge(rule, line, nil, line.runsByRule()[rule])); f != nil && f.status == Active && f.confidence == Confirmed {
		return f.scope()
	}
	return nil
}
