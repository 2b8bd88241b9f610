package diagnose

import (
	"slices"

	"github.com/kbtui/kbtui/probes/internal/rules"
)

// dropHearsay acquits the nodes that have only been told of a fault, where another is sure to have had it.
// Lines that go on after that one's fault has ended may be of a third, and stay.
func dropHearsay(byNode map[*timeline][]*fault) {
	held, holds := map[*rules.Rule]bool{}, map[*rules.Rule]bool{}
	for node, faults := range byNode {
		for _, f := range faults {
			if node.Name != "" && f.confidence != Possible && !f.hearsay() {
				held[f.rule], holds[f.rule] = true, holds[f.rule] || f.status == Active
			}
		}
	}
	for node, faults := range byNode {
		byNode[node] = slices.DeleteFunc(faults, func(f *fault) bool {
			// One that says why a component is broken is that node's too.
			return f.hearsay() && len(f.parts()) == 0 && (holds[f.rule] || held[f.rule] && f.status == Resolved)
		})
	}
}

func (f *fault) hearsay() bool {
	return !f.triggered && len(f.sightings) > 0 && !slices.ContainsFunc(f.sightings, func(s sighting) bool { return !s.Pattern.Relayed })
}
