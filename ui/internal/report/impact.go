package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes"
)

// impact is the nodes that are held up in the same way.
type impact struct {
	// Nodes is empty for the cluster as a whole.
	Nodes []string `json:"nodes"`
	Stage string   `json:"stage"`
	State string   `json:"state"`
	// Since is the earliest line of the faults, on any of the nodes.
	Since time.Time `json:"since,omitzero"`
	// Onsets has each node's own, the earliest first and the unknown last.
	Onsets []onset `json:"onsets"`
	// Faults are the titles of the confirmed and likely causes, or else of the first symptom.
	Faults []string `json:"faults"`
}

// onset is the earliest line of one node's faults.
type onset struct {
	Node  string    `json:"node"`
	Since time.Time `json:"since,omitzero"`
}

func impactOf(s *probes.Snapshot) []impact {
	impacts := []impact{}
	for _, n := range s.Nodes {
		next, held := impactOn(n, s.Findings)
		if !held {
			continue
		}
		i := slices.IndexFunc(impacts, func(o impact) bool { return o.State == next.State && slices.Equal(o.Faults, next.Faults) })
		if i < 0 {
			i, impacts = len(impacts), append(impacts, next)
		}
		alike := &impacts[i]
		alike.Nodes, alike.Onsets = append(alike.Nodes, n.Name), append(alike.Onsets, onset{n.Name, next.Since})
		alike.Since = earlier(alike.Since, next.Since)
	}
	for _, i := range impacts {
		i.sortOnsets()
	}
	for _, f := range s.Findings {
		if f.Sure() && len(f.Nodes) == 0 {
			impacts = append(impacts, impact{
				Nodes: []string{}, Stage: string(f.Stage), State: "failed at " + string(f.Stage),
				Since: datable(f.First), Onsets: []onset{}, Faults: []string{f.Title},
			})
		}
	}
	// What is broken comes before what merely waits.
	slices.SortStableFunc(impacts, func(a, b impact) int { return min(len(b.Faults), 1) - min(len(a.Faults), 1) })
	return impacts
}

// impactOn says how one node is held up, if it is, and leaves out its name.
func impactOn(n probes.Node, findings []probes.Finding) (i impact, held bool) {
	described := newNode(n)
	i = impact{Stage: described.Stage, State: described.State(), Faults: []string{}}
	if !described.Reachable {
		i.State = "unreachable" // the reasons differ by address, and are among the gaps
	}
	for _, f := range findings {
		if f.Status != probes.Active || !slices.Contains(f.Nodes, n.Name) || !f.Sure() && len(i.Faults) > 0 {
			continue
		}
		if f.Sure() && (len(i.Faults) == 0 || len(f.ExplainedBy) == 0) {
			i.Faults = append(i.Faults, f.Title)
		}
		for _, span := range f.Spans {
			if span.Node == n.Name {
				i.Since = earlier(i.Since, datable(span.First.Add(-n.ClockOffset)))
			}
		}
	}
	return i, len(i.Faults) > 0 || !described.Reachable || slices.ContainsFunc(n.Steps, heldUp)
}

func (i impact) sortOnsets() {
	slices.SortStableFunc(i.Onsets, func(a, b onset) int {
		if a.Since.IsZero() || b.Since.IsZero() {
			return b.Since.Compare(a.Since)
		}
		return cmp.Compare(a.Since.Unix(), b.Since.Unix())
	})
}

func heldUp(s probes.Step) bool { return s.Progress == probes.Failed || s.Progress == probes.Waiting }

// earlier passes over a time that is not known.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

const (
	// maxOnsets is how many rows of the table the nodes that are held up alike may take.
	maxOnsets = 8
	// maxNames is how many nodes are named in one place, above the list of them all.
	maxNames = 12
)

// impactHeader heads the columns of ImpactRows.
var impactHeader = []string{"Nodes", "State", "Since", "Faults"}

// cohort is the nodes whose trouble began in the same second.
type cohort struct {
	Since string
	Nodes []string
}

// Cohorts sorts the nodes by when their trouble began.
func (i impact) Cohorts() (cohorts []cohort) {
	if len(i.Nodes) == 0 {
		return []cohort{{Since: cmp.Or(Stamp(i.Since), "not known")}}
	}
	for _, o := range i.Onsets {
		if since := cmp.Or(Stamp(o.Since), "not known"); len(cohorts) == 0 || cohorts[len(cohorts)-1].Since != since {
			cohorts = append(cohorts, cohort{Since: since})
		}
		last := &cohorts[len(cohorts)-1]
		last.Nodes = append(last.Nodes, o.Node)
	}
	return cohorts
}

// Names lists all of the cohort's nodes.
func (c cohort) Names() string { return Nodes(c.Nodes, len(c.Nodes)) }

// crowded reports whether the table has no room to say since when each node is held up.
func (i impact) crowded() bool {
	cohorts := i.Cohorts()
	return len(cohorts) > maxOnsets || len(cohorts) > 1 && slices.ContainsFunc(cohorts, func(c cohort) bool { return len(c.Nodes) > maxNames })
}

// Heading says how the nodes are held up.
func (i impact) Heading() string {
	return Join(": ", Count(len(i.Nodes), "node")+" "+i.State, strings.Join(i.Faults, "; "))
}

// impacts is how the nodes were held up by what has been fixed, and how they are now.
func (d document) impacts() []impact { return append(convert(d.Cured, cure.impact), d.Impact...) }

// ImpactRows is the impact table.
func (d document) ImpactRows() (rows [][]string) {
	for _, i := range d.impacts() {
		faults := cmp.Or(strings.Join(i.Faults, "; "), "none found")
		if i.crowded() {
			rows = append(rows, []string{someNodes(i.Nodes), i.State, Stamp(i.Since) + " at the earliest; see " + onsetsTitle, faults})
			continue
		}
		for _, c := range i.Cohorts() {
			rows = append(rows, []string{someNodes(c.Nodes), i.State, c.Since, faults})
		}
	}
	return rows
}

// onsetsTitle heads the appendix of Crowded.
const onsetsTitle = "Onsets"

// Crowded lists the impacts whose nodes' onsets are left to an appendix.
func (d document) Crowded() []impact {
	return slices.DeleteFunc(d.impacts(), func(i impact) bool { return !i.crowded() })
}

// someNodes names a few nodes, and counts many.
func someNodes(names []string) string {
	if len(names) > maxNames {
		return Count(len(names), "node") + ": " + strings.Join(names[:3], ", ") + ", …"
	}
	return Nodes(names, maxNames)
}
