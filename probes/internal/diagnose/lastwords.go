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

const maxWords = 3

var exitStatus = regexp.MustCompile(`exit status \d+"?( \w+=\S+)*$`)

// lastWords is a line that may say why a program fails.
type lastWords struct {
	event
	weight logs.Weight
	known  bool
}

func wordsIn(source Source, w match.Words) lastWords {
	return lastWords{event{w.Mark, source}, w.Weight, w.Known}
}

// telling orders the words of one run: the weightiest first, and of those the latest.
func (t *timeline) telling(a, b lastWords) int {
	return cmp.Or(cmp.Compare(b.weight, a.weight), first(t.after(a.event, b.event), t.after(b.event, a.event)),
		cmp.Compare(a.source.Name, b.source.Name))
}

// lastWordsOf finds the last words of the program that a sighting names.
func (t *timeline) lastWordsOf(s sighting) (words lastWords, found bool) {
	if s.Words != nil {
		return wordsIn(s.source, *s.Words), true
	}
	// A container has a log of its own.
	for _, words := range t.tellingAbout(s) {
		if words.source.Tally != s.source.Tally {
			return words, true
		}
	}
	return lastWords{}, false
}

// tellingAbout returns the most telling words of the program that a sighting names, in each of the two logs that have the best.
func (t *timeline) tellingAbout(s sighting) []lastWords {
	about := [2]string{s.Subject["program"], s.Last.Program}
	best, known := t.wordsAbout[about]
	if known {
		return best
	}
	for _, source := range t.Sources {
		var all []lastWords
		for name, program := range source.Programs {
			for _, w := range program.Words() {
				if s.IsAbout(name) {
					all = append(all, wordsIn(source, w))
				}
			}
		}
		if len(all) > 0 {
			best = append(best, slices.MinFunc(all, t.telling))
			slices.SortFunc(best, t.telling)
			best = best[:min(len(best), 2)]
		}
	}
	if t.wordsAbout == nil {
		t.wordsAbout = map[[2]string][]lastWords{}
	}
	t.wordsAbout[about] = best
	return best
}

func (t *timeline) knowsLastWords(s sighting) bool {
	words, _ := t.lastWordsOf(s)
	return words.known
}

// quoted is a line and the node whose log holds it.
type quoted struct {
	event
	node *timeline
}

// words returns the lines that best say why a component is broken, the deciding one first.
func (p *part) words() []quoted {
	switch p.Trouble {
	case rules.Stopped:
		if p.shown.Text != "" {
			return []quoted{{p.shown, p.node}}
		}
		return nil
	case rules.Down, rules.Shadowed, rules.Outdated, rules.Refused:
		return nil
	case rules.Stuck, rules.Missing:
		if p.Namespace != "" {
			return p.complaints()
		}
	}
	if own := p.ownWords(); len(own) > 0 {
		return own
	}
	return p.complaints()
}

// ownWords returns what the component said in its current or last failed run. systemd's line follows, or stands alone.
func (p *part) ownWords() (quotes []quoted) {
	if p.complained != nil {
		return p.complained
	}
	all := p.runWords()
	failure, unit := p.unitFailure()
	// A start that timed out says less than the errors before it.
	if unit != nil && unit.Event >= logs.UnitHindered && (len(all) == 0 || all[0].weight < logs.Failure || !strings.Contains(failure.Text, "timed out")) {
		quotes = append(quotes, quoted{failure, p.node})
	}
	for _, w := range all[:min(len(all), maxWords)] {
		quotes = append(quotes, quoted{w.event, p.node})
	}
	if unit != nil && p.dying() {
		quotes = append(quotes, quoted{failure, p.node})
	}
	if p.shown.Text != "" {
		quotes = append(quotes, quoted{p.shown, p.node})
	}
	return quotes
}

// runWords returns the lines of the component's current or last failed run that may say why it fails, the deciding one first.
func (p *part) runWords() (all []lastWords) {
	add := func(source Source, w match.Words) {
		words := wordsIn(source, w)
		if p.within(words.event) && (w.Weight > logs.Routine || p.dying() && w.Program != "systemd" && p.Definition.Kind != rules.JobKind) {
			all = append(all, words)
		}
	}
	failure, unit := p.unitFailure()
	for _, source := range p.node.Sources {
		failedHere := unit != nil && source.Tally == failure.source.Tally
		var said []match.Words
		if failedHere {
			said = slices.Clone(unit.Words)
		}
		for name, program := range source.Programs {
			if p.writes(source.Name, name) {
				said = append(said, match.Words{Mark: program.Last})
			} else if !failedHere {
				continue
			}
			said = append(said, program.Words()...)
		}
		for _, w := range said {
			if p.writes(source.Name, w.Program) || p.helperSaid(w, unit) {
				add(source, w)
			}
		}
	}
	// A program that has been started again may log other errors before it dies of the same.
	if unit != nil && p.dying() && slices.ContainsFunc(all, func(w lastWords) bool { return w.weight >= logs.Failure && w.Near(failure.Mark) }) {
		all = slices.DeleteFunc(all, func(w lastWords) bool {
			return w.source.Tally == failure.source.Tally && !w.Near(failure.Mark) && (w.weight == logs.Death) != p.node.after(w.event, failure)
		})
	}
	slices.SortFunc(all, p.node.telling)
	// The last error may only sum up those before it. So may a script's fatal line, which says that one of its commands has failed.
	script := p.Definition.Kind == rules.ProgramKind && p.Definition.Programs == ""
	ofCommand := len(all) > 0 && exitStatus.MatchString(all[0].Text)
	if ofCommand || len(all) > 0 && (script || all[0].weight == logs.Failure) {
		death, least := all[0].Mark, logs.Failure
		if ofCommand { // a program passes on its command's output at any level
			least = logs.Complaint
		}
		reason := func(w lastWords) bool {
			return w.weight >= least && w.Near(death) && !p.node.layout.IsVague(w.Message())
		}
		slices.SortStableFunc(all, func(a, b lastWords) int { return first(reason(a), reason(b)) })
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(w lastWords) bool {
		repeated := seen[w.Message()] || w.weight == logs.Routine && len(seen) > 0 && all[0].weight >= logs.Failure
		seen[w.Message()] = true
		return repeated
	})
}

// helperSaid reports whether a line of a shared log is that of a command which the unit ran, such as its ExecStartPre.
// Only its moment tells, so it must not be another component's.
func (p *part) helperSaid(w match.Words, unit *match.Unit) bool {
	if unit == nil || !w.Near(unit.Failure) || unit.Event >= logs.UnitSkipped {
		return false
	}
	return match.UnitRuns(p.Unit, w.Program) || w.Weight >= logs.Failure &&
		!slices.ContainsFunc(p.node.layout.Components, func(c *rules.Component) bool { return c.Runs(w.Program) })
}

// unitFailure returns systemd's line on the latest failure of the component's unit, or a nil unit.
func (p *part) unitFailure() (failure event, unit *match.Unit) {
	for _, source := range p.node.Sources {
		if u := source.Units[p.Unit]; u != nil {
			if e := (event{u.Failure, source}); p.within(e) && (unit == nil || p.node.after(e, failure)) {
				failure, unit = e, u
			}
		}
	}
	return failure, unit
}

// diedOf reports whether a line is the component's last words.
func (p *part) diedOf(e event) bool {
	words := p.ownWords()
	return len(words) > 0 && words[0].source.Tally == e.source.Tally && words[0].Index == e.Index
}

// complaints returns the latest lines in which others say why they cannot run or reach the component.
func (p *part) complaints() (lines []quoted) {
	for _, t := range []*timeline{p.node, p.node.cluster} {
		if t == nil {
			continue
		}
		for _, source := range t.Sources {
			for _, mark := range source.Kept() {
				if e := (event{mark, source}); p.within(e) && p.namedIn(e.Text) && (p.Address != "" || t.layout.Blames(e.Text)) {
					lines = append(lines, quoted{e, t})
				}
			}
		}
	}
	return latestFirst(lines)
}

func latestFirst(lines []quoted) []quoted {
	const most = 2
	slices.SortStableFunc(lines, func(a, b quoted) int { return b.node.utc(b.event).Compare(a.node.utc(a.event)) })
	lines = slices.CompactFunc(lines, func(a, b quoted) bool { return a.Text == b.Text })
	return lines[:min(len(lines), most)]
}

// repeatedlyLogged reports whether the logs show the component's trouble to be going on, and to be more than a moment's.
// What was logged before the node joined or became Ready was an earlier trouble's.
func (p *part) repeatedlyLogged(set *rules.Set) bool {
	const repeats, fresh = 3, time.Minute
	t := p.node
	for _, source := range t.Sources {
		about := func(count int, e event) bool {
			own := p.Trouble == rules.Unhealthy && p.writes(source.Name, e.Program)
			return (own || p.namedIn(e.Text)) && (count >= repeats && t.Present.Sub(t.utc(e)) < fresh && !t.advanced(set, e, rules.Joined) ||
				p.Trouble == rules.Missing && t.layout.Blames(e.Text))
		}
		for _, run := range source.Runs {
			if about(run.Count, event{run.Last, source}) {
				return true
			}
		}
		for _, groups := range []map[string]*match.ErrorGroup{source.Errors, source.Warnings} {
			for _, group := range groups {
				if about(group.Count, event{group.Last, source}) {
					return true
				}
			}
		}
	}
	return false
}
