package node

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/kbtui/kbtui/probes/internal/collect"
	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/incident"
	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/network"
	"github.com/kbtui/kbtui/probes/internal/remote"
	"github.com/kbtui/kbtui/probes/internal/source"
	"github.com/kbtui/kbtui/probes/internal/wait"
)

const (
	// pollFiles is how often log files are looked at, and pollQuiet the same while neither they nor the journal grow.
	pollFiles, pollQuiet = 700 * time.Millisecond, 2 * time.Second
	// pollSlowest bounds pollFiles on a large fleet. After a longer pause, a file that has gone might have lost lines.
	pollSlowest = 4 * time.Second
	// pollJournal is how often a journal is read that cannot be followed, and retryJournal one that cannot be read.
	pollJournal, retryJournal = time.Second, 3 * time.Second
	// pollLimit bounds one poll of the files. The first reads each file's history, and gets probeLimit.
	pollLimit = time.Minute
	// maxBackoff is the longest wait between attempts to connect.
	maxBackoff = 30 * time.Second
	// steady is how long a connection must last for its loss to be a new fault, and retried promptly.
	steady = 3 * time.Second
)

// worker reads one machine, through however many connections that takes.
type worker struct {
	*Source
	machine *incident.Machine
	stop    context.CancelFunc
	// discovered is true for a machine that was taken from the Node with this uid.
	discovered bool
	uid        string
	// runner belongs to the event loop, and is nil unless the machine's link is Up.
	runner  *remote.Runner
	connect pendingConnect

	// refresh asks for a measurement or a reconnection now, newAddresses for a trace of those, and wanted for deferred facts.
	refresh, newAddresses wait.Signal
	wanted                chan []*facts.Definition

	concern concern

	// place is the machine's number in the pacer's schedule.
	place   int64
	journal *collect.Journal
	files   *collect.Files
	units   *collect.Units
	// newUnit says that another unit is to be read, and unitsAsked counts the times that the facts called for one.
	newUnit    wait.Signal
	unitsAsked atomic.Int64
	// These two belong to the event loop. unitsAnswered is unitsAsked as of the last poll.
	wantedUnits   []string
	unitsAnswered int64
	// plan is the network's latest, of which newPlan tells, and retry asks for all of it anew. planDone belongs to the event loop.
	plan           atomic.Pointer[network.Plan]
	newPlan, retry wait.Signal
	planDone       network.Plan
	// loading counts the log readers that have yet to reach the present.
	loading atomic.Int32
	// leaveFirst lets another node be read for the first time.
	leaveFirst func()
	// Each line of the journal notifies journalActive, and counts in journalLines.
	journalActive wait.Signal
	journalLines  atomic.Int64
}

// Line and Problem make a worker a collect.Sink.
func (w *worker) Line(log string, line logs.Line) { w.SendLine(w.machine, log, line) }

func (w *worker) Problem(log string, err error) {
	w.Send(incident.LogProblem{Machine: w.machine, Log: log, Problem: source.RedactedError(err)})
}

// journalSink also tells the worker's other readers that something is going on.
type journalSink struct{ *worker }

func (s journalSink) Line(log string, line logs.Line) {
	s.journalActive.Notify()
	s.journalLines.Add(1)
	s.worker.Line(log, line)
}

// nextSlot fires at the machine's first slot after a rest, for something that is done once in each interval.
func (w *worker) nextSlot(interval, rest time.Duration) <-chan time.Time {
	return time.After(time.Until(w.pacer.slotAfter(time.Now().Add(rest), w.place, interval)))
}

// setLink changes the link and the runner in one step of the event loop.
func (w *worker) setLink(connection incident.Connection, runner *remote.Runner) {
	w.Post(func() {
		if w.runner != runner {
			w.runner, w.planDone = runner, network.Plan{}
		}
		w.State.Apply(incident.Linked{Machine: w.machine, Connection: connection})
	})
}

// run connects, reads and reconnects until ctx ends.
func (w *worker) run(ctx context.Context) {
	for backoff := time.Second; ; backoff = min(2*backoff, maxBackoff) {
		conn, err := w.dial(w.connect.trace(ctx, w.wake), w.machine.Host)
		// Logging in again and again with a refused key gets an address banned.
		final := errors.Is(err, fs.ErrPermission) || !w.Follow
		if err == nil {
			began := time.Now()
			if err = w.read(ctx, conn); time.Since(began) > steady {
				backoff = time.Second
			}
		}
		down := incident.Connection{Link: incident.Down, Reason: source.RedactedError(err), Silent: errors.Is(err, syscall.EHOSTUNREACH)}
		var retry <-chan time.Time
		if !final {
			down.RetryAt, retry = time.Now().Add(backoff), time.After(backoff)
		}
		w.setLink(down, nil)
		select {
		case <-retry:
		case <-w.refresh:
		case <-ctx.Done():
			return
		}
	}
}

// read runs the readers on a connection until one of them loses it.
func (w *worker) read(ctx context.Context, conn remote.Conn) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	w.leaveFirst = w.pacer.first.enter(ctx, firstPatience)
	defer w.leaveFirst()
	runner := remote.NewRunner(conn)
	if w.pacer.nodes.Load() > fullPace {
		runner.SpareMemory()
	}
	w.loading.Store(3) // the journal, the files and the units
	w.setLink(incident.Connection{Link: incident.Up, Loading: true}, runner)

	run := func(read func(context.Context, *remote.Runner) error) {
		if err := read(ctx, runner); err != nil {
			fail(err)
		}
	}
	closed := make(chan struct{})
	context.AfterFunc(ctx, func() {
		defer close(closed)
		_ = conn.Close() // it is lost, or no longer wanted
	})
	readers := w.Workers.Subgroup()
	readers.Go(func() { run(w.readJournal) })
	readers.Go(func() { run(w.readFiles) })
	readers.Go(func() { run(w.readUnits) })
	readers.Go(func() { run(w.readNetwork) })
	run(w.readFacts)
	<-closed
	readers.Wait()
	return context.Cause(ctx)
}

func (w *worker) caughtUp(runner *remote.Runner) {
	if w.loading.Add(-1) == 0 {
		w.setLink(incident.Connection{Link: incident.Up}, runner)
	}
}

func (w *worker) readJournal(ctx context.Context, runner *remote.Runner) error {
	sink := journalSink{w}
	for first := true; ; first = false {
		var err error
		catchUp := func() { err = w.journal.CatchUp(ctx, runner, sink) }
		if first {
			w.pacer.history.pass(ctx, w.journalLines.Load, catchUp)
		} else {
			catchUp()
		}
		if err != nil {
			return err
		}
		if first {
			w.caughtUp(runner)
		}
		if !w.Follow {
			return nil
		}
		if err := w.journal.Follow(ctx, runner, sink); err != nil {
			return err
		}
		// journalctl has ended by itself, or cannot be left running.
		pause := pollJournal
		if w.journal.Failing() {
			pause = retryJournal
		}
		if !wait.For(ctx, pause) {
			return nil
		}
	}
}

func (w *worker) readFiles(ctx context.Context, runner *remote.Runner) error {
	errSlow := errors.New("the node took too long to read its log files")
	for first, limit := true, probeLimit; ; first, limit = false, pollLimit {
		poll, cancel := context.WithTimeoutCause(ctx, limit, errSlow)
		err := w.files.Poll(poll, runner, w)
		cancel()
		if err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		if first {
			w.caughtUp(runner)
		}
		pause := min(w.pacer.stretch(pollFiles), pollSlowest)
		if !w.Follow || !wait.For(ctx, pause) {
			return nil
		}
		if pause < pollQuiet && w.files.Quiet() {
			select {
			case <-w.nextSlot(pollQuiet, 0):
			case <-w.journalActive:
			case <-ctx.Done():
				return nil
			}
		}
	}
}
