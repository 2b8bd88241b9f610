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
// Closing a channel signals nothing but ends the shell's input, so the trap stands until all the output has arrived.
// The shell must not wait with read: on a terminal, bash's swallows the start of the next request.
const streamScript = `{ %s 2>&1 & p=$!; trap 'kill $p' TERM; wait $p; printf '\n%s %%d\n' $?; } </dev/null & trap 'kill $! 2>/dev/null' EXIT` + "\n"

var errStreamEnded = errors.New("the command ended")

// Stream runs a command that ends by itself, and hands over each line of its
// output, valid only during the call. It returns the command's exit status.
func (r *Runner) Stream(ctx context.Context, command []string, each func(line []byte)) (int, error) {
	sh, err := r.acquire(ctx)
	if err != nil {
		return 0, err
	}
	status, err := sh.stream(ctx, command, each)
	r.release(sh, err)
	return status, err
}

// Follow is Stream for a command that may never end, on a session of its own.
// It fails with ErrNoSession rather than take the last one from the scripts.
func (r *Runner) Follow(ctx context.Context, command []string, each func(line []byte)) (int, error) {
	if len(r.slots) == 0 {
		return 0, ErrNoSession
	}
	sh, err := r.open(ctx)
	if err != nil {
		return 0, err
	}
	defer r.discard(sh)
	return sh.stream(ctx, command, each)
}

func (sh *shell) stream(ctx context.Context, command []string, each func(line []byte)) (int, error) {
	stop := context.AfterFunc(ctx, func() { _ = sh.pipe.Close() })
	marker := newMarker()
	_, _ = fmt.Fprintf(sh.pipe, streamScript, Command(command...), marker) // a failure shows in the reading

	status, end, out := 0, []byte(marker+" "), &trackedReader{Reader: sh.out}
	err := logs.Split(out, func(line []byte) error {
		rest, last := bytes.CutPrefix(line, end)
		switch {
		case out.broken: // half a line, which will come whole on the next connection
		case last:
			status, _ = strconv.Atoi(string(rest)) // printf %d wrote it
			return errStreamEnded
		default:
			each(line)
		}
		return nil
	})
	if errors.Is(err, errStreamEnded) {
		_, err = io.WriteString(sh.pipe, "trap - EXIT\n")
	} else if err == nil {
		err = io.EOF
	}
	switch {
	case !stop():
		return 0, context.Cause(ctx)
	case err != nil:
		return 0, lost(err)
	}
	return status, nil
}

// trackedReader is a reader that remembers whether it has failed.
type trackedReader struct {
	io.Reader
	broken bool
}

func (b *trackedReader) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	b.broken = err != nil
	return n, err
}
