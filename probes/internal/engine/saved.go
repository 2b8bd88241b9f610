package engine

import (
	"context"
	"io"
	"iter"

	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/saved"
)

// Open reads saved logs, where the path "-" is stdin, and returns once they are diagnosed.
func Open(ctx context.Context, paths []string, stdin io.Reader, options Options) (*Engine, error) {
	e, err := newEngine(ctx, options)
	if err != nil {
		return nil, err
	}
	e.api.link, e.api.reason = Off, "saved logs"
	skipped, err := saved.Read(ctx, paths, stdin, func(log saved.Log, lines iter.Seq[logs.Line]) error {
		name := logs.Clean(log.Node)
		n := e.node(name)
		if n == nil {
			n = newNode(Host{Name: name})
			e.nodes = append(e.nodes, n)
		}
		source := logs.Clean(log.Name)
		for line := range lines {
			e.add(n, source, e.matcher.Examine(line))
		}
		return ctx.Err()
	})
	if err != nil {
		e.Close()
		return nil, err
	}
	for _, s := range skipped {
		e.skipped = append(e.skipped, Gap{Node: logs.Clean(s.Node), Source: logs.Clean(s.Name), Reason: logs.Clean(s.Reason)})
	}
	e.publish()
	return e, nil
}
