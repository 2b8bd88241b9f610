package archive

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/collector"
	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/incident"
	"github.com/kbtui/kbtui/probes/internal/logs"
)

// maxState bounds a file of printed states or of settings.
const maxState = 32 << 20

// readStates reads all that is no log. Printed ages have to be counted again, once the logs have told the time.
func (r *reader) readStates(ctx context.Context) {
	for _, c := range r.collections {
		for _, f := range c.states {
			if c.modified = later(c.modified, f.Modified); f.HasText() && ctx.Err() == nil {
				r.readState(f)
			} else if f.role.Is == collector.Objects && (f.role.Kind == "Node" || f.role.Kind == "Pod") {
				f.Problem = cmp.Or(f.Problem, errEmpty)
			}
		}
		latest, beats := c.objects.latest()
		c.reported, c.beats = later(c.reported, latest), c.beats || beats
		for _, f := range c.states {
			if f.role.Is == collector.Uptime {
				c.findZone(f.text)
			}
		}
	}
	r.cluster = r.newCluster()
}

func (r *reader) readState(f *file) {
	c, hasNodes := f.from, false
	if f.role.Is == collector.Objects {
		before := len(c.objects.nodes)
		text, err := f.Open()
		if err == nil {
			err = errors.Join(c.objects.decode(text, f.role.Kind), text.Close())
		}
		f.Problem, hasNodes = cmp.Or(f.Problem, err), len(c.objects.nodes) > before
		// What follows the objects in a paste may be a log.
		if err != nil && c == r.loose {
			r.loose.logs = append(r.loose.logs, &file{File: f.File, role: asLog, from: r.loose})
		}
	} else if f.text == "" && f.role.Is != collector.Nothing {
		text, whole := f.Start(maxState)
		if f.text = logs.CleanLines(string(text)); !whole {
			f.Problem = errors.New("it is longer than the limit of 32 MiB for states and settings; the rest was not read")
		}
	}
	ofMachine := f.role.Is != collector.Objects && f.role.Is != collector.Nothing
	switch f.role.Is {
	case collector.Date:
		c.stated, ofMachine = later(c.stated, statedTime(f.text)), false
	case collector.Hosts:
		for name := range strings.FieldsSeq(f.factText()) {
			c.host(name)
		}
		ofMachine = false
	case collector.Printed:
		if f.role.Row != "" {
			f.text = f.role.With + "\n" + f.factText()
		}
		out := f.printed(f.Modified)
		c.reported, hasNodes, ofMachine = later(c.reported, out.Latest), len(out.Nodes) > 0, showsMachine(out) || f.alsoLog
		_, beats := (&objects{nodes: out.Nodes}).latest()
		c.beats = c.beats || beats
	}
	if ofMachine {
		h := c.host(f.folder())
		h.states, h.yielded = append(h.states, f), c == r.loose || h.yielded
	}
	if f.role.Kind == "Node" && !hasNodes && f.Problem == nil {
		said, _ := f.Start(quoteLen)
		f.Problem = errors.New("it lists no Node: " + strings.Join(strings.Fields(string(said)), " "))
	}
}

// folder is the name of a file's host.
func (f *file) folder() string {
	if f.from.layout == nil {
		return f.Node
	}
	return logs.Clean(f.role.Node)
}

// applyStates gives the incident the facts of the cluster and of each machine, as of when they were collected.
func (r *reader) applyStates(context.Context) {
	var asOf time.Time
	var collectors []string
	byAge := r.byAge()
	for _, c := range byAge {
		if len(c.states) > 0 || c.layout != nil && len(c.logs) > 0 {
			if c.layout != nil || asOf.IsZero() {
				asOf = c.collected()
			}
			collectors = append(collectors, cmp.Or(c.layout, &collector.Layout{Name: "printed states"}).Name)
		}
	}
	if len(collectors) == 0 {
		return
	}
	r.cluster = r.newCluster()
	asOf = cmp.Or(r.cluster.asOf, asOf)
	for _, name := range r.cluster.names {
		r.machine(name)
	}
	r.settlePods()
	set := r.clusterFacts()
	slices.Sort(collectors)
	set[facts.Collectors] = r.state.Catalogue.Parse(facts.Collectors, strings.Join(slices.Compact(collectors), "\n"), asOf)
	r.state.Apply(incident.Opened{AsOf: asOf}, incident.ClusterRead{ClusterMissing: errNotCollected}, incident.ClusterMeasured{Facts: set})
	r.logReports()
	for _, c := range byAge {
		for _, h := range c.sortedHosts() {
			if c == r.loose && len(h.states) == 0 {
				continue
			}
			m := r.machine(h.name)
			if measured := r.machineFacts(c, h); len(measured) > 0 || m.Facts == nil {
				r.state.Apply(incident.Measured{Machine: m, Measurement: incident.Measurement{Facts: measured, Probed: c.collected(), Missing: errNotCollected}})
			}
		}
	}
}

var (
	errNotCollected = errors.New("it was not collected")
	errEmpty        = errors.New("it is empty")
)

// byAge returns the collections, the oldest first.
func (r *reader) byAge() []*collection {
	return slices.SortedStableFunc(slices.Values(r.collections), func(a, b *collection) int { return a.collected().Compare(b.collected()) })
}
