// Package source says what a source of evidence is, and carries its updates to the session's event loop.
//
// A source that is read to its end, such as saved logs, is a function that applies updates to the
// state before the loop starts. One that goes on reading is a Source. Its goroutines do the costly
// work of parsing and matching, and send the results through the Inbox.
package source

import (
	"errors"
	"sync/atomic"
	"time"

	"github.com/kbtui/kbtui/probes/internal/collect"
	"github.com/kbtui/kbtui/probes/internal/fix"
	"github.com/kbtui/kbtui/probes/internal/incident"
	"github.com/kbtui/kbtui/probes/internal/redact"
)

// Source goes on reading. Its methods, and those of the optional interfaces below, are called on the event loop.
type Source interface {
	// Reconcile starts and stops whatever the incident now calls for. It is called before each diagnosis.
	Reconcile()
	// Gaps lists what cannot be read.
	Gaps() []incident.Gap
	// Awaited lists what has yet to be read once.
	Awaited() []Awaited
	// StopWaiting ends, for good, every wait for a Connection or a SilentAPI. What they would have given is unknown, and a gap.
	StopWaiting()
}

// Awaited is something that has yet to be read once. Node and Source are those of the gap that it would leave.
type Awaited struct {
	Node, Source string
	Kind         Wait
}

// Wait is a kind of thing that is awaited.
type Wait int

const (
	// Reading is what is on its way: a login, logs, facts or objects.
	Reading Wait = iota
	// Connection is the answer to one that a machine has made, which may never come.
	Connection
	// SilentAPI is a way into an API that has had time to answer, and of which no server is seen to be alive.
	SilentAPI
)

// ErrNotAwaited is why something is unknown after StopWaiting.
var ErrNotAwaited = errors.New("no answer yet when the cause was known; with --bundle, kbtui waits for it")

// Measurer is a Source that can measure a machine on request.
type Measurer interface {
	// Refresh measures the machine again now, or retries its connection.
	Refresh(m *incident.Machine)
	// MeasureWanted is called after each diagnosis, to measure what that found lacking or in doubt.
	MeasureWanted(*incident.Snapshot)
}

// Adder is a Source that can read another host.
type Adder interface {
	Add(host incident.Host)
}

// Accessor is a Source through which fixes can be applied.
type Accessor interface {
	// Access fills in the means that it has to change a machine or the cluster.
	Access(m *incident.Machine, access *fix.Access)
}

// Env is what a session gives its sources.
type Env struct {
	// State may be used only on the event loop, except for the fields that it says never change.
	State *incident.State
	*Inbox
	// Workers has the goroutines that the session waits for when it is closed.
	Workers *Group
	Logs    collect.Sources
	// Since is how far back logs are read; 0 means their last entries, however old.
	Since time.Duration
	// Follow is false if everything is to be read only once.
	Follow bool
	// OnDemand defers costly facts until a rule reads them.
	OnDemand bool
	// NoEtcdKey forbids reading the keys of etcd's members.
	NoEtcdKey bool
	// Fixing counts the rollouts of fixes that are under way.
	Fixing atomic.Int32
}

// RedactedError is an error as it may be shown, or "" for nil. An error can quote whatever a node sent.
func RedactedError(err error) string {
	if err == nil {
		return ""
	}
	return redact.Shown(err.Error())
}
