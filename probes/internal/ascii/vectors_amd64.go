package ascii

import "golang.org/x/sys/cpu"

var hasVectors = cpu.X86.HasAVX2

// These need more than vectorLen bytes.

//go:noescape
func printableVectors(s string) int

//go:noescape
func ordinaryVectors(s string) int
