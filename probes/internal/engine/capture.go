package engine

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"slices"
	"time"

	"github.com/kbtui/kbtui/probes/internal/bundle"
	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/fix"
	"github.com/kbtui/kbtui/probes/internal/redact"
)

// partLines is how many lines of a log are taken from the store at a time.
const partLines = 4096

// Origin says whose evidence a session holds.
type Origin struct {
	// Name is the cluster's, if it has one, and Operator is who ran kbtui.
	Name, Operator string
	Simulated      bool
	// Anonymized says that reports and bundles have aliases for host names and addresses.
	Anonymized bool
	// Replayed is true for a bundle of live nodes, whose checks are as of the snapshot's time.
	Replayed bool
}

// Origin returns the options' Origin, or that of the bundle that is being replayed.
func (e *Engine) Origin() Origin {
	origin := e.options.Origin
	if e.replay != nil {
		m := e.replay.Manifest
		origin = Origin{Name: m.Name, Operator: m.Operator, Simulated: m.Simulated, Anonymized: m.Anonymized || origin.Anonymized, Replayed: m.Live}
	}
	if origin.Anonymized && !origin.Simulated {
		origin.Name = ""
	}
	return origin
}

// Anonymizer returns what gives a text the aliases that the session's bundles
// have. It changes nothing unless the options ask for that. It may block.
func (e *Engine) Anonymizer() (func(string) string, error) {
	if e.aliases == nil {
		return func(text string) string { return text }, nil
	}
	return e.aliases.Text, e.inTurn(e.introduce)
}

// introduce tells the aliases every name that is known. The nodes come first, so that they are numbered in order.
func (e *Engine) introduce() {
	for _, n := range e.nodes {
		e.aliases.Host(n.Name)
	}
	if server, _, err := net.SplitHostPort(e.apiStatus().Server); err == nil {
		e.aliases.Domain(server)
	}
	learn := func(n *node, expressions ...string) {
		for _, expression := range expressions {
			names, _ := e.scope(n).List(expression) // what is unknown appears nowhere
			for _, name := range names {
				e.aliases.Host(name)
			}
		}
	}
	for _, n := range e.nodes {
		e.aliases.Host(n.Address)
		learn(n, "node.hostname", "node.kubeletFlags['hostname-override']")
	}
	learn(e.whole, "cluster.nodes.map(n, n.metadata.name)", "cluster.nodeClaims.map(c, c.metadata.name)",
		"cluster.nodes.map(n, n.?status.addresses.orValue([]).map(a, a.address)).flatten()")
	for _, n := range e.nodes {
		n.facts.Introduce(e.aliases)
		n.paths.Introduce(e.aliases)
		for _, s := range n.sources {
			e.aliases.Header(s.tally.End.Text)
		}
	}
}

// capture is the incident at one moment. What it refers to never changes.
type capture struct {
	manifest bundle.Manifest
	evidence bundle.Evidence
	cluster  facts.Set
	// nodes are in the order of the evidence's.
	nodes []capturedNode
}

type capturedNode struct {
	facts, paths facts.Set
	// lines counts those of each source.
	lines []int
}

// WriteBundle writes all the evidence to w as a .tar.gz that Open replays. Its secrets are redacted.
func (e *Engine) WriteBundle(ctx context.Context, w io.Writer) error {
	var c *capture
	if err := e.inTurn(func() { c = e.capture() }); err != nil {
		return err
	}
	anonymize, err := e.Anonymizer()
	if err != nil {
		return err
	}
	out, err := bundle.NewWriter(w, c.manifest, func(text string) string { return anonymize(redact.Text(text)) })
	if err != nil {
		return err
	}
	sets := []facts.Set{c.cluster}
	for _, n := range c.nodes {
		sets = append(sets, n.facts, n.paths)
	}
	recorder := e.catalogue.Recorder(e.aliases, sets)
	c.evidence.Cluster = recorder.Record(c.cluster)
	for i, n := range c.nodes {
		saved := &c.evidence.Nodes[i]
		saved.Facts, saved.Paths = recorder.Record(n.facts), recorder.Record(n.paths)
		for j, s := range saved.Sources {
			lost, err := e.writeLog(ctx, out, bundle.Log{Node: saved.Name, Source: s.Name}, n.lines[j])
			if err != nil {
				return err
			}
			c.lose(saved.Name, s.Name, lost)
		}
	}
	return out.Finish(&c.evidence)
}

// writeLog writes a log's lines up to end, and counts those that the store no longer has.
func (e *Engine) writeLog(ctx context.Context, out *bundle.Writer, log bundle.Log, end int) (lost int, err error) {
	for from := 0; from < end && err == nil; from += partLines {
		want := min(partLines, end-from)
		_, lines := e.store.slice(storeKey{log.Node, log.Source}, from, want)
		if lost += want - len(lines); len(lines) > 0 {
			err = cmp.Or(ctx.Err(), out.Lines(log, lines))
		}
	}
	return lost, err
}

// lose notes that the bundle lacks a log's first lines.
func (c *capture) lose(node, source string, lines int) {
	if lines == 0 {
		return
	}
	reason := fmt.Sprintf("its first %d lines were no longer held when the bundle was made", lines)
	c.evidence.Gaps = append(c.evidence.Gaps, bundle.Gap{Node: node, Source: source, Reason: reason})
	for i, m := range c.evidence.Marks {
		if m.Node == node && m.Source == source {
			c.evidence.Marks[i].Index = max(-1, m.Index-lines)
		}
	}
}

func (e *Engine) capture() *capture {
	origin, api := e.Origin(), e.apiStatus()
	c := &capture{
		manifest: bundle.Manifest{
			Time: e.now(), Name: origin.Name, Operator: origin.Operator,
			Live: e.measured(), Simulated: origin.Simulated, Anonymized: origin.Anonymized,
		},
		cluster: *e.clusterFacts.Load(),
	}
	saved := &c.evidence
	saved.API = bundle.API{Link: string(api.Link), Server: api.Server, Reason: api.Reason, Via: api.Via, Read: e.readsAPI()}
	for _, n := range append(slices.Clone(e.nodes), e.whole) {
		node := bundle.Node{Name: n.Name, Address: n.Address, Role: n.Role, Link: string(n.link), Reason: n.reason, Heard: n.heard, Probed: n.probed}
		held := capturedNode{facts: n.facts, paths: n.paths}
		for _, s := range n.sources {
			node.Sources, held.lines = append(node.Sources, bundle.Source{Name: s.name, Problem: s.problem}), append(held.lines, s.tally.Lines)
		}
		saved.Nodes, c.nodes = append(saved.Nodes, node), append(c.nodes, held)
	}
	for _, gap := range append(e.awaited(), e.gaps()...) {
		saved.Gaps = append(saved.Gaps, bundle.Gap(gap))
	}
	for _, result := range e.actions {
		saved.Actions = append(saved.Actions, savedAction(result))
	}
	for _, r := range e.inForce() {
		saved.InForce = append(saved.InForce, bundle.Earlier{State: string(r.State), Fix: bundle.Fix{
			ID: r.ID, Rule: r.Rule, Fix: r.Fix, Title: r.Title, Node: r.Node, Target: r.Target,
			Began: r.Began, Outcome: string(r.Outcome), FollowUp: r.FollowUp,
		}})
	}
	for _, m := range e.marks {
		if !bundle.Datable(m.Time) {
			m.Time = time.Time{}
		}
		saved.Marks = append(saved.Marks, bundle.Mark{
			Node: m.Node, Source: m.Source, Index: m.Index, Time: m.Time, Program: m.Program, Text: m.Text, Note: m.Note,
		})
	}
	return c
}

func savedAction(r fix.Result) bundle.Action {
	p := r.Plan
	action := bundle.Action{Task: string(p.Task), Ended: r.Ended, Reason: r.Reason, Weakens: p.Weakens, Fix: bundle.Fix{
		ID: p.ID, Rule: p.Rule, Fix: p.Fix, Title: p.Title, Node: p.Node, Target: p.Target,
		Began: r.Began, Outcome: string(r.Outcome), FollowUp: p.FollowUp,
	}}
	for _, s := range p.Steps {
		step := bundle.Step{Summary: s.Summary, Undo: s.Undo}
		if s.Note {
			step.Note = s.Preview
		}
		action.Steps = append(action.Steps, step)
	}
	return action
}
