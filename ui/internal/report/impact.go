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
	// Since is the earliest line of the faults.
	Since time.Time `json:"since,omitzero"`
	// Faults are the titles of the confirmed and likely causes, or else of the first symptom.
	Faults []string `json:"faults"`
}

func impactOf(s *probes.Snapshot) []impact {
	impacts := []impact{}
	add := func(next impact) {
		i := slices.IndexFunc(impacts, func(o impact) bool {
			return len(next.Nodes) > 0 && o.State == next.State && slices.Equal(o.Faults, next.Faults)
		})
		if i < 0 {
			impacts = append(impacts, next)
			return
		}
		impacts[i].Nodes = append(impacts[i].Nodes, next.Nodes...)
		impacts[i].begin(next.Since)
	}
	for _, n := range s.Nodes {
		described := newNode(n)
		next := impact{Nodes: []string{n.Name}, Stage: described.Stage, State: described.State(), Faults: []string{}}
		if !described.Reachable {
			next.State = "unreachable" // the reasons differ by address, and are among the gaps
		}
		for _, f := range s.Findings {
			if f.Status == probes.Active && slices.Contains(f.Nodes, n.Name) && (f.Sure() || len(next.Faults) == 0) {
				next.note(s, f)
			}
		}
		if len(next.Faults) > 0 || !described.Reachable || slices.ContainsFunc(n.Steps, heldUp) {
			add(next)
		}
	}
	for _, f := range s.Findings {
		if f.Sure() && len(f.Nodes) == 0 {
			next := impact{Nodes: []string{}, Stage: string(f.Stage), State: "failed at " + string(f.Stage)}
			next.note(s, f)
			add(next)
		}
	}
	// What is broken comes before what merely waits.
	slices.SortStableFunc(impacts, func(a, b impact) int { return min(len(b.Faults), 1) - min(len(a.Faults), 1) })
	return impacts
}

func heldUp(s probes.Step) bool { return s.Progress == probes.Failed || s.Progress == probes.Waiting }

func (i *impact) note(s *probes.Snapshot, f probes.Finding) {
	if f.Sure() && (len(i.Faults) == 0 || len(f.ExplainedBy) == 0) {
		i.Faults = append(i.Faults, f.Title)
	}
	first, _ := span(s, f)
	i.begin(first)
}

func (i *impact) begin(at time.Time) {
	if !at.IsZero() && (i.Since.IsZero() || at.Before(i.Since)) {
		i.Since = at
	}
}

// impactHeader heads the columns of Cells.
var impactHeader = []string{"Nodes", "State", "Since", "Faults"}

// Cells is the impact's row in a table.
func (i impact) Cells() []string {
	return []string{Nodes(i.Nodes, 20), i.State, cmp.Or(Stamp(i.Since), "not known"), cmp.Or(strings.Join(i.Faults, "; "), "none found")}
}
