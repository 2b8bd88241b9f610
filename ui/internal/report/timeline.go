package report

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/kbtui/kbtui/probes"
)

// Event is an entry in the timeline. Its times are on the clock of the machine that ran kbtui.
type Event struct {
	Time time.Time `json:"time"`
	// End is left out for what took no time.
	End time.Time `json:"end,omitzero"`
	// Kind is a finding's part ("cause", "symptom", "foreseen", "possible", "dismissed" or "resolved"),
	// or "down", "boot", "change", "action", "mark" or "report".
	Kind  string   `json:"kind"`
	Text  string   `json:"text"`
	Nodes []string `json:"nodes"`
	// Earlier is true for what was over before the latest incident began.
	Earlier bool `json:"earlier"`

	// active is true for a finding that goes on.
	active bool
}

// Timeline puts the changes, boots, findings, fixes and marks of all nodes in order, oldest first.
func Timeline(s *probes.Snapshot, m Meta) []Event {
	actions, fixedFaults := repairsOf(s, m)
	return timelineOf(s, m, actions, fixedFaults)
}

func newEvent(from, to time.Time, kind, text string, nodes ...string) Event {
	if !to.After(from) {
		to = time.Time{}
	}
	nodes = slices.DeleteFunc(array(nodes), func(name string) bool { return name == "" })
	return Event{Time: validTime(from), End: validTime(to), Kind: kind, Text: text, Nodes: nodes}
}

func (e Event) last() time.Time { return cmp.Or(e.End, e.Time) }

func timelineOf(s *probes.Snapshot, m Meta, actions []action, fixedFaults []fixedFault) []Event {
	checked, offsets := s.Live || m.Replayed || len(s.Collectors) > 0, clockOffsetsOf(s)
	var events []Event
	var changes []nearbyChange
	for _, c := range fixedFaults {
		events = append(events, newEvent(c.Since, c.Time, "cause", c.Title, c.Nodes...))
	}
	for _, f := range s.Findings {
		if !isFixed(fixedFaults, f.Rule) {
			events, changes = append(events, episodesOf(s, f, offsets, checked)...), append(changes, convert(f.Changes, newChange)...)
		}
	}
	events = append(bootsOf(s, changes), events...)
	for _, a := range actions {
		events = append(events, newEvent(a.Began, a.Ended, "action", taskHeading(a.Task, a.Title)+": "+a.Outcome, a.Node))
	}
	for _, mark := range s.Marks {
		at := offsets.corrected(mark.Node, mark.Time)
		events = append(events, newEvent(at, at, "mark", cmp.Or(mark.Note, "a marked line"), mark.Node))
	}
	events = slices.DeleteFunc(events, func(e Event) bool { return e.Time.IsZero() })
	setEarlier(events, s, checked)
	for _, c := range ofIncident(fixedFaults, events) {
		changes = append(changes, c.Changes...)
	}
	for _, c := range changes {
		if c.Kind != "boot" && !c.Time.IsZero() && !slices.ContainsFunc(events, func(e Event) bool { return e.Text == c.Text && e.Time.Sub(c.Time).Abs() < time.Minute }) {
			events = slices.Insert(events, 0, newEvent(c.Time, c.Time, "change", c.Text, c.Nodes...))
		}
	}
	// Saved logs may be read years later.
	if checked && len(events) > 0 {
		events = append(events, newEvent(s.Time, s.Time, "report", "the evidence was taken"))
	}
	// The stable sort keeps the findings' rank within a second, which puts a cause before its symptoms.
	slices.SortStableFunc(events, func(a, b Event) int { return cmp.Compare(a.Time.Unix(), b.Time.Unix()) })
	return append([]Event{}, events...)
}

// apart is the longest time between two events of one incident.
const apart = 30 * time.Minute

// episodesOf gives a finding one event while it goes on. One that is over has an event for each stretch of time
// in which some nodes had it. The tallies date only its first line of all and its latest episode.
func episodesOf(s *probes.Snapshot, f probes.Finding, offsets clockOffsets, checked bool) (events []Event) {
	kind := newFinding(f).Kind()
	var stretches []Event
	for _, on := range f.Spans {
		first, since := offsets.corrected(on.Node, on.First), offsets.corrected(on.Node, cmp.Or(on.Since, on.First))
		stretches = append(stretches, newEvent(since, offsets.corrected(on.Node, on.Last), kind, f.Title, on.Node))
		if since.Sub(first) > apart && kind != "symptom" {
			events = append(events, newEvent(first, first, "resolved", f.Title+" (an earlier episode)", on.Node))
		}
	}
	whole := newEvent(f.Since, cmp.Or(f.Until, f.Seen), kind, f.Title, f.Nodes...)
	if all := merged(stretches, math.MaxInt64); whole.Time.IsZero() && len(all) > 0 {
		whole.Time, whole.End = all[0].Time, all[0].End
	}
	if whole.active = f.Status == probes.Active; whole.active && whole.Time.IsZero() && checked && f.Count == 0 {
		whole.Time, whole.Text = s.Time, f.Title+" (seen by a check; its start is not known)"
	}
	if stretches = merged(stretches, apart); whole.active || len(stretches) < 2 {
		stretches = []Event{whole}
	}
	return append(merged(events, apart), stretches...)
}

// merged joins the events that have no more than a gap between them.
func merged(events []Event, gap time.Duration) (joined []Event) {
	slices.SortStableFunc(events, func(a, b Event) int { return a.Time.Compare(b.Time) })
	for _, e := range events {
		if n := len(joined) - 1; n >= 0 && e.Time.Sub(joined[n].last()) <= gap {
			j := &joined[n]
			if j.Nodes = append(j.Nodes, e.Nodes...); e.last().After(j.last()) {
				j.End = e.last()
			}
		} else {
			e.Nodes = slices.Clip(e.Nodes)
			joined = append(joined, e)
		}
	}
	return joined
}

// setEarlier marks what is no part of the latest incident. The findings among the events are in their rank.
func setEarlier(events []Event, s *probes.Snapshot, checked bool) {
	start := incidentStart(events, s, checked)
	for i, e := range events {
		slack := time.Minute
		switch {
		case e.active || e.Kind == "mark":
			continue
		case e.Kind == "down" && len(e.Nodes) == len(s.Nodes):
			slack = day
		case e.Kind == "boot":
			slack = apart
			if slices.ContainsFunc(events[:i], func(down Event) bool { return down.Kind == "down" && !down.Earlier && down.last().Equal(e.Time) }) {
				continue
			}
		}
		events[i].Earlier = start.Sub(e.last()) > slack
	}
}

// incidentStart goes back from the best cause through the outages, fixed faults and fixes that led up to it.
// Without a cause that goes on, the incident is whatever ended last, if that was within a day.
func incidentStart(events []Event, s *probes.Snapshot, checked bool) (start time.Time) {
	over := func(kinds ...string) []Event {
		found := slices.DeleteFunc(slices.Clone(events), func(e Event) bool { return e.active || !slices.Contains(kinds, e.Kind) })
		slices.SortFunc(found, func(a, b Event) int { return b.last().Compare(a.last()) })
		return found
	}
	recent := func(found []Event) bool { return len(found) > 0 && (!checked || s.Time.Sub(found[0].last()) < day) }
	back := func(from time.Time, found []Event, gap time.Duration) time.Time {
		for _, e := range found {
			if from.Sub(e.last()) <= gap {
				from = earlier(from, e.Time)
			}
		}
		return from
	}
	leading, resolved := over("cause", "down", "action"), over("resolved")
	best := slices.IndexFunc(events, func(e Event) bool { return e.active })
	switch {
	case best >= 0 && (events[best].Kind == "cause" || !recent(leading)):
		start = events[best].Time
	case recent(leading) && (checked || len(resolved) == 0 || resolved[0].Time.Sub(leading[0].last()) < day):
		start = leading[0].Time
	case recent(resolved):
		start = back(resolved[0].Time, resolved, time.Minute)
	case checked:
		start = s.Time
	}
	return back(start, leading, apart)
}

// wasEarlier reports whether a fix that ended at a time belongs to an earlier incident.
func wasEarlier(timeline []Event, ended time.Time) bool {
	return slices.ContainsFunc(timeline, func(e Event) bool { return e.Earlier && e.Kind == "action" && e.last().Equal(ended) })
}

// clockOffsets says how far each node's clock is ahead.
type clockOffsets map[string]time.Duration

func clockOffsetsOf(s *probes.Snapshot) clockOffsets {
	offsets := clockOffsets{}
	for _, n := range s.Nodes {
		offsets[n.Name] = n.ClockOffset
	}
	return offsets
}

func (o clockOffsets) corrected(node string, t time.Time) time.Time {
	if !t.IsZero() {
		t = t.Add(-o[node])
	}
	return validTime(t)
}
