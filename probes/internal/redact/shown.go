package redact

import "github.com/kbtui/kbtui/probes/internal/logs"

// Shown returns what a node or the API has sent as one line, without terminal escapes or secrets.
func Shown(text string) string { return Text(logs.Clean(text)) }
