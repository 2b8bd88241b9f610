// Package fixes holds the tests of fixes on simulated nodes, through the real
// SSH and API clients. CONTRIBUTING.md says how to add one.
package fixes
