package match

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/redact"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

// Bounds that keep a tally's size independent of its log's.
const (
	maxSubjects  = 8
	maxSigns     = 8
	maxTemplates = 300
	maxPrograms  = 200
)

// eventPace is the longest time between two events that go on: a controller's longest back-off, with some slack.
const eventPace = 17 * time.Minute

// Mark is a line and its place in its source.
type Mark struct {
	logs.Line
	Index int
	// long is set for a line over logs.MaxQuote.
	long *longLine
}

func newMark(line logs.Line, index int) Mark {
	mark := Mark{Line: line, Index: index}
	if len(line.Text) > logs.MaxQuote {
		mark.long = &longLine{}
	}
	return mark
}

// Dated reports whether the line carries a time of its own.
func (m Mark) Dated() bool { return m.Clock >= logs.LocalClock }

// Run is the lines of one source that match one pattern and name one subject.
type Run struct {
	Pattern *rules.Pattern
	Subject map[string]string
	Count   int
	// First and Last are the earliest and latest lines. Since starts the
	// latest episode: no two lines after it are further apart than the pattern's Quiet.
	First, Since, Last Mark
	// Sequel is the line after Last, if that ends in a colon.
	Sequel Mark
	// Pace is about the longest recent time between its lines. It is zero until they have repeated.
	Pace time.Duration
	// Lasted is how long Last says that it has been going on, as an event or a condition does.
	Lasted time.Duration
	// For a pattern that Dies, Revived is when the program next ran after Last.
	// Lived is how long it had run before Last, or nil where that start was not seen.
	Revived time.Time
	Lived   *time.Duration
	// Words are those of the program that the subject names, as they stood at Last.
	Words *Words

	// program is the one that the subject names.
	program string
}

// IsAbout reports whether a program is the one that the run's subject names, or else the one that wrote it.
func (r *Run) IsAbout(program string) bool {
	name := r.program
	if name == "" || program == "" {
		return program != "" && program == r.Last.Program
	}
	return UnitRuns(name, program)
}

// ErrorGroup is the errors of one source that share a template.
type ErrorGroup struct {
	Count int
	First time.Time
	Last  Mark
}

// Tally is what one source has shown so far.
type Tally struct {
	Lines int
	// End is the latest line that has a time of its own.
	End  Mark
	Runs []*Run
	// Signs holds the latest lines of each sign of progress.
	Signs map[*rules.Pattern][]Mark
	// Errors holds those that no rule knows, by template. Warnings holds the other such lines that word a failure, by fingerprint.
	Errors, Warnings map[string]*ErrorGroup
	// Programs are those that wrote a line, and Units those that systemd has reported trouble with.
	Programs map[string]*Program
	Units    map[string]*Unit
	// Statuses holds the units that systemctl showed not to run.
	Statuses map[string]Status
	// Boots holds the latest.
	Boots []Boot

	// names lists the Programs in the order in which they came.
	names []string
	// shown is the unit whose status is being read, and stopping the one that systemd is stopping.
	shown, stopping string
	// head is the first lines, in which a program says what it is.
	head []Mark
	// dead holds the runs whose program has not been heard from since.
	dead []*Run
	// open is the run whose Sequel is the next line.
	open *Run
	// secrets follows the lines, since one may show that the next holds a secret.
	secrets redact.Stream
	boots   bootWatch
}

const headLines = 10

// Kept returns lines of the source that the tally holds, in no order.
func (t *Tally) Kept() []Mark {
	marks := append([]Mark{t.End}, t.head...)
	for _, run := range t.Runs {
		marks = append(marks, run.Last)
	}
	for _, signs := range t.Signs {
		marks = append(marks, signs...)
	}
	for _, group := range t.Errors {
		marks = append(marks, group.Last)
	}
	for _, group := range t.Warnings {
		marks = append(marks, group.Last)
	}
	return marks
}

// NewTally returns an empty Tally.
func NewTally() *Tally {
	return &Tally{
		Signs: map[*rules.Pattern][]Mark{}, Errors: map[string]*ErrorGroup{}, Warnings: map[string]*ErrorGroup{},
		Programs: map[string]*Program{}, Units: map[string]*Unit{}, Statuses: map[string]Status{},
	}
}

// Add counts the source's next lines, and copies what it keeps of them. They have been matched by now,
// so it redacts in them the secrets that could no longer be told once a line is taken from its neighbours.
func (t *Tally) Add(lines ...Examined) {
	first, latest, end := t.Lines, -1, t.End.Time
	var writer *Program
	writers := make([]*Program, 0, 16)
	for i := range lines {
		e := &lines[i]
		if t.secrets.Next(&e.Line) {
			e.dropHiddenSubjects()
		}
		if e.notable() {
			e.Line = e.Clone()
		}
		if i == 0 || e.Program != lines[i-1].Program {
			if writer = t.program(e.Program); writer != nil && !writer.borrowed {
				writers = append(writers, writer)
			}
		}
		if writer != nil {
			writer.wrote(&e.Line, t.Lines)
		}
		if len(t.head) < headLines {
			t.head = append(t.head, Mark{Line: e.Clone(), Index: t.Lines})
		}
		if t.note(e, end) {
			latest, end = i, e.Time
		}
	}
	for _, p := range writers {
		p.own()
	}
	if latest >= 0 {
		t.End = Mark{Line: lines[latest].Clone(), Index: first + latest}
	}
}

// notable reports whether a tally may keep the line, for more than being the latest.
func (e *Examined) notable() bool {
	if len(e.Hits) == 0 {
		return e.Template != ""
	}
	return e.Weight == logs.Death || slices.ContainsFunc(e.Hits, func(h Hit) bool { return h.Pattern.Kind != rules.Noise })
}

// note counts a line, and reports whether it takes the place of the End, which is at a time.
func (t *Tally) note(e *Examined, end time.Time) bool {
	dated := e.Clock >= logs.LocalClock
	if dated && slices.ContainsFunc(t.dead, func(run *Run) bool { return run.revivedBy(&e.Line) }) {
		t.revive(&e.Line)
	}
	if t.open != nil && e.Program == t.open.Last.Program {
		t.open.Sequel = newMark(e.Clone(), t.Lines)
	}
	if t.open = nil; e.notable() {
		t.keep(e)
	}
	t.noteUnit(&e.Line)
	t.noteBoot(e)
	if !dated {
		t.noteStatus(&e.Line)
	}
	t.Lines++
	return dated && !e.Time.Before(end)
}

func (t *Tally) keep(e *Examined) {
	mark := newMark(e.Line, t.Lines)
	words, noise := Words{Mark: mark, Weight: e.Weight, kind: e.Template}, false
	for _, hit := range e.Hits {
		switch hit.Pattern.Kind {
		case rules.Sign:
			t.noteSign(hit.Pattern, mark)
		case rules.Noise:
			noise = true
		default:
			words.Known = words.Known || !hit.Pattern.Rule.Symptom || e.Weight == logs.Death
			words.kind = hit.Pattern.Rule.ID
			t.count(hit, mark)
		}
	}
	switch {
	case e.Template == "":
	case e.isError():
		countError(t.Errors, e.Template, mark)
	default:
		countError(t.Warnings, e.Template, mark)
	}
	switch {
	case words.Known:
		words.Weight = max(words.Weight, logs.Failure)
	case noise && words.Weight < logs.Death:
		return
	case words.kind != e.Template: // a symptom
		words.Weight = min(words.Weight, logs.Complaint)
	}
	if p := t.Programs[e.Program]; p != nil && words.Weight > logs.Routine {
		p.said(words)
	}
}

func (t *Tally) noteSign(pattern *rules.Pattern, mark Mark) {
	if pattern.Unquoted {
		mark.Line = logs.Line{Time: mark.Time, Clock: mark.Clock}
	}
	signs := t.Signs[pattern]
	t.Signs[pattern] = append(slices.Delete(signs, 0, max(0, len(signs)+1-maxSigns)), mark)
}

func (r *Run) revivedBy(line *logs.Line) bool {
	return r.IsAbout(line.Program) && line.Time.Sub(r.Last.Time) > dying
}

func (t *Tally) revive(line *logs.Line) {
	t.dead = slices.DeleteFunc(t.dead, func(run *Run) bool {
		revived := run.revivedBy(line)
		if revived {
			run.Revived = line.Time
		}
		return revived
	})
}

func (t *Tally) count(hit Hit, mark Mark) {
	run := t.run(hit, mark)
	run.Count++
	switch {
	case !mark.Dated() || !run.Last.Dated() || !mark.Time.Before(run.Last.Time):
		if quiet := hit.Pattern.Quiet; !run.Since.Dated() || quiet > 0 && mark.Time.Sub(run.Last.Time) > quiet {
			run.Since, run.Pace = mark, 0
		} else if gap := mark.Time.Sub(run.Last.Time); gap > time.Second { // closer lines are one burst
			run.Pace = max(gap, (run.Pace+gap)/2)
		}
		if run.Last, run.Sequel = mark, (Mark{}); strings.HasSuffix(mark.Text, ":") {
			t.open = run
		}
		if times, over := mark.Repeats(); times > 0 {
			// Twice in a day is two episodes.
			if run.Count = max(run.Count, times); over/time.Duration(times) <= eventPace || times == 1 {
				run.Lasted = over
			}
		}
		if hit.Pattern.Dies {
			t.died(run)
		}
	case mark.Time.Before(run.Since.Time): // the log runs backwards, or was pasted in pieces
		if run.Since.Time.Sub(mark.Time) <= hit.Pattern.Quiet {
			run.Since = mark
		}
	}
	if mark.Clock != logs.NoClock && mark.Time.Before(run.First.Time) {
		run.First = mark
	}
}

func (t *Tally) died(run *Run) {
	if !run.Revived.IsZero() {
		run.Lived = new(run.Last.Time.Sub(run.Revived))
	}
	run.Revived = time.Time{}
	if run.Last.Dated() && !slices.Contains(t.dead, run) {
		t.dead = append(t.dead, run)
	}
	if !run.Pattern.Rule.QuoteLastError {
		return
	}
	var best *Words
	consider := func(program *Program, words *Words) {
		// A fatal line of an earlier run does not explain this one.
		stale := words.Weight == logs.Death && program.Revived.Text != ""
		if !stale && (best == nil || Telling(*words, *best) < 0) {
			best = words
		}
	}
	for _, name := range t.names {
		if !run.IsAbout(name) {
			continue
		}
		program := t.Programs[name]
		for i := range program.recent {
			consider(program, &program.recent[i])
		}
		if program.Deaths > 0 {
			consider(program, &program.Death)
		}
	}
	if run.Words = nil; best != nil {
		run.Words = new(*best)
	}
}

// run finds the hit's Run. Past maxSubjects, further subjects of a pattern share one that names none.
func (t *Tally) run(hit Hit, mark Mark) *Run {
	subjects := 0
	for _, run := range t.Runs {
		if run.Pattern != hit.Pattern {
			continue
		}
		if subjects++; maps.Equal(run.Subject, hit.Subject) || subjects > maxSubjects {
			return run
		}
	}
	run := &Run{Pattern: hit.Pattern, First: mark, Since: mark, Last: mark}
	if subjects < maxSubjects {
		run.Subject, run.program = hit.Subject, hit.Subject["program"]
	}
	t.Runs = append(t.Runs, run)
	return run
}

func countError(groups map[string]*ErrorGroup, template string, mark Mark) {
	group := groups[template]
	if group == nil {
		if len(groups) >= maxTemplates {
			forgetOldestError(groups, mark.Index)
		}
		group = &ErrorGroup{First: mark.Time}
		groups[template] = group
	}
	group.Count++
	group.Last = mark
}

// forgetOldestError makes room, since a new problem matters more than an old one.
func forgetOldestError(groups map[string]*ErrorGroup, index int) {
	oldest := ""
	for template, group := range groups {
		if group.Last.Index < index {
			oldest, index = template, group.Last.Index
		}
	}
	delete(groups, oldest)
}
