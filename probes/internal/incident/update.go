package incident

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/kbtui/kbtui/probes/internal/diagnose"
	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/fix"
	"github.com/kbtui/kbtui/probes/internal/health"
	"github.com/kbtui/kbtui/probes/internal/match"
)

// Update is one piece of news about an incident. The types in this file are all that there are.
type Update interface{ apply(s *State) }

// Apply takes in updates, in order.
func (s *State) Apply(updates ...Update) {
	for _, u := range updates {
		u.apply(s)
	}
}

// Opened says what kind of evidence follows.
type Opened struct {
	// HasFacts is true if the evidence has facts to check rules against, and not only logs.
	HasFacts bool
	// AsOf is the time of evidence that was recorded, which then stands for the present.
	AsOf time.Time
	// Origin is nil unless the evidence itself says whose it is.
	Origin *Origin
}

func (u Opened) apply(s *State) { s.Opened = u }

// Tick tells the time.
type Tick struct{ Now time.Time }

func (u Tick) apply(s *State) {
	// The cluster's conditions read the time. A machine's are renewed with its facts.
	s.Now, s.Cluster.scope = cmp.Or(s.AsOf, u.Now), nil
	s.began = cmp.Or(s.began, s.Now)
}

// Added makes a machine part of the incident.
type Added struct{ Machine *Machine }

func (u Added) apply(s *State) { s.Machines, s.stale = append(s.Machines, u.Machine), true }

// Removed takes a machine away, with its logs.
type Removed struct{ Machine *Machine }

func (u Removed) apply(s *State) {
	s.Machines = slices.DeleteFunc(s.Machines, func(m *Machine) bool { return m == u.Machine })
	u.Machine.Removed, u.Machine.Link, s.stale = true, Off, true
	for _, l := range u.Machine.Logs {
		s.lines.Remove(u.Machine.Name, l.Name)
	}
}

// Linked gives the state of a machine's connection.
type Linked struct {
	Machine *Machine
	Connection
}

func (u Linked) apply(s *State) {
	m := u.Machine
	if m.Link != u.Link || m.Silent != u.Silent {
		s.changed(m)
	}
	// Facts that can no longer be checked must not confirm or refute anything.
	if m.Connection = u.Connection; m.Link == Down {
		m.Measurement, m.report = Measurement{}, nil
	}
}

// Heard says up to when a machine's logs have been read.
type Heard struct {
	Machine *Machine
	At      time.Time
}

func (u Heard) apply(*State) { u.Machine.Heard = u.At }

// Measured replaces a machine's facts.
type Measured struct {
	Machine *Machine
	Measurement
}

func (u Measured) apply(s *State) {
	u.Machine.Measurement = u.Measurement
	u.Machine.withReport()
	s.changed(u.Machine)
}

// Relayed replaces the facts that a machine's kubelet gave through the API.
type Relayed struct {
	Machine *Machine
	Facts   facts.Set
}

func (u Relayed) apply(*State) { u.Machine.Relayed, u.Machine.scope = u.Facts, nil }

// Tried gives the fact facts.NetworkReport of a machine.
type Tried struct {
	Machine *Machine
	Report  facts.Fact
}

func (u Tried) apply(s *State) {
	u.Machine.report = &u.Report
	u.Machine.withReport()
	s.changed(u.Machine)
}

// Logged adds lines to a log. Their strings need last only for the call of Apply.
type Logged struct {
	Machine *Machine
	Log     string
	Lines   []match.Examined
	FromAPI bool
}

func (u Logged) apply(s *State) {
	if len(u.Lines) > 0 && !u.Machine.Removed {
		u.Machine.log(u.Log, u.FromAPI).Tally.Add(u.Lines...)
		s.lines.Append(u.Machine.Name, u.Log, u.Lines)
	}
}

// Restarted says that the next line of a container's log is the first of another run.
type Restarted struct {
	Machine *Machine
	Log     string
}

func (u Restarted) apply(s *State) {
	if l := u.Machine.logsByName[u.Log]; l != nil && !u.Machine.Removed {
		s.lines.Restarted(u.Machine.Name, u.Log, l.Tally.Lines)
	}
}

// LogProblem says why a log cannot be read, or with "" that it can be.
type LogProblem struct {
	Machine      *Machine
	Log, Problem string
	FromAPI      bool
}

func (u LogProblem) apply(*State) { u.Machine.log(u.Log, u.FromAPI).Problem = u.Problem }

// LogDropped removes a log.
type LogDropped struct {
	Machine *Machine
	Log     string
}

func (u LogDropped) apply(s *State) {
	s.dropLogs(u.Machine, func(l *Log) bool { return l.Name == u.Log })
}

// APILogsDropped removes every log that was read through the API.
type APILogsDropped struct{}

func (APILogsDropped) apply(s *State) {
	for _, m := range s.All() {
		s.dropLogs(m, func(l *Log) bool { return l.FromAPI })
	}
}

func (s *State) dropLogs(m *Machine, drop func(*Log) bool) {
	m.Logs = slices.DeleteFunc(m.Logs, func(l *Log) bool {
		if drop(l) {
			delete(m.logsByName, l.Name)
			s.lines.Remove(m.Name, l.Name)
		}
		return drop(l)
	})
}

// APILinked gives the state of the connection to the API. Its Sources are ignored.
type APILinked APIStatus

func (u APILinked) apply(s *State) { s.API = APIStatus(u) }

// ClusterRead says whether the cluster's objects are being read. It drops the cluster's
// facts so far, but for the operator's intent, since what is no longer watched must not confirm or refute anything.
type ClusterRead struct {
	ReadsCluster bool
	// ClusterMissing, if set, says why a fact of the cluster that has not arrived is unknown.
	ClusterMissing error
}

func (u ClusterRead) apply(s *State) {
	kept := facts.Set{}
	if intent, stated := s.ClusterFacts[facts.Intent]; stated {
		kept[facts.Intent] = intent
	}
	s.ClusterRead, s.ClusterFacts, s.Members, s.objects, s.network, s.stale = u, nil, nil, nil, nil, true
	for _, m := range s.Machines {
		m.Relayed = nil
	}
	s.Apply(ClusterMeasured{kept})
}

// ClusterMeasured adds to the cluster's facts, or replaces those of the same ids.
type ClusterMeasured struct{ Facts facts.Set }

func (u ClusterMeasured) apply(s *State) {
	merged := facts.Set{}
	maps.Copy(merged, s.ClusterFacts)
	maps.Copy(merged, u.Facts)
	s.ClusterFacts = merged
	for _, m := range s.All() {
		m.scope = nil
	}
	if nodes, changed := u.Facts[facts.ClusterNodes]; changed {
		s.Members = newMembers(nodes, s.Scope(s.Cluster))
		for _, m := range s.Machines {
			if m.compared != nil && m.compared.network.Node != s.nodeName(m) {
				s.changed(m)
			}
		}
	}
	if readsNetwork(u.Facts) {
		s.network, s.stale = s.readNetwork(), true
	}
	if health.Reads(u.Facts) {
		s.objects = health.NewCluster(s.Rules.Layout, merged)
	}
}

// Skipped names something that will never be read.
type Skipped Gap

func (u Skipped) apply(s *State) { s.Skipped = append(s.Skipped, Gap(u)) }

// Acted gives the result of applying, finishing or undoing a fix.
type Acted struct{ Result fix.Result }

func (u Acted) apply(s *State) { s.Actions = append(s.Actions, u.Result) }

// Recorded replaces the entries of the fix journal.
type Recorded struct {
	Records []fix.Record
	// OneCluster is true if all are known to be this cluster's. Otherwise the facts pick them out.
	OneCluster bool
}

func (u Recorded) apply(s *State) { s.journal = u }

// Marked picks out a line, or changes its note.
type Marked Mark

func (u Marked) apply(s *State) {
	// Lines that are no longer held all have the index -1.
	if i := s.markAt(u.Node, u.Source, u.Index); i >= 0 && u.Index >= 0 {
		s.Marks[i] = Mark(u)
	} else {
		s.Marks = append(s.Marks, Mark(u))
	}
}

// Unmarked takes a line's mark away, if it has one.
type Unmarked struct {
	Node, Source string
	Index        int
}

func (u Unmarked) apply(s *State) {
	if i := s.markAt(u.Node, u.Source, u.Index); i >= 0 {
		s.Marks = slices.Delete(s.Marks, i, i+1)
	}
}

func (s *State) markAt(node, source string, index int) int {
	return slices.IndexFunc(s.Marks, func(m Mark) bool { return m.Node == node && m.Source == source && m.Index == index })
}

// Remembered replaces what earlier diagnoses found on a machine.
type Remembered struct {
	Machine *Machine
	History diagnose.History
}

func (u Remembered) apply(*State) { u.Machine.History = u.History }

// Settled says that all evidence has been read once.
type Settled struct{}

func (Settled) apply(s *State) { s.Watched = true }

// Dismissed sets a finding aside, or with Undo takes it back. The next diagnosis forgets it on the machines that do not have the fault.
type Dismissed struct {
	diagnose.Dismissal
	Undo bool
}

func (u Dismissed) apply(s *State) {
	for _, m := range s.All() {
		m.History.Dismissed = slices.DeleteFunc(slices.Clone(m.History.Dismissed), func(d diagnose.Dismissal) bool { return d.ID == u.ID })
		if !u.Undo {
			m.History.Dismissed = append(m.History.Dismissed, u.Dismissal)
		}
	}
}
