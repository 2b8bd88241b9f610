package incident

import (
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/collect"
	"github.com/kbtui/kbtui/probes/internal/diagnose"
	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/match"
	"github.com/kbtui/kbtui/probes/internal/network"
	"github.com/kbtui/kbtui/probes/internal/preflight"
)

// Host is a machine to connect to.
type Host struct {
	Name string
	// Address is where it is reached, as far as the inventory or the API says.
	Address string
	// Role is "control-plane", "etcd", "worker" or empty.
	Role string
}

// Machine is what is known of one host. Updates name it by its pointer, so that those
// still on their way for a removed machine never reach a new one of the same name.
type Machine struct {
	// Host is fixed once the machine is Added, so any goroutine may read it.
	Host
	Connection
	Measurement
	// Relayed is the facts that its kubelet gave through the API. They count only while it lacks a login.
	Relayed facts.Set
	// Heard is up to when its logs are known to have been read.
	Heard   time.Time
	Logs    []*Log
	Removed bool
	History diagnose.History

	logsByName map[string]*Log
	// scope is nil when something that it depends on has changed. member is set together with it.
	scope  *facts.Scope
	member *Member
	memory facts.Memory
	// self is nil until it is asked for after a change.
	self *self
	// compared is nil when the machine has changed since it was set beside the others, which gave judgement. plan goes with scope.
	compared  *compared
	judgement network.Judgement
	plan      *network.Plan
	report    *facts.Fact
	// peers is nil unless it is a member or is to become one. ports is what it is to try before an install.
	peers *preflight.Peers
	ports network.Plan
}

// Connection says whether a machine is reached. Node explains the fields.
type Connection struct {
	Link    Link
	Reason  string
	RetryAt time.Time
	Loading bool
	// Silent is true if nothing at all answered at the machine's address.
	Silent bool
}

// Measurement is a machine's facts.
type Measurement struct {
	// Facts is nil until the machine has been measured. Paths is by address.
	Facts, Paths facts.Set
	// Probed is when the round that gave Facts began, and Traced the same for Paths.
	Probed, Traced time.Time
	// Problem says why the round was incomplete.
	Problem string
	// Missing, if set, says why a fact that Facts lacks is unknown.
	Missing error
}

// Log is one log of a machine.
type Log struct {
	Name  string
	Tally *match.Tally
	// Problem says why it cannot be read.
	Problem string
	// FromAPI marks a log that was read through the Kubernetes API.
	FromAPI bool
}

func (l *Log) extra() bool { return strings.HasPrefix(l.Name, collect.ExtraPrefix) }

// NewMachine returns a machine that has no connection, and is not yet part of an incident.
func NewMachine(host Host) *Machine {
	return &Machine{Host: host, Connection: Connection{Link: Off}, logsByName: map[string]*Log{}}
}

// AwaitsFacts reports whether the machine's first facts are still to come.
func (m *Machine) AwaitsFacts() bool { return m.Link == Connecting || m.Link == Up && m.Facts == nil }

// LogGaps lists the machine's logs that cannot be read.
func (m *Machine) LogGaps() (gaps []Gap) {
	for _, l := range m.Logs {
		if l.Problem != "" && !l.extra() {
			gaps = append(gaps, Gap{Node: m.Name, Source: l.Name, Reason: l.Problem})
		}
	}
	return gaps
}

// log finds or adds a log.
func (m *Machine) log(name string, fromAPI bool) *Log {
	l := m.logsByName[name]
	if l == nil {
		l = &Log{Name: name, Tally: match.NewTally()}
		m.Logs, m.logsByName[name] = append(m.Logs, l), l
	}
	l.FromAPI = l.FromAPI || fromAPI
	return l
}
