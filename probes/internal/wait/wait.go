// Package wait pauses in a way that can be cancelled.
package wait

import (
	"context"
	"time"
)

// For reports whether the time passed before ctx ended.
func For(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
