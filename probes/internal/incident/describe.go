package incident

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/collect"
	"github.com/kbtui/kbtui/probes/internal/diagnose"
	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/fix"
	"github.com/kbtui/kbtui/probes/internal/health"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

// Snapshot diagnoses the incident, and remembers the episodes that it finds. The caller fills in what also depends on the sources
// (Live, Settled and more Gaps), and redacts the result.
func (s *State) Snapshot() *Snapshot {
	s.compareFleet()
	evidence := []diagnose.Node{s.Evidence(s.Cluster)}
	for _, m := range s.Machines {
		evidence = append(evidence, s.Evidence(m))
	}
	diagnosis := diagnose.Diagnose(s.usableRules(), evidence)
	for _, m := range s.All() {
		s.Apply(Remembered{m, diagnosis.Histories[m.Name]})
	}
	s.Firmness = diagnosis.Firmness
	snapshot := &Snapshot{
		Time: s.Now, API: s.API, Findings: diagnosis.Findings, Unexplained: diagnosis.Unexplained, Components: diagnosis.Standings[""].Components,
		Actions: slices.Clone(s.Actions), InForce: s.InForce(), Marks: slices.Clone(s.Marks), Unlisted: s.unlistedNodes(),
	}
	if snapshot.Preflight, snapshot.Gaps = s.preflight(diagnosis.Standings); snapshot.Preflight.Asked {
		snapshot.Unexplained = nil
	}
	snapshot.Collectors, _ = facts.Parsed[[]string](s.ClusterFacts[facts.Collectors]) // there are none for other evidence
	if len(s.etcd) > 0 {
		snapshot.Etcd = s.etcd[0]
	}
	snapshot.API.Sources = s.sourcesOf(s.Cluster)
	for _, m := range s.Machines {
		snapshot.Nodes = append(snapshot.Nodes, s.describe(m, diagnosis.Standings[m.Name]))
	}
	for _, claim := range s.pendingNodeClaims() {
		snapshot.Nodes = append(snapshot.Nodes, Node{
			Name: "nodeclaim/" + claim, Link: Off, Stage: rules.Joined, Steps: waitingAt(rules.Joined), Membership: "NodeClaim with no node",
		})
	}
	return snapshot
}

// FirstSnapshot is the snapshot before anything is known. A diagnosis would say no more, and would delay the first frame.
func (s *State) FirstSnapshot() *Snapshot {
	snapshot := &Snapshot{Time: s.Now, API: s.API, InForce: s.InForce()}
	steps := waitingAt(rules.Stages[0])
	for _, m := range s.Machines {
		snapshot.Nodes = append(snapshot.Nodes, Node{Name: m.Name, Role: m.Role, Link: m.Link, Stage: rules.Stages[0], Steps: steps})
	}
	return snapshot
}

// waitingAt returns the steps of a node of which only one stage is known.
func waitingAt(waiting rules.Stage) (steps []diagnose.Step) {
	for _, stage := range rules.Stages {
		steps = append(steps, diagnose.Step{Stage: stage, Progress: diagnose.Unseen})
	}
	steps[rules.StageOrder(waiting)].Progress = diagnose.Waiting
	return steps
}

// Gaps lists what was skipped, and the user's rules that have passed a limit.
func (s *State) Gaps() []Gap { return slices.Concat(s.Skipped, s.ruleGaps()) }

// reached is how a node stands at the SSH stage, by its link.
var reached = map[Link]diagnose.Progress{Off: diagnose.Skipped, Connecting: diagnose.Waiting, Up: diagnose.Passed, Down: diagnose.Failed}

// undoShows is how long the facts may take to show an undo. Until they do, they end its fault anew.
const undoShows = time.Minute

// history returns a machine's history without the end of a fault whose fix has just been undone.
// An undo brings back the state of which the old lines spoke, so they count again.
func (s *State) history(m *Machine) diagnose.History {
	undone := map[string]bool{}
	for _, a := range s.Actions {
		if a.Plan.Node == m.Name && a.Outcome != fix.Refused && s.Now.Sub(a.Ended) < undoShows {
			undone[a.Plan.Rule] = a.Outcome == fix.Undone
		}
	}
	history := m.History
	if len(undone) > 0 {
		history.Episodes = slices.DeleteFunc(slices.Clone(history.Episodes), func(e diagnose.Episode) bool { return undone[e.Key] && !e.Ended.IsZero() })
	}
	return history
}

// firstReading is how long a node's findings wait for the rest of its history and its facts.
const firstReading = 5 * time.Second

// Evidence returns a machine as diagnose sees it.
func (s *State) Evidence(m *Machine) diagnose.Node {
	evidence := diagnose.Node{Name: m.Name, Facts: s.Scope(m), HasFacts: s.HasFacts, Reached: reached[m.Link], History: s.history(m), Watched: s.Watched}
	if s.APIOnly(m) {
		evidence.Reached = diagnose.Skipped
	}
	for _, l := range m.Logs {
		if l.extra() {
			continue
		}
		source := diagnose.Source{Name: l.Name, Tally: l.Tally, Unrelated: s.unrelated(m, l), Reported: s.collected() && strings.HasPrefix(l.Name, collect.ReportPrefix)}
		switch {
		case !s.HasFacts:
		case l.Name == collect.RelayedJournalName:
			if m.Relayed != nil && l.Problem == "" {
				source.Until = s.Now.Add(-RelayEvery)
			}
		case l.FromAPI || l.Name == collect.EventsName || l.Name == collect.ConditionsName:
			source.Until = s.Now
		}
		evidence.Sources = append(evidence.Sources, source)
	}
	if s.collected() {
		s.addCollected(m, &evidence)
	}
	if !s.HasFacts {
		return evidence
	}
	evidence.Tasks, evidence.Checking = s.tasks(m), s.Intent().Check
	evidence.HalfRead = (m.Loading || m.AwaitsFacts()) && s.Now.Sub(s.began) < firstReading
	// Without the offset, the node's last line stands for its present.
	offset, unknown := evidence.Facts.Int(facts.Query.ClockOffset)
	evidence.Ahead = time.Duration(offset) * time.Second
	evidence.Present = s.Now.Add(evidence.Ahead)
	if m.Facts != nil && unknown == nil {
		if evidence.Measured = m.Probed.Add(evidence.Ahead); !m.Heard.IsZero() {
			evidence.Now = m.Heard.Add(evidence.Ahead)
		}
	}
	if m == s.Cluster && s.ReadsCluster {
		evidence.Now = s.Now
	}
	evidence.Components = s.components(m, evidence)
	return evidence
}

func (s *State) components(m *Machine, evidence diagnose.Node) []health.Observation {
	if m == s.Cluster {
		var unlisted []string
		for _, n := range s.unlistedNodes() {
			unlisted = append(unlisted, n.Name)
		}
		return s.objects.Observe(s.Rules.Layout, evidence.Facts, s.Now, unlisted)
	}
	machine := health.Machine{
		Facts: evidence.Facts, Measured: evidence.Measured, Now: evidence.Present, Unreachable: m.Reason, Silent: s.silent(m), Cluster: s.objects,
		Node: s.nodeOf(m),
	}
	observed := health.Observe(s.Rules.Layout, machine)
	if s.APIOnly(m) { // the gap says once that the machines themselves are not read
		observed = slices.DeleteFunc(observed, func(o health.Observation) bool { return o.Definition.Kind == rules.MachineKind })
	}
	return observed
}

// unlistedNodes lists the Nodes that no machine stands for, once every machine has said which it is.
func (s *State) unlistedNodes() (unlisted []UnlistedNode) {
	if s.Members == nil || slices.ContainsFunc(s.Machines, (*Machine).AwaitsFacts) {
		return nil
	}
	listed := make(map[*Member]bool, len(s.Machines))
	for _, m := range s.Machines {
		listed[s.Member(m)] = true
	}
	for _, member := range s.Members.All {
		if !listed[member] {
			unlisted = append(unlisted, UnlistedNode{member.Name, member.ready})
		}
	}
	return unlisted
}

func (s *State) describe(m *Machine, standing diagnose.Standing) Node {
	described := Node{
		Name: m.Name, Role: m.Role, Link: m.Link, Reason: m.Reason, RetryAt: m.RetryAt, Loading: m.Loading,
		Distribution: standing.Distribution, Runtime: standing.Runtime,
		Stage: standing.Stage, Steps: standing.Steps, Membership: s.membership(m), Sources: s.sourcesOf(m),
		Components: standing.Components, Boots: standing.Boots, Untried: m.judgement.Verdict.Untried,
	}
	if member := s.Member(m); member != nil {
		described.Role, described.Cordoned = cmp.Or(m.Role, member.Role), s.objects.Cordoned(member.Name)
	}
	// The offset is read in whole seconds, over a link with its own delay, so a second either way means nothing.
	if seconds, err := s.Scope(m).Int(facts.Query.ClockOffset); err == nil && (seconds < -1 || seconds > 1) {
		described.ClockOffset = time.Duration(seconds) * time.Second
	}
	for _, l := range m.Logs {
		described.Lines += l.Tally.Lines
	}
	return described
}

// sourcesOf lists a machine's logs: the journal, then the rest by name.
func (s *State) sourcesOf(m *Machine) []Source {
	var sources []Source
	for _, l := range m.Logs {
		first, why := s.lines.Dropped(m.Name, l.Name)
		sources = append(sources, Source{Name: l.Name, First: first, End: l.Tally.Lines, Dropped: why, Problem: l.Problem})
	}
	order := func(source Source) string {
		if source.Name == collect.JournalName {
			return ""
		}
		return source.Name
	}
	slices.SortFunc(sources, func(a, b Source) int { return cmp.Compare(order(a), order(b)) })
	return sources
}
