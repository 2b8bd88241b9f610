package node

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kbtui/kbtui/probes/internal/facts"
)

func TestAMachineIsWatchedCloselyWhileItsTroubleIsNew(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c concern
		for i, step := range []struct {
			about    string
			then     time.Duration
			pressing bool
		}{
			{"", 0, false},
			{"kubelet", briskFor - time.Second, true},
			{"kubelet", 2 * time.Second, false},
			{"kubelet-down", 0, true},
			{"", 0, false},
		} {
			c.set(step.about)
			if time.Sleep(step.then); c.pressing() != step.pressing {
				t.Errorf("at step %d, pressing is %t", i, c.pressing())
			}
		}
	})
}

func TestOneHungBackendDoesNotMakeAPoolSilent(t *testing.T) {
	const hangs, closes = "hangs", facts.PathNoTLS
	for _, c := range []struct {
		backends [hungTries]string
		want     string
		tries    int32
		took     time.Duration
	}{
		{[...]string{facts.PathAnswers, hangs, hangs}, facts.PathAnswers, 1, 0},
		{[...]string{facts.PathRefused, hangs, hangs}, facts.PathRefused, 1, 0},
		{[...]string{hangs, hangs, facts.PathAnswers}, facts.PathAnswers, 3, secondAfter},
		{[...]string{closes, closes, facts.PathAnswers}, facts.PathAnswers, 3, 0},
		{[...]string{hangs, hangs, hangs}, facts.PathNoTLS, 3, secondAfter + dialLimit},
	} {
		synctest.Test(t, func(t *testing.T) {
			var tries atomic.Int32
			began := time.Now()
			got := firstContact(t.Context(), hungTries, secondAfter, func(ctx context.Context) contact {
				if state := c.backends[tries.Add(1)-1]; state != hangs {
					return contact{state: state}
				}
				ctx, cancel := context.WithTimeout(ctx, dialLimit)
				defer cancel()
				<-ctx.Done()
				return contact{state: facts.PathNoTLS}
			})
			if got.state != c.want || tries.Load() != c.tries || time.Since(began) != c.took {
				t.Errorf("%v: %s after %d tries and %s of simulated time", c.backends, got.state, tries.Load(), time.Since(began))
			}
		})
	}
}
