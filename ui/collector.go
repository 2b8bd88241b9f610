package ui

import (
	"os"
	"runtime"
	"runtime/debug"
)

// tuneCollector lets the heap grow by 30 MB and a sixth between collections, until release, unless the user
// has said otherwise. By default the small heap of a start is collected all the time, and a large fleet's doubles.
func tuneCollector() (release func()) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	debug.SetGCPercent(-1)
	ballast := make([]byte, 192<<20) // never touched, so it takes no memory
	debug.SetGCPercent(16)
	return func() { runtime.KeepAlive(ballast) }
}
