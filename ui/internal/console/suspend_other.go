//go:build !unix

package console

import "errors"

func stopUntilContinued() error { return errors.New("this system has no job control") }
