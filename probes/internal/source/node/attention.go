package node

import (
	"sync/atomic"
	"time"

	"github.com/kbtui/kbtui/probes/internal/diagnose"
	"github.com/kbtui/kbtui/probes/internal/health"
	"github.com/kbtui/kbtui/probes/internal/incident"
)

// briskFor is how long a machine is watched closely after its trouble has changed. It outlasts every grace but a job's.
const briskFor = 150 * time.Second

// unrest is how the whole cluster stands. findings belongs to the event loop.
type unrest struct {
	findings string
	// troubled is true while any finding is active, and changes counts the times that one has come, gone or become surer.
	troubled atomic.Bool
	changes  atomic.Int64
}

// concern is what is amiss on one machine. about belongs to the event loop.
type concern struct {
	about string
	// until is when the machine need no longer be watched closely.
	until atomic.Pointer[time.Time]
}

func (c *concern) pressing() bool {
	until := c.until.Load()
	return until != nil && time.Now().Before(*until)
}

func (c *concern) set(about string) {
	switch {
	case about == "":
		c.until.Store(nil)
	case about != c.about:
		c.until.Store(new(time.Now().Add(briskFor)))
	}
	c.about = about
}

// attend tells the workers which machines have a finding, or a component within its grace. Only new facts can settle either.
func (s *Source) attend(snapshot *incident.Snapshot) {
	all, byNode := "", map[string]string{}
	for _, f := range snapshot.Findings {
		if f.Status != diagnose.Active {
			continue
		}
		finding := f.ID + " " + string(f.Confidence) + "\n"
		all += finding
		for _, node := range f.Nodes {
			if !f.Foreseen {
				byNode[node] += finding
			}
		}
	}
	for _, n := range snapshot.Nodes {
		for _, c := range n.Components {
			if c.State == health.Starting {
				byNode[n.Name] += c.Name + "\n"
			}
		}
	}
	for m, w := range s.workers {
		w.concern.set(byNode[m.Name])
	}
	if s.unrest.troubled.Store(all != ""); all != s.unrest.findings {
		s.unrest.findings = all
		s.unrest.changes.Add(1)
	}
}
