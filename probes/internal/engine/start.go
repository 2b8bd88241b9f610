package engine

import (
	"cmp"
	"context"
	"io"
	"net"
	"sync"
	"time"

	"github.com/kbtui/kbtui/probes/internal/collect"
	"github.com/kbtui/kbtui/probes/internal/export"
	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/fix"
	"github.com/kbtui/kbtui/probes/internal/incident"
	"github.com/kbtui/kbtui/probes/internal/remote"
	"github.com/kbtui/kbtui/probes/internal/rules"
	"github.com/kbtui/kbtui/probes/internal/source"
	"github.com/kbtui/kbtui/probes/internal/source/archive"
	"github.com/kbtui/kbtui/probes/internal/source/cluster"
	"github.com/kbtui/kbtui/probes/internal/source/node"
	"github.com/kbtui/kbtui/probes/internal/wait"
)

// Options says how an incident is run.
type Options struct {
	// RuleDirs are folders of rules that add to the built-in ones.
	RuleDirs []string
	// Since is how far back logs are read; 0 means their last entries, however old.
	Since time.Duration
	// ReadOnly makes every change impossible.
	ReadOnly bool
	// NoEtcdKey leaves the keys of etcd's members on their nodes. etcd is then asked only for its metrics, and cannot be repaired.
	NoEtcdKey bool
	// Intent is what is about to be done to a live cluster, for the preflight checks.
	Intent Intent
	// Journal is where fixes are recorded. Without one, none can be applied.
	Journal fix.Journal
	// Settling is how long a fix must hold before it counts; 0 means five seconds.
	Settling time.Duration
	// Once says that only a diagnosis is wanted: logs are not followed, and Lines holds nothing.
	Once bool
	// KeepLines holds the lines in spite of Once, for a bundle.
	KeepLines bool
	// Origin is what reports and bundles say of the evidence, and whether they are anonymised.
	Origin incident.Origin
	// Reading, if set, is told several times a second how far Open has come. It is never called twice at once.
	Reading func(node, source string, linesInAll int)
	// Crashing, if set, is called before a panic in one of the session's goroutines ends the program.
	Crashing func()
}

// Cluster is what to connect to.
type Cluster struct {
	// Hosts may be empty, and the nodes are then taken from the API.
	Hosts []incident.Host
	// Dial connects to a host. ctx ends when the host leaves the session. An error that is fs.ErrPermission is not retried unasked,
	// and one that is syscall.EHOSTUNREACH says that nothing answered.
	Dial func(ctx context.Context, host incident.Host) (remote.Conn, error)

	// API is the operator's own way in. Where it is nil, NoAPI says why.
	API   cluster.API
	NoAPI string
	// Through makes a client from a control plane's kubeconfig, for when API is
	// missing or down. Where it is nil, no kubeconfig is taken from a node.
	Through func(kubeconfig []byte, address string, dial func(ctx context.Context, network, address string) (net.Conn, error)) (cluster.API, error)
}

// knowledge is the facts and the rules.
type knowledge struct {
	catalogue *facts.Catalogue
	rules     *rules.Set
}

// builtIn is shared by the sessions that have no rules of their own, which then parse and compile nothing twice.
var builtIn = sync.OnceValues(func() (k knowledge, err error) {
	var reading sync.WaitGroup
	var noFacts error
	reading.Go(func() { k.catalogue, noFacts = facts.Load() })
	k.rules, err = rules.LoadWithoutExamples(nil)
	reading.Wait()
	return k, cmp.Or(noFacts, err)
})

func loadKnowledge(ruleDirs []string) (k knowledge, err error) {
	if len(ruleDirs) == 0 {
		return builtIn()
	}
	if k.catalogue, err = facts.Load(); err == nil {
		k.rules, err = rules.LoadWithoutExamples(k.catalogue, ruleDirs...)
	}
	return k, err
}

// newEngine returns an engine with no evidence, and the context that Close ends. The caller owns the state until it calls start.
func newEngine(ctx context.Context, options Options) (*Engine, context.Context, error) {
	known, err := loadKnowledge(options.RuleDirs)
	if err != nil {
		return nil, nil, err
	}
	catalogue, set := known.catalogue, known.rules
	logs, err := collect.LoadSources()
	if err != nil {
		return nil, nil, err
	}
	onlyDiagnosis := options.Once && !options.KeepLines
	e := &Engine{options: options, lines: newLineStore(set.Patterns(), onlyDiagnosis), changed: wait.NewSignal(), settled: make(chan struct{})}
	ctx, e.cancel = context.WithCancel(ctx)
	e.done, e.state = ctx.Done(), incident.New(catalogue, set, e.lines)
	e.env = &source.Env{
		State: e.state, Inbox: source.NewInbox(ctx, e.state), Workers: &source.Group{Crashing: options.Crashing},
		Logs: logs, Since: options.Since, Follow: !options.Once, OnDemand: onlyDiagnosis, NoEtcdKey: options.NoEtcdKey,
	}
	e.extras = &node.Extras{Env: e.env}
	context.AfterFunc(ctx, e.lines.store.RemoveFiles)
	return e, ctx, nil
}

// start hands the state to the event loop.
func (e *Engine) start() {
	e.exporter = export.New(e.options.Origin, e.state, e.lines.store)
	e.env.Workers.Go(e.loop)
}

// Watch starts reading a cluster. It returns at once, before any connection is made.
func Watch(ctx context.Context, c Cluster, options Options) (*Engine, error) {
	intent, err := options.Intent.read()
	if err != nil {
		return nil, err
	}
	e, ctx, err := newEngine(ctx, options)
	if err != nil {
		return nil, err
	}
	stated := incident.ClusterMeasured{Facts: facts.Set{facts.Intent: facts.Asked(e.state.Catalogue, facts.Intent, intent, time.Now())}}
	e.state.Apply(incident.Opened{HasFacts: true}, incident.Tick{Now: time.Now()}, stated, e.readJournal())
	e.env.Post(func() {}) // for the first diagnosis
	nodes, err := node.Start(ctx, e.env, c.Hosts, c.Dial)
	if err != nil {
		e.Close()
		return nil, err
	}
	api := cluster.Start(ctx, e.env, cluster.Config{API: c.API, NoAPI: c.NoAPI, Through: c.Through, Runner: nodes.Runner, HasInventory: len(c.Hosts) > 0})
	e.sources = []source.Source{nodes, api}
	first := e.state.FirstSnapshot()
	first.Live = true
	e.snapshot.Store(first)
	e.start()
	return e, nil
}

// Open reads saved logs or one bundle, where the path "-" is stdin, and returns once they are diagnosed.
func Open(ctx context.Context, paths []string, stdin io.Reader, options Options) (*Engine, error) {
	// The end of ctx stops the reading and removes the temporary files, but the session answers until it is closed.
	e, life, err := newEngine(context.WithoutCancel(ctx), options)
	if err != nil {
		return nil, err
	}
	stop := context.AfterFunc(ctx, e.lines.store.RemoveFiles)
	context.AfterFunc(life, func() { stop() })
	if err := archive.Read(ctx, e.state, paths, stdin, options.Reading); err != nil {
		e.Close()
		return nil, err
	}
	e.publish()
	e.start()
	return e, nil
}
