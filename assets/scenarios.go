package assets

import "embed"

// Scenarios holds scenarios/: the files, log lines and objects of the simulated clusters.
//
//go:embed scenarios
var Scenarios embed.FS
