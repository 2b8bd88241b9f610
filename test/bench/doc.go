// Package bench measures the kbtui binary beside its peers. make bench runs it, and docs/performance.md has the figures.
package bench
