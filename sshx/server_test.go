package sshx

import (
	"bufio"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
)

// TestMain doubles as a ProxyCommand: given "proxy ADDRESS", it behaves like nc.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "proxy" {
		conn, err := net.Dial("tcp", os.Args[2])
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		go func() { _, _ = io.Copy(conn, os.Stdin) }()
		_, _ = io.Copy(os.Stdout, conn)
		return
	}
	goleak.VerifyTestMain(m)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newKey() (ed25519.PrivateKey, ssh.Signer) {
	seed := make([]byte, ed25519.SeedSize)
	must(rand.Read(seed))
	private := ed25519.NewKeyFromSeed(seed)
	return private, must(ssh.NewSignerFromKey(private))
}

// home is a user's SSH set-up, in a directory that stands in for $HOME.
type home struct {
	t       *testing.T
	dir     string
	private ed25519.PrivateKey
	key     ssh.Signer
	// ask is the Ask of the dialers that are made from now on.
	ask func(context.Context, string, bool) (string, error)
}

func newHome(t *testing.T) *home {
	h := &home{t: t, dir: t.TempDir()}
	t.Setenv("HOME", h.dir)
	t.Setenv("USERPROFILE", h.dir)
	t.Setenv("SSH_AUTH_SOCK", "")
	h.private, h.key = newKey()
	h.write("id", string(pem.EncodeToMemory(must(ssh.MarshalPrivateKey(h.private, "")))))
	return h
}

func (h *home) path(name string) string { return filepath.Join(h.dir, name) }

func (h *home) write(name, text string) string {
	if err := os.MkdirAll(filepath.Dir(h.path(name)), 0o700); err != nil {
		h.t.Fatal(err)
	}
	if err := os.WriteFile(h.path(name), []byte(text), 0o600); err != nil {
		h.t.Fatal(err)
	}
	return h.path(name)
}

func (h *home) trust(servers ...*server) {
	var text string
	for _, s := range servers {
		text += knownhosts.Line([]string{s.address}, s.hostKey.PublicKey()) + "\n"
	}
	h.write("known_hosts", text)
}

// dialer uses config followed by settings that keep ssh -G away from the real home.
func (h *home) dialer(isolated bool, config string) *Dialer {
	file := h.write("config", fmt.Sprintf("%s\nHost *\n User root\n IdentityFile %q\n UserKnownHostsFile %q\n GlobalKnownHostsFile %q\n",
		config, h.path("id"), h.path("known_hosts"), h.path("global")))
	d := must(NewDialer(Options{ConfigFile: file, Isolated: isolated, Ask: h.ask}))
	d.timeouts.redial, d.timeouts.gather = time.Millisecond, 300*time.Millisecond
	h.t.Cleanup(func() { _ = d.Close() })
	return d
}

// server is a simulated sshd on loopback. Its shell knows a few fixed lines and runs nothing.
type server struct {
	config     ssh.ServerConfig
	hostKey    ssh.Signer
	sudoSays   string // sudo's refusal, or "" to allow it
	loginSays  string // what a login shell such as nologin prints before it exits
	noForwards bool
	// sudoPassword and requiretty are sudoers settings.
	sudoPassword string
	requiretty   bool
	maxSessions  int32

	address  string
	port     int
	frozen   atomic.Bool // drops what it would send
	forwards atomic.Int32
	// drops is how many more connections are shed, as past MaxStartups.
	drops                          atomic.Int32
	logins, sessions, sudoFailures atomic.Int32
	tasks                          sync.WaitGroup
}

func (h *home) serve(adjust ...func(*server)) *server {
	s := &server{}
	_, s.hostKey = newKey()
	s.config.AddHostKey(s.hostKey)
	s.config.PublicKeyCallback = func(_ ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
		if !sameKey(key, h.key.PublicKey()) {
			return nil, os.ErrPermission
		}
		return &ssh.Permissions{}, nil
	}
	for _, f := range adjust {
		f(s)
	}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	s.address, s.port = listener.Addr().String(), listener.Addr().(*net.TCPAddr).Port
	s.tasks.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			s.tasks.Go(func() { s.handle(freezable{conn, &s.frozen}) })
		}
	})
	// Waiting for the handlers also proves that the client closed every connection.
	h.t.Cleanup(func() {
		_ = listener.Close()
		s.tasks.Wait()
	})
	return s
}

func (s *server) target() Target { return Target{Name: "cp1", Address: "127.0.0.1", Port: s.port} }

type freezable struct {
	net.Conn
	frozen *atomic.Bool
}

func (f freezable) Write(p []byte) (int, error) {
	if f.frozen.Load() {
		return len(p), nil
	}
	return f.Conn.Write(p)
}

func (s *server) handle(link net.Conn) {
	if s.drops.Add(-1) >= 0 {
		_ = link.Close()
		return
	}
	conn, channels, requests, err := ssh.NewServerConn(link, &s.config)
	if err != nil {
		return
	}
	s.logins.Add(1)
	s.tasks.Go(func() { ssh.DiscardRequests(requests) })
	for open := range channels {
		if open.ChannelType() == "session" {
			s.tasks.Go(func() { s.session(open, conn.User()) })
		} else {
			s.tasks.Go(func() { s.forward(open) })
		}
	}
}

func (s *server) session(open ssh.NewChannel, user string) {
	defer s.sessions.Add(-1)
	if s.sessions.Add(1) > s.maxSessions && s.maxSessions > 0 {
		_ = open.Reject(ssh.ConnectionFailed, "open failed")
		return
	}
	channel, requests, err := open.Accept()
	if err != nil {
		return
	}
	defer func() { _ = channel.Close() }()
	request := <-requests
	terminal := request != nil && request.Type == "pty-req"
	if terminal {
		_ = request.Reply(true, nil)
		request = <-requests
	}
	if request == nil {
		return
	}
	_ = request.Reply(true, nil)
	say := func(w io.Writer, text string) { _, _ = io.WriteString(w, text) }
	if s.loginSays != "" {
		say(channel, s.loginSays)
		return
	}
	say(channel, "Welcome\n0\n"+strings.Repeat("no newline ", 1000))
	say(channel.Stderr(), ".bashrc: line 3: kubectl: command not found\n")
	uid, input, command := "1000\n", bufio.NewReader(channel), string(request.Payload[4:])
	if strings.Contains(command, "sudo ") {
		if refusal := s.sudo(command, terminal, input, channel); refusal != "" {
			say(channel.Stderr(), refusal+"\n")
			return
		}
	}
	if strings.Contains(command, "sudo ") || user == "root" {
		uid = "0\n"
	}
	if strings.Contains(command, "echo kbtui-started") {
		say(channel, sudoStarted)
	}
	for {
		line, err := input.ReadString('\n')
		switch {
		case err != nil, line == "exit\n":
			return
		case line == "id -u\n":
			say(channel, uid)
		case line == "cat\n":
			_, _ = io.Copy(io.MultiWriter(channel, channel.Stderr()), input)
		case strings.HasPrefix(line, "export LC_ALL=C "):
			_, marker, _ := strings.Cut(line, "; echo ")
			say(channel, marker)
		}
	}
}

// sudo returns its refusal, or "".
func (s *server) sudo(command string, terminal bool, input *bufio.Reader, output io.Writer) string {
	if s.requiretty && !terminal {
		return "sudo: sorry, you must have a tty to run sudo"
	}
	if s.sudoPassword != "" && strings.Contains(command, "sudo -n") {
		return "sudo: a password is required"
	}
	for s.sudoPassword != "" {
		_, _ = io.WriteString(output, sudoPrompt)
		line, err := input.ReadString('\n')
		if err != nil {
			return "sudo: no password was provided"
		}
		if line == s.sudoPassword+"\n" {
			break
		}
		s.sudoFailures.Add(1)
	}
	return s.sudoSays
}

func (s *server) forward(open ssh.NewChannel) {
	var to struct {
		Host     string
		Port     uint32
		From     string
		FromPort uint32
	}
	if s.noForwards || ssh.Unmarshal(open.ExtraData(), &to) != nil || to.Host != "127.0.0.1" {
		_ = open.Reject(ssh.Prohibited, "open failed")
		return
	}
	conn, err := net.Dial("tcp", net.JoinHostPort(to.Host, strconv.Itoa(int(to.Port))))
	if err != nil {
		_ = open.Reject(ssh.ConnectionFailed, "Connection refused")
		return
	}
	defer func() { _ = conn.Close() }()
	channel, requests, err := open.Accept()
	if err != nil {
		return
	}
	s.forwards.Add(1)
	s.tasks.Go(func() { ssh.DiscardRequests(requests) })
	s.tasks.Go(func() {
		_, _ = io.Copy(channel, conn)
		_ = channel.Close()
	})
	_, _ = io.Copy(conn, channel)
}

// closedPort returns a loopback port that nothing listens on.
func closedPort() int {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer func() { _ = listener.Close() }()
	return listener.Addr().(*net.TCPAddr).Port
}
