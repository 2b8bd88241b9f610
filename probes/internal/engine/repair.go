package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/diagnose"
	"github.com/kbtui/kbtui/probes/internal/fix"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

// defaultSettling outlasts the first seconds of a daemon that is about to fail again.
const defaultSettling = 5 * time.Second

var errSaved = errors.New("saved logs cannot be fixed")

// Plan works out what a fix would do on a node, or for "" on the cluster as a
// whole, and changes nothing. An empty fixID means the first that applies.
func (e *Engine) Plan(ctx context.Context, ruleID, fixID, nodeName string) (fix.Plan, error) {
	if !e.Snapshot().Live {
		return fix.Plan{}, errSaved
	}
	return e.executor().Plan(ctx, ruleID, fixID, nodeName)
}

// PlanRecorded works out how to finish or undo a fix in the journal, and changes nothing.
func (e *Engine) PlanRecorded(ctx context.Context, task fix.Task, id string) (fix.Plan, error) {
	if !e.Snapshot().Live {
		return fix.Plan{}, errSaved
	}
	return e.executor().PlanRecorded(ctx, task, id)
}

// Apply carries out plans and verifies them, telling progress of each step. It takes them one
// at a time, control planes last, and stops at the first failure. Every plan has a result.
func (e *Engine) Apply(ctx context.Context, plans []fix.Plan, progress func(line string)) (results []fix.Result) {
	e.executor().Rollout(ctx, plans, progress, func(result fix.Result) {
		results = append(results, result)
		if !e.Snapshot().Live {
			return
		}
		result.Secret = ""
		records := e.readJournal()
		// If the engine has ended, so has every reader of its snapshots.
		_ = e.call(func() { e.actions, e.records = append(e.actions, result), records; e.publish() })
	})
	return results
}

func (e *Engine) executor() fix.Executor {
	return fix.Executor{
		Site: site{e}, Rules: e.rules, Journal: e.options.Journal, ReadOnly: e.options.ReadOnly,
		Settling: cmp.Or(e.options.Settling, defaultSettling),
	}
}

func (e *Engine) readJournal() []fix.Record {
	records, _ := e.options.Journal.Records() // kbtui journal names a damaged entry, which is no gap in a diagnosis
	return records
}

// inForce lists the journal's fixes that were made on this cluster and have not been undone.
func (e *Engine) inForce() (records []fix.Record) {
	if e.replay != nil {
		return e.records
	}
	for _, record := range e.records {
		n := e.whole
		if record.Machine != "" {
			n = e.node(record.Target)
		}
		if n != nil && record.InForce() && fix.Concerns(record, e.scope(n)) {
			records = append(records, record)
		}
	}
	return records
}

// site is the cluster, as a fix sees it.
type site struct{ engine *Engine }

// Examine measures a node afresh. One that cannot be reached is examined by what the API says of it.
func (s site) Examine(ctx context.Context, name string, rule *rules.Rule) (fix.Examination, error) {
	e, asked := s.engine, time.Now()
	for signalled := false; ; {
		var found fix.Examination
		var failure error
		fresh := false
		if err := e.call(func() {
			switch n := e.node(name); {
			case n == nil:
				failure = fmt.Errorf("there is no node %q; give the inventory that has it with -i", name)
			case n == e.whole || n.link == Down || n.traced.After(asked):
				e.steer()
				fresh, found = true, s.examine(n, rule)
			case !signalled:
				signalled = true
				signal(n.refresh)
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
	e := s.engine
	evidence := e.evidence(n)
	// The fix reads the facts on its own goroutine, so it gets a scope of its own.
	evidence.Facts = e.catalogue.Scope(e.known(n))
	found := fix.Examination{Access: s.access(n), Facts: evidence.Facts}
	if rule != nil {
		if about := diagnose.Confirms(rule, evidence); about != nil {
			found.Confirmed, found.Facts = true, about
		}
		for _, other := range e.nodes {
			if hostname, err := e.scope(other).Text("node.hostname"); err == nil {
				found.Hostnames = append(found.Hostnames, strings.ToLower(hostname))
			}
			if serves, _ := e.scope(other).Bool("node.isControlPlane && node.localAPI.state == 'answers'"); serves {
				found.ControlPlanes = append(found.ControlPlanes, other.Name)
			}
		}
	}
	return found
}

func (s site) access(n *node) fix.Access {
	access := fix.Access{Runner: n.runner}
	if r := s.engine.api.reader; r != nil && r.api != nil {
		access.API = r.api
	}
	switch {
	case n == s.engine.whole:
		access.Unusable = errors.New("the fix changes a node, and it is not known which has the fault")
	case n.link != Up:
		access.Unusable = fmt.Errorf("%s cannot be reached: %s", n.Name, n.reason)
	case n.runner.Unprivileged() != nil:
		access.Unusable = fmt.Errorf("a fix needs root on %s: %w", n.Name, n.runner.Unprivileged())
	}
	return access
}
