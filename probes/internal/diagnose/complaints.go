package diagnose

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/match"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

var (
	eventPod     = regexp.MustCompile(`Warning +\w+ +pod/([\w.-]+)`)
	lastingEvent = regexp.MustCompile(`Warning .*\(x\d\d+ over (\d+[hd]|([5-9]|\d\d+)m)`)
)

// complaint is an error or a warning that no rule knows, and that a saved log does not show to be over.
type complaint struct {
	event
	writer writer
	count  int
	// lasting is true when it has gone on for longer than a start takes.
	lasting, vague, blames bool
	// blocks is true for a symptom's line, which may end in a reason that its rule does not know.
	blocks bool
}

func (f *fault) namesCause() bool {
	return f.sure() && !f.rule.Symptom && f.severity() == rules.Critical
}

// addComplaining adds the component with the most telling complaint, where no rule and no death says what is wrong with a node.
// That is a likely fault if the complaint lasts while the node is stuck, and otherwise a possible one.
func (t *timeline) addComplaining(set *rules.Set, faults []*fault, common loggedByReady) {
	stuck := slices.ContainsFunc(t.parts, (*part).sure) || slices.ContainsFunc(faults, func(f *fault) bool { return f.sure() && f.rule.Symptom })
	if t.Collected != nil && t.Collected.Ready {
		return
	}
	all := slices.DeleteFunc(t.complaints(set, common), func(c complaint) bool {
		return t.rebuiltFrom(c.writer) || t.haltedBefore(c.writer.definition) ||
			!stuck && !t.excerpted() && (!c.lasting || c.writer.definition.Kind == rules.ProgramKind)
	})
	if len(all) == 0 || slices.ContainsFunc(t.parts, func(p *part) bool { return p.sure() && p.givesReason() }) {
		return
	}
	best := all[0]
	troubled := len(t.parts) > 0 || slices.ContainsFunc(faults, func(f *fault) bool { return f.status == Active })
	if best.vague && troubled {
		return
	}
	p := t.newPart(best.writer.name, best.writer.definition, []writer{best.writer})
	p.is(rules.Complaining, "logs an error that no rule knows")
	if pod := eventPod.FindStringSubmatch(best.Text); pod != nil && t.layout.Running(t.workloadOf(pod[1])) != nil {
		p = t.newPart(t.workloadOf(pod[1]), t.layout.Running(t.workloadOf(pod[1])), nil)
		p.is(rules.Complaining, "has a warning event that no rule knows")
	} else if p.Name == best.source.Name {
		p.Reason = "shows an error that no rule knows"
	} else if best.count > 1 {
		p.Reason = "keeps logging an error that no rule knows"
	}
	// An event that has repeated for minutes is itself a sign of being stuck, in a table that someone picked.
	if p.confidence = Possible; stuck && best.lasting || t.excerpted() && lastingEvent.MatchString(best.Text) {
		p.confidence = Likely
	}
	for _, c := range all[:min(len(all), maxWords)] {
		p.complained = append(p.complained, quoted{c.event, t})
	}
	t.parts = append(t.parts, p)
}

// haltedBefore reports whether a component of an earlier stage is surely broken, in a way that no other's error brings about.
// A program's error still counts: it may be the script that should have started the others.
func (t *timeline) haltedBefore(writer *rules.Component) bool {
	return writer.Kind != rules.ProgramKind && slices.ContainsFunc(t.parts, func(p *part) bool {
		return p.sure() && !p.dependent() && rules.StageOrder(p.Stage) < rules.StageOrder(writer.Stage)
	})
}

// complaints returns those of the node, the most telling first.
func (t *timeline) complaints(set *rules.Set, common loggedByReady) (all []complaint) {
	const repeats, startTakes, fresh = 3, time.Minute, 2 * time.Minute
	// The kubelet reports on all the others, so their own words say more.
	relays := func(c complaint) bool { return c.writer.definition.ID == "kubelet" && !c.blames }
	ready := t.passed(set, rules.Network)
	for _, w := range t.writers() {
		for _, groups := range []map[string]*match.ErrorGroup{w.source.Errors, w.source.Warnings} {
			for template, group := range groups {
				e := w.at(group.Last)
				if e.Program != w.program || t.since(e) > fresh || w.source.Lines-e.Index > startUpLines && group.Count < repeats ||
					w.diedAfter(e) || continuesKnown(e) {
					continue
				}
				c := complaint{event: e, writer: w, count: group.Count, vague: t.layout.IsVague(e.Message()), blames: t.layout.Blames(e.Text)}
				c.lasting = c.count >= repeats && e.Dated() && !group.First.IsZero() && e.Time.Sub(group.First) >= startTakes || lastingEvent.MatchString(e.Text)
				if (!ready || c.lasting && !relays(c)) && !t.advanced(set, e, rules.Joined) && !common.byOtherThan(t, template) {
					all = append(all, c)
				}
			}
		}
		for _, run := range w.source.Runs {
			s, e := sighting{run, w.source}, w.at(run.Last)
			if rule := run.Pattern.Rule; rule.Symptom && rule.State == "" && e.Program == w.program && e.Level == logs.Error &&
				!t.layout.IsVague(e.Message()) && t.weigh(s, time.Time{}).ended == "" {
				all = append(all, complaint{event: e, writer: w, count: run.Count, blocks: true})
			}
		}
	}
	slices.SortFunc(all, func(a, b complaint) int {
		return cmp.Or(first(!a.vague, !b.vague), first(a.lasting, b.lasting), first(a.Weight() >= logs.Failure, b.Weight() >= logs.Failure),
			first(!a.writer.foreign, !b.writer.foreign), first(!relays(a), !relays(b)), first(a.blocks, b.blocks), first(a.count > 1, b.count > 1),
			cmp.Compare(rules.StageOrder(a.writer.definition.Stage), rules.StageOrder(b.writer.definition.Stage)),
			cmp.Compare(a.source.Name, b.source.Name), cmp.Compare(b.Index, a.Index))
	})
	return all
}

// diedAfter reports whether a line is of a run that has ended. The death is then what counts, or the recovery from it.
func (w writer) diedAfter(e event) bool {
	for name, unit := range w.source.Units {
		if match.UnitRuns(name, w.name) && unit.Failure.Index > e.Index && unit.Started.Text != "" {
			return true
		}
	}
	led := e.Level == logs.Error && e.Index < w.Death.Index && e.Near(w.Death.Mark) && w.Revived.Text == ""
	return w.Deaths > 0 && w.Death.Index >= e.Index && !led
}

// excerpted reports whether the node's logs are so short that someone must have picked them for what they say.
func (t *timeline) excerpted() bool {
	const short = 500
	return t.lines <= short
}

// continuesKnown reports whether a line is the rest of a message that a rule knows.
func continuesKnown(e event) bool {
	return e.Level == logs.Info && slices.ContainsFunc(e.source.Runs, func(run *match.Run) bool {
		return run.Last.Index == e.Index-1 && strings.HasSuffix(run.Last.Text, ":")
	})
}

// passed reports whether the node's logs show it to have passed a stage at any time.
func (t *timeline) passed(set *rules.Set, stage rules.Stage) bool {
	return slices.ContainsFunc(set.Milestones, func(m *rules.Milestone) bool { return m.Passes == stage && t.shows(m.Patterns...) })
}

// loggedByReady gives, for each template of an error or a warning, up to two of the nodes that log it and became Ready.
type loggedByReady map[string][]*timeline

func newLoggedByReady(set *rules.Set, nodes []*timeline) loggedByReady {
	logged := loggedByReady{}
	for _, t := range nodes {
		if !t.logsOnly() || !t.passed(set, rules.Network) {
			continue
		}
		for _, source := range t.Sources {
			for _, groups := range []map[string]*match.ErrorGroup{source.Errors, source.Warnings} {
				for template := range groups {
					if by := logged[template]; len(by) < 2 && !slices.Contains(by, t) {
						logged[template] = append(by, t)
					}
				}
			}
		}
	}
	return logged
}

func (l loggedByReady) byOtherThan(t *timeline, template string) bool {
	return slices.ContainsFunc(l[template], func(peer *timeline) bool { return peer != t })
}
