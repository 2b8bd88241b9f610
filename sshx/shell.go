package sshx

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"syscall"
	"time"

	"golang.org/x/crypto/ssh"
)

// preamble restores the directories that sudo's secure_path, or an ordinary
// user's PATH, leaves out.
const preamble = `export LC_ALL=C PATH="$PATH:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"; echo `

// flushTimeout bounds Close's wait for a shell that has stopped reading.
const flushTimeout = time.Second

// A shell's buffers are small because a fleet has thousands of shells. The SSH library keeps two more as large as the largest write.
const inputBuffer, outputBuffer, lineBuffer = 2 << 10, 4 << 10, 256

// Shell starts a POSIX sh on the node, as root unless [Conn.Unprivileged] says
// otherwise, with LC_ALL=C and the system directories in its PATH. ctx bounds
// only the opening.
//
// Write is the shell's stdin and Read its stdout, byte for byte, with nothing
// of what the login printed. Stderr is discarded. Close sends EOF, closes the
// channel and unblocks a Read; it does not signal the shell's children.
//
// A refusal for want of a free session, under MaxSessions, satisfies
// errors.Is(err, syscall.EAGAIN). The connection is still good then.
func (c *Conn) Shell(ctx context.Context) (io.ReadWriteCloser, error) {
	if sh := c.spare.Swap(nil); sh != nil && c.alive.Err() == nil && !sh.hasEnded() {
		return sh, nil
	}
	sh, err := c.openShell(ctx, c.launch)
	if errors.Is(err, errWrongPassword) {
		c.end(err) // or every new shell would count against the account
	}
	if err != nil {
		return nil, err
	}
	return sh, nil
}

// shell puts a pipe on each side of a channel, because a channel's own Read and
// Write block until the peer agrees to close, and sshd does not agree while
// the process lives.
type shell struct {
	channel ssh.Channel
	stdin   *io.PipeWriter
	stdout  *io.PipeReader
	output  *bufio.Reader // reads stdout
	stderr  tail
	flushed chan struct{} // closed once stdin and its EOF are sent
	ended   chan struct{} // closed once the peer has closed the channel and stderr is complete
}

// earlyExit is a shell that ended before it ran a command.
type earlyExit struct{ said string }

func (e *earlyExit) Error() string {
	if line := lastLine(e.said); line != "" {
		return fmt.Sprintf("no shell (%s); check the login user and its shell", line)
	}
	return "no shell: the session ended at once; check the login user and its shell"
}

func (c *Conn) openShell(ctx context.Context, how launch) (*shell, error) {
	type result struct {
		sh  *shell
		err error
	}
	// Opening a channel cannot be cancelled, so it is left to finish on its own.
	opened := make(chan result)
	c.spawn(func() {
		sh, err := c.startShell(ctx, how)
		select {
		case opened <- result{sh, err}:
			return
		case <-ctx.Done():
		case <-c.alive.Done():
		}
		if err == nil {
			_ = sh.Close()
		}
	})
	select {
	case r := <-opened:
		if r.err != nil && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return r.sh, r.err
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-c.alive.Done():
		return nil, context.Cause(c.alive)
	}
}

func (c *Conn) startShell(ctx context.Context, how launch) (*shell, error) {
	channel, requests, err := c.client.OpenChannel("session", nil)
	if refusal, ok := errors.AsType[*ssh.OpenChannelError](err); ok {
		return nil, &failure{fmt.Sprintf("sshd refused a session (%s); raise MaxSessions", lastLine(refusal.Message)), syscall.EAGAIN}
	}
	if err != nil {
		return nil, errLost
	}
	sh, err := c.attach(channel, requests)
	if err != nil {
		return nil, err
	}
	stop := context.AfterFunc(ctx, func() { _ = sh.Close() })
	err = sh.begin(ctx, how)
	if !stop() {
		return nil, ctx.Err()
	}
	if err != nil {
		_ = sh.Close()
		return nil, err
	}
	return sh, nil
}

// attach starts the goroutines that move a channel's data.
func (c *Conn) attach(channel ssh.Channel, requests <-chan *ssh.Request) (*shell, error) {
	fromCaller, stdin := io.Pipe()
	stdout, toCaller := io.Pipe()
	sh := &shell{
		channel: channel, stdin: stdin, stdout: stdout, output: bufio.NewReaderSize(stdout, lineBuffer),
		flushed: make(chan struct{}), ended: make(chan struct{}),
	}
	sendInput := func() {
		_, err := io.CopyBuffer(channel, fromCaller, make([]byte, inputBuffer))
		fromCaller.CloseWithError(err)
		_ = channel.CloseWrite()
		close(sh.flushed)
	}
	// When the connection ends, nobody may be left to read or close the pipes.
	release := func() {
		fromCaller.CloseWithError(context.Cause(c.alive))
		toCaller.CloseWithError(context.Cause(c.alive))
	}
	receiveOutput := func() {
		stop := context.AfterFunc(c.alive, release)
		defer stop()
		_, _ = io.CopyBuffer(toCaller, channel, make([]byte, outputBuffer))
		toCaller.CloseWithError(context.Cause(c.alive)) // EOF while the connection lives
		_, _ = io.Copy(io.Discard, channel)             // a process blocked on output would never exit
	}
	drained := make(chan struct{})
	drainStderr := func() {
		_, _ = io.CopyBuffer(&sh.stderr, channel.Stderr(), make([]byte, lineBuffer))
		close(drained)
	}
	awaitEnd := func() {
		ssh.DiscardRequests(requests)
		<-drained
		_ = fromCaller.Close()
		close(sh.ended)
	}
	if !c.spawn(sendInput, receiveOutput, drainStderr, awaitEnd) {
		return nil, context.Cause(c.alive)
	}
	return sh, nil
}

// begin starts the shell and consumes its output up to a marker.
func (sh *shell) begin(ctx context.Context, how launch) error {
	if how.terminal {
		if ok, err := sh.channel.SendRequest("pty-req", true, ptyRequest); err == nil && !ok {
			return errNoTerminal
		}
	}
	ok, err := sh.channel.SendRequest("exec", true, ssh.Marshal(struct{ Command string }{how.command()}))
	if err == nil && !ok {
		return errors.New("sshd refused to run a command; check the account's restrictions")
	}
	if how.announces() {
		if err := sh.passSudo(ctx, how.password); err != nil {
			return err
		}
	}
	// A command that has already exited fails the request or this write, and its
	// output says why.
	marker := "kbtui-ready-" + rand.Text() + "\n"
	_, _ = io.WriteString(sh, preamble+marker)
	_, err = sh.skipTo(ctx, marker)
	return err
}

// skipTo consumes output up to the first of the markers, and returns that one.
func (sh *shell) skipTo(ctx context.Context, markers ...string) (string, error) {
	var noise []byte
	for {
		next, err := sh.output.ReadByte()
		if errors.Is(err, io.EOF) {
			sh.finish(ctx)
			return "", &earlyExit{said: string(noise) + "\n" + sh.stderr.String()}
		}
		if err != nil {
			return "", err
		}
		noise = append(noise[max(0, len(noise)-tailSize):], next)
		for _, marker := range markers {
			if bytes.HasSuffix(noise, []byte(marker)) {
				return marker, nil
			}
		}
	}
}

// finish closes the shell and waits until sshd has let go of its session, which
// counts towards MaxSessions until then.
func (sh *shell) finish(ctx context.Context) {
	_ = sh.Close()
	select {
	case <-sh.ended:
	case <-ctx.Done():
	case <-time.After(flushTimeout): // something that an rc file started holds the channel open
	}
}

func (sh *shell) hasEnded() bool {
	select {
	case <-sh.ended:
		return true
	default:
		return false
	}
}

func (sh *shell) Read(p []byte) (int, error)  { return sh.output.Read(p) }
func (sh *shell) Write(p []byte) (int, error) { return sh.stdin.Write(p) }

func (sh *shell) Close() error {
	_ = sh.stdout.Close()
	_ = sh.stdin.Close()
	select {
	case <-sh.flushed:
	case <-time.After(flushTimeout):
	}
	_ = sh.channel.Close() // fails only when it is closed already
	return nil
}
