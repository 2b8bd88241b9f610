package sshx

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"
)

// maxJumps ends the loop that `Host *` with a ProxyJump makes of the bastion itself.
const maxJumps = 8

var errJumpLoop = permanent("ProxyJump goes round in a loop; set ProxyJump none for the jump host")

// transport opens a byte stream to the host's sshd. depth counts the jump hosts
// that lie between it and the target.
func (d *Dialer) transport(ctx context.Context, s *settings, depth int) (net.Conn, error) {
	switch {
	case s.proxyJump != "" && s.proxyCommand != "":
		// ssh takes whichever comes first, and the fallback parser does not keep the order.
		return nil, permanent("both ProxyJump and ProxyCommand apply; keep one in the ssh config")
	case s.proxyCommand != "":
		return startProxy(s.proxyCommand)
	case s.proxyJump != "":
		return d.jump(ctx, s, depth)
	}
	dialer := net.Dialer{Timeout: cmp.Or(s.connectTimeout, d.timeouts.connect)}
	conn, err := dialer.DialContext(ctx, s.network, s.address())
	if err != nil {
		return nil, connectError(err, s)
	}
	return conn, nil
}

// jump reaches s from the last host of its ProxyJump list.
func (d *Dialer) jump(ctx context.Context, s *settings, depth int) (net.Conn, error) {
	if depth == maxJumps {
		return nil, errJumpLoop
	}
	comma := strings.LastIndexByte(s.proxyJump, ',')
	hop, err := parseHop(s.proxyJump[comma+1:])
	if err != nil {
		return nil, err
	}
	bastion, err := d.loginToHop(ctx, hop, s.proxyJump[:max(comma, 0)], depth)
	if errors.Is(err, errJumpLoop) {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("jump host %s: %w", hop.Address, err)
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(s.connectTimeout, d.timeouts.connect))
	defer cancel()
	conn, err := bastion.DialContext(ctx, "tcp", s.address())
	if err == nil {
		return &jumpConn{Conn: conn, bastion: bastion}, nil
	}
	_ = bastion.Close()
	if forwardingForbidden(err) {
		return nil, permanent("jump host %s forbids forwarding; set AllowTcpForwarding there", hop.Address)
	}
	return nil, connectError(err, s)
}

// loginToHop logs in to a jump host, by way of the earlier hops if there are any.
func (d *Dialer) loginToHop(ctx context.Context, hop Target, earlier string, depth int) (*ssh.Client, error) {
	if depth == 0 { // one slot covers a whole chain, so that chains cannot starve each other
		if err := d.jumpLogins.acquire(ctx); err != nil {
			return nil, err
		}
		defer d.jumpLogins.release()
	}
	s, err := d.config.resolve(ctx, hop)
	if err != nil {
		return nil, err
	}
	if earlier != "" {
		s.proxyJump, s.proxyCommand = earlier, ""
	}
	link, err := d.transport(ctx, s, depth+1)
	if err != nil {
		return nil, err
	}
	return d.login(ctx, link, s)
}

// parseHop reads [ssh://][user@]host[:port]. It is not quite a URL: ssh -G puts
// brackets round IPv4 addresses too.
func parseHop(hop string) (Target, error) {
	rest := strings.TrimPrefix(strings.TrimSpace(hop), "ssh://")
	at := strings.LastIndexByte(rest, '@')
	t := Target{User: rest[:max(at, 0)], Address: strings.Trim(rest[at+1:], "[]")}
	host, port, err := net.SplitHostPort(rest[at+1:])
	badPort := false
	if err == nil {
		t.Address = host
		t.Port, err = strconv.Atoi(port)
		badPort = err != nil
	}
	if badPort || t.Address == "" {
		return Target{}, permanent("bad ProxyJump %q; write [user@]host[:port]", hop)
	}
	return t, nil
}

// jumpConn is a forwarded connection that owns the client which carries it.
type jumpConn struct {
	net.Conn
	bastion *ssh.Client
}

// Close closes the carrier, which needs no answer from a peer that may be dead.
func (c *jumpConn) Close() error { return c.bastion.Close() }

// proxyConn is the standard input and output of a ProxyCommand.
type proxyConn struct {
	io.Reader
	io.Writer
	stderr tail
	stop   func()
}

func startProxy(command string) (net.Conn, error) {
	ctx, kill := context.WithCancel(context.Background())
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", "exec "+command)
	if runtime.GOOS == "windows" {
		cmd = exec.CommandContext(ctx, "cmd", "/C", command)
	}
	c := &proxyConn{}
	cmd.Stderr = &c.stderr
	cmd.WaitDelay = time.Second // the command's own children may hold stderr open
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	err := errors.Join(inErr, outErr)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		kill()
		return nil, permanent("cannot start ProxyCommand (%v); correct the ssh config", err)
	}
	c.Reader, c.Writer = stdout, stdin
	c.stop = sync.OnceFunc(func() {
		_ = stdin.Close()
		kill()
		_ = cmd.Wait()
	})
	return c, nil
}

func (c *proxyConn) Close() error                   { c.stop(); return nil }
func (*proxyConn) LocalAddr() net.Addr              { return &net.TCPAddr{} }
func (*proxyConn) RemoteAddr() net.Addr             { return &net.TCPAddr{} }
func (*proxyConn) SetDeadline(time.Time) error      { return os.ErrNoDeadline }
func (*proxyConn) SetReadDeadline(time.Time) error  { return os.ErrNoDeadline }
func (*proxyConn) SetWriteDeadline(time.Time) error { return os.ErrNoDeadline }

// proxyComplaint returns what link's ProxyCommand, if it has one, wrote to stderr.
func proxyComplaint(link net.Conn) string {
	if watched, ok := link.(*watchedLink); ok {
		link = watched.Conn
	}
	if proxy, ok := link.(*proxyConn); ok {
		return strings.TrimSpace(proxy.stderr.String())
	}
	return ""
}

func proxyError(said string) error {
	message := fmt.Sprintf("ProxyCommand failed (%s); try it by hand", lastLine(said))
	// The command is often ssh itself, whose failed logins count against us too.
	for _, sign := range []string{"Permission denied", "Too many authentication failures", "Host key verification failed", ": not found"} {
		if strings.Contains(said, sign) {
			return permanent("%s", message)
		}
	}
	return errors.New(message)
}
