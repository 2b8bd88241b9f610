package health

import (
	"slices"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

const (
	// stopGrace lets systemctl stop be followed by a start.
	stopGrace = 5 * time.Second
	// startGrace is systemd's own limit for a start, which some units lift. A job may have packages to install.
	startGrace, jobGrace = 90 * time.Second, 15 * time.Minute
	// configureGrace lets the kubelet's files be written one after another, while it still crashes for want of them.
	configureGrace = 10 * time.Second
	// restartDelay is the longest RestartSec of the usual units.
	restartDelay = 10 * time.Second
)

func (r *observer) units() {
	units, unread := facts.Get[map[string]facts.Unit](r.Facts, facts.Query.Units)
	details, _ := facts.Get[map[string]facts.UnitDetail](r.Facts, facts.Query.UnitObstacles) // there are none while all units are active
	for _, c := range r.layout.Components {
		if c.Kind != rules.UnitKind && c.Kind != rules.JobKind {
			continue
		}
		has, err := r.has(c)
		var names []string
		if has {
			names, err = r.Facts.List(c.Units)
		}
		// Only what every node of a cluster has is worth a row that says "unknown".
		if err != nil && !facts.IsAbsent(err) && len(c.ReportedAs) > 0 && c.Kind == rules.UnitKind {
			o := observation(c, c.ID)
			o.unseen(err)
			r.add(o)
		}
		for _, name := range names {
			if unit, installed := units[name]; installed && unread == nil {
				o := observation(c, name)
				o.Unit = name + ".service"
				detail := details[o.Unit]
				detail.Unit = unit
				r.unit(o, detail, details)
			}
		}
	}
}

// at turns seconds since the boot into a time.
func (r *observer) at(seconds int64) time.Time {
	if seconds == 0 {
		return time.Time{}
	}
	return r.boot.Add(time.Duration(seconds) * time.Second)
}

func (r *observer) lasted(since time.Time, grace time.Duration) bool {
	return r.Measured.Sub(since) >= grace
}

// unit adds a component that is a unit, and the units that keep it from starting.
func (r *observer) unit(o Observation, d facts.UnitDetail, details map[string]facts.UnitDetail) {
	u := d.Unit
	started, changed := r.at(u.StartedAt), r.at(u.ChangedAt)
	o.Restarts, o.From = int(u.Restarts), started
	job := o.Definition.Kind == rules.JobKind
	switch {
	case o.Looped() && u.State != "inactive" && u.State != "failed" && (u.State != "active" || !r.lasted(started, staysUpAgain)):
		r.crashing(&o, d)
	case u.State == "active" || u.State == "reloading":
		o.running(started, r.Measured)
		r.frozen(&o, o.Name)
	case u.State == "activating" || u.State == "deactivating":
		o.set(Starting, changed, "is "+u.State)
		if !changed.IsZero() && r.lasted(changed, startGrace) && (!job || r.lasted(changed, jobGrace)) {
			o.breaks(Failing, rules.Stuck, changed, "does not finish "+u.State)
		}
	case job && u.State == "inactive":
		return
	case strings.HasPrefix(u.FileState, "masked") || d.Load == "masked":
		o.breaks(Masked, rules.Stopped, changed, "is masked")
	default:
		r.idle(&o, d, details)
	}
	if o.State.Broken() {
		o.detail("Unit", "%s: %s (%s), %d restarts", o.Unit, u.State, u.Sub, u.Restarts)
		o.detail("Drop-ins", "%s", strings.Join(d.DropIns, ", "))
	}
	if o.Trouble == rules.Stopped && !r.lasted(changed, stopGrace) {
		o.excuse()
	}
	// Its log may already show a loop that systemd had yet to count.
	if o.State == Starting && o.Excused == "" && (u.Restarts > 0 || u.Sub == "auto-restart") && r.awaitsRuntime(&o) {
		o.Excused = rules.Crashing
	}
	r.add(o)
}

// awaitsRuntime reports whether a unit is a kubelet that is bound to exit, since its runtime has not finished starting.
func (r *observer) awaitsRuntime(o *Observation) bool {
	return o.Stage == rules.Kubelet && r.holds(facts.Query.RuntimeStarting)
}

func (r *observer) crashing(o *Observation, d facts.UnitDetail) {
	if d.Unit.Sub != "auto-restart" {
		o.From = o.From.Add(-restartDelay - staysUpAgain) // the run that failed is the one before
	}
	o.breaks(Failing, rules.Crashing, time.Time{}, "keeps crashing")
	heldBack(o, d)
	if r.unchanged > 0 && r.unchanged < configureGrace || r.awaitsRuntime(o) {
		o.excuse()
	}
}

// heldBack tells a unit that failed before its program ran.
func heldBack(o *Observation, d facts.UnitDetail) {
	switch {
	case d.FailedPre != "":
		o.breaks(Failing, rules.Blocked, o.Since, "cannot start: its ExecStartPre fails")
		o.detail("ExecStartPre", "%s", d.FailedPre)
	case d.Unit.Result == "resources":
		o.breaks(Failing, rules.Blocked, o.Since, "cannot start: systemd lacks something that its unit names")
	case d.ExitStatus != 0:
		o.detail("Result", "%s %d", d.Unit.Result, d.ExitStatus)
	}
}

// idle judges a unit that is inactive or has failed.
func (r *observer) idle(o *Observation, d facts.UnitDetail, details map[string]facts.UnitDetail) {
	u, changed := d.Unit, r.at(d.Unit.ChangedAt)
	switch obstacle := obstacleOf(d, details); {
	case d.Load == "not-found":
		o.breaks(Absent, rules.Blocked, changed, "has no unit file")
	case d.Load == "bad-setting" || d.Load == "error":
		o.breaks(Failing, rules.Blocked, changed, "cannot start: its unit file is invalid")
	case obstacle != "":
		o.breaks(Stopped, rules.Blocked, changed, "cannot start without "+obstacle)
		required := observation(r.layout.First(rules.RequiredKind, nil), strings.TrimSuffix(obstacle, ".service"))
		o.Requires, required.Unit, required.NeededBy = obstacle, obstacle, o.Name
		r.require(required, details)
	case u.Queued:
		o.breaks(Stopped, rules.Blocked, time.Time{}, "waits for its turn to start")
		o.Doubtful = true
	case d.Unmet:
		o.breaks(Stopped, rules.Blocked, changed, "cannot start: a condition in its unit is not met")
		o.From = time.Time{}
	case u.State == "failed":
		o.breaks(Failing, rules.Failed, changed, "has failed")
		heldBack(o, d)
	case u.NeverStarted && changed.IsZero():
		o.breaks(Stopped, rules.Stopped, r.boot, "is stopped")
	default:
		o.breaks(Stopped, rules.Stopped, changed, "is stopped")
	}
}

// require adds a unit that another one waits for, unless it is a component in its own right.
func (r *observer) require(o Observation, details map[string]facts.UnitDetail) {
	if i := slices.IndexFunc(r.all, func(other Observation) bool { return other.Unit == o.Unit }); i >= 0 {
		return
	}
	// Units may require each other in a circle, so each is followed once.
	rest := make(map[string]facts.UnitDetail, len(details))
	for name, d := range details {
		if name != o.Unit {
			rest[name] = d
		}
	}
	r.unit(o, details[o.Unit], rest)
}

// obstacleOf names the unit that keeps one from starting. One that is merely inactive would be started with it, and is none.
func obstacleOf(d facts.UnitDetail, details map[string]facts.UnitDetail) string {
	var hinders func(name string, depth int) bool
	hinders = func(name string, depth int) bool {
		other, known := details[name]
		switch u := other.Unit; {
		case !known || u.State == "active" || depth == 0:
			return false
		case u.State != "inactive" || u.Queued || other.Load != "loaded":
			return true
		}
		// A device cannot be started: it is there or it is not.
		return strings.HasSuffix(name, ".device") || slices.ContainsFunc(other.Requires, func(next string) bool { return hinders(next, depth-1) })
	}
	for _, name := range d.Requires {
		if hinders(name, 3) {
			return name
		}
	}
	for _, name := range d.After {
		if d.Unit.Queued && details[name].Unit.State == "activating" {
			return name
		}
	}
	return ""
}
