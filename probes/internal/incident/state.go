// Package incident holds all that is known of an incident, and diagnoses it.
//
// Evidence arrives as typed updates, and the State does not know where from. It does
// no I/O, starts no goroutine and reads no clock. It is for one goroutine at a time.
package incident

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/kbtui/kbtui/probes/internal/diagnose"
	"github.com/kbtui/kbtui/probes/internal/etcd"
	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/fix"
	"github.com/kbtui/kbtui/probes/internal/health"
	"github.com/kbtui/kbtui/probes/internal/match"
	"github.com/kbtui/kbtui/probes/internal/network"
	"github.com/kbtui/kbtui/probes/internal/preflight"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

// LineStore holds the text of the logs, of which a State keeps only tallies.
type LineStore interface {
	// Append copies what it keeps of the lines.
	Append(node, source string, lines []match.Examined)
	// Restarted notes that the line with this index is the first of another run.
	Restarted(node, source string, index int)
	Remove(node, source string)
	// Dropped returns how many of a log's first lines are gone, and why.
	Dropped(node, source string) (int, string)
}

// State is an incident. Its fields, and those of its machines, are changed only by Apply.
type State struct {
	// These three never change, and are safe for concurrent use.
	Catalogue *facts.Catalogue
	Rules     *rules.Set
	Matcher   *match.Matcher

	Opened
	// Now is the time of the last Tick, or the evidence's own.
	Now      time.Time
	Machines []*Machine
	// Cluster stands for the cluster as a whole. It has no name, and holds the logs that belong to no machine.
	Cluster *Machine
	API     APIStatus
	ClusterRead
	ClusterFacts facts.Set
	// Members is nil while the Nodes are unknown.
	Members *Members
	Skipped []Gap
	Actions []fix.Result
	Marks   []Mark

	// Watched is true once all evidence has been read, and more may come.
	Watched bool
	// Firmness is that of the last diagnosis.
	Firmness diagnose.Firmness

	// began is the time of the first Tick.
	began time.Time
	// objects is nil while the Nodes are unknown.
	objects *health.Cluster
	// network is nil while the Nodes are unknown.
	network *network.Cluster
	// etcd is the clusters that the machines' members make. It and their judgements hold unless stale.
	etcd  []etcd.Cluster
	stale bool
	// fleet is nil until the preflight checks can begin.
	fleet   *preflight.Fleet
	journal Recorded
	lines   LineStore
}

// New returns an incident of which nothing is known yet.
func New(catalogue *facts.Catalogue, set *rules.Set, lines LineStore) *State {
	s := &State{Catalogue: catalogue, Rules: set, Matcher: match.New(set.Patterns()), Cluster: NewMachine(Host{}), lines: lines}
	s.Cluster.Missing = errors.New("it is not known which node this is about")
	return s
}

// collected reports whether the facts are from support archives or pastes, and so are few.
func (s *State) collected() bool {
	_, has := s.ClusterFacts[facts.Collectors]
	return has
}

// Machine returns the machine of that name, Cluster for "", or nil.
func (s *State) Machine(name string) *Machine {
	if name == "" {
		return s.Cluster
	}
	if i := slices.IndexFunc(s.Machines, func(m *Machine) bool { return m.Name == name }); i >= 0 {
		return s.Machines[i]
	}
	return nil
}

// All returns a new list of the machines, and then Cluster.
func (s *State) All() []*Machine { return append(slices.Clone(s.Machines), s.Cluster) }

// These say why a fact is unknown, where no source has given a better reason.
var (
	ErrNotMeasured = errors.New("the node has not been measured")
	ErrNoAPI       = errors.New("the API is not being read")
)

// Scope evaluates expressions about a machine. It may be used until the next Apply.
func (s *State) Scope(m *Machine) *facts.Scope {
	if s.compare(); m.scope == nil {
		m.member, m.plan = s.pair(m), nil
		m.scope = s.Catalogue.ScopeAgain(&m.memory, s.known(m))
	}
	return m.scope
}

// DetachedScope is a Scope that later updates do not affect, so another goroutine may take it over.
func (s *State) DetachedScope(m *Machine) *facts.Scope {
	s.Scope(m) // pairs the machine with its Node
	return s.Catalogue.Scope(s.known(m))
}

// lacksNode is for a machine that has not been paired. An inventory's name need not be the Node's, nor a paste's,
// so only one that has been measured, or collected with its name, is known to have none.
func (s *State) lacksNode(m *Machine) bool {
	_, named := m.Facts[facts.Query.Hostname]
	return s.Members != nil && m.Facts != nil && (named || !s.collected())
}

func (s *State) known(m *Machine) facts.Known {
	identity := facts.Set{facts.NodeName: facts.Text(m.Name), facts.NodeRole: facts.Text(m.Role)}
	if m.Facts != nil {
		identity[facts.NetworkVerdict] = facts.WorkedOut(s.Catalogue, m.judgement.Verdict)
	}
	switch {
	case m.member != nil:
		identity[facts.NodeObject] = facts.Object(m.member.object)
	case s.lacksNode(m):
		identity[facts.NodeObject] = facts.Absent("the cluster's Node for this machine")
	}
	known := facts.Known{
		Sets: []facts.Set{identity, m.Facts, s.ClusterFacts, s.etcdFacts(m), s.fleetFacts(m)}, Paths: m.Paths, Now: s.Now,
		NoNode: cmp.Or(m.Missing, ErrNotMeasured), NoCluster: cmp.Or(s.ClusterMissing, ErrNoAPI),
	}
	if m.Link == Down {
		known.NoNode = errors.New("the node cannot be reached")
	}
	if m.lacksLogin() && m.member != nil {
		known.Sets = append(known.Sets, m.Relayed, m.member.versions)
		if m.member.posting {
			known.NoNode = errors.New("there is no login to the node")
		}
	}
	return known
}

// InForce lists the journal's fixes of this cluster that have not been undone.
func (s *State) InForce() []fix.Record { return s.recorded(fix.Record.InForce) }

// Closed lists the journal's fixes of this cluster that are undone or dismissed, and were last worked on within a day.
func (s *State) Closed() []fix.Record {
	return s.recorded(func(r fix.Record) bool {
		history := r.History()
		return !r.InForce() && s.Now.Sub(history[len(history)-1].Began) < 24*time.Hour
	})
}

func (s *State) recorded(wanted func(fix.Record) bool) (records []fix.Record) {
	for _, record := range s.journal.Records {
		m := s.Cluster
		if record.Machine != "" {
			m = s.Machine(record.Target)
		}
		if wanted(record) && (s.journal.OneCluster || m != nil && fix.Concerns(record, s.Scope(m))) {
			records = append(records, record)
		}
	}
	return records
}
