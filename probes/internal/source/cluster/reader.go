package cluster

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/incident"
	"github.com/kbtui/kbtui/probes/internal/source"
	"github.com/kbtui/kbtui/probes/internal/wait"
)

// reader keeps the cluster's facts current through one way into the API.
type reader struct {
	owner *Source
	// via is the control plane that it goes through, or nil.
	via  *incident.Machine
	api  API
	stop context.CancelFunc
	// wanted are the facts that it reads.
	wanted []*facts.Definition

	// The rest belongs to the event loop. pending holds the paths that have yet to be listed once.
	pending map[string]bool
	lists   map[string]listing
}

// listing is a collection's objects, or why there are none.
type listing struct {
	items   [][]byte
	objects []facts.Document
	err     error
}

func (s *Source) startReader(via *incident.Machine, api API) (*reader, context.Context) {
	ctx, stop := context.WithCancel(s.ctx)
	r := &reader{owner: s, via: via, api: api, stop: stop, pending: map[string]bool{}, lists: map[string]listing{}}
	for _, d := range s.State.Catalogue.Definitions {
		paths := d.Watch
		if d.Get != "" {
			paths = []string{d.Get}
		}
		if len(paths) > 0 && (!d.ForUpgrade || s.State.Intent().Targets()) {
			r.wanted = append(r.wanted, d)
			for _, path := range paths {
				r.pending[path] = true
			}
		}
	}
	s.reader, s.viaProblem = r, incident.Gap{}
	s.State.Apply(incident.ClusterRead{ReadsCluster: true})
	return r, ctx
}

func (s *Source) stopReader() {
	s.reader.stop()
	s.reader = nil
	s.State.Apply(incident.ClusterRead{})
}

// post makes a change unless the reader has been replaced.
func (r *reader) post(change func()) {
	r.owner.Post(func() {
		if r.owner.reader == r {
			change()
		}
	})
}

// read watches every collection until ctx ends.
func (r *reader) read(ctx context.Context) {
	watchers := r.owner.Workers.Subgroup()
	for _, d := range r.wanted {
		if d.Get != "" {
			watchers.Go(func() { r.get(ctx, d) })
		}
		for _, path := range d.Watch {
			watchers.Go(func() {
				r.api.Watch(ctx, path, func(items [][]byte, err error) {
					list := listing{err: err}
					if err == nil {
						list.objects, list.err = d.Decode(items)
					}
					// Where a definition keeps only some fields, the others may be secret.
					if len(d.Keep) == 0 {
						list.items = items
					}
					r.post(func() { r.update(d, path, list) })
				})
			})
		}
	}
	watchers.Wait()
}

// get reads a fact that cannot be watched, once.
func (r *reader) get(ctx context.Context, d *facts.Definition) {
	ctx, cancel := context.WithTimeout(ctx, getLimit)
	defer cancel()
	answer, err := r.api.Do(ctx, http.MethodGet, d.Get, nil)
	var kept strings.Builder
	for line := range strings.Lines(string(answer)) {
		if strings.HasPrefix(line, d.Prefix) {
			kept.WriteString(line)
		}
	}
	fact := r.owner.State.Catalogue.Parse(d.ID, kept.String(), time.Now())
	if err != nil {
		fact = facts.Unknown(fmt.Errorf("cannot read %s: %w", d.About, err))
	}
	r.post(func() {
		delete(r.pending, d.Get)
		r.owner.State.Apply(incident.ClusterMeasured{Facts: facts.Set{d.ID: fact}})
	})
}

// readWhileUp is read for a client whose status nothing else keeps.
func (r *reader) readWhileUp(ctx context.Context) error {
	ctx, fail := context.WithCancelCause(ctx)
	pinger := r.owner.Workers.Subgroup()
	pinger.Go(func() {
		for wait.For(ctx, pingEvery) {
			if err := ping(ctx, r.api); err != nil {
				fail(err)
			}
		}
	})
	r.read(ctx)
	pinger.Wait()
	defer fail(nil)
	return context.Cause(ctx)
}

func (r *reader) update(d *facts.Definition, path string, list listing) {
	s := r.owner
	if r.via == nil && list.err != nil && strings.Contains(list.err.Error(), "x509:") {
		s.link, s.reason, s.distrusted = incident.Down, source.RedactedError(list.err), time.Now()
	}
	r.lists[path] = list
	delete(r.pending, path)
	best, complete := r.listing(d)
	if !complete {
		return
	}
	var fact facts.Fact
	switch {
	case best.err == nil:
		fact = facts.Objects(best.objects)
	case errors.Is(best.err, fs.ErrNotExist): // a CRD that is not installed
		fact = facts.Absent(d.About)
	default:
		fact = facts.Unknown(fmt.Errorf("cannot list %s: %w", d.About, best.err))
	}
	s.State.Apply(incident.ClusterMeasured{Facts: facts.Set{d.ID: fact}})
	s.conditions.outdate(d.ID)
	if d.Logs != "" {
		s.logs.update(d, best.items)
	}
}

// listing returns the definition's first collection that exists, once all have been asked for.
func (r *reader) listing(d *facts.Definition) (best listing, complete bool) {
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
