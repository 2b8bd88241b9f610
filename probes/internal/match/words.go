package match

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/logs"
)

const (
	maxRecent = 5
	maxUnits  = 200
	// dying is how long a program goes on printing, a stack trace for one, after its last words.
	dying = 2 * time.Second
	// dyingLines stands in for dying where lines have no time.
	dyingLines = 10
)

// Words is a line that may say why its program fails.
type Words struct {
	Mark
	Weight logs.Weight
	// Known is true when a rule names its cause. A symptom does not, unless it is what the program died of.
	Known bool
	// kind is the same for lines that say the same.
	kind string
}

// Program is what one program has written in a source.
type Program struct {
	// First and Last are its earliest and latest lines.
	First, Last Mark
	// Death is the line with which it last exited. Deaths counts those, and Revived is its first line after the latest.
	Death   Words
	Deaths  int
	Revived Mark
	// SinceDeath counts its lines after Death, or all if there is none.
	SinceDeath int
	// recent holds its latest complaints and failures, no two alike, the oldest first.
	recent []Words
	// failed is its unit, from a failure until the program is heard from again.
	failed *Unit
	// borrowed is true while Last is in memory that will be used again.
	borrowed bool
}

// Words returns the lines that may say why the program fails, in no order.
func (p *Program) Words() []Words {
	words := slices.Clone(p.recent)
	if p.Deaths > 0 {
		words = append(words, p.Death)
	}
	return words
}

// Near reports whether two lines of one source were written at about the same moment.
func (m Mark) Near(other Mark) bool {
	if m.Dated() && other.Dated() {
		return m.Time.Sub(other.Time).Abs() <= dying
	}
	return max(m.Index-other.Index, other.Index-m.Index) <= dyingLines
}

// Telling orders the words of one run, the deciding ones first: the weightiest, and of those the latest.
func Telling(a, b Words) int {
	return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(b.Index, a.Index))
}

// program returns the record of a line's program, or nil if there are too many.
func (t *Tally) program(name string) *Program {
	p := t.Programs[name]
	if p == nil && len(t.Programs) < maxPrograms {
		p, name = &Program{}, strings.Clone(name)
		t.Programs[name], t.names = p, append(t.names, name)
	}
	return p
}

func (p *Program) wrote(line *logs.Line, index int) {
	p.Last.Line, p.Last.Index, p.borrowed = *line, index, true
	if p.SinceDeath++; p.First.Text == "" {
		p.First = newMark(line.Clone(), index)
	}
	if strings.HasSuffix(line.Text, ":") && strings.HasPrefix(line.Message(), "Usage") {
		p.printedUsage()
	}
	if p.failed != nil && line.Clock >= logs.LocalClock && line.Time.Sub(p.failed.Failure.Time) > dying {
		if p.failed.Started.Text == "" && p.failed.Failure.Dated() {
			p.failed.Started = newMark(line.Clone(), index)
		}
		p.failed = nil
	}
	if p.Deaths > 0 && p.Revived.Text == "" && line.Clock >= logs.LocalClock && line.Time.Sub(p.Death.Time) > dying {
		p.Revived = Mark{Line: line.Clone(), Index: index}
	}
}

// printedUsage takes the error before a usage text for the one that the program exits with.
func (p *Program) printedUsage() {
	if last := len(p.recent) - 1; last >= 0 && p.recent[last].Weight == logs.Failure && p.Last.Index-p.recent[last].Index <= 2 {
		words := p.recent[last]
		words.Weight, p.recent = logs.Death, p.recent[:last]
		p.said(words)
	}
}

func (p *Program) own() {
	if p.borrowed {
		p.Last, p.borrowed = newMark(p.Last.Clone(), p.Last.Index), false
	}
}

func (p *Program) said(words Words) {
	// Of the fatal lines of one death, the first has the cause.
	if words.Weight == logs.Death && p.Deaths > 0 && words.Near(p.Death.Mark) && words.kind != p.Death.kind && (p.Death.Known || !words.Known) {
		words.Weight = logs.Failure
	}
	if words.Weight == logs.Death {
		p.Death, p.Deaths, p.Revived, p.SinceDeath = words, p.Deaths+1, Mark{}, 0
		return
	}
	i := slices.IndexFunc(p.recent, func(w Words) bool { return w.kind == words.kind })
	if i < 0 && len(p.recent) == maxRecent {
		// Warnings do not push out the last errors.
		i = max(0, slices.IndexFunc(p.recent[:maxRecent-1], func(w Words) bool { return w.Weight <= words.Weight }))
	}
	if i >= 0 {
		p.recent = slices.Delete(p.recent, i, i+1)
	}
	p.recent = append(p.recent, words)
}

// Unit is what systemd has said of one unit that has had trouble.
type Unit struct {
	// Failure is the line of its latest failure, which is of the kind Event. Failures counts them.
	Failure  Mark
	Event    logs.UnitEvent
	Failures int
	// Restarts is systemd's own count, which goes back further than an excerpt does.
	Restarts int
	// Words are what had been said in the run that failed, by its program or just before by another.
	Words []Words
	// Started is the first line that shows the unit to have been launched since. Stopping is true if it was stopping the unit when that failed.
	Started  Mark
	Stopping bool
}

// Status is how systemctl showed a unit.
type Status struct {
	Mark
	State logs.UnitState
}

func (t *Tally) noteStatus(line *logs.Line) {
	unit, state := line.Status()
	if unit != "" {
		t.shown = strings.Clone(unit)
	}
	if t.shown != "" && state > t.Statuses[t.shown].State && len(t.Statuses) < maxUnits {
		t.Statuses[t.shown] = Status{newMark(line.Clone(), t.Lines), state}
	}
}

// UnitRuns reports whether a program is the one that a unit is named for.
func UnitRuns(unit, program string) bool {
	// A unit may be named for more than its program (k3s-agent), or for less (dockerd, bootkube.sh).
	name := strings.TrimPrefix(strings.TrimSuffix(unit, ".service"), "snap.")
	if rest, ok := strings.CutPrefix(name, program); ok && program != "" {
		return rest == "" || rest[0] == '-' || rest[0] == '.'
	}
	rest, ok := strings.CutPrefix(program, name)
	return ok && (rest == "d" || rest == ".sh")
}

func (t *Tally) noteUnit(line *logs.Line) {
	name, event := line.Unit()
	if event == logs.NoUnitEvent {
		return
	}
	unit := t.Units[name]
	if event == logs.UnitRetried {
		if unit != nil && unit.Started.Text == "" {
			unit.Restarts = line.Restarts()
		}
		return
	}
	// systemd also stops a unit that has failed.
	if event == logs.UnitStopping && (unit == nil || unit.Started.Text != "") {
		t.stopping = strings.Clone(name)
	} else if event == logs.UnitStarted && name == t.stopping {
		t.stopping = ""
	}
	if event == logs.UnitStopping || unit == nil && event == logs.UnitStarted {
		return
	}
	if unit == nil {
		if len(t.Units) >= maxUnits {
			t.forgetOldestUnit()
		}
		unit = &Unit{}
		t.Units[strings.Clone(name)] = unit
	}
	mark := newMark(line.Clone(), t.Lines)
	same := unit.Failures > 0 && mark.Near(unit.Failure) && unit.Started.Text == ""
	switch {
	case event == logs.UnitStarted:
		unit.Started = mark
	case same && (unit.Event >= logs.UnitHindered || event == logs.UnitFailed):
		// systemd words one failure in several lines.
	default:
		if !same {
			unit.Failures++
		}
		*unit = Unit{Failure: mark, Event: event, Failures: unit.Failures, Restarts: unit.Restarts, Words: t.appendWordsBefore(unit.Words[:0], name, mark), Stopping: name == t.stopping}
		if unit.Stopping {
			t.stopping = ""
		}
	}
}

// appendWordsBefore appends what may explain the failure of a unit.
func (t *Tally) appendWordsBefore(words []Words, unit string, failure Mark) []Words {
	for _, name := range t.names {
		p := t.Programs[name]
		own := UnitRuns(unit, name)
		if own {
			p.own()
			p.failed, words = t.Units[unit], append(words, Words{Mark: p.Last})
		} else if !p.Last.Near(failure) {
			continue
		}
		for i := range p.recent {
			if own || p.recent[i].Near(failure) {
				words = append(words, p.recent[i])
			}
		}
		if p.Deaths > 0 && (own || p.Death.Near(failure)) {
			words = append(words, p.Death)
		}
	}
	return words
}

func (t *Tally) forgetOldestUnit() {
	oldest, index := "", t.Lines
	for name, unit := range t.Units {
		if unit.Failure.Index < index {
			oldest, index = name, unit.Failure.Index
		}
	}
	delete(t.Units, oldest)
}
