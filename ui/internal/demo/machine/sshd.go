package machine

import (
	"context"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/crypto/ssh"

	"github.com/kbtui/kbtui/ui/internal/demo/shell"
	"github.com/kbtui/kbtui/ui/internal/demo/sshd"
)

// logins is the state of a machine's sshd and sudo.
type logins struct {
	noForwarding, noSudo atomic.Bool
	// connections holds the open net.Conns as keys.
	connections sync.Map
}

// ForbidForwarding is AllowTcpForwarding no, from now on.
func (m *Machine) ForbidForwarding() { m.logins.noForwarding.Store(true) }

// RevokeSudo makes sudo ask for a password, from now on.
func (m *Machine) RevokeSudo() { m.logins.noSudo.Store(true) }

// DropConnections cuts every SSH connection. New ones are accepted.
func (m *Machine) DropConnections() {
	for conn := range m.logins.connections.Range {
		conn.(net.Conn).Close()
	}
}

// ServeSSH is [sshd.Serve] for this machine.
func (m *Machine) ServeSSH(ctx context.Context, conn net.Conn, config *ssh.ServerConfig) {
	m.logins.connections.Store(conn, nil)
	defer m.logins.connections.Delete(conn)
	sshd.Serve(ctx, conn, config, m)
}

// Exec runs a command and closes the channel.
func (m *Machine) Exec(ctx context.Context, command string, channel ssh.Channel) {
	// A read of the channel ends only when it closes, and that has to wait for the exit status.
	stdin, feed := io.Pipe()
	var feeder sync.WaitGroup
	feeder.Go(func() {
		_, _ = io.Copy(feed, channel)
		feed.Close()
	})
	defer feeder.Wait()
	defer channel.Close()
	defer stdin.Close()

	command, sudo := strings.CutPrefix(strings.TrimPrefix(command, "env LC_ALL=C "), "sudo -n ")
	stdout, stderr := &batchWriter{to: channel}, &batchWriter{to: channel.Stderr()}
	status := 1
	switch {
	case sudo && m.logins.noSudo.Load():
		fmt.Fprintln(stderr, "sudo: a password is required")
	case command != "sh":
		fmt.Fprintln(stderr, "a simulated node runs only sh, with commands on its input")
	default:
		status = shell.Shell{FS: m.FS, Root: sudo, Programs: m.program}.Run(ctx, stdin, stdout, stderr)
	}
	stdout.sending.Wait()
	stderr.sending.Wait()
	_, _ = channel.SendRequest("exit-status", false, ssh.Marshal(struct{ Status uint32 }{uint32(status)}))
}

// Run runs a script as root, and returns its output and exit status.
func (m *Machine) Run(ctx context.Context, script string) (output string, status int) {
	var text strings.Builder
	out := &batchWriter{to: &text}
	status = shell.Shell{FS: m.FS, Root: true, Programs: m.program}.Run(ctx, io.NopCloser(strings.NewReader(script+"\n")), out, out)
	out.sending.Wait()
	return text.String(), status
}

// batchWriter lets a shell's jobs share a channel, which takes one write at a time. Like a real sshd, it sends
// in one packet what has been written since the last.
type batchWriter struct {
	to      io.Writer
	sending sync.WaitGroup

	mu      sync.Mutex
	waiting []byte
	busy    bool
	err     error
}

func (w *batchWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err != nil {
		return 0, w.err
	}
	if w.waiting = append(w.waiting, data...); !w.busy {
		w.busy = true
		w.sending.Go(w.send)
	}
	return len(data), nil
}

func (w *batchWriter) send() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.waiting) > 0 && w.err == nil {
		batch := w.waiting
		w.waiting = nil
		w.mu.Unlock()
		_, err := w.to.Write(batch)
		w.mu.Lock()
		w.err = err
	}
	w.busy = false
}

// Forward serves a direct-tcpip channel, through the simulated network.
func (m *Machine) Forward(ctx context.Context, offer ssh.NewChannel) {
	var target struct {
		Host       string
		Port       uint32
		Origin     string
		OriginPort uint32
	}
	if m.logins.noForwarding.Load() || ssh.Unmarshal(offer.ExtraData(), &target) != nil {
		_ = offer.Reject(ssh.Prohibited, "open failed")
		return
	}
	conn, err := m.network.Dial(ctx, net.JoinHostPort(target.Host, fmt.Sprint(target.Port)))
	if err != nil {
		_ = offer.Reject(ssh.ConnectionFailed, err.Error())
		return
	}
	defer conn.Close()
	channel, requests, err := offer.Accept()
	if err != nil {
		return
	}
	var discarder sync.WaitGroup
	discarder.Go(func() { ssh.DiscardRequests(requests) })
	Splice(channel, conn)
	discarder.Wait()
}

// Splice copies both ways until either side ends, and closes both.
func Splice(a, b io.ReadWriteCloser) {
	pump := func(to, from io.ReadWriteCloser) {
		_, _ = io.Copy(to, from) // any failure is the end of the connection
		to.Close()
		from.Close()
	}
	var back sync.WaitGroup
	back.Go(func() { pump(a, b) })
	pump(b, a)
	back.Wait()
}
