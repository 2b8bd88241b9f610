//go:build unix

package console

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// stopUntilContinued is Ctrl-Z. With no shell to go back to, as under `ssh -t` or in a
// container, the system drops the signal, and Bubble Tea's own Suspend would wait for ever.
func stopUntilContinued() error {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	if err := syscall.Kill(0, syscall.SIGTSTP); err != nil {
		return err
	}
	// One wait will not do: after a long stop, its timer is due before the signal is handed over.
	for range 2 {
		select {
		case <-continued:
			return nil
		case <-time.After(250 * time.Millisecond):
		}
	}
	return errors.New("there is no shell to go back to")
}
