package ascii

import "golang.org/x/sys/cpu"

var hasVectors = cpu.X86.HasAVX2

// These need more than vectorLen bytes.

//go:noescape
func printableVectors(s string) int

//go:noescape
func ordinaryVectors(s string) int

// lookVectors looks at eight windows at a time, so it may set bits past the nth.
//
//go:noescape
func lookVectors(f *Filter, s string, n int) uint64
