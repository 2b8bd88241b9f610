// Package assets embeds the data that kbtui runs on, so that the binary stands alone.
package assets

import "embed"

// FS holds rules/ (one file a known fault), probes/ (the logs and facts that
// are read) and progress.yaml (how a node's advance is told).
//
//go:embed rules probes progress.yaml
var FS embed.FS
