package report

import (
	"slices"
	"time"

	"github.com/kbtui/kbtui/probes"
)

// document is schema 1 of the JSON output. Scripts rely on it: add to it
// freely, rename and remove nothing, and let no array be null.
type document struct {
	Schema      int           `json:"schema"`
	Name        string        `json:"name,omitempty"`
	Time        time.Time     `json:"time,omitzero"`
	Simulated   bool          `json:"simulated"`
	Live        bool          `json:"live"`
	Replayed    bool          `json:"replayed"`
	Anonymized  bool          `json:"anonymized"`
	Operator    string        `json:"operator,omitempty"`
	Settled     bool          `json:"settled"`
	Summary     string        `json:"summary"`
	API         api           `json:"api"`
	Nodes       []node        `json:"nodes"`
	Findings    []finding     `json:"findings"`
	Unexplained []unexplained `json:"unexplained"`
	Gaps        []gap         `json:"gaps"`
	Actions     []action      `json:"actions"`
	Impact      []impact      `json:"impact"`
	Timeline    []event       `json:"timeline"`
	Marks       []mark        `json:"marks"`
}

type mark struct {
	Node   string    `json:"node"`
	Source string    `json:"source"`
	Time   time.Time `json:"time,omitzero"`
	Text   string    `json:"text"`
	Note   string    `json:"note"`
}

type api struct {
	Status string `json:"status"`
	Server string `json:"server,omitempty"`
	Reason string `json:"reason,omitempty"`
	Via    string `json:"via,omitempty"`
}

type node struct {
	Name        string `json:"name"`
	Reachable   bool   `json:"reachable"`
	Reason      string `json:"reason,omitempty"`
	Stage       string `json:"stage"`
	Lines       int    `json:"lines"`
	Role        string `json:"role"`
	Membership  string `json:"membership"`
	Steps       []step `json:"steps"`
	ClockOffset int64  `json:"clock_offset_seconds"`
}

type step struct {
	Stage    string `json:"stage"`
	Progress string `json:"progress"`
}

type finding struct {
	Rule        string     `json:"rule"`
	Title       string     `json:"title"`
	Stage       string     `json:"stage"`
	Severity    string     `json:"severity"`
	Status      string     `json:"status"`
	Confidence  string     `json:"confidence"`
	Nodes       []string   `json:"nodes"`
	Count       int        `json:"count"`
	First       time.Time  `json:"first,omitzero"`
	Last        time.Time  `json:"last,omitzero"`
	Subjects    []string   `json:"subjects"`
	Why         string     `json:"why"`
	Advice      string     `json:"advice"`
	Settle      string     `json:"settle"`
	Ended       string     `json:"ended"`
	ExplainedBy []string   `json:"explained_by"`
	Explains    []effect   `json:"explains"`
	Evidence    []evidence `json:"evidence"`
	Checks      []check    `json:"checks"`
	Details     []detail   `json:"details"`
	Fixes       []offer    `json:"fixes"`
	References  []string   `json:"references"`
}

type effect struct {
	Rule  string `json:"rule"`
	Title string `json:"title"`
	Count int    `json:"count"`
}

type evidence struct {
	Node   string    `json:"node"`
	Source string    `json:"source"`
	Time   time.Time `json:"time,omitzero"`
	Text   string    `json:"text"`
}

type check struct {
	Node   string `json:"node"`
	Claim  string `json:"claim"`
	Answer string `json:"answer"`
	Reason string `json:"reason,omitempty"`
}

type detail struct {
	Label  string   `json:"label"`
	Values []string `json:"values"`
}

type offer struct {
	ID         string `json:"id"`
	Title      string `json:"title"`
	Risk       string `json:"risk"`
	Reversible bool   `json:"reversible"`
}

type unexplained struct {
	Template string   `json:"template"`
	Count    int      `json:"count"`
	Nodes    []string `json:"nodes"`
	Example  string   `json:"example"`
	Source   string   `json:"source"`
	Fatal    bool     `json:"fatal"`
}

type gap struct {
	Node   string `json:"node"`
	Source string `json:"source"`
	Reason string `json:"reason"`
}

// action leaves out the steps' previews: a diff may quote a file that holds secrets.
type action struct {
	ID       string    `json:"id,omitempty"`
	Task     string    `json:"task,omitempty"`
	Rule     string    `json:"rule"`
	Fix      string    `json:"fix"`
	Title    string    `json:"title"`
	Node     string    `json:"node"`
	Who      string    `json:"who,omitempty"`
	Began    time.Time `json:"began,omitzero"`
	Ended    time.Time `json:"ended,omitzero"`
	Outcome  string    `json:"outcome"`
	Reason   string    `json:"reason"`
	Steps    []change  `json:"steps"`
	Weakens  string    `json:"weakens"`
	FollowUp string    `json:"follow_up"`
}

type change struct {
	Summary string `json:"summary"`
	Undo    string `json:"undo"`
	// Note is text to pass on.
	Note string `json:"note,omitempty"`
}

func newDocument(s *probes.Snapshot, m Meta) document {
	actions := actionsOf(s, m.Operator)
	return document{
		Replayed: m.Replayed, Anonymized: m.Anonymizer != nil, Operator: m.Operator,
		Schema: 1, Name: m.Name, Time: s.Time, Simulated: m.Simulated, Live: s.Live, Settled: s.Settled,
		Summary:  Verdict(s),
		API:      api{Status: string(s.API.Link), Server: s.API.Server, Reason: s.API.Reason, Via: s.API.Via},
		Nodes:    convert(s.Nodes, newNode),
		Findings: convert(s.Findings, newFinding),
		Unexplained: convert(s.Unexplained, func(u probes.Unexplained) unexplained {
			return unexplained{
				Template: u.Template, Count: u.Count, Nodes: array(u.Nodes),
				Example: u.Example.Text, Source: u.Example.Source, Fatal: u.Fatal,
			}
		}),
		Gaps:    convert(s.Gaps, func(g probes.Gap) gap { return gap{Node: g.Node, Source: g.Source, Reason: g.Reason} }),
		Actions: actions, Impact: impactOf(s), Timeline: timelineOf(s, m, actions),
		Marks: convert(s.Marks, func(k probes.Mark) mark {
			return mark{Node: k.Node, Source: k.Source, Time: datable(k.Time), Text: k.Text, Note: k.Note}
		}),
	}
}

func newNode(n probes.Node) node {
	return node{
		Name: n.Name, Reachable: n.Link != probes.Down && n.Link != probes.Connecting, Reason: n.Reason,
		Stage: string(n.Stage), Lines: n.Lines, Role: n.Role, Membership: n.Membership, ClockOffset: int64(n.ClockOffset / time.Second),
		Steps: convert(n.Steps, func(s probes.Step) step {
			return step{Stage: string(s.Stage), Progress: string(s.Progress)}
		}),
	}
}

func newFinding(f probes.Finding) finding {
	explains := make([]effect, len(f.Explains))
	for i, e := range f.Explains {
		explains[i] = effect{Rule: e.Rule, Title: e.Title, Count: e.Count}
	}
	return finding{
		Rule: f.Rule, Title: f.Title, Stage: string(f.Stage), Severity: string(f.Severity),
		Status: string(f.Status), Confidence: string(f.Confidence),
		Nodes: array(f.Nodes), Count: f.Count, First: datable(f.First), Last: datable(f.Last), Subjects: array(f.Subjects),
		Why: f.Why, Advice: f.Advice, Settle: f.Settle, Ended: f.Ended,
		ExplainedBy: array(f.ExplainedBy), Explains: explains, References: array(f.References),
		Evidence: convert(f.Evidence, func(e probes.Evidence) evidence {
			return evidence{Node: e.Node, Source: e.Source, Time: datable(e.Time), Text: e.Text}
		}),
		Checks: convert(f.Checks, func(c probes.Check) check {
			return check{Node: c.Node, Claim: c.Claim, Answer: string(c.Answer), Reason: c.Reason}
		}),
		Details: convert(f.Details, func(d probes.Detail) detail { return detail{Label: d.Label, Values: array(d.Values)} }),
		Fixes: convert(f.Fixes, func(o probes.Offer) offer {
			return offer{ID: o.ID, Title: o.Title, Risk: o.Risk, Reversible: o.Reversible}
		}),
	}
}

// actionsOf lists the fixes of earlier runs that still owe something, and then those of this run.
func actionsOf(s *probes.Snapshot, operator string) []action {
	actions := []action{}
	for _, r := range s.InForce {
		a := action{
			ID: r.ID, Task: string(probes.Apply), Rule: r.Rule, Fix: r.Fix, Title: r.Title, Node: r.Node, Began: r.Began,
			Outcome: string(r.Outcome), Reason: "from the journal of an earlier run", Steps: []change{}, FollowUp: r.FollowUp,
		}
		if r.HalfDone() {
			a.Outcome, a.FollowUp = string(probes.OutcomeUnknown), "It is half done: run kbtui journal finish "+r.ID+", or kbtui undo "+r.ID
		}
		if a.FollowUp != "" && !slices.ContainsFunc(s.Actions, func(now probes.Result) bool { return now.Plan.ID == r.ID && now.Outcome != probes.Refused }) {
			actions = append(actions, a)
		}
	}
	for _, r := range s.Actions {
		if r.Outcome == probes.Undone {
			for i := range actions {
				if actions[i].ID == r.Plan.ID {
					actions[i].FollowUp = ""
				}
			}
		}
		actions = append(actions, newAction(r, operator))
	}
	return actions
}

func newAction(r probes.Result, operator string) action {
	a := action{
		ID: r.Plan.ID, Task: string(r.Plan.Task), Rule: r.Plan.Rule, Fix: r.Plan.Fix, Title: r.Plan.Title, Node: r.Plan.Node,
		Who: operator, Began: r.Began, Ended: r.Ended, Outcome: string(r.Outcome), Reason: r.Reason, Steps: []change{},
	}
	if r.Outcome == probes.Refused {
		return a // Nothing changed, so nothing is weaker and nothing is owed.
	}
	a.Weakens, a.FollowUp = r.Plan.Weakens, r.Plan.FollowUp
	for _, s := range r.Plan.Steps {
		c := change{Summary: s.Summary, Undo: s.Undo}
		if s.Note {
			c.Note = s.Preview
		}
		a.Steps = append(a.Steps, c)
	}
	return a
}

// datable drops a time that RFC 3339 cannot hold, so that one garbled log
// line does not cost the whole report.
func datable(t time.Time) time.Time {
	if _, err := t.MarshalText(); err != nil {
		return time.Time{}
	}
	return t
}

// convert maps a slice, and never returns nil.
func convert[From, To any](from []From, f func(From) To) []To {
	to := make([]To, len(from))
	for i, v := range from {
		to[i] = f(v)
	}
	return to
}

func array(values []string) []string { return append([]string{}, values...) }
