package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/wait"
)

// apiReader keeps the cluster's facts current through one way into the API.
type apiReader struct {
	engine *Engine
	// via is the control plane that it goes through, or nil.
	via  *node
	stop context.CancelFunc

	// The rest belongs to run. api is nil until there is a client.
	api API
	// pending holds the paths that have yet to be listed once.
	pending map[string]bool
	lists   map[string]listing
}

// listing is a collection's objects, or why there are none.
type listing struct {
	items   [][]byte
	objects []facts.Document
	err     error
}

func (e *Engine) startReader(via *node) (*apiReader, context.Context) {
	ctx, stop := context.WithCancel(e.ctx)
	r := &apiReader{engine: e, via: via, stop: stop, pending: map[string]bool{}, lists: map[string]listing{}}
	for _, d := range e.catalogue.Definitions {
		for _, path := range d.Watch {
			r.pending[path] = true
		}
	}
	e.api.reader = r
	return r, ctx
}

// stopReader drops the cluster's facts too: what is no longer watched must not confirm or refute anything.
func (e *Engine) stopReader() {
	e.api.reader.stop()
	e.api.reader, e.api.members = nil, nil
	e.setClusterFacts(facts.Set{})
}

func (e *Engine) setClusterFacts(set facts.Set) {
	e.clusterFacts.Store(&set)
	e.whole.scope = nil
	for _, n := range e.nodes {
		n.scope = nil
	}
}

// post makes a change unless the reader has been replaced.
func (r *apiReader) post(change func()) {
	r.engine.post(func() {
		if r.engine.api.reader == r {
			change()
		}
	})
}

// read watches every collection until ctx ends.
func (r *apiReader) read(ctx context.Context, api API) {
	r.post(func() { r.api, r.engine.api.viaProblem = api, Gap{} })
	watchers := r.engine.group()
	for _, d := range r.engine.catalogue.Definitions {
		for _, path := range d.Watch {
			watchers.Go(func() {
				api.Watch(ctx, path, func(items [][]byte, err error) {
					list := listing{err: err}
					if err == nil {
						list.objects, list.err = d.Decode(items)
					}
					// Where a definition keeps only some fields, the others may be secret.
					if len(d.Keep) == 0 || d.ID == nodesFact {
						list.items = items
					}
					r.post(func() { r.update(d, path, list) })
				})
			})
		}
	}
	watchers.Wait()
}

// readWhileUp is read for a client whose status nothing else keeps.
func (r *apiReader) readWhileUp(ctx context.Context, api API) error {
	ctx, fail := context.WithCancelCause(ctx)
	pinger := r.engine.group()
	pinger.Go(func() {
		for wait.For(ctx, pingEvery) {
			if err := ping(ctx, api); err != nil {
				fail(err)
			}
		}
	})
	r.read(ctx, api)
	pinger.Wait()
	defer fail(nil)
	return context.Cause(ctx)
}

func (r *apiReader) update(d *facts.Definition, path string, list listing) {
	e := r.engine
	if r.via == nil && list.err != nil && strings.Contains(list.err.Error(), "x509:") {
		e.api.link, e.api.reason, e.api.distrusted = Down, words(list.err), time.Now()
	}
	r.lists[path] = list
	delete(r.pending, path)
	best, complete := r.listing(d)
	if !complete {
		return
	}
	set := maps.Clone(*e.clusterFacts.Load())
	switch {
	case best.err == nil:
		set[d.ID] = facts.Objects(best.objects)
	case errors.Is(best.err, fs.ErrNotExist): // a CRD that is not installed
		set[d.ID] = facts.Absent(d.About)
	default:
		set[d.ID] = facts.Unknown(fmt.Errorf("cannot list %s: %w", d.About, best.err))
	}
	e.setClusterFacts(set)
	if d.ID == nodesFact {
		e.api.members = newMembers(best)
	}
	if d.Logs != "" {
		e.api.logs.update(d, best.items)
	}
}

// listing returns the definition's first collection that exists, once all have been asked for.
func (r *apiReader) listing(d *facts.Definition) (best listing, complete bool) {
	best.err = fs.ErrNotExist
	for _, path := range d.Watch {
		list, listed := r.lists[path]
		if !listed {
			return listing{}, false
		}
		if errors.Is(best.err, fs.ErrNotExist) {
			best = list
		}
	}
	return best, true
}
