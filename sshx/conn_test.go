package sshx

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

func connected(t *testing.T, user string, adjust ...func(*server)) (*Conn, *server) {
	t.Helper()
	h := newHome(t)
	s := h.serve(adjust...)
	h.trust(s)
	return connect(t, h.dialer(true, "User "+user), s.target()), s
}

func TestPrivileges(t *testing.T) {
	for _, c := range []struct{ user, sudoSays, want string }{
		{"root", "sudo: must not be run", ""},
		{"ops", "", ""},
		{"ops", "sudo: unable to resolve host cp1\nsudo: a password is required", "sudo needs a password"},
		{"ops", "sudo-rs: interactive authentication is required", "sudo needs a password"},
		{"ops", "ops is not in the sudoers file.", "sudoers does not let ops"},
		{"ops", "Sorry, user ops may not run /bin/sh on cp1.", "sudoers does not let ops"},
		{"ops", "Sorry, user ops is not allowed to execute '/bin/sh' as root on cp1.", "sudoers does not let ops"},
		{"ops", "env: ‘sudo’: No such file or directory", "sudo is not installed"},
		{"ops", "env: can't execute 'sudo': No such file or directory", "sudo is not installed"},
		{"ops", "sudo: unable to stat /etc/sudoers: No such file or directory", "sudo failed (sudo: unable to stat"},
	} {
		conn, _ := connected(t, c.user, func(s *server) { s.sudoSays = c.sudoSays })
		why, uid := conn.Unprivileged(), "0\n"
		if c.want != "" {
			uid = "1000\n"
		}
		if (why == nil) != (c.want == "") || why != nil && !strings.HasPrefix(why.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.sudoSays, why, c.want)
		}
		sh := must(conn.Shell(t.Context()))
		_, _ = io.WriteString(sh, "id -u\nexit\n") // the shell may end before Write returns
		if got, err := io.ReadAll(sh); err != nil || string(got) != uid {
			t.Errorf("%q: the shell printed %q, %v; want %q", c.sudoSays, got, err, uid)
		}
	}
}

func TestShellIsByteExactAndOutlivesItsContext(t *testing.T) {
	conn, _ := connected(t, "root")
	ctx, cancel := context.WithCancel(t.Context())
	sh := must(conn.Shell(ctx))
	cancel()
	sent := make([]byte, 5<<20) // copied to stderr too, where it would fill the channel's window
	must(rand.Read(sent))
	var writer sync.WaitGroup
	defer writer.Wait()
	writer.Go(func() { _, _ = sh.Write(append([]byte("cat\n"), sent...)) })
	got := make([]byte, len(sent))
	if _, err := io.ReadFull(sh, got); err != nil || !bytes.Equal(got, sent) {
		t.Errorf("the bytes did not come back: %v", err)
	}
}

func TestRefusedSessionLeavesTheConnectionGood(t *testing.T) {
	conn, _ := connected(t, "ops", func(s *server) { s.maxSessions = 1 })
	if conn.Unprivileged() != nil {
		t.Fatal(conn.Unprivileged())
	}
	sh, err := conn.Shell(t.Context())
	for errors.Is(err, syscall.EAGAIN) { // the server may still be ending the last one
		sh, err = conn.Shell(t.Context())
	}
	if _, err := conn.Shell(t.Context()); !errors.Is(err, syscall.EAGAIN) {
		t.Errorf("a second shell: %v", err)
	}
	_, _ = io.WriteString(sh, "id -u\nexit\n") // the shell may end before Write returns
	if got, err := io.ReadAll(sh); string(got) != "0\n" {
		t.Errorf("the first shell printed %q, %v", got, err)
	}
}

func TestHungNode(t *testing.T) {
	conn, s := connected(t, "root")
	sh := must(conn.Shell(t.Context()))
	s.frozen.Store(true)
	read := make(chan error)
	go func() {
		_, err := sh.Read(make([]byte, 1))
		read <- err
	}()
	_ = sh.Close()
	if err := <-read; !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("Read after Close: %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := conn.Shell(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("Shell: %v", err)
	}
}

func TestKeepalive(t *testing.T) {
	if worst := (silentIntervals + 1) * defaultTimeouts.keepalive; worst > 15*time.Second {
		t.Errorf("a dead link can last %v", worst)
	}
	h := newHome(t)
	s := h.serve()
	h.trust(s)
	d := h.dialer(true, "")
	d.timeouts.keepalive = 100 * time.Millisecond
	conn := connect(t, d, s.target())
	time.Sleep(2 * silentIntervals * d.timeouts.keepalive)
	sh, err := conn.Shell(t.Context())
	if err != nil {
		t.Fatalf("an idle link was closed: %v", err)
	}
	s.frozen.Store(true)
	if _, err := io.ReadAll(sh); !errors.Is(err, errSilent) {
		t.Errorf("got %v, want %v", err, errSilent)
	}
}

func TestClosingTheDialer(t *testing.T) {
	h := newHome(t)
	s := h.serve()
	h.trust(s)
	d := h.dialer(true, "")
	sh := must(connect(t, d, s.target()).Shell(t.Context()))
	must(io.WriteString(sh, "id -u\n")) // output that nobody reads must not hold Close up
	_ = d.Close()
	if _, err := io.ReadAll(sh); err == nil {
		t.Error("the shell ended as if it had exited")
	}
	if _, err := d.Dial(t.Context(), s.target()); !errors.Is(err, net.ErrClosed) {
		t.Errorf("Dial after Close: %v", err)
	}
}

func TestDialContext(t *testing.T) {
	conn, s := connected(t, "root")
	tunnel := must(conn.DialContext(t.Context(), "tcp", s.address))
	if greeting, err := bufio.NewReader(tunnel).ReadString('\n'); !strings.HasPrefix(greeting, "SSH-2.0") {
		t.Errorf("read %q, %v", greeting, err)
	}
	_, err := conn.DialContext(t.Context(), "tcp", fmt.Sprint("127.0.0.1:", closedPort()))
	if err == nil || errors.Is(err, errors.ErrUnsupported) || !strings.HasSuffix(err.Error(), "from cp1: Connection refused") {
		t.Errorf("closed port: %v", err)
	}
	conn, s = connected(t, "root", func(s *server) { s.noForwards = true })
	if _, err := conn.DialContext(t.Context(), "tcp", s.address); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("forbidden: %v", err)
	}
}
