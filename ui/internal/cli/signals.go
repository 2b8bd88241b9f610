package cli

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// signals ends a run at the first signal that asks for it.
type signals struct {
	// interrupts takes Ctrl-C, except while another program has the terminal.
	interrupts chan os.Signal
}

// watchSignals calls end at the first signal. A second one ends the program at
// once, unless it is a hang-up: a terminal that closes sends those in pairs.
func watchSignals(ctx context.Context, end func()) (s signals, stop func()) {
	s.interrupts = make(chan os.Signal, 1)
	terminations, hangUps := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(s.interrupts, os.Interrupt)
	signal.Notify(terminations, syscall.SIGTERM)
	signal.Notify(hangUps, syscall.SIGHUP)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		select {
		case <-s.interrupts:
		case <-terminations:
		case <-hangUps:
		case <-ctx.Done():
		}
		signal.Stop(s.interrupts)
		signal.Stop(terminations)
		end()
	})
	return s, func() {
		end()
		watcher.Wait()
		signal.Stop(hangUps)
	}
}

// lend leaves Ctrl-C and Ctrl-\ to a child until takeBack is called. The terminal sends them
// to both. They are caught and dropped, as the child would inherit a signal that is ignored.
func (s signals) lend() (takeBack func()) {
	dropped, late := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(dropped, os.Interrupt, syscall.SIGQUIT)
	signal.Stop(s.interrupts)
	return func() {
		// The signal that ended the child may still be on its way. Stop waits for it.
		signal.Notify(late, os.Interrupt)
		signal.Stop(dropped)
		signal.Notify(s.interrupts, os.Interrupt)
		signal.Stop(late)
	}
}
