//go:build !unix

package sshx

import "math"

func fileLimit() int { return math.MaxInt32 }
