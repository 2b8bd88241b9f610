package sshx

import (
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
)

func connect(t *testing.T, d *Dialer, target Target) *Conn {
	t.Helper()
	c, err := d.Dial(t.Context(), target)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

const (
	final     = true
	retryable = false
)

func wantFailure(t *testing.T, d *Dialer, target Target, isFinal bool, prefix string, parts ...string) {
	t.Helper()
	_, err := d.Dial(t.Context(), target)
	if err == nil {
		t.Fatalf("connected; want %q", prefix)
	}
	lacks := func(part string) bool { return !strings.Contains(err.Error(), part) }
	if !strings.HasPrefix(err.Error(), prefix) || slices.ContainsFunc(parts, lacks) || !lacks(fs.ErrPermission.Error()) {
		t.Errorf("got %q; want %q with %q", err, prefix, parts)
	}
	if errors.Is(err, fs.ErrPermission) != isFinal {
		t.Errorf("%q: final is not %v", err, isFinal)
	}
}

// withEachResolver runs test with the built-in parser and with ssh -G.
func withEachResolver(t *testing.T, test func(t *testing.T, h *home, isolated bool)) {
	t.Run("parser", func(t *testing.T) { test(t, newHome(t), true) })
	t.Run("ssh -G", func(t *testing.T) {
		if _, err := exec.LookPath("ssh"); err != nil {
			t.Skip("OpenSSH is not installed")
		}
		test(t, newHome(t), false)
	})
}

func TestConfig(t *testing.T) {
	withEachResolver(t, func(t *testing.T, h *home, isolated bool) {
		s := h.serve()
		known := h.write("my hosts", "pet "+string(ssh.MarshalAuthorizedKey(s.hostKey.PublicKey())))
		d := h.dialer(isolated, fmt.Sprintf(
			"Host cp1\n HostName 127.0.0.1\n Port %d\n User ops\n HostKeyAlias pet\n UserKnownHostsFile %q %q", s.port, h.path("absent"), known))
		if user := connect(t, d, Target{Address: "cp1"}).client.User(); user != "ops" {
			t.Errorf("logged in as %s, want the config's user", user)
		}
		if user := connect(t, d, Target{Address: "cp1", User: "me"}).client.User(); user != "me" {
			t.Errorf("logged in as %s, want the target's user", user)
		}
		wantFailure(t, d, Target{Address: "cp1", Port: closedPort()}, retryable, "connection refused on port")
		wantFailure(t, d, Target{Address: "-V"}, final, `"-V" is not a host name`)
		wantFailure(t, d, Target{Address: "a$(b)"}, final, `"a$(b)" is not a host name`)
		wantFailure(t, d, Target{Address: "cp1", User: "a;b"}, final, `"a;b" is not a user name`)
		wantFailure(t, h.dialer(isolated, "Port ssh2x"), Target{Address: "127.0.0.1"}, final, "bad ", "ssh2x")
	})
}

func TestMissingConfig(t *testing.T) {
	path := newHome(t).path("absent")
	if _, err := NewDialer(Options{ConfigFile: path}); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
}

// startAgent serves keys at $SSH_AUTH_SOCK.
func startAgent(t *testing.T, keys ...agent.AddedKey) {
	ring := agent.NewKeyring()
	for _, key := range keys {
		if err := ring.Add(key); err != nil {
			t.Fatal(err)
		}
	}
	dir := must(os.MkdirTemp("", "agent")) //nolint:usetesting // t.TempDir can be too long for a socket
	listener := must(net.Listen("unix", dir+"/s"))
	t.Setenv("SSH_AUTH_SOCK", dir+"/s")
	var tasks sync.WaitGroup
	tasks.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			tasks.Go(func() { _ = agent.ServeAgent(ring, conn) })
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		tasks.Wait()
		_ = os.RemoveAll(dir)
	})
}

func TestKeys(t *testing.T) {
	h := newHome(t)
	t.Setenv("PATH", "")
	s := h.serve(func(s *server) { s.config.MaxAuthTries = 3 })
	h.trust(s)
	good := h.write("good", string(must(os.ReadFile(h.path("id")))))
	withKey := func(path string) Target {
		target := s.target()
		target.IdentityFile = path
		return target
	}

	other, _ := newKey()
	h.write("id", string(pem.EncodeToMemory(must(ssh.MarshalPrivateKey(other, "")))))
	wantFailure(t, h.dialer(false, ""), s.target(), final, "login refused for root")
	wantFailure(t, h.dialer(false, ""), withKey("~/gone"), final, "key gone is missing")
	connect(t, h.dialer(false, ""), withKey("~/good"))

	startAgent(t, agent.AddedKey{PrivateKey: h.private})
	connect(t, h.dialer(false, ""), s.target())
	wantFailure(t, h.dialer(false, "IdentitiesOnly yes"), s.target(), final, "login refused")
	wantFailure(t, h.dialer(false, "IdentityAgent none"), s.target(), final, "login refused")

	h.write("id", string(pem.EncodeToMemory(must(ssh.MarshalPrivateKeyWithPassphrase(h.private, "", []byte("x"))))))
	connect(t, h.dialer(false, "IdentitiesOnly yes"), s.target())
	wantFailure(t, h.dialer(true, ""), s.target(), final, "key id is encrypted", "ssh-add")

	var crowd []agent.AddedKey
	for range 8 {
		private, _ := newKey()
		crowd = append(crowd, agent.AddedKey{PrivateKey: private})
	}
	startAgent(t, crowd...)
	wantFailure(t, h.dialer(false, ""), s.target(), final, "too many keys offered")
	connect(t, h.dialer(false, ""), withKey(good))
}

func TestIsolatedIgnoresTheUsersFiles(t *testing.T) {
	h := newHome(t)
	s := h.serve()
	h.trust(s)
	h.write(".ssh/known_hosts", string(must(os.ReadFile(h.path("known_hosts")))))
	h.write(".ssh/id_ed25519", string(must(os.ReadFile(h.path("id")))))
	t.Setenv("PATH", "")
	dialer := func(isolated bool, config string) *Dialer {
		d := must(NewDialer(Options{ConfigFile: h.write("config", "GlobalKnownHostsFile none\n"+config), Isolated: isolated}))
		t.Cleanup(func() { _ = d.Close() })
		return d
	}
	connect(t, dialer(false, ""), s.target())
	wantFailure(t, dialer(true, ""), s.target(), final, "unknown host key")
	wantFailure(t, dialer(true, "UserKnownHostsFile ~/known_hosts"), s.target(), final, "no key to log in")
}

func TestRefusedLogins(t *testing.T) {
	h := newHome(t)
	passwords := h.serve(func(s *server) {
		s.config.PublicKeyCallback = nil
		s.config.PasswordCallback = func(ssh.ConnMetadata, []byte) (*ssh.Permissions, error) { return nil, os.ErrPermission }
	})
	booting := h.serve(func(s *server) {
		s.config.PublicKeyCallback = func(ssh.ConnMetadata, ssh.PublicKey) (*ssh.Permissions, error) { return nil, os.ErrPermission }
		s.config.BannerCallback = func(ssh.ConnMetadata) string { return "System is booting up. See pam_nologin(8)\n" }
	})
	nologin := h.serve(func(s *server) { s.loginSays = "This account is \x1bcurrently not available.\n" })
	h.trust(passwords, booting, nologin)
	d := h.dialer(true, "")
	wantFailure(t, d, passwords.target(), final, "sshd wants a password", "terminal")
	wantFailure(t, d, booting.target(), retryable, "still booting")
	wantFailure(t, d, nologin.target(), retryable, "no shell (This account is currently not available)")
}

func TestSilentServer(t *testing.T) {
	h := newHome(t)
	s := h.serve(func(s *server) { s.frozen.Store(true) })
	d := h.dialer(true, "")
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := d.Dial(ctx, s.target()); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the caller's deadline", err)
	}
	d.timeouts.handshake = 20 * time.Millisecond
	wantFailure(t, d, s.target(), retryable, "SSH handshake timed out")
}

func TestProxyCommand(t *testing.T) {
	withEachResolver(t, func(t *testing.T, h *home, isolated bool) {
		s := h.serve()
		h.trust(s)
		d := h.dialer(isolated, "ProxyCommand "+must(os.Executable())+" proxy %h:%p")
		connect(t, d, s.target())
		wantFailure(t, d, Target{Address: "127.0.0.1", Port: closedPort()}, retryable, "ProxyCommand failed", "refused")
	})
}
