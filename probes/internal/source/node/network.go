package node

import (
	"context"
	"slices"
	"time"

	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/incident"
	"github.com/kbtui/kbtui/probes/internal/network"
	"github.com/kbtui/kbtui/probes/internal/remote"
)

const (
	// retryEvery is how often paths are tried while any fails, and recheckEvery while none does.
	retryEvery, recheckEvery = 10 * time.Second, 20 * time.Second
	// triesAtOnce bounds one node's connections, and networkLimit one round of them.
	triesAtOnce  = 16
	networkLimit = 30 * time.Second
)

// wantNetwork hands the worker the machine's plan, if that is new. It is called on the event loop.
func (w *worker) wantNetwork() {
	if plan := w.State.NetworkPlan(w.machine); !plan.Equal(*w.plan.Load()) {
		w.plan.Store(&plan)
		w.newPlan.Notify()
	}
}

// awaitsNetwork reports whether the machine's plan has yet to be carried out. It is called on the event loop.
func (w *worker) awaitsNetwork() bool {
	return w.runner != nil && !w.State.NetworkPlan(w.machine).Equal(w.planDone)
}

// readNetwork carries out the machine's plan, at intervals and whenever it changes.
func (w *worker) readNetwork(ctx context.Context, runner *remote.Runner) error {
	var report network.Report
	for again := true; ; {
		plan := *w.plan.Load()
		if again {
			for i := range report.Tries {
				report.Tries[i].At = time.Time{}
			}
		}
		w.pacer.tracing.pass(ctx, runner.Dials, func() { report = w.carryOut(ctx, runner, plan, report.Tries) })
		fact := facts.Asked(w.probes.catalogue, facts.NetworkReport, report, time.Now())
		w.Post(func() {
			if w.runner == runner {
				w.planDone = plan
				w.State.Apply(incident.Tried{Machine: w.machine, Report: fact})
			}
		})
		every := w.recheckAfter(runner)
		if slices.ContainsFunc(report.Drops, func(d network.Drop) bool { return d.Sure }) || slices.ContainsFunc(report.Tries, network.Try.Failed) {
			every = retryEvery
		}
		var timer <-chan time.Time
		if w.Follow && !plan.Empty() {
			timer = w.nextSlot(every, time.Second)
		}
		select {
		case <-timer:
			again = true
		case <-w.retry:
			again = true
		case <-w.newPlan:
			again = false
		case <-ctx.Done():
			return nil
		}
	}
}

// recheckAfter is how long a path that works is left alone. A relayed connection costs a session and a sudo.
func (w *worker) recheckAfter(runner *remote.Runner) time.Duration {
	if runner.Relays() {
		return w.pacer.stretch(3 * recheckEvery)
	}
	return w.pacer.stretch(recheckEvery)
}

// carryOut tries a plan's targets, but for those that are not due, and inspects the node.
func (w *worker) carryOut(ctx context.Context, runner *remote.Runner, plan network.Plan, earlier []network.Try) (report network.Report) {
	ctx, cancel := context.WithTimeoutCause(ctx, networkLimit, remote.ErrSlow)
	defer cancel()
	trying, stop := w.whileAwaited(ctx)
	defer stop()
	before := make(map[network.Target]network.Try, len(earlier))
	for _, try := range earlier {
		before[try.Target] = try
	}
	atOnce := triesAtOnce
	if runner.Relays() {
		atOnce = 1
	}
	tries, slots, triers := make([]network.Try, len(plan.Targets)), make(chan struct{}, atOnce), w.Workers.Subgroup()
	for i, target := range plan.Targets {
		if tries[i] = before[target]; time.Since(tries[i].At) < retryEvery || !tries[i].Failed() && time.Since(tries[i].At) < w.recheckAfter(runner) {
			continue
		}
		slots <- struct{}{}
		triers.Go(func() {
			defer func() { <-slots }()
			try := tryTarget(trying, runner, target, plan.APIServers)
			if try.At, try.Since = time.Now().UTC(), time.Now().UTC(); try.Failed() && before[target].Failed() || try.Result == before[target].Result {
				try.Since = before[target].Since
			}
			tries[i] = try
		})
	}
	if len(plan.Packets) > 0 || !plan.Suspected.IsZero() {
		report = w.probes.inspect(ctx, runner, plan.Packets)
	}
	triers.Wait()
	report.Tries = tries
	return report
}
