package diagnose

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

// noLongerTrue and the claim of a check that says no word why a fault has ended.
const noLongerTrue = "no longer true: "

// fault is one rule on one node.
type fault struct {
	rule       *rules.Rule
	node       *timeline
	status     Status
	confidence Confidence
	ended      string
	// sightings are the runs of lines that the verdict rests on, the most telling first.
	sightings []sighting
	// lastWords are those of a program that keeps dying.
	lastWords []event
	checks    []Check
	// part is the component that the fault reports, and explains are those whose trouble its lines give the reason for.
	part     *part
	explains []*part
	episode  Episode
	// foreseen is set for a fault that preflight checks have found.
	foreseen *foresight
	// triggered is set where the rule's condition has found it, whatever the logs say.
	triggered bool
	// hidden is set where another fault says more, and dismissed where the operator has set this one aside.
	hidden, dismissed bool
	// In saved logs, vague marks a fault that shows that something failed and not why, and reasoned a general one that quotes why.
	vague, reasoned bool

	// causes are the active faults that explain this one, and effects those that it explains. Either may hold one twice.
	causes, effects []*fault
}

func (f *fault) sure() bool { return f.status == Active && f.confidence != Possible }

// failing reports whether there is more than a hint of the fault.
func (f *fault) failing() bool {
	return f.sure() || slices.ContainsFunc(f.sightings, func(s sighting) bool { return s.Pattern.Kind != rules.Hint })
}

// scope returns the node's facts, with the subject that the fault's lines name.
func (f *fault) scope() *facts.Scope {
	subject := map[string]string{}
	if f.general() {
		subject = f.part.subject()
	} else if f.foreseen != nil {
		subject = maps.Clone(f.foreseen.subject)
	}
	for _, s := range f.sightings {
		for name, value := range s.Subject {
			subject[name] = cmp.Or(subject[name], value)
		}
	}
	return f.node.Facts.About(subject)
}

func faultsOf(set *rules.Set, node *timeline) []*fault {
	runs := node.runsByRule()
	var faults []*fault
	// The general rules come first, since their lines may show a component to be broken.
	for _, rule := range set.Rules {
		if rule.State != "" && len(runs[rule]) > 0 {
			faults = append(faults, generalFaults(rule, node, runs[rule])...)
		}
	}
	for _, rule := range set.Rules {
		if rule.State != "" {
			continue
		}
		if f := node.foresee(rule, judge(rule, node, nil, runs[rule])); f != nil {
			faults = append(faults, f)
		}
	}
	return faults
}

// judge returns the rule's fault on a node, or nil where there is nothing to say. about is set for a general rule's lines of one component.
func judge(rule *rules.Rule, node *timeline, about *part, runs []sighting) *fault {
	if len(runs) > 0 && slices.ContainsFunc(rule.Needed, func(p *rules.Pattern) bool { return !node.shows(p) }) {
		runs = nil
	}
	triggered := false
	asked := rule.Of == rules.OfEither || (rule.Of == rules.OfCluster) == (node.Name == "") || len(runs) > 0
	if node.checkable() && rule.When != "" && asked {
		triggered, _ = node.Facts.Bool(rule.When) // unknown triggers nothing
		triggered = triggered || node.reports(rule)
	}
	if len(runs) == 0 && !triggered {
		return nil
	}
	f := &fault{rule: rule, node: node, part: about, triggered: triggered}
	node.judged[f.id()] = runs
	f.readLines(runs)
	agreed, against := f.ask()

	switch outlived := f.outlived(agreed); {
	case agreed && (triggered || f.sure() && outlived == ""):
		f.status, f.confidence, f.ended = Active, Confirmed, ""
	case f.status != Active:
	case against != "" && !f.newerThanFacts():
		f.status, f.ended = Resolved, noLongerTrue+against
	case outlived != "":
		f.status, f.ended = Resolved, outlived
	}
	if f.status == Resolved && f.ended != "" {
		node.endings[f.id()] = f.ended
	}
	// What never outlasted its grace and is over was only start-up.
	if f.status == Resolved && f.confidence == Possible {
		return nil
	}
	return f
}

// readLines sets the fault's status and confidence from the logs alone.
func (f *fault) readLines(runs []sighting) {
	type weighed struct {
		sighting
		verdict
	}
	var all []weighed
	before := f.node.History.find(f.id())
	for _, s := range runs {
		if !f.rule.QuoteLastError || !f.node.knowsLastWords(s) {
			all = append(all, weighed{s, f.node.weighAgain(s, before)})
		}
	}
	slices.SortStableFunc(all, func(a, b weighed) int {
		return cmp.Or(first(a.ended == "", b.ended == ""), first(a.sure, b.sure), cmp.Compare(a.Pattern.Kind, b.Pattern.Kind),
			f.node.utc(b.last()).Compare(f.node.utc(a.last())))
	})
	f.status, f.confidence = Resolved, Possible
	if len(all) == 0 {
		return
	}
	if f.ended = all[0].ended; f.ended == "" {
		f.status = Active
	}
	if all[0].sure {
		f.confidence = Likely
		f.vague = f.rule.Symptom && f.node.logsOnly() && all[0].Pattern.Kind == rules.Decisive && f.node.layout.IsVague(all[0].Last.Message())
	}
	for _, w := range all {
		if (w.ended == "") == (f.status == Active) {
			f.sightings = append(f.sightings, w.sighting)
			if w.explains != nil && f.status == Active && !slices.Contains(f.explains, w.explains) {
				f.explains = append(f.explains, w.explains)
			}
			if words, ok := f.node.lastWordsOf(w.sighting); ok && f.rule.QuoteLastError {
				f.lastWords = append(f.lastWords, words.event)
			}
		}
	}
}

// ask puts the rule's checks to the live system. They have agreed if every one
// that is needed says yes and none says no; against is the first claim that is false.
func (f *fault) ask() (agreed bool, against string) {
	if !f.node.checkable() {
		return false, ""
	}
	agreed = f.rule.Checked()
	scope := f.scope()
	for _, check := range f.rule.Checks {
		result := Check{Node: f.node.Name, Claim: check.Claim, Answer: Yes}
		switch holds, err := scope.Bool(check.Holds); {
		case err != nil:
			result.Answer, result.Reason = Unknown, safeReason(err)
			agreed = agreed && check.Veto
		case !holds:
			result.Answer, agreed, against = No, false, cmp.Or(against, check.Claim)
		}
		f.checks = append(f.checks, result)
	}
	return agreed, against
}

// newerThanFacts reports whether the fault began after the node was last measured, so that no check can speak against it yet.
func (f *fault) newerThanFacts() bool {
	return f.node.HasFacts && !f.node.Measured.IsZero() && !slices.ContainsFunc(f.sightings, func(s sighting) bool {
		return !s.Since.Time.After(f.node.Measured) || !s.exact()
	})
}

// first orders what is true before what is false.
func first(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// safeReason words an error for a person. It may quote what a node or the API sent.
func safeReason(err error) string {
	if key, missing := strings.CutPrefix(err.Error(), "no such key: "); missing {
		return "no value is known for " + logs.Clean(key)
	}
	return logs.Clean(err.Error())
}
