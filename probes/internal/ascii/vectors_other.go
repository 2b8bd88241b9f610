//go:build !amd64

package ascii

const hasVectors = false

func printableVectors(s string) int { return printableWords(s) }

func ordinaryVectors(s string) int { return ordinaryWords(s) }

func lookVectors(f *Filter, s string, n int) uint64 { return f.lookWords(s, n) }
