// Package e2e tests the kbtui binary against real nodes and real faults in the
// lab. Its tests have the build tag e2e: run them with "make e2e".
package e2e
