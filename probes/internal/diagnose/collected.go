package diagnose

import (
	"slices"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/health"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

// Collected is what the objects of an archive or a paste say of a node.
type Collected struct {
	// At is when they were saved. The node's own archive, if it has one, is as of its Measured.
	At time.Time
	// Ready is true if its Node was. HasPods is true if its pods were listed.
	Ready, HasPods bool
}

// collecting is how long a collector may take, and noticing how long a Node may stay Ready with a fault.
const collecting, noticing = 2 * time.Minute, time.Minute

// checkable reports whether there are any facts to put a rule's conditions to.
func (t *timeline) checkable() bool { return t.HasFacts || t.Collected != nil }

// collectedEnd is the time, on a log's own clock, up to which it was saved. It is zero for one that may have been saved apart from the states.
func (t *timeline) collectedEnd(source Source) time.Time {
	switch {
	case source.Reported || t.Measured.IsZero() && strings.HasPrefix(source.Name, "pod/"):
		return t.Collected.At
	case t.inUTC(source) || t.Measured.IsZero():
		return t.Measured
	}
	// Where the zone is not known, the machine's other logs tell.
	return earlier(t.Measured.Add(t.zone), t.localEnd)
}

// readyAfter reports whether the Node was seen to be Ready no earlier than a line.
func (t *timeline) readyAfter(e event) bool {
	together := !t.Measured.IsZero() && t.Measured.Sub(t.Collected.At) <= collecting
	return t.Collected.Ready && (together || !e.Dated() || t.utc(e).Sub(t.Collected.At) <= collecting)
}

// quietSince is how long before the states a line was written. One with no time counts as long ago.
func (t *timeline) quietSince(e event) time.Duration {
	if !e.Dated() && e.Time.IsZero() {
		return 2 * longAgo
	}
	return max(t.since(e), t.Present.Sub(t.utc(e)))
}

// cleared says why the collected states show a run of lines to be over. It is empty if they do not.
func (t *timeline) cleared(s sighting) string {
	if t.Collected == nil {
		return ""
	}
	last, p := s.last(), t.concerned(s)
	quiet := t.quietSince(last)
	healthy, stopped := p != nil && p.State == health.Healthy, quiet > max(collecting, time.Duration(paceFactor*float64(s.Pace)))
	// A table does not date the present run, but the log shows that one followed the last words.
	ranAgain := !s.Revived.IsZero() && quiet-s.Revived.Sub(last.Time) >= calm
	switch {
	case p != nil && p.Works && ranAgain:
		return p.Name + " has started again"
	case p != nil && !healthy:
	case healthy && (ranAgain || last.Dated() && p.Since.After(t.utc(last))):
		return p.Name + " has started again, and is healthy"
	case healthy && stopped && last.Dated():
		return "its lines stopped, and " + p.Name + " went on working"
	case t.Name == "" && s.source.Reported && quiet > longAgo:
		return "its lines stopped long before the collection"
	case !t.readyAfter(last):
	// A container that keeps dying is silent during its back-off.
	case stopped && (!s.Pattern.Dies || healthy || quiet > longAgo || !strings.HasPrefix(s.source.Name, "pod/")):
		return "afterwards the Node was Ready"
	case t.quietSince(event{s.Since, s.source})+s.Lasted > noticing && endsWithProgress(s.Pattern.Rule):
		return "the Node is Ready"
	}
	return ""
}

// endsWithProgress reports whether a rule's fault is one with which no node gets to be Ready.
func endsWithProgress(rule *rules.Rule) bool {
	return rule.Stage != rules.Network && slices.ContainsFunc(rule.Clear, func(c rules.Clear) bool { return c.Passes != "" })
}

// reconcile joins the components that were collected to those that the logs show to be broken.
// A state that was collected decides, and the logs give the words.
func (t *timeline) reconcile(collected []*part) {
	rebuilt := t.parts
	t.parts = collected
	for _, r := range rebuilt {
		i := slices.IndexFunc(collected, r.isSame)
		switch {
		case t.Collected == nil:
		case i < 0 && r.outlivedByStates(), i >= 0 && collected[i].State == health.Healthy && !r.diedLater():
			continue
		case i >= 0 && collected[i].broken() && !collected[i].dying() && !collected[i].dependent():
			continue // its files say more than its words
		case i >= 0 && collected[i].broken():
			r.takeState(collected[i])
			fallthrough
		case i >= 0:
			collected[i] = r
			continue
		}
		t.parts = append(t.parts, r)
	}
}

func (p *part) isSame(collected *part) bool {
	if p.Unit != "" || collected.Unit != "" {
		return p.Unit == collected.Unit || p.Unit == "" && p.Definition.ID == collected.Definition.ID
	}
	return p.Name == collected.Name || p.Definition == collected.Definition && strings.HasPrefix(collected.Name, p.Name+"-") && p.Definition.Programs != "" || slices.ContainsFunc(p.writers, func(w writer) bool {
		return collected.Namespace != "" && collected.writes(w.source.Name, w.program)
	})
}

func (p *part) takeState(collected *part) {
	from := p.From
	if collected.sure() || collected.Definition.Severity != rules.Critical {
		p.Observation, p.confidence = collected.Observation, collected.confidence
	}
	p.From, p.Restarts = from, max(p.Restarts, collected.Restarts)
}

// death is the latest line that shows a rebuilt component to fail.
func (p *part) death() event {
	death, _ := p.unitFailure()
	if death.Text == "" {
		death = p.shown
	}
	for _, w := range p.writers {
		if e := w.at(w.Death.Mark); w.Deaths > 0 && (death.Text == "" || p.node.after(e, death)) {
			death = e
		}
	}
	return death
}

// diedLater reports whether a log goes on past the states, and shows the component to fail there.
func (p *part) diedLater() bool {
	death := p.death()
	return death.Dated() && p.node.Measured.IsZero() && p.node.utc(death).Sub(p.node.Collected.At) > collecting
}

// outlivedByStates reports whether a component that was not itself collected cannot be broken, going by those that were.
func (p *part) outlivedByStates() bool {
	t, death := p.node, p.death()
	if death.Text == "" {
		return false
	}
	ofPod := p.Definition.Kind == rules.StaticPodKind || p.Definition.Kind == rules.AddOnKind || strings.HasPrefix(death.source.Name, "pod/")
	if ofPod && t.Collected.HasPods && t.readyAfter(death) {
		return true // its pod has ended, or is gone
	}
	quiet := t.quietSince(death)
	return t.readyAfter(death) && (quiet > longAgo || quiet > noticing && !ofPod)
}
