package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kbtui/kbtui/probes"
)

// This file holds the wording that the formats for people share. The names
// are exported because html/template can call no others.

// field is a labelled value.
type field struct{ Label, Value string }

func filled(fields ...field) []field {
	return slices.DeleteFunc(fields, func(f field) bool { return f.Value == "" })
}

// section is a heading and the findings that belong under it.
type section struct {
	Title    string
	Findings []finding
}

// Sections sorts the findings into causes, symptoms and the rest, keeping their rank.
func (d document) Sections() []section {
	cause, symptoms := &section{Title: "Root cause"}, &section{Title: "Symptoms"}
	possible, resolved := &section{Title: "Possible causes"}, &section{Title: "Resolved"}
	for _, f := range d.Findings {
		s := cause
		switch {
		case f.Status == string(probes.Resolved):
			s = resolved
		case len(f.ExplainedBy) > 0:
			s = symptoms
		case f.Confidence == string(probes.Possible):
			s = possible
		}
		s.Findings = append(s.Findings, f)
	}
	if len(cause.Findings) > 1 {
		cause.Title = "Root causes"
	}
	return slices.DeleteFunc([]section{*cause, *symptoms, *possible, *resolved},
		func(s section) bool { return len(s.Findings) == 0 })
}

// Title heads the report.
func (d document) Title() string { return Join(": ", "Incident report", d.Name) }

// Origin says where the evidence came from.
func (d document) Origin() string {
	switch {
	case d.Simulated:
		return "SIMULATED nodes, not a real cluster"
	case !d.Live:
		return "saved logs, so no live check could be made"
	}
	return "live nodes"
}

// Facts lists what the summary says beside the verdict.
func (d document) Facts() []field {
	return filled(field{"Time", Stamp(d.Time)}, field{"Evidence", d.Origin()}, field{"API", d.API.String()})
}

// Owed lists the actions that leave the operator something to do.
func (d document) Owed() []action {
	return slices.DeleteFunc(slices.Clone(d.Actions), func(a action) bool { return a.FollowUp == "" })
}

func (a api) String() string {
	if a.Status == string(probes.Off) {
		return Join(": ", "not used", a.Reason)
	}
	s := Join(": ", Join(" ", a.Server, a.Status), a.Reason)
	if a.Via != "" {
		s += " (read via " + a.Via + ")"
	}
	return s
}

// State says how the node stands at its stage.
func (n node) State() string {
	if !n.Reachable {
		return "unreachable: " + cmp.Or(n.Reason, "still connecting")
	}
	for _, s := range n.Steps {
		if s.Stage != n.Stage {
			continue
		}
		if s.Progress == string(probes.Unseen) {
			return "not known at " + s.Stage
		}
		return s.Progress + " at " + s.Stage
	}
	return n.Stage
}

// Facts lists the finding's short properties.
func (f finding) Facts() []field {
	return filled(
		field{"Rule", f.Rule},
		field{"Status", Join(", ", f.Status, f.Confidence, f.Severity)},
		field{"Ended", f.Ended},
		field{"Stage", f.Stage},
		field{"Affects", Nodes(f.Nodes, len(f.Nodes))},
		field{"About", strings.Join(f.Subjects, ", ")},
		field{"Seen", f.seen()},
		field{"Explained by", strings.Join(f.ExplainedBy, ", ")},
		field{"Explains", strings.Join(convert(f.Explains, func(e effect) string { return e.Title }), "; ")},
	)
}

func (f finding) seen() string {
	switch {
	case f.Count == 0:
		return ""
	case f.First.IsZero() || !f.Last.After(f.First):
		return Join(" at ", Count(f.Count, "line"), Stamp(f.Last))
	}
	return Count(f.Count, "line") + " from " + Stamp(f.First) + " to " + Stamp(f.Last)
}

// Origin says where and when the line was written.
func (e evidence) Origin() string { return Join(", ", Place(e.Node, e.Source), Stamp(e.Time)) }

// Checked lists the checks. Nodes that gave the same answer share a line.
func (f finding) Checked() []string {
	var distinct []check
	nodes := map[check][]string{}
	for _, c := range f.Checks {
		name := c.Node
		c.Node = ""
		if nodes[c] == nil {
			distinct = append(distinct, c)
		}
		nodes[c] = append(nodes[c], name)
	}
	return convert(distinct, func(c check) string {
		s := Join(" on ", c.Answer, Join(", ", nodes[c]...)) + ": " + c.Claim
		if c.Reason != "" {
			s += " (" + c.Reason + ")"
		}
		return s
	})
}

func (o offer) String() string {
	undo := "reversible"
	if !o.Reversible {
		undo = "not fully reversible"
	}
	return Join(". Risk: ", o.Title+" ("+o.ID+", "+undo+")", o.Risk)
}

// Origin says how often the error was seen, and where.
func (u unexplained) Origin() string {
	s := Join(", ", Count(u.Count, "line")+" on "+Nodes(u.Nodes, 5), u.Source)
	if u.Fatal {
		return "fatal, " + s
	}
	return s
}

func (g gap) String() string { return Place(g.Node, g.Source) + ": " + g.Reason }

// Heading names the fix and where it ran.
func (a action) Heading() string {
	return taskHeading(a.Task, a.Title) + ", on " + cmp.Or(a.Node, "the cluster")
}

// Facts lists what was planned and how it ended.
func (a action) Facts() []field {
	facts := []field{{"Outcome", Join(": ", a.Outcome, a.Reason)}, {"When", Join(" to ", Stamp(a.Began), Stamp(a.Ended))}}
	for _, s := range a.Steps {
		facts = append(facts, field{"Step", Join("; undo: ", s.Summary, s.Undo)}, field{"Note", s.Note})
	}
	return filled(append(facts, field{"Weakens", a.Weakens}, field{"Journal", a.ID})...)
}
