package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/kbtui/kbtui/probes/internal/diagnose"
	"github.com/kbtui/kbtui/probes/internal/fix"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

// Plan works out what a fix would do on a node, and changes nothing. An empty fixID means the rule's first.
func (e *Engine) Plan(ctx context.Context, ruleID, fixID, nodeName string) (fix.Plan, error) {
	rule := e.rules.Rule(ruleID)
	switch {
	case rule == nil:
		return fix.Plan{}, fmt.Errorf("there is no rule %q; kbtui rules list shows them", ruleID)
	case !e.Snapshot().Live:
		return fix.Plan{}, errors.New("saved logs cannot be fixed")
	}
	return e.executor(nodeName).Plan(ctx, rule, fixID)
}

// Apply carries out a plan and verifies it, telling progress of each step.
func (e *Engine) Apply(ctx context.Context, plan fix.Plan, progress func(line string)) fix.Result {
	result := e.executor(plan.Node).Apply(ctx, plan, progress)
	if e.Snapshot().Live {
		// If the engine has ended, so has every reader of its snapshots.
		_ = e.call(func() { e.actions = append(e.actions, result); e.publish() })
	}
	return result
}

func (e *Engine) executor(nodeName string) fix.Executor {
	return fix.Executor{Node: nodeName, ReadOnly: e.options.ReadOnly, Site: site{e, nodeName}}
}

// site is one node, as a fix sees it.
type site struct {
	engine *Engine
	name   string
}

// Examine measures the node afresh.
func (s site) Examine(ctx context.Context, rule *rules.Rule) (fix.Examination, error) {
	e, asked := s.engine, time.Now()
	for first := true; ; first = false {
		var found fix.Examination
		var failure error
		fresh := false
		if err := e.call(func() {
			switch n := e.node(s.name); {
			case n == nil || n == e.whole:
				failure = fmt.Errorf("there is no node %q", s.name)
			case n.link == Down:
				failure = fmt.Errorf("%s cannot be reached: %s", s.name, n.reason)
			case first:
				signal(n.refresh)
			case n.traced.After(asked):
				e.steer()
				fresh, found = true, s.examine(n, rule)
			}
		}); err != nil {
			return fix.Examination{}, err
		}
		if fresh || failure != nil {
			return found, failure
		}
		if !sleep(ctx, frame) {
			return fix.Examination{}, context.Cause(ctx)
		}
	}
}

func (s site) examine(n *node, rule *rules.Rule) fix.Examination {
	evidence := s.engine.evidence(n)
	// The fix reads the facts on its own goroutine, so it gets a scope of its own.
	evidence.Facts = s.engine.catalogue.Scope(s.engine.known(n))
	found := fix.Examination{Runner: n.runner, Facts: evidence.Facts}
	if about := diagnose.Confirms(rule, evidence); about != nil {
		found.Confirmed, found.Facts = true, about
	}
	return found
}
