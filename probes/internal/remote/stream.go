package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/kbtui/kbtui/probes/internal/logs"
)

// streamScript runs a command until it ends, or until the channel closes.
// Closing a channel signals nothing, so the shell waits for the end of its
// input and then ends the command itself.
const streamScript = `{ %s 2>&1 & p=$!; trap 'kill $p' TERM; wait $p; printf '\n%s %%d\n' $?; } </dev/null & read -r _; kill $! 2>/dev/null; exit` + "\n"

var errStreamEnded = errors.New("the command ended")

// Stream runs one command on a channel of its own and hands over each line of
// its output, valid only during the call. It returns the command's exit status.
func (r *Runner) Stream(ctx context.Context, command []string, each func(line []byte)) (int, error) {
	pipe, err := r.conn.Shell(ctx)
	if err != nil {
		return 0, err
	}
	defer func() { _ = pipe.Close() }()
	defer context.AfterFunc(ctx, func() { _ = pipe.Close() })()

	marker := newMarker()
	if _, err := fmt.Fprintf(pipe, streamScript, Command(command...), marker); err != nil {
		return 0, fmt.Errorf("the connection was lost: %w", err)
	}
	status, end := 0, []byte(marker+" ")
	err = logs.Split(pipe, func(line []byte) error {
		rest, last := bytes.CutPrefix(line, end)
		if !last {
			each(line)
			return nil
		}
		status, _ = strconv.Atoi(string(rest)) // printf %d wrote it
		return errStreamEnded
	})
	switch {
	case errors.Is(err, errStreamEnded):
		return status, nil
	case ctx.Err() != nil:
		return 0, context.Cause(ctx)
	case err == nil:
		err = io.EOF
	}
	return 0, fmt.Errorf("the connection was lost: %w", err)
}
