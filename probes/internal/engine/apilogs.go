package engine

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/kbtui/kbtui/probes/internal/collect"
	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/store"
)

const (
	pollPods = 5 * time.Second
	// maxPodLogs bounds the load on an API server that is already in trouble.
	maxPodLogs = 24
)

// apiLogs is the logs that come through the API. It belongs to run.
type apiLogs struct {
	events collect.Events
	// newEvents is the set of events that has yet to be read.
	newEvents [][]byte
	// containers is by the fact that listed them.
	containers map[string][]collect.Container
	// readers is by source. A round of polling has the use of them while polling is true.
	readers map[string]*collect.PodLog
	polling bool
	polled  time.Time
}

func (l *apiLogs) update(d *facts.Definition, items [][]byte) {
	if d.Logs == facts.EventLogs {
		l.newEvents = items
		return
	}
	if l.containers == nil {
		l.containers, l.readers = map[string][]collect.Container{}, map[string]*collect.PodLog{}
	}
	l.containers[d.ID] = collect.Containers(items, d.Logs == facts.TroubledLogs)
}

// readAPILogs waits until it is known which machine is which Node, and what is read over SSH anyway.
func (e *Engine) readAPILogs() {
	l, r := &e.api.logs, e.api.reader
	if r == nil || len(r.pending) > 0 || l.polled.IsZero() && slices.ContainsFunc(e.nodes, (*node).unmeasured) {
		return
	}
	machines := map[string]*node{}
	for _, n := range e.nodes {
		if n.member != nil {
			machines[n.member.host.Name] = n
		}
	}
	machineOf := func(name string) *node {
		if n := machines[name]; n != nil {
			return n
		}
		return e.whole
	}
	if l.newEvents != nil {
		l.events.Update(l.newEvents, func(name string) collect.Sink { return apiSink{e, machineOf(name), func(change func()) { change() }} })
		l.newEvents = nil
	}
	if !l.polling && (l.polled.IsZero() || !e.options.Once && time.Since(l.polled) > pollPods) {
		e.pollPodLogs(r, machineOf)
	}
}

func (n *node) unmeasured() bool { return n.link == Connecting || n.link == Up && n.facts == nil }

func (e *Engine) pollPodLogs(r *apiReader, machineOf func(string) *node) {
	l, api := &e.api.logs, r.api
	get := func(ctx context.Context, path string) ([]byte, error) { return api.Do(ctx, http.MethodGet, path, nil) }
	round := e.group()
	asked := map[string]bool{}
	for _, id := range slices.Sorted(maps.Keys(l.containers)) {
		for _, c := range l.containers[id] {
			n := machineOf(c.Node)
			if asked[c.Source()] || len(asked) == maxPodLogs || e.readsOverSSH(n, c) {
				continue
			}
			asked[c.Source()] = true
			if l.readers[c.Source()] == nil {
				l.readers[c.Source()] = &collect.PodLog{}
			}
			reader := l.readers[c.Source()]
			round.Go(func() { reader.Poll(e.ctx, get, c, apiSink{e, n, r.post}) })
		}
	}
	l.polled, l.polling = time.Now(), len(asked) > 0
	if l.polling {
		e.workers.Go(func() {
			round.Wait()
			e.post(func() { l.polling = false })
		})
	}
}

// readsOverSSH reports whether a container's log is, or has been, read from its node's disk.
func (e *Engine) readsOverSSH(n *node, c collect.Container) bool {
	if i := slices.IndexFunc(n.sources, func(s *source) bool { return s.name == c.Source() }); i >= 0 && !n.sources[i].fromAPI {
		return true
	}
	return n.link == Up && n.runner.Unprivileged() == nil && e.sources.OnDisk(c)
}

func (e *Engine) forgetAPILogs() {
	for _, n := range append([]*node{e.whole}, e.nodes...) {
		n.sources = slices.DeleteFunc(n.sources, func(s *source) bool {
			if s.fromAPI {
				e.store.Remove(store.Key{Node: n.Name, Source: s.name})
			}
			return s.fromAPI
		})
	}
	e.api.logs = apiLogs{polling: e.api.logs.polling}
}

// apiSink takes what is read through the API about a node.
type apiSink struct {
	engine *Engine
	node   *node
	// post gets a change to run's goroutine.
	post func(change func())
}

func (s apiSink) Line(source string, line logs.Line) {
	examined := s.engine.matcher.Examine(line.Clone())
	s.post(func() {
		s.node.source(source).fromAPI = true
		s.engine.add(s.node, source, *examined)
	})
}

func (s apiSink) Problem(source string, err error) {
	s.post(func() {
		to := s.node.source(source)
		to.fromAPI, to.problem = true, words(err)
	})
}
