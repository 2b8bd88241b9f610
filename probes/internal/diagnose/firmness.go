package diagnose

import (
	"slices"

	"github.com/kbtui/kbtui/probes/internal/rules"
)

// Firmness says how well the first finding would stand against evidence that has yet to come.
type Firmness int

const (
	// Undecided means that no critical root cause is known.
	Undecided Firmness = iota
	// Known means that one is. A connection that fails may still show what lies behind it.
	Known
	// Local means that it is a control plane's component, whose trouble was measured on its machine and cannot come from elsewhere.
	Local
	// Frozen means that it is a stopped process, so that connections to it are bound to go unanswered.
	Frozen
)

func firmness(ranked []Finding, faults []*fault) Firmness {
	if len(ranked) == 0 || !ranked[0].Blocks() || ranked[0].Foreseen {
		return Undecided
	}
	isFirst := func(f *fault) bool { return f.sure() && len(f.causes) == 0 && f.id() == ranked[0].ID }
	i := slices.IndexFunc(faults, isFirst)
	if i < 0 {
		return Undecided
	}
	switch f := faults[i]; {
	case f.confidence != Confirmed || f.part == nil:
	case f.part.Frozen:
		return Frozen
	case f.part.Stage == rules.ControlPlane && f.part.Trouble != rules.Down && !f.part.dependent():
		return Local
	}
	return Known
}
