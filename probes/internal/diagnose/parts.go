package diagnose

import (
	"slices"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/health"
	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

// doubtLasts is how long a trouble that nothing dates must be seen before it counts. A restart is over sooner.
const doubtLasts = 20 * time.Second

// part is one component of a node, as this diagnosis judges it.
type part struct {
	health.Observation
	node *timeline
	// confidence is set while it is broken, and fault then reports that.
	confidence Confidence
	fault      *fault
	// rebuilt is true where saved logs show the state. It then has writers, and complained holds the lines of one that only complains.
	rebuilt    bool
	writers    []writer
	complained []quoted
	// written has the log and the program of each writer.
	written map[[2]string]bool
	// shown is the line in which systemctl, kubectl or the kubelet gives the state, if there is one.
	shown event
}

func (p *part) broken() bool { return p.State.Broken() }

func (p *part) sure() bool { return p.broken() && p.confidence != Possible }

// startedByHand reports whether a unit works, and is not in a loop of systemd's restarts.
func (p *part) startedByHand() bool {
	return p.Unit != "" && !p.rebuilt && p.State == health.Healthy && !p.Looped()
}

// dying reports whether the program itself ends, or never gets to start, so that its own last words say why.
func (p *part) dying() bool {
	return p.Trouble == rules.Crashing || p.Trouble == rules.Failed || p.Trouble == rules.Blocked
}

// dependent reports whether the trouble is one that a broken dependency can cause. Nothing masks a unit or moves a manifest.
func (p *part) dependent() bool {
	switch p.Trouble {
	case rules.Down, rules.Stopped, rules.Shadowed, rules.Blocked:
		return false
	case rules.Missing:
		return p.Definition.Kind != rules.StaticPodKind
	}
	return true
}

// needs yields what the component depends on: on its node, and among the cluster's workloads.
func (p *part) needs(yield func(*part) bool) {
	for other := range p.node.partsInReach {
		byRole := p.dependent() && slices.Contains(p.Definition.Needs, other.Definition.ID) &&
			(len(other.Nodes) == 0 || slices.Contains(other.Nodes, p.node.Name))
		if other != p && (byRole || p.Requires != "" && other.Unit == p.Requires) && !yield(other) {
			return
		}
	}
}

// partsInReach yields the node's components, and then the cluster's.
func (t *timeline) partsInReach(yield func(*part) bool) {
	for _, p := range t.parts {
		if !yield(p) {
			return
		}
	}
	if t.cluster != nil && t.cluster != t {
		t.cluster.partsInReach(yield)
	}
}

// judgeParts takes the measured components, and weighs each broken one against what was seen of it before.
func (t *timeline) judgeParts(set *rules.Set) {
	all := make([]part, len(t.Components))
	for i, o := range t.Components {
		all[i] = part{Observation: o, node: t}
		t.parts = append(t.parts, &all[i])
	}
	for _, p := range t.parts {
		before := t.History.open(componentKey + p.Name)
		switch {
		case p.State == health.Starting && before.Sure && (before.Trouble == rules.Crashing || before.Trouble == p.Excused):
			// One good start is no recovery. What explained the crash has ended by itself, so this only waits to see it stay up.
			p.State, p.Trouble, p.Reason, p.From, p.confidence = health.Failing, before.Trouble, before.Reason, before.From, Confirmed
			if !before.Root {
				p.confidence = Possible
			}
		case !p.broken():
		// Many a cluster that was collected for another reason has a dashboard that crashes.
		case t.Collected != nil && p.Definition.Severity != rules.Critical:
			p.confidence = Possible
		case p.Doubtful && !before.Sure && !p.outlastedDoubt(set, before), !before.Root && p.awaitsDependency():
			p.confidence = Possible
		default:
			p.confidence = Confirmed
		}
	}
}

func (p *part) awaitsDependency() bool {
	for other := range p.needs {
		if other.State == health.Starting {
			return true
		}
	}
	return false
}

// outlastedDoubt reports whether a trouble has been seen for long enough. At first sight, only the logs can show that.
func (p *part) outlastedDoubt(set *rules.Set, before Episode) bool {
	t := p.node
	if p.Trouble == rules.Down {
		return false // judgeMachines decides
	}
	// The kubelet may wait long for an old pod to end, and then says nothing.
	if p.File != "" && !p.Since.IsZero() {
		return len(p.complaints()) > 0
	}
	seen := t.Measured
	if seen.IsZero() || p.Definition.Kind == rules.AddOnKind {
		seen = t.Present
	}
	return !before.Noticed.IsZero() && seen.Sub(before.Noticed) >= doubtLasts || !slices.Contains(t.History.Healthy, p.Name) && p.repeatedlyLogged(set)
}

// judgeMachines decides whether a silent machine is down, where the API does not say. The fault may as well
// lie between kbtui and the machine, so others must answer, and it must have been reached before or be missed by the cluster.
func judgeMachines(nodes []*timeline) {
	var silent []*part
	answers, missed := false, false
	for _, t := range nodes {
		answers = answers || !t.Measured.IsZero()
		for _, p := range t.parts {
			if p.Trouble == rules.Down && p.Doubtful {
				silent = append(silent, p)
			}
			missed = missed || p.broken() && (p.Definition.Kind == rules.ConditionKind || p.Stage == rules.ControlPlane && p.Trouble != rules.Down)
		}
	}
	for _, p := range silent {
		if answers && (missed || slices.Contains(p.node.History.Healthy, p.Name)) {
			p.confidence = Likely
		}
	}
}

// writes reports whether a log, or a program's lines in a shared one, are the component's own.
func (p *part) writes(source, program string) bool {
	if p.rebuilt {
		return p.written[[2]string{source, program}]
	}
	if pod, isPod := strings.CutPrefix(source, "pod/"); isPod {
		return p.Namespace != "" && strings.HasPrefix(pod, p.Namespace+"/"+p.Name+"-")
	}
	if unit, isUnit := strings.CutPrefix(source, "journal/"); isUnit {
		return unit == p.Unit
	}
	return (p.Namespace == "" || p.node.Collected != nil) && p.Definition.Runs(program)
}

// namedIn reports whether a line names the component's pod, workload, manifest, image or address.
func (p *part) namedIn(text string) bool {
	has := func(name string) bool { return name != "" && strings.Contains(text, name) }
	return has(p.Address) || p.Namespace != "" && (has(p.Namespace+"/"+p.Name) || has(p.File) || has(p.Image) || has("/"+p.Name+":"))
}

// longest returns the component that fits, or nil. Of cilium and cilium-operator, both may.
func (t *timeline) longest(fits func(*part) bool) (best *part) {
	for p := range t.partsInReach {
		// The cluster's entry for a workload counts before a node's only when that lacks a pod.
		if fits(p) && (best == nil || len(p.Name) > len(best.Name) && p.Namespace != "" || p.Name == best.Name && p.broken() && !best.broken()) {
			best = p
		}
	}
	return best
}

// writer returns the component that wrote a line, or nil.
func (t *timeline) writer(e event) *part {
	return t.longest(func(p *part) bool { return p.writes(e.source.Name, e.Program) })
}

// blamed returns the pod or workload of which a line says why it cannot run, or nil.
func (t *timeline) blamed(e event) *part {
	text := e.Text[:min(len(e.Text), maxScanned*4)]
	if p := t.longest(func(p *part) bool { return p.Namespace != "" && p.namedIn(text) }); p != nil && t.layout.Blames(text) {
		return p
	}
	return nil
}

// concerned returns the component that a run of lines is about, or nil.
func (t *timeline) concerned(s sighting) *part {
	if program := s.Subject["program"]; program != "" {
		return t.longest(func(p *part) bool {
			return p.Name == program || p.Unit == program+".service" || p.Definition.Kind == rules.UnitKind && p.Definition.Runs(program)
		})
	}
	if p := t.blamed(s.last()); p != nil {
		return p
	}
	return t.writer(s.last())
}

// explained returns the component, not yet healthy, whose trouble a run of lines gives the reason for, or nil.
func (t *timeline) explained(s sighting) *part {
	last := s.last()
	if len(t.Components) == 0 || s.Pattern.Kind == rules.Hint || s.Pattern.Rule.State != "" {
		return nil
	}
	// The kubelet's complaints about a pod that crashes only repeat that it does.
	if p := t.blamed(last); p != nil && p.State != health.Healthy && p.State != health.Unknown && !s.Pattern.Rule.Symptom && p.within(last) {
		return p
	}
	if p := t.writer(last); p != nil && p.dying() && (s.Pattern.Dies || p.diedOf(last)) {
		return p
	}
	return nil
}

// within reports whether a line is of the component's current or last failed run.
func (p *part) within(e event) bool {
	const rounding = 2 * time.Second
	if p.node.Collected != nil && (e.Clock == logs.NoClock || p.rebuilt && p.From.IsZero()) {
		return true
	}
	if p.From.IsZero() {
		return p.node.Present.Sub(p.node.utc(e)) < time.Hour
	}
	return !p.node.utc(e).Before(p.From.Add(-rounding))
}

// subject is what the rules' advice may say of the component.
func (p *part) subject() map[string]string {
	subject := map[string]string{}
	for name, value := range map[string]string{
		"component": p.Name, "program": p.Name, "unit": p.Unit, "namespace": p.Namespace, "pod": p.Pod,
		"workload": p.Workload, "file": p.File, "needed-by": p.NeededBy,
	} {
		if value != "" {
			subject[name] = value
		}
	}
	if p.Pod != "" {
		subject["container"], subject["log"] = p.Name, "/var/log/pods/"+p.Namespace+"_"+p.Pod+"_*"
	}
	if p.State == health.Masked {
		subject["masked"] = "yes"
	}
	return subject
}

func (p *part) title() string {
	name := p.Name
	switch kind := p.Definition.Kind; {
	case kind == rules.MachineKind || kind == rules.NodeKind || name == "kubelet":
		name = "the " + name
	case kind == rules.ConditionKind:
		name = "the API " + name
	case p.NeededBy != "":
		name += ", which " + p.NeededBy + " needs,"
	}
	return name + " " + p.Reason
}
