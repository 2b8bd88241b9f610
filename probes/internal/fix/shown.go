package fix

import (
	"errors"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/redact"
)

// presentable cleans an error, which can quote whatever a node sent.
func presentable(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(redact.Shown(strings.ReplaceAll(err.Error(), "\n", "; ")))
}

// shownLines is redact.Shown for text that keeps its lines. They are redacted
// together, since a secret may be known only by a name on the line above it.
func shownLines(text string) string {
	lines := slices.Collect(strings.Lines(text))
	for i, line := range lines {
		lines[i] = logs.Clean(strings.TrimRight(line, "\r\n"))
	}
	return redact.Text(strings.Join(lines, "\n"))
}

func diff(name, before, after string) string {
	return shownLines(udiff.Unified(name, name, before, after))
}
