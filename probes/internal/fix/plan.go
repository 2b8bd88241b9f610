// Package fix plans, applies and verifies the repairs that rules offer. Safety
// is enforced here, whatever the caller shows or asks.
package fix

import (
	"time"

	"github.com/kbtui/kbtui/probes/internal/rules"
)

// Plan is a fix, frozen for one node: applying it does what it shows, or nothing.
type Plan struct {
	Rule, Fix, Title string
	Node             string
	// Risk says what can go wrong, and Weakens what protection is given up, if any.
	Risk, Weakens string
	Steps         []Step
	// Verify lists what must hold afterwards for the fix to count.
	Verify []string
	// FollowUp is what the operator still owes once the fix has worked. It may hold several lines.
	FollowUp string

	// What Apply acts on is out of a caller's reach.
	frozen *frozen
}

// frozen is what a plan was made from, and what it will do.
type frozen struct {
	rule *rules.Rule
	fix  *rules.Fix
	node string
	// machine identifies the machine that the plan was made on.
	machine string
	edits   []edit
}

// Step is one change.
type Step struct {
	// Summary says what the step does: "edit /etc/fstab".
	Summary string
	// Preview is a unified diff, or the exact command.
	Preview string
	// Undo says how the step is taken back.
	Undo string
}

// Outcome is how a fix ended.
type Outcome string

const (
	// Fixed means that fresh facts showed the fault gone for the whole settling period.
	Fixed Outcome = "fixed"
	// StillFailing means that the steps ran and the fault is still there.
	StillFailing Outcome = "still failing"
	// Unknown means that something may have changed, and the result could not be checked.
	Unknown Outcome = "outcome unknown"
	// Refused means that nothing was changed.
	Refused Outcome = "not applied"
)

// Result records an attempt to apply a plan.
type Result struct {
	Plan         Plan
	Began, Ended time.Time
	Outcome      Outcome
	// Reason says what was seen, or what stopped the fix.
	Reason string
}
