// Package probes is what kbtui knows: it reads logs and facts from nodes, the
// API or saved files, names the causes of what is broken, and repairs them.
package probes
