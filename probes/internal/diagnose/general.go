package diagnose

import (
	"cmp"
	"slices"

	"github.com/kbtui/kbtui/probes/internal/health"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

// loggedReasons word the troubles that a general rule's lines can show.
var loggedReasons = map[rules.Trouble]string{rules.Crashing: "keeps crashing", rules.Refused: "runs, but is refused its work"}

// generalFaults judges a general rule's lines, those of each measured component apart. Lines that
// show a trouble outweigh a measurement, which may have caught the component between two crashes.
func generalFaults(rule *rules.Rule, node *timeline, runs []sighting) (faults []*fault) {
	byPart := map[*part][]sighting{}
	for _, s := range runs {
		p := node.concerned(s)
		if p != nil && (p.State == health.Unknown || p.node != node) {
			p = nil
		}
		byPart[p] = append(byPart[p], s)
	}
	for _, p := range append([]*part{nil}, node.parts...) {
		if len(byPart[p]) == 0 {
			continue
		}
		f := judge(rule, node, p, byPart[p])
		switch {
		case f == nil:
			continue
		case p == nil:
		case p.broken() && p.Trouble == rule.State:
			if p.fault = f; !p.sure() && f.sure() {
				p.confidence = Likely
			}
		case f.status == Resolved:
		case rule.State == rules.Crashing && p.startedByHand():
			if !f.sure() {
				continue
			}
			f.status, f.ended = Resolved, p.Name+" has started again, and is healthy"
			node.endings[f.id()] = f.ended
		case p.broken() && (p.Trouble != rules.Unhealthy || !f.sure()):
			continue
		case p.Excused == rule.State: // the measurement has seen the same, and knows why it may pass
			f.confidence = Possible
		case f.sure():
			p.State, p.Trouble, p.Reason, p.confidence, p.fault = health.Failing, rule.State, loggedReasons[rule.State], Likely, f
			p.Since = node.utc(event{f.sightings[0].Since, f.sightings[0].source})
			if rule.State == rules.Refused {
				if p.weighRefusal(); !p.sure() {
					f.confidence = Possible
				}
			}
		}
		faults = append(faults, f)
	}
	return faults
}

// weighRefusal judges a lasting refusal by what the component needs. While any of that is starting, it proves
// nothing. Otherwise it ends the doubt about what was seen broken, since a restart would have been over sooner.
func (p *part) weighRefusal() {
	chain := []*part{p}
	for i := 0; i < len(chain); i++ {
		for needed := range chain[i].needs {
			if needed.node == p.node && needed.broken() && needed.Doubtful && !needed.sure() && !slices.Contains(chain, needed) {
				chain = append(chain, needed)
			}
		}
	}
	if slices.ContainsFunc(chain, (*part).awaitsDependency) {
		p.confidence = Possible
		return
	}
	for _, one := range chain {
		one.confidence = Likely
	}
}

// reportParts gives each broken component its fault, and returns the node's faults with those that are new.
func (t *timeline) reportParts(set *rules.Set, faults []*fault) []*fault {
	for _, p := range t.parts {
		if !p.broken() {
			continue
		}
		if p.fault == nil {
			i := slices.IndexFunc(faults, func(f *fault) bool { return f.rule.ID == p.Definition.ReportedAs[p.Trouble] && f.sure() && !f.warns() })
			if i >= 0 {
				p.fault, faults[i].part = faults[i], p
				continue
			}
			// With its rule switched off, it still links what it needs to what it causes.
			p.fault = &fault{rule: set.General(p.Trouble), node: t, part: p}
			if p.fault.rule == nil {
				p.fault.rule, p.fault.hidden = &rules.Rule{State: p.Trouble}, true
			}
			faults = append(faults, p.fault)
		}
		p.fault.status, p.fault.confidence, p.fault.ended = Active, p.confidence, ""
	}
	// That something does not work is worth saying only where nothing says more.
	saysMore := slices.ContainsFunc(faults, func(f *fault) bool {
		return f.sure() && !f.hidden && f.foreseen == nil && f.rule.State != rules.Unhealthy && f.severity() == rules.Critical
	})
	for _, f := range faults {
		f.hidden = f.hidden || saysMore && f.rule.State == rules.Unhealthy
	}
	return faults
}

// reports reports whether a broken component is to be reported under a rule.
func (t *timeline) reports(rule *rules.Rule) bool {
	return slices.ContainsFunc(t.parts, func(p *part) bool { return p.sure() && p.Definition.ReportedAs[p.Trouble] == rule.ID })
}

// general reports whether the fault is that of a component, with no rule of its own.
func (f *fault) general() bool { return f.part != nil && f.rule.State != "" }

// id is the same for the faults that make one finding.
func (f *fault) id() string {
	if f.general() {
		return f.rule.ID + "/" + f.part.Name
	}
	return f.rule.ID
}

func (f *fault) title() string {
	if f.general() && f.part.fault == f {
		return f.part.title()
	}
	if f.general() && f.status == Resolved && f.episode.Title != "" {
		return f.episode.Title
	}
	if f.general() {
		return f.part.Name + " " + loggedReasons[f.rule.State]
	}
	if f.foreseen != nil {
		return cmp.Or(f.foreseen.Title, f.rule.Title)
	}
	if titles := f.namedTitles(); len(titles) == 1 {
		return titles[0]
	}
	return f.rule.Title
}

// namedTitles has a title for each thing that the fault's lines name, if its rule words one.
func (f *fault) namedTitles() (titles []string) {
	if f.rule.Named == "" {
		return nil
	}
	for _, s := range f.sightings {
		if title, err := f.rule.Named.Fill(f.node.Facts.About(s.Subject).ShownText); err == nil {
			titles = appendNew(titles, title)
		}
	}
	return titles
}

func (f *fault) stage() rules.Stage {
	if f.general() {
		return f.part.Stage
	}
	return f.rule.Stage
}

func (f *fault) severity() rules.Severity {
	switch {
	case f.general() && f.part.Definition != nil:
		return f.part.Definition.Severity
	case f.warns():
		return rules.Warning
	case f.foreseen != nil:
		return rules.Critical
	}
	return f.rule.Severity
}
