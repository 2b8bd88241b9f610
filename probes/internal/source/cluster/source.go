// Package cluster reads the Kubernetes API: it chooses a way in, watches objects, and reads events, pod logs and what kubelets tell.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/fix"
	"github.com/kbtui/kbtui/probes/internal/incident"
	"github.com/kbtui/kbtui/probes/internal/remote"
	"github.com/kbtui/kbtui/probes/internal/source"
	"github.com/kbtui/kbtui/probes/internal/wait"
)

// API is a client of the Kubernetes API. Its errors are fs.ErrNotExist for
// 404, and fs.ErrPermission for 401 and 403.
type API interface {
	// Server is its host and port.
	Server() string
	// Do makes one request, whose path may have a query.
	Do(ctx context.Context, method, path string, body []byte) ([]byte, error)
	// Watch calls update with the whole of a collection whenever it changes, until ctx ends.
	Watch(ctx context.Context, path string, update func(items [][]byte, err error))
	Close()
}

const (
	pingEvery = 3 * time.Second
	pingLimit = 5 * time.Second
	getLimit  = 30 * time.Second
	// distrustFor is how long one bad certificate counts as down. Behind a
	// load balancer with a foreign backend, some connections work and prove nothing.
	distrustFor = time.Minute
)

// Config gives the ways into the API.
type Config struct {
	// API is the operator's own client. Where it is nil, NoAPI says why.
	API   API
	NoAPI string
	// Through makes a client from a control plane's kubeconfig. It may be nil.
	Through func(kubeconfig []byte, address string, dial func(ctx context.Context, network, address string) (net.Conn, error)) (API, error)
	// Runner returns a machine's connection, or nil. It is called on the event loop.
	Runner func(*incident.Machine) *remote.Runner
	// HasInventory is false where the machines are taken from the API, and so cannot be another cluster's.
	HasInventory bool
}

// Source is the API of a live cluster.
type Source struct {
	*source.Env
	ctx    context.Context //nolint:containedctx // the life of every reader
	config Config
	// waiting ends when a way in that has yet to answer is no longer waited for.
	waiting     context.Context //nolint:containedctx // see above
	stopWaiting context.CancelCauseFunc

	// The rest belongs to the event loop. link and reason are about the operator's own client.
	link   incident.Link
	reason string
	// distrusted is when that client was last shown a bad certificate.
	distrusted time.Time
	// foreign is set for good once that client turns out to be another cluster's.
	foreign bool
	// reader is the way in that is being used.
	reader *reader
	// trying holds the control planes that are being tried as a way in, tried when each last failed, and viaProblem the last reason.
	trying map[*incident.Machine]bool
	tried  map[*incident.Machine]time.Time
	// lastTry is when the latest try of any way in began.
	lastTry    time.Time
	viaProblem incident.Gap
	logs       apiLogs
	conditions conditions
	kubelets   map[*incident.Machine]*kubelet
}

// Start begins to read the API, until ctx ends. It must be called before the event loop runs.
func Start(ctx context.Context, env *source.Env, config Config) *Source {
	s := &Source{Env: env, ctx: ctx, config: config, link: incident.Off, reason: config.NoAPI, tried: map[*incident.Machine]time.Time{}}
	s.kubelets, s.trying = map[*incident.Machine]*kubelet{}, map[*incident.Machine]bool{}
	s.waiting, s.stopWaiting = context.WithCancelCause(ctx)
	if config.API != nil {
		s.link = incident.Connecting
		s.beginTry()
		s.Workers.Go(s.monitorAPI)
	}
	s.State.Apply(s.status())
	return s
}

// Reconcile chooses the way in, and reads the logs that are due.
func (s *Source) Reconcile() {
	maps.DeleteFunc(s.tried, func(m *incident.Machine, _ time.Time) bool { return m.Removed })
	s.chooseAPI()
	s.readLogs()
	s.State.Apply(s.status())
}

func ping(ctx context.Context, api API) error {
	ctx, cancel := context.WithTimeout(ctx, pingLimit)
	defer cancel()
	_, err := api.Do(ctx, http.MethodGet, "/livez", nil)
	if errors.Is(err, fs.ErrNotExist) { // before Kubernetes 1.16
		_, err = api.Do(ctx, http.MethodGet, "/healthz", nil)
	}
	return err
}

// monitorAPI keeps the status of the operator's own client.
func (s *Source) monitorAPI() {
	for {
		link, err := incident.Up, ping(s.waiting, s.config.API)
		if err != nil {
			link, err = incident.Down, cmp.Or(context.Cause(s.waiting), err)
		}
		s.Post(func() {
			if time.Since(s.distrusted) > distrustFor {
				s.link, s.reason = link, source.RedactedError(err)
			}
		})
		if !wait.For(s.waiting, pingEvery) {
			return
		}
	}
}

// chooseAPI prefers the operator's own client, and otherwise goes through a control plane.
func (s *Source) chooseAPI() {
	if r := s.reader; r != nil && r.via == nil && !s.foreign && s.isForeign() {
		s.foreign = true
		s.State.Apply(incident.APILogsDropped{})
		s.logs, s.conditions = apiLogs{polling: s.logs.polling}, conditions{}
		clear(s.kubelets)
		// What the other cluster has shown so far was never this one's fault, and so has not ended either.
		for _, m := range s.State.All() {
			s.State.Apply(incident.Remembered{Machine: m})
		}
	}
	direct := s.link == incident.Up && !s.foreign
	if r := s.reader; r != nil && (direct != (r.via == nil) || r.via != nil && (r.via.Link != incident.Up || r.via.Removed)) {
		s.stopReader()
	}
	switch {
	case s.reader != nil:
	case direct:
		r, ctx := s.startReader(nil, s.config.API)
		s.Workers.Go(func() { r.read(ctx) })
	case s.config.Through != nil && s.link != incident.Connecting && (len(s.trying) == 0 || s.overdue()):
		if i := slices.IndexFunc(s.State.Machines, s.offersAPI); i >= 0 {
			s.tryThrough(s.State.Machines[i])
		}
	}
}

// isForeign reports whether some node belongs to a cluster, and none to the one that the API serves.
func (s *Source) isForeign() bool {
	if !s.config.HasInventory || len(s.reader.pending) > 0 {
		return false
	}
	foreign := false
	for _, m := range s.State.Machines {
		if m.AwaitsFacts() {
			return false
		}
		scope := s.State.Scope(m).About(map[string]string{"server": s.config.API.Server()})
		if member, _ := scope.Bool(facts.Query.BelongsToCluster); !member {
			continue
		}
		same, err := scope.Bool(facts.Query.SharesCA)
		if err != nil {
			same, err = scope.Bool(facts.Query.SharesNode)
		}
		if stale, _ := scope.Bool(facts.Query.SharesEndpoint); same || stale || err != nil {
			return false
		}
		foreign = true
	}
	return foreign
}

func (s *Source) status() incident.APILinked {
	status := incident.APILinked{Link: s.link, Reason: s.reason}
	if s.config.API != nil {
		status.Server = s.config.API.Server()
	}
	if s.foreign {
		status.Link, status.Reason = incident.Off, "ignored: the kubeconfig is for another cluster than the nodes"
	}
	if r := s.reader; r != nil && r.via != nil {
		status.Via = r.via.Name
	}
	return status
}

// Gaps says why the API, or a part of it, cannot be read.
func (s *Source) Gaps() []incident.Gap {
	gaps := append(s.State.Cluster.LogGaps(), s.relayGaps()...)
	if len(s.State.Machines) == 0 && len(s.Awaited()) == 0 {
		gaps = append(gaps, incident.Gap{Source: "nodes", Reason: "there is no inventory, and the API names no node; give one with -i"})
	}
	if status := s.status(); status.Link == incident.Down || s.foreign {
		gaps = append(gaps, incident.Gap{Source: "api", Reason: status.Server + ": " + status.Reason})
	}
	if s.reader == nil && s.viaProblem != (incident.Gap{}) {
		gaps = append(gaps, s.viaProblem)
	}
	for _, d := range s.State.Catalogue.Definitions {
		if problem := s.State.ClusterFacts[d.ID].Problem(); problem != nil && !d.Optional {
			gaps = append(gaps, incident.Gap{Source: "api", Reason: source.RedactedError(problem)})
		}
	}
	return gaps
}

// Awaited names the API until it has failed, or every collection and log has been read once.
func (s *Source) Awaited() []source.Awaited {
	if r := s.reader; r != nil {
		if len(r.pending) > 0 || s.logs.polling || s.awaitsKubelets() {
			return []source.Awaited{{Source: "api"}}
		}
		return nil
	}
	firstTry := func(m *incident.Machine) bool { return s.trying[m] && s.tried[m].IsZero() }
	if s.link != incident.Connecting && !slices.ContainsFunc(s.State.Machines, firstTry) {
		return nil
	}
	alive := func(m *incident.Machine) bool {
		alive, _ := s.State.Scope(m).Bool(facts.Query.APIServerAlive)
		return alive && s.tried[m].IsZero()
	}
	if s.overdue() && !slices.ContainsFunc(s.State.Machines, alive) {
		return []source.Awaited{{Source: "api", Kind: source.SilentAPI}}
	}
	return []source.Awaited{{Source: "api"}}
}

// StopWaiting gives up the ways in that have yet to answer. One that is in use stays so.
func (s *Source) StopWaiting() {
	if s.reader == nil {
		s.stopWaiting(source.ErrNotAwaited)
	}
}

// Access gives a fix the client that is in use, and the machine's own credentials.
func (s *Source) Access(m *incident.Machine, access *fix.Access) {
	runner := s.config.Runner(m)
	access.GetAsAdmin = func(ctx context.Context, address, path string) error { return s.getAsAdmin(ctx, runner, address, path) }
	if r := s.reader; r != nil {
		access.API = r.api
	}
}
