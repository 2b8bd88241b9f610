// Package remote runs POSIX sh scripts on a node, over as few channels as it can.
package remote

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Conn is a connection to a node.
type Conn interface {
	// Shell starts a POSIX sh, as root if it can, and returns its stdin and stdout.
	// It fails with syscall.EAGAIN while sshd allows no more sessions.
	Shell(ctx context.Context) (io.ReadWriteCloser, error)
	// DialContext connects from the node. It fails with errors.ErrUnsupported where sshd forbids that, or there is none.
	DialContext(ctx context.Context, network, address string) (net.Conn, error)
	// Unprivileged says why Shell is not root, or returns nil.
	Unprivileged() error
	Close() error
}

// Result is how a script ended.
type Result struct {
	// Output is stdout and stderr together.
	Output []byte
	Status int
	// Arrived is when the last of it came in.
	Arrived time.Time
}

// Err describes a failed script by its last line, and is nil for one that worked.
func (r Result) Err() error {
	if r.Status == 0 {
		return nil
	}
	text := bytes.TrimSpace(r.Output)
	if len(text) == 0 {
		return fmt.Errorf("exit status %d", r.Status)
	}
	last := text[bytes.LastIndexByte(text, '\n')+1:]
	return errors.New(string(last[:min(len(last), 300)]))
}

// maxOutput bounds what one script may print.
const maxOutput = 16 << 20

// Runner keeps shells open on one node and lends them to scripts. A shell is
// reused because each new one costs a sudo, and three lines in the node's own log.
type Runner struct {
	conn Conn
	idle chan *shell
	// slots holds a token for every shell that is open or being opened.
	slots chan struct{}
	// refused is when sshd last refused a session, unless one has ended since.
	refused      atomic.Pointer[time.Time]
	oneIdleShell atomic.Bool
	dials        atomic.Int64
	relays       atomic.Bool
	// opening is how long the last shell took to open.
	opening atomic.Int64
}

// NewRunner returns a Runner on conn. Closing conn ends its shells.
func NewRunner(conn Conn) *Runner {
	r := &Runner{conn: conn, idle: make(chan *shell, maxShells), slots: make(chan struct{}, maxShells)}
	if c, tells := conn.(interface{ Forwards() bool }); tells {
		r.relays.Store(!c.Forwards())
	}
	return r
}

// Unprivileged says why scripts do not run as root, or returns nil.
func (r *Runner) Unprivileged() error { return r.conn.Unprivileged() }

// Run runs one script in a subshell with no input.
func (r *Runner) Run(ctx context.Context, script string) (Result, error) {
	return r.RunLive(ctx, script, nil)
}

// RunLive is Run, and also hands over each line of output that is not blank, as it arrives.
func (r *Runner) RunLive(ctx context.Context, script string, each func(line string)) (Result, error) {
	results, err := r.run(ctx, "", []string{script}, each, func() {})
	if err != nil {
		return Result{}, err
	}
	return results[0], nil
}

// RunAll runs scripts one after another, in one round trip. The prelude may
// define functions for them. With an error come the results that arrived before it.
func (r *Runner) RunAll(ctx context.Context, prelude string, scripts []string) ([]Result, error) {
	return r.run(ctx, prelude, scripts, nil, func() {})
}

// ErrSlow means that a script has passed its time limit.
var ErrSlow = errors.New("the node did not answer in time")

// RunPatiently is RunAll with a time limit for each script, which tells a node that hangs from one that is only busy.
func (r *Runner) RunPatiently(ctx context.Context, timeout time.Duration, prelude string, scripts []string) ([]Result, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(timeout, func() { cancel(ErrSlow) })
	defer timer.Stop()
	return r.run(ctx, prelude, scripts, nil, func() { timer.Reset(timeout) })
}

func (r *Runner) run(ctx context.Context, prelude string, scripts []string, each func(line string), ended func()) ([]Result, error) {
	sh, err := r.acquire(ctx)
	if err != nil {
		return nil, err
	}
	results, err := sh.run(ctx, prelude, scripts, each, ended)
	r.release(sh, err)
	return results, err
}

func (sh *shell) run(ctx context.Context, prelude string, scripts []string, each func(line string), ended func()) ([]Result, error) {
	marker := newMarker()
	var request strings.Builder
	// The braces make the shell read it all before it runs any. A sudo that
	// loses its terminal with input still to pass on may never end, and spin (seen in 1.9.16).
	request.WriteString("{ :\n" + prelude + "\n")
	for _, script := range scripts {
		// eval keeps a script with a syntax error from swallowing the ones after it.
		fmt.Fprintf(&request, "(eval %s) </dev/null 2>&1; printf '\\n%s %%d\\n' $?\n", Quote(script), marker)
	}
	request.WriteString(":; }\n")

	stop := context.AfterFunc(ctx, func() { _ = sh.pipe.Close() })
	// Writing beside the reading keeps a long request from deadlocking with long output.
	var writer sync.WaitGroup
	writer.Go(func() { _, _ = io.WriteString(sh.pipe, request.String()) }) // a failure shows in the reading
	defer writer.Wait()

	results := make([]Result, 0, len(scripts))
	var err error
	for err == nil && len(results) < len(scripts) {
		var result Result
		if result, err = sh.read(marker, each); err == nil {
			results = append(results, result)
			ended()
		}
	}
	if !stop() {
		return results, context.Cause(ctx)
	}
	if err != nil {
		_ = sh.pipe.Close() // releases the writer
	}
	return results, err
}

func (sh *shell) read(marker string, each func(line string)) (Result, error) {
	var output []byte
	for start := 0; len(output) <= maxOutput; {
		piece, err := sh.out.ReadSlice('\n')
		output = append(output, piece...)
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if err != nil {
			return Result{}, lost(err)
		}
		if rest, ok := bytes.CutPrefix(output[start:], []byte(marker)); ok {
			status, err := strconv.Atoi(string(bytes.TrimSpace(rest)))
			// The newline before the marker is not the script's.
			return Result{Output: output[:max(start-1, 0)], Status: status, Arrived: time.Now()}, err
		}
		if line := bytes.TrimRight(output[start:], " \t\r\n"); each != nil && len(line) > 0 {
			each(string(line))
		}
		start = len(output)
	}
	return Result{}, fmt.Errorf("more than %d MiB of output", maxOutput>>20)
}

// lost describes a shell that ended early. The connection's own errors are left as they are.
func lost(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrClosedPipe) {
		return errors.New("the connection was lost; check the node, and the way to it")
	}
	return err
}

// newMarker returns a word that nothing on the node can have written beforehand.
func newMarker() string { return "kbtui-" + rand.Text() }
