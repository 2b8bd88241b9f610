package health

import (
	"time"

	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

// Machine is what is known of one host.
type Machine struct {
	Facts *facts.Scope
	// Measured is the node's time at which its facts were taken, or zero if it has none. Now is its time at present.
	Measured, Now time.Time
	// Unreachable says why there is no connection, and Silent that nothing at all answered at its address.
	Unreachable string
	Silent      bool
	// Node is the name of its Node, if it has one. Cluster is nil while the Nodes are not known.
	Node    string
	Cluster *Cluster
}

// observer measures the components of one machine.
type observer struct {
	Machine
	layout rules.Layout
	boot   time.Time
	// settingUp is true while the node boots or is being set up, and unchanged is the time since that last changed a file.
	settingUp bool
	unchanged time.Duration
	processes map[string]facts.Process
	all       []Observation
}

// Observe returns the components of a machine, in the order of the layout.
func Observe(layout rules.Layout, m Machine) []Observation {
	r := &observer{Machine: m, layout: layout}
	r.machine()
	if !m.Measured.IsZero() {
		// Whatever is unknown is zero, which excuses nothing.
		r.boot, r.unchanged = m.Measured.Add(-r.seconds(facts.Query.Uptime)), r.seconds(facts.Query.UnchangedFor)
		r.settingUp = r.holds(facts.Query.SettingUp)
		r.processes, _ = facts.Get[map[string]facts.Process](m.Facts, facts.Query.Processes)
		r.units()
		r.staticPods()
		r.conditions()
	}
	r.node()
	r.addOns()
	return r.all
}

func (r *observer) seconds(expression string) time.Duration {
	n, _ := r.Facts.Int(expression)
	return time.Duration(n) * time.Second
}

// holds is false for a condition that is empty or unknown.
func (r *observer) holds(condition string) bool {
	if condition == "" {
		return false
	}
	holds, _ := r.Facts.Bool(condition)
	return holds
}

// has reports whether the node has a component. The error says why that cannot be told.
func (r *observer) has(c *rules.Component) (bool, error) {
	if c.When == "" {
		return true, nil
	}
	has, err := r.Facts.Bool(c.When)
	if facts.IsAbsent(err) {
		return false, nil
	}
	return has, err
}

// mayHave is has, with the benefit of the doubt.
func (r *observer) mayHave(c *rules.Component) bool {
	has, err := r.has(c)
	return has || err != nil
}

func observation(c *rules.Component, name string) Observation {
	return Observation{Component: Component{Name: name, Stage: c.Stage, Severity: c.Severity}, Definition: c}
}

// add gives a component its last checks, and the grace of a node that is being set up.
func (r *observer) add(o Observation) {
	const longEnough = 90 * time.Second
	if c := o.Definition; o.State == Healthy && c.Fails != nil && r.holds(c.Fails.Holds) {
		o.breaks(Failing, rules.Unhealthy, o.replaced, c.Fails.Claim)
		if o.Doubtful = true; !o.replaced.IsZero() {
			o.excuse()
		}
	} else if o.State == Healthy && c.Doubt != nil && r.holds(c.Doubt.Holds) {
		o.set(Unknown, o.Since, "runs, but "+c.Doubt.Claim)
	}
	if r.settingUp && (o.Trouble != rules.Crashing && o.Trouble != rules.Failed || r.unchanged < longEnough) && o.Definition.Kind != rules.JobKind {
		o.excuse()
	}
	r.all = merge(r.all, o)
}

// frozen finds a program that a signal has stopped. To systemd and the kubelet it is still running.
func (r *observer) frozen(o *Observation, program string) {
	if o.State == Healthy && r.processes[commOf(program)].Frozen {
		o.breaks(Failing, rules.Stuck, time.Time{}, "hangs: a signal has stopped its process")
		o.Frozen = true
	}
}

// commOf cuts a program's name as the kernel does.
func commOf(program string) string { return program[:min(len(program), 15)] }

func (r *observer) machine() {
	o := observation(r.layout.First(rules.MachineKind, r.mayHave), "machine")
	node, registered := r.Cluster.node(r.Node)
	switch {
	case !r.Measured.IsZero():
		o.set(Healthy, time.Time{}, "")
	case !r.Silent || registered && node.Status != statusUnknown:
		o.set(Unknown, time.Time{}, "is not being read")
	default:
		o.breaks(Failing, rules.Down, node.LastTransitionTime.Time, "does not answer")
		o.detail("SSH", "%s", r.Unreachable)
		o.detail("Node", "%s", node.Message)
		o.Doubtful = !registered
	}
	r.all = append(r.all, o)
}

func (r *observer) conditions() {
	for _, c := range r.layout.Components {
		if c.Kind != rules.ConditionKind || !r.holds(c.When) {
			continue
		}
		o := observation(c, c.ID)
		o.Address, _ = r.Facts.Text(c.Address) // it only helps to find lines
		o.set(Healthy, time.Time{}, "")
		if _, err := r.Facts.Bool(c.Fails.Holds); err != nil {
			o.unseen(err)
		}
		r.add(o)
	}
}

// node adds the machine's Node.
func (r *observer) node() {
	c := r.layout.First(rules.NodeKind, r.mayHave)
	if c == nil {
		return
	}
	o := observation(c, "Node")
	node, registered := r.Cluster.node(r.Node)
	switch {
	case registered:
		node.observe(&o, r.Now, r.Cluster.collected)
	case !r.holds(facts.Query.BelongsToCluster):
		return
	case r.Cluster == nil || r.Cluster.nodes == nil:
		o.set(Unknown, time.Time{}, "cannot be seen: the API is not being read")
	case r.holds(c.Expected):
		o.breaks(Absent, rules.Missing, time.Time{}, "is not in the cluster")
	default:
		o.set(Starting, time.Time{}, "has yet to register")
	}
	r.add(o)
}
