package diagnose

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kbtui/kbtui/probes/internal/rules"
)

// Preflight is how a node's preflight checks have gone, but for those that are findings.
type Preflight struct {
	Passed int
	// Unanswered are those that could go either way, one for each reason.
	Unanswered []Unanswered
}

// Unanswered is some preflight checks, by their rules, and why they have no answer.
type Unanswered struct {
	Rules  []string
	Reason string
}

func (p *Preflight) leaveOpen(rule *rules.Rule, why error) {
	reason := safeReason(why)
	i := slices.IndexFunc(p.Unanswered, func(u Unanswered) bool { return u.Reason == reason })
	if i < 0 {
		i, p.Unanswered = len(p.Unanswered), append(p.Unanswered, Unanswered{Reason: reason})
	}
	p.Unanswered[i].Rules = appendNew(p.Unanswered[i].Rules, rule.ID)
}

// foresight is what a rule's preflight checks have found on one node.
type foresight struct {
	// Preflight is the first of them that blocks, or else the first.
	*rules.Preflight
	blocks  bool
	subject map[string]string
	fixes   []string
	checks  []Check
}

// foresee puts a rule's preflight checks to the node. observed is its fault as judge has it, which stays where it says as much.
func (t *timeline) foresee(rule *rules.Rule, observed *fault) *fault {
	if len(rule.Preflight) == 0 || len(t.Tasks) == 0 { // the usual case, in which nothing need be allocated
		return observed
	}
	found := foresight{subject: map[string]string{}}
	for i := range rule.Preflight {
		p := &rule.Preflight[i]
		if (p.Of == rules.OfCluster) != (t.Name == "") || !slices.ContainsFunc(p.Before, t.awaits) {
			continue
		}
		switch holds, err := t.Facts.Bool(p.Holds); {
		case err != nil:
			t.preflight.leaveOpen(rule, err)
		case !holds:
			t.preflight.Passed++
		default:
			found.add(t, rule, p)
		}
	}
	confirmed := observed != nil && observed.status == Active && observed.confidence == Confirmed
	if found.Preflight == nil || observed != nil && observed.sure() && rule.Severity == rules.Critical && (confirmed || !found.blocks) || confirmed && !found.blocks {
		return observed
	}
	f := &fault{rule: rule, node: t, status: Active, confidence: Confirmed, foreseen: &found, checks: found.checks}
	if found.subject[rules.Foreseen] = strings.Join(found.fixes, ","); observed != nil && observed.status == Active {
		f.sightings, f.explains = observed.sightings, observed.explains
	}
	return f
}

func (t *timeline) awaits(task rules.Task) bool { return slices.Contains(t.Tasks, task) }

// add takes in a check that holds. One of which it cannot be told whether it blocks is a warning, and has no answer either.
func (f *foresight) add(t *timeline, rule *rules.Rule, p *rules.Preflight) {
	blocks, err := t.Facts.Bool(cmp.Or(p.Blocks, "true"))
	if err != nil {
		t.preflight.leaveOpen(rule, err)
	}
	if f.Preflight == nil || blocks && !f.blocks {
		f.Preflight, f.blocks = p, blocks
	}
	for name, expression := range p.Subject {
		value, _ := t.Facts.Text(expression) // advice has words for what is unknown
		f.subject[name] = cmp.Or(f.subject[name], value)
	}
	maps.DeleteFunc(f.subject, func(_, value string) bool { return value == "" })
	f.fixes = append(f.fixes, p.Fixes...)
	f.checks = append(f.checks, Check{Node: t.Name, Claim: fill(p.Claim, t.Facts.About(maps.Clone(f.subject))), Answer: Yes})
}

// warns reports whether preflight checks have found the fault, and that it stops nothing.
func (f *fault) warns() bool { return f.foreseen != nil && !f.foreseen.blocks }

// onlyForeseen is false for a foreseen fault that has struck already, as its lines or a component may show.
func (f *fault) onlyForeseen() bool {
	return f.foreseen != nil && !f.foreseen.Already && (f.warns() || len(f.sightings) == 0 && f.part == nil)
}

// sift leaves out of a node's faults what would distract. Asked for the preflight checks, that is what is over, and what a fresh machine
// shows of earlier attempts. Otherwise it is the preflight checks of a machine whose provisioning has failed before it could meet them.
func (t *timeline) sift(faults []*fault) []*fault {
	fresh := t.awaits(rules.Install) && t.Name != ""
	if t.Checking {
		for _, f := range faults {
			earlier := fresh && f.foreseen == nil && (f.confidence != Confirmed || rules.StageOrder(f.stage()) >= rules.StageOrder(rules.Kubelet))
			f.hidden = f.hidden || f.status == Resolved || earlier
		}
		// A broken component keeps its fault, to be linked.
		return slices.DeleteFunc(faults, func(f *fault) bool { return f.hidden && f.part == nil })
	}
	if fresh && slices.ContainsFunc(faults, func(f *fault) bool { return f.sure() && f.stage() == rules.CloudInit }) {
		return slices.DeleteFunc(faults, (*fault).onlyForeseen)
	}
	return faults
}
