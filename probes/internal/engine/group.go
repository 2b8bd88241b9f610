package engine

import "sync"

// group is a sync.WaitGroup whose goroutines give warning of a panic.
type group struct {
	running sync.WaitGroup
	// crashing is Options.Crashing.
	crashing func()
}

func (e *Engine) group() *group { return &group{crashing: e.options.Crashing} }

// Go does not recover, so a panic keeps its own stack trace.
func (g *group) Go(work func()) {
	g.running.Go(func() {
		returned := false
		defer func() {
			if !returned && g.crashing != nil {
				g.crashing()
			}
		}()
		work()
		returned = true
	})
}

func (g *group) Wait() { g.running.Wait() }
