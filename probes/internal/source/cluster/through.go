package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/incident"
	"github.com/kbtui/kbtui/probes/internal/remote"
	"github.com/kbtui/kbtui/probes/internal/source"
)

// promptAnswer is how long a way in is tried before another is tried beside it.
const promptAnswer = 400 * time.Millisecond

// offersAPI reports whether a node's own API server is worth trying: once for each time that the node is measured.
func (s *Source) offersAPI(m *incident.Machine) bool {
	if m.Link != incident.Up || m.Facts == nil || s.trying[m] || m.Probed.Before(s.tried[m]) {
		return false
	}
	ok, _ := s.State.Scope(m).Bool(facts.Query.OffersAPI)
	return ok
}

// beginTry has the event loop reconcile once a way in that is being tried now is overdue.
func (s *Source) beginTry() {
	s.lastTry = time.Now()
	time.AfterFunc(promptAnswer, func() { s.Post(func() {}) })
}

func (s *Source) overdue() bool { return time.Since(s.lastTry) >= promptAnswer }

// tryThrough reads the API through a control plane, if that is the first way in to answer.
func (s *Source) tryThrough(m *incident.Machine) {
	address, _ := s.State.Scope(m).Text(facts.Query.LocalAPIAddress) // offersAPI has read it
	runner := s.config.Runner(m)
	s.trying[m] = true
	s.beginTry()
	s.Workers.Go(func() {
		api, err := s.borrowCredentials(s.waiting, runner, address)
		s.Post(func() {
			switch delete(s.trying, m); {
			case err != nil:
				s.failedThrough(m, err)
			case s.reader != nil:
				api.Close()
			default:
				s.readThrough(m, api)
			}
		})
	})
}

func (s *Source) readThrough(m *incident.Machine, api API) {
	r, ctx := s.startReader(m, api)
	s.Workers.Go(func() {
		err := r.readWhileUp(ctx)
		api.Close()
		r.post(func() {
			s.stopReader()
			s.failedThrough(m, err)
		})
	})
}

func (s *Source) failedThrough(m *incident.Machine, err error) {
	s.tried[m], s.viaProblem = time.Now(), incident.Gap{Node: m.Name, Source: "local API", Reason: source.RedactedError(err)}
}

// borrowCredentials makes a client from the node's own kubeconfig, which is held in memory only.
func (s *Source) borrowCredentials(ctx context.Context, runner *remote.Runner, address string) (API, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*pingLimit+runner.Lag())
	defer cancel()
	failure := errors.New("no administrator's kubeconfig can be read")
	for _, path := range facts.Query.AdminKubeconfigs {
		file, err := runner.Run(ctx, remote.Command("cat", path))
		if err != nil {
			return nil, err
		}
		if file.Status != 0 {
			continue
		}
		api, err := s.config.Through(file.Output, address, runner.DialContext)
		if err == nil {
			if err = getSoon(ctx, api, runner, "/api/v1/nodes?limit=1"); err == nil {
				return api, nil
			}
			api.Close()
		}
		// Other credentials are no cure for silence.
		if failure = fmt.Errorf("%s with %s: %w", address, path, err); errors.Is(err, errSilent) || ctx.Err() != nil {
			break
		}
	}
	return nil, failure
}

var errSilent = errors.New("the API server does not answer")

func getSoon(ctx context.Context, api API, runner *remote.Runner, path string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, pingLimit+runner.Lag(), errSilent)
	defer cancel()
	if _, err := api.Do(ctx, http.MethodGet, path, nil); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

func (s *Source) getAsAdmin(ctx context.Context, runner *remote.Runner, address, path string) error {
	if s.config.Through == nil {
		return incident.ErrNoAPI
	}
	api, err := s.borrowCredentials(ctx, runner, address)
	if err != nil {
		return err
	}
	defer api.Close()
	return getSoon(ctx, api, runner, path)
}
