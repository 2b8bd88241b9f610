package engine

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/kbtui/kbtui/probes/internal/bundle"
	"github.com/kbtui/kbtui/probes/internal/diagnose"
	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/fix"
	"github.com/kbtui/kbtui/probes/internal/logs"
)

var errNotInBundle = errors.New("the bundle does not hold what the check needs")

// replay is what a bundle says in place of the clock and the API's client.
type replay struct {
	bundle.Manifest
	api bundle.API
}

// now is the present, which in a replay is the bundle's time.
func (e *Engine) now() time.Time {
	if e.replay != nil {
		return e.replay.Time
	}
	return time.Now()
}

// measured reports whether there are facts to ask.
func (e *Engine) measured() bool { return e.live || e.replay != nil && e.replay.Live }

func (e *Engine) readsAPI() bool { return e.api.reader != nil || e.replay != nil && e.replay.api.Read }

// readBundle puts the engine in the state that the bundle was made in. The lines are matched afresh.
func (e *Engine) readBundle(ctx context.Context, r *bufio.Reader) error {
	nodes := map[string]*node{"": e.whole}
	named := func(name string) *node {
		if nodes[name] == nil {
			nodes[name] = newNode(Host{Name: name})
		}
		return nodes[name]
	}
	manifest, evidence, err := bundle.Read(ctx, r, func(log bundle.Log, line logs.Line) {
		e.add(named(log.Node), log.Source, *e.matcher.Examine(line))
	})
	if err != nil {
		return err
	}
	e.replay = &replay{Manifest: manifest, api: evidence.API}
	if manifest.Anonymized {
		e.aliases = nil // aliases of aliases would not agree with the reports that came with the bundle
	}
	e.restoreCluster(evidence.Cluster)
	for _, saved := range evidence.Nodes {
		n := named(saved.Name)
		for _, s := range saved.Sources {
			n.source(s.Name).problem = s.Problem
		}
		if n != e.whole {
			e.restoreNode(n, saved)
		}
	}
	e.restoreHistory(evidence)
	return nil
}

func (e *Engine) restoreCluster(records map[string]facts.Record) {
	set := e.catalogue.Restore(records)
	e.setClusterFacts(set)
	if listed, _ := e.scope(e.whole).Bool("present(" + nodesFact + ")"); !listed {
		return
	}
	list := listing{objects: records[nodesFact].Documents()}
	for _, object := range list.objects {
		item, _ := json.Marshal(object) // it was read from JSON
		list.items = append(list.items, item)
	}
	e.api.members, e.whole.scope = newMembers(list), nil
}

func (e *Engine) restoreNode(n *node, saved bundle.Node) {
	n.Address, n.Role, n.link, n.reason = saved.Address, saved.Role, Link(saved.Link), saved.Reason
	n.heard, n.probed = saved.Heard, saved.Probed
	if saved.Facts != nil {
		n.facts, n.paths = e.catalogue.Restore(saved.Facts), e.catalogue.RestorePaths(saved.Paths)
	}
	n.member = e.findMember(n)
	e.nodes = append(e.nodes, n)
}

func (e *Engine) restoreHistory(evidence *bundle.Evidence) {
	for _, gap := range evidence.Gaps {
		e.skipped = append(e.skipped, Gap(gap))
	}
	for _, a := range evidence.Actions {
		plan := fix.Plan{
			ID: a.ID, Task: fix.Task(a.Task), Rule: a.Rule, Fix: a.Fix.Fix, Title: a.Title,
			Node: a.Node, Target: a.Target, Weakens: a.Weakens, FollowUp: a.FollowUp,
		}
		for _, s := range a.Steps {
			plan.Steps = append(plan.Steps, fix.Step{Summary: s.Summary, Undo: s.Undo, Preview: s.Note, Note: s.Note != ""})
		}
		e.actions = append(e.actions, fix.Result{Plan: plan, Began: a.Began, Ended: a.Ended, Outcome: fix.Outcome(a.Outcome), Reason: a.Reason})
	}
	for _, r := range slices.Concat(evidence.InForce, evidence.Closed) {
		record := fix.Record{
			ID: r.ID, Began: r.Began, Rule: r.Rule, Fix: r.Fix.Fix, Title: r.Title, Node: r.Node, Target: r.Target,
			State: fix.State(r.State), Outcome: fix.Outcome(r.Outcome), FollowUp: r.FollowUp,
		}
		record.Fault = fix.Fault{Stage: r.Fault.Stage, Since: r.Fault.Since, Checks: r.Fault.Checks}
		for _, line := range r.Fault.Lines {
			record.Fault.Lines = append(record.Fault.Lines, fix.Line(line))
		}
		for _, a := range r.Attempts {
			record.Attempts = append(record.Attempts, fix.Attempt{
				Task: fix.Task(a.Task), Who: a.Who, Began: a.Began, Ended: a.Ended, Outcome: fix.Outcome(a.Outcome), Reason: a.Reason,
			})
		}
		e.records = append(e.records, record)
	}
	for _, m := range evidence.Marks {
		line := diagnose.Evidence{Node: m.Node, Source: m.Source, Index: m.Index, Time: m.Time, Program: m.Program, Text: m.Text}
		e.marks = append(e.marks, Mark{Evidence: line, Note: m.Note})
	}
}
