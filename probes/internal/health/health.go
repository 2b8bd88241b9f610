// Package health tells from facts which components a node and a cluster should have, and what state each is in.
// It does no I/O and reads no clock.
package health

import (
	"fmt"
	"slices"
	"time"

	"github.com/kbtui/kbtui/probes/internal/rules"
)

// State is how a component stands.
type State string

const (
	// Healthy means that it was seen to work: it answered, or has stayed up.
	Healthy State = "healthy"
	// Starting means that it does not work yet, and is within its grace.
	Starting State = "starting"
	// Failing means that it crashes, hangs or refuses to serve.
	Failing State = "failing"
	// Stopped means that it should run, and does not.
	Stopped State = "stopped"
	// Masked means that its unit cannot be started.
	Masked State = "masked"
	// Absent means that its unit, manifest, workload or pod is not there.
	Absent State = "absent"
	// Unknown means that it could not be seen.
	Unknown State = "unknown"
)

// Broken reports whether the component should work by now, and does not.
func (s State) Broken() bool { return s == Failing || s == Stopped || s == Masked || s == Absent }

// Component is one part of a node or of the cluster, and its state.
type Component struct {
	// Name is that of its unit, static pod or workload, or else "machine", "Node" or "endpoint".
	Name  string
	Stage rules.Stage
	// Severity is how much it hurts when it is broken.
	Severity rules.Severity
	State    State
	// Reason follows the name in a sentence: "is masked". It is empty for a healthy one.
	Reason string
	// Since is when it entered the state, or zero where that is not known.
	Since    time.Time
	Restarts int
}

// Observation is a Component, with what a diagnosis needs to explain it. Its times are by the node's clock.
type Observation struct {
	Component
	Definition *rules.Component
	// Trouble is set while it is broken, and Excused while it would be but for its grace.
	Trouble, Excused rules.Trouble
	// Doubtful marks a trouble that nothing dates, and that a restart would show too for a moment.
	Doubtful bool
	// Frozen marks a process that a signal has stopped. Its ports take connections, and nothing answers.
	Frozen bool
	// Works marks a shadowed pod that is healthy but for that.
	Works bool
	// From is when its current or last failed run began. Earlier lines do not explain it.
	From time.Time
	// replaced is when a static pod's manifest changed, while the run from before may still be shutting down.
	replaced time.Time

	// Unit is a full name, Workload is KIND/NAMESPACE/NAME, and File is a manifest.
	Unit, Namespace, Pod, Workload, File, Image, Address string
	// Requires is the unit that keeps this one from starting, and NeededBy the component that this one keeps from it.
	Requires, NeededBy string
	// Nodes are those that an observation of the whole cluster is about.
	Nodes   []string
	Details []Detail
}

// Looped reports whether it was restarted often enough to be in a loop. Starting a unit by hand resets the count.
func (o *Observation) Looped() bool { return o.Restarts >= 2 }

// Detail is a measured value.
type Detail struct{ Label, Value string }

func (o *Observation) set(state State, since time.Time, reason string) {
	o.State, o.Since, o.Reason, o.Trouble, o.Doubtful = state, since, reason, "", false
}

func (o *Observation) breaks(state State, trouble rules.Trouble, since time.Time, reason string) {
	o.set(state, since, reason)
	o.Trouble = trouble
}

// excuse takes a broken component for one that is still starting.
func (o *Observation) excuse() {
	if o.State.Broken() {
		o.Excused = o.Trouble
		o.set(Starting, o.Since, o.Reason)
	}
}

func (o *Observation) unseen(why error) { o.set(Unknown, time.Time{}, "cannot be seen: "+why.Error()) }

func (o *Observation) detail(label, format string, args ...any) {
	if value := fmt.Sprintf(format, args...); value != "" {
		o.Details = append(o.Details, Detail{label, value})
	}
}

// A program that rejects its settings exits within seconds, and an API server that has no etcd within twenty.
const (
	staysUp      = 10 * time.Second
	staysUpAgain = 25 * time.Second
	// crashWindow is longer than the kubelet's longest back-off, with the run before it.
	crashWindow = 7 * time.Minute
	// shortRun is the longest that counts as dying soon after the start.
	shortRun = 90 * time.Second
)

// running sets the state of what was started at a time and has not ended.
func (o *Observation) running(started, now time.Time) {
	needed := staysUp
	if o.Restarts > 0 {
		needed = staysUpAgain
	}
	if o.From = started; now.Sub(started) < needed {
		o.set(Starting, started, "has just started")
	} else {
		o.set(Healthy, started, "")
	}
}

// severity orders states from the best.
func severity(o *Observation) int {
	if o.State.Broken() && !o.Doubtful {
		return 4
	}
	if i := slices.Index([]State{Healthy, Unknown, Starting}, o.State); i >= 0 {
		return i
	}
	return 3
}

// merge adds an observation. Of two with one name, such as two pods of a Deployment, the worse counts.
func merge(all []Observation, o Observation) []Observation {
	for i := range all {
		if all[i].Name == o.Name {
			if severity(&o) > severity(&all[i]) {
				all[i] = o
			}
			return all
		}
	}
	return append(all, o)
}
