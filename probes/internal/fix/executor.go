package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/remote"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

// Site is the node that a fix is for.
type Site interface {
	// Examine measures it afresh.
	Examine(ctx context.Context, rule *rules.Rule) (Examination, error)
}

// Examination is a node as it was just now.
type Examination struct {
	Runner *remote.Runner
	Facts  *facts.Scope
	// Confirmed is true while the rule's fault is confirmed there.
	Confirmed bool
}

// Executor plans and applies fixes on one node.
type Executor struct {
	Node     string
	ReadOnly bool
	Site     Site
}

const (
	// settling is how long a fix must hold before it counts.
	settling = 3 * time.Second
	// stepLimit bounds one step.
	stepLimit = 30 * time.Second
	// machineID tells one machine from another that has taken its name and address.
	machineID = "node.hostname + ' ' + (present(node.machineID) ? node.machineID : '')"
)

// Plan works out what a fix would do, and changes nothing. An empty id means the rule's first fix.
func (x Executor) Plan(ctx context.Context, rule *rules.Rule, id string) (Plan, error) {
	i := slices.IndexFunc(rule.Fixes, func(f *rules.Fix) bool { return id == "" || f.ID == id })
	if i < 0 {
		return Plan{}, fmt.Errorf("%s has no such fix; kbtui rules show %[1]s has its advice", rule.ID)
	}
	fix := rule.Fixes[i]
	now, err := x.admit(ctx, rule, fix)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{
		Rule: rule.ID, Fix: fix.ID, Title: fix.Title, Node: x.Node,
		Risk: strings.TrimSpace(fix.Risk), Weakens: strings.TrimSpace(fix.Weakens),
		frozen: &frozen{rule: rule, fix: fix, node: x.Node},
	}
	if plan.frozen.machine, err = now.Facts.Text(machineID); err != nil {
		return Plan{}, err
	}
	for _, step := range fix.Steps {
		change, err := planEdit(ctx, now, step.Edit)
		if err != nil {
			return Plan{}, err
		}
		plan.frozen.edits = append(plan.frozen.edits, change)
		plan.Steps = append(plan.Steps, change.step())
	}
	for _, check := range fix.Verify {
		plan.Verify = append(plan.Verify, check.Claim)
	}
	followUp, _ := fix.FollowUp.Fill(now.Facts.Text) // what is unknown shows as its fallback
	plan.FollowUp = strings.TrimSpace(followUp)
	return plan, nil
}

// admit refuses a fix unless fresh facts confirm its fault and meet its conditions.
func (x Executor) admit(ctx context.Context, rule *rules.Rule, fix *rules.Fix) (Examination, error) {
	now, err := x.Site.Examine(ctx, rule)
	switch {
	case err != nil:
		return now, err
	case now.Runner.Unprivileged() != nil:
		return now, fmt.Errorf("a fix needs root on %s: %w", x.Node, now.Runner.Unprivileged())
	case !now.Confirmed:
		return now, fmt.Errorf("%s is not confirmed on %s, and only a confirmed fault is fixed", rule.ID, x.Node)
	}
	_, err = holds(now.Facts, fix.Requires)
	return now, err
}

// holds returns an error for the first check that is not true, and whether it is known to be false.
func holds(scope *facts.Scope, checks []rules.Check) (refuted bool, err error) {
	for _, check := range checks {
		switch ok, err := scope.Bool(check.Holds); {
		case err != nil && !check.Veto:
			return false, fmt.Errorf("cannot tell whether %s: %w", check.Claim, err)
		case err == nil && !ok:
			return true, errors.New("it is not so that " + check.Claim)
		}
	}
	return false, nil
}

// Apply carries out a plan and verifies it.
func (x Executor) Apply(ctx context.Context, plan Plan, progress func(line string)) Result {
	result := Result{Plan: plan, Began: time.Now()}
	var reason error
	result.Outcome, reason = x.apply(ctx, plan.frozen, progress)
	result.Ended, result.Reason = time.Now(), strings.Join(plan.Verify, "; ")
	if reason != nil {
		result.Reason = logs.Clean(reason.Error())
	}
	return result
}

func (x Executor) apply(ctx context.Context, plan *frozen, progress func(string)) (Outcome, error) {
	switch {
	case x.ReadOnly:
		return Refused, errors.New("kbtui is read-only")
	case plan == nil || plan.node != x.Node:
		return Refused, errors.New("the plan was not made for this node")
	}
	progress("checking that nothing has changed since the preview")
	now, err := x.admit(ctx, plan.rule, plan.fix)
	if err != nil {
		return Refused, err
	}
	if machine, err := now.Facts.Text(machineID); err != nil || machine != plan.machine {
		return Refused, errors.New(x.Node + " is no longer the machine that the plan was made on")
	}
	for i, change := range plan.edits {
		progress(change.step().Summary)
		limited, cancel := context.WithTimeout(ctx, stepLimit)
		untouched, err := change.apply(limited, now.Runner)
		cancel()
		switch {
		case err != nil && untouched && i == 0:
			return Refused, err
		case err != nil:
			return Unknown, err
		}
	}
	return x.verify(ctx, plan, progress)
}

// verify waits for the fix's checks to come true, and stay so.
func (x Executor) verify(ctx context.Context, plan *frozen, progress func(string)) (Outcome, error) {
	deadline := time.Now().Add(plan.fix.Within)
	var goodSince time.Time
	said := ""
	for {
		refuted := false
		now, err := x.Site.Examine(ctx, plan.rule)
		if err == nil {
			refuted, err = holds(now.Facts, plan.fix.Verify)
		}
		status := "the checks pass; making sure that they go on passing"
		switch {
		case ctx.Err() != nil:
			return Unknown, errors.New("the change was made, and checking it was interrupted")
		case err == nil && goodSince.IsZero():
			goodSince = time.Now()
		case err == nil && time.Since(goodSince) >= settling:
			return Fixed, nil
		case err != nil && time.Now().After(deadline) && refuted:
			return StillFailing, err
		case err != nil && time.Now().After(deadline):
			return Unknown, err
		case err != nil:
			goodSince, status = time.Time{}, "waiting: "+logs.Clean(err.Error())
		}
		if status != said {
			said = status
			progress(status)
		}
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
		}
	}
}
