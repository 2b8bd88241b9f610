//go:build unix

package sshx

import (
	"math"
	"syscall"
)

// fileLimit returns the soft limit. Go has raised it as far as the hard one allows, and puts it back for children.
func fileLimit() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return math.MaxInt32
	}
	return int(min(limit.Cur, math.MaxInt32))
}
