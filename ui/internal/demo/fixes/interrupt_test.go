package fixes

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kbtui/kbtui/probes"
)

// announces reports whether a line of progress comes just before a step, or before the verification.
func announces(plan probes.Plan, line string) bool {
	return strings.HasPrefix(line, "the checks pass") || slices.ContainsFunc(plan.Steps, func(s probes.PlanStep) bool { return s.Summary == line })
}

// kill stops a kbtui as it announces its nth step, with no chance to tidy up the node, and returns the next one.
// With late, the journal is as it was a step earlier: that step has run, and nobody has recorded its end.
func (d *drillSite) kill(o operator, plan probes.Plan, n int, late bool) operator {
	d.t.Helper()
	ctx, cancel := context.WithCancel(d.t.Context())
	defer cancel()
	var journals []map[string]string
	o.Apply(ctx, []probes.Plan{plan}, func(line string) {
		if ctx.Err() != nil || !announces(plan, line) {
			return
		}
		if journals = append(journals, d.journal()); len(journals) == n+1 {
			cancel()
			o.Close()
		}
	})
	if late {
		n--
	}
	for name, text := range journals[n] {
		check(d.t, os.WriteFile(name, []byte(text), 0o600))
	}
	next := d.open()
	if !slices.ContainsFunc(next.Snapshot().InForce, func(r probes.Record) bool { return r.ID == plan.ID && r.HalfDone() }) {
		d.t.Fatalf("the next start shows %+v", next.Snapshot().InForce)
	}
	return next
}

// drillSteps counts the steps of everyStep, and its undo has one more.
const drillSteps = 7

// eachStep numbers them from 0. A short run takes the first and one in the middle.
func eachStep() (steps []int) {
	for n := range drillSteps {
		if !testing.Short() || n%(drillSteps/2+1) == 0 {
			steps = append(steps, n)
		}
	}
	return steps
}

func TestKilledAtEachStep(t *testing.T) {
	t.Parallel()
	// Finishing a step that has not run is what follows a cut connection.
	for late, tasks := range map[bool][]probes.Task{false: {probes.Undo}, true: {probes.Finish, probes.Undo}} {
		for _, task := range tasks {
			t.Run(fmt.Sprintf("%s, the step having run: %t", task, late), func(t *testing.T) {
				d := startDrill(t, everyStep)
				o, before := d.open(), d.state()
				for _, n := range eachStep() {
					if late {
						n++
					}
					plan := o.plan(drill, "", "cp2")
					if o = d.kill(o, plan, n, late); task == probes.Finish {
						o.ends(o.planRecorded(task, plan.ID), "fixed", "")
						d.counted(1)
					}
					o.undo(plan.ID)
					d.unchanged(fmt.Sprint("a kill at step ", n+1), before)
					d.counted(0)
				}
			})
		}
	}
}

func TestKilledAtEachStepOfAnUndo(t *testing.T) {
	d := startDrill(t, everyStep)
	o, before := d.open(), d.state()
	for _, n := range eachStep() {
		n++
		plan := o.plan(drill, "", "cp2")
		o.ends(plan, "fixed", "")
		o = d.kill(o, o.planRecorded(probes.Undo, plan.ID), n, true)
		o.ends(o.planRecorded(probes.Finish, plan.ID), "undone", "")
		d.unchanged(fmt.Sprint("a kill at step ", n+1), before)
		d.counted(0)
	}
}

func TestConnectionCutAtEachStep(t *testing.T) {
	d := startDrill(t, everyStep)
	o, before := d.open(), d.state()
	for _, n := range eachStep() {
		plan := o.plan(drill, "", "cp2")
		result := o.Apply(t.Context(), []probes.Plan{plan}, func(line string) {
			if line == plan.Steps[n].Summary {
				d.node.DropConnections()
			}
		})[0]
		o.Close()
		o = d.open()
		switch {
		case n == 0 && result.Outcome == probes.Refused:
			// Nothing was changed, and the lock that could not be released has to lapse.
			d.node.Write("/run/kbtui/lock/holder", "1 gone someone\n")
		case result.Outcome == probes.OutcomeUnknown:
			o.ends(o.planRecorded(probes.Finish, plan.ID), "fixed", "")
			d.counted(1)
			o.undo(plan.ID)
		default:
			t.Fatalf("a cut at step %d gave %s: %s", n+1, result.Outcome, result.Reason)
		}
		d.unchanged(fmt.Sprint("a cut at step ", n+1), before)
	}
}
