package shell

import (
	"context"
	"errors"
	"time"
)

// Statuses of a command that was ended from outside.
const (
	statusTimedOut   = 124
	statusTerminated = 143
)

// ErrTerminated ends a program whose [Call.Done] has closed.
var ErrTerminated = Exit(statusTerminated)

func id(c *Call) error {
	switch {
	case !c.Has("u") || len(c.Args) > 0:
		return c.Unsupported()
	case c.Root:
		return c.Println("0")
	}
	return c.Println("1000")
}

func sleep(c *Call) error {
	if len(c.Args) != 1 {
		return c.Unsupported()
	}
	wait, err := time.ParseDuration(c.Args[0] + "s")
	if err != nil {
		return err
	}
	select {
	case <-time.After(wait):
		return nil
	case <-c.Done():
		return ErrTerminated
	}
}

func timeout(c *Call) error {
	if len(c.Args) < 2 {
		return c.Unsupported()
	}
	limit, err := time.ParseDuration(c.Args[0] + "s")
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(c.ctx, limit)
	defer cancel()
	if err = c.exec(ctx, c.Args[1:]); errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return Exit(statusTimedOut)
	}
	return err
}
