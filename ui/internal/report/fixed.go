package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes"
)

// fixedFault is a fault that a verified fix has ended. It is still the incident's
// root cause, though the diagnosis lists it as resolved, or no longer at all.
type fixedFault struct {
	Rule  string `json:"rule"`
	Title string `json:"title"`
	Why   string `json:"why"`
	Stage string `json:"stage"`
	// Nodes is empty for the cluster as a whole.
	Nodes []string `json:"nodes"`
	// Since is the earliest of the onsets.
	Since  time.Time `json:"since,omitzero"`
	Onsets []onset   `json:"onsets"`
	// Evidence, Checks and Changes are as they were before the fix.
	Evidence []evidence     `json:"evidence"`
	Checks   []check        `json:"checks"`
	Changes  []nearbyChange `json:"changes"`
	// By is the title of the last fix that worked, and Time is when that was verified.
	By   string    `json:"by"`
	Time time.Time `json:"time,omitzero"`
}

// maxFixedEvidence is as many lines as a finding quotes.
const maxFixedEvidence = 8

func fixedFaultsOf(s *probes.Snapshot, rules []probes.RuleText, records []probes.Record, actions []action) []fixedFault {
	fixedFaults := []fixedFault{}
	fixed := slices.DeleteFunc(slices.Clone(actions), func(a action) bool { return a.Outcome != string(probes.Fixed) || !a.recent(s) })
	for _, fixes := range groupBy(fixed, func(a action) string { return a.Rule }) {
		last := fixes[len(fixes)-1]
		rule := slices.IndexFunc(rules, func(r probes.RuleText) bool { return r.ID == last.Rule })
		if rule < 0 || slices.ContainsFunc(s.Findings, func(f probes.Finding) bool { return f.Rule == last.Rule && f.Status == probes.Active }) {
			continue
		}
		offsets := clockOffsetsOf(s)
		c := fixedFault{
			Rule: last.Rule, Title: rules[rule].Title, Why: strings.TrimSpace(rules[rule].Why), By: last.Title, Time: cmp.Or(last.Ended, last.Began),
			Nodes: []string{}, Onsets: []onset{}, Evidence: []evidence{}, Checks: []check{}, Changes: []nearbyChange{},
		}
		for n, a := range fixes {
			// A node that was fixed again had the fault anew.
			if slices.ContainsFunc(fixes[n+1:], func(again action) bool { return again.Node == a.Node }) {
				continue
			}
			c.addNode(a.Node, time.Time{})
			if i := slices.IndexFunc(records, func(r probes.Record) bool { return r.ID == a.ID }); i >= 0 {
				c.addRecord(offsets, records[i])
			}
		}
		for _, f := range s.Findings {
			if f.Rule == c.Rule {
				c.Stage, c.Since = string(f.Stage), earlier(c.Since, validTime(f.Since))
				for _, span := range f.Spans {
					c.addNode(span.Node, offsets.corrected(span.Node, cmp.Or(span.Since, span.First)))
				}
			}
		}
		for i, change := range c.Changes {
			if !c.Since.IsZero() {
				c.Changes[i].Before = max(1, c.Since.Unix()-change.Time.Unix())
			}
		}
		fixedFaults = append(fixedFaults, c)
	}
	return fixedFaults
}

// addNode records that a node had the fault. since is zero if the start is unknown.
func (c *fixedFault) addNode(node string, since time.Time) {
	c.Since = earlier(c.Since, since)
	if i := slices.Index(c.Nodes, node); i >= 0 {
		c.Onsets[i].Since = earlier(c.Onsets[i].Since, since)
	} else if node != "" {
		c.Nodes, c.Onsets = append(c.Nodes, node), append(c.Onsets, onset{node, since})
	}
}

// addRecord adds the evidence and the checks that the fix journal saved for the fault.
func (c *fixedFault) addRecord(offsets clockOffsets, r probes.Record) {
	c.Title, c.Stage = cmp.Or(r.Fault.Title, c.Title), cmp.Or(c.Stage, r.Fault.Stage)
	c.addNode(r.Node, offsets.corrected(r.Node, r.Fault.Since))
	for _, line := range r.Fault.Lines {
		body := len(line.Text) - len(strings.TrimPrefix(line.Text, line.Header))
		quoted := func(e evidence) bool { return e.Node == r.Node && e.Text == line.Text }
		if len(c.Evidence) < maxFixedEvidence && !slices.ContainsFunc(c.Evidence, quoted) {
			c.Evidence = append(c.Evidence, newEvidence(probes.Evidence{Node: r.Node, Source: line.Source, Time: line.Time, Text: line.Text, Body: body}))
		}
	}
	for _, change := range r.Fault.Changes {
		if i := slices.IndexFunc(c.Changes, func(o nearbyChange) bool { return o.Text == change.Text && o.Time.Equal(change.Time) }); i < 0 {
			c.Changes = append(c.Changes, nearbyChange{Nodes: []string{r.Node}, Kind: change.Source, Time: change.Time, Text: change.Text})
		} else if !slices.Contains(c.Changes[i].Nodes, r.Node) {
			c.Changes[i].Nodes = append(c.Changes[i].Nodes, r.Node)
		}
	}
	for _, claim := range r.Fault.Checks {
		if confirmed := (check{Node: r.Node, Claim: claim, Answer: string(probes.Yes)}); !slices.Contains(c.Checks, confirmed) {
			c.Checks = append(c.Checks, confirmed)
		}
	}
}

// recent reports whether the action belongs to this incident: it is from this run, or from the last day.
func (a action) recent(s *probes.Snapshot) bool { return !a.Earlier || s.Time.Sub(a.Began) < day }

// summaryOf lists the fixed faults before the verdict, or after it if the verdict names an active cause.
func summaryOf(s *probes.Snapshot, v probes.Verdict, fixedFaults []fixedFault) string {
	if s.Preflight.Asked {
		return newPreflight(s).summary(len(s.Gaps))
	}
	verdict := Answer(v) + Grounds(s, v)
	if len(fixedFaults) == 0 {
		return verdict
	}
	fixed := "Fixed: " + strings.Join(convert(fixedFaults, func(c fixedFault) string { return c.Title + ", on " + Nodes(c.Nodes, 3) }), "; ") + "."
	switch v.Health {
	case probes.Broken:
		return verdict + " " + fixed
	case probes.Healthy:
		return fixed + " Healthy now" + Grounds(s, v)
	default:
		return fixed + " Cannot tell whether all works now" + Grounds(s, v)
	}
}

func isFixed(fixedFaults []fixedFault, rule string) bool {
	return slices.ContainsFunc(fixedFaults, func(c fixedFault) bool { return c.Rule == rule })
}

// ofIncident leaves out the faults that were fixed in an earlier incident.
func ofIncident(fixedFaults []fixedFault, timeline []Event) []fixedFault {
	return slices.DeleteFunc(slices.Clone(fixedFaults), func(c fixedFault) bool { return wasEarlier(timeline, c.Time) })
}

// finding presents the fault as a finding. If the fix journal has no evidence, it keeps that of the resolved finding.
func (c fixedFault) finding(findings []finding) finding {
	f := finding{ID: findingID(c.Rule), Rule: c.Rule, Title: c.Title, Stage: c.Stage, Why: c.Why}
	if i := slices.IndexFunc(findings, func(f finding) bool { return f.Rule == c.Rule }); i >= 0 {
		f = findings[i]
	}
	if len(c.Evidence) > 0 {
		f.Evidence = c.Evidence
	}
	// Only a fault that checks have confirmed can be fixed.
	f.Status, f.Confidence, f.Ended = string(probes.Fixed), string(probes.Confirmed), c.By
	f.Nodes, f.Checks, f.Changes, f.Advice, f.Fixes = c.Nodes, c.Checks, c.Changes, "", nil
	f.Since, f.Until = c.Since, c.Time
	return f
}
