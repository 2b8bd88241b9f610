package sshx

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"
)

// person gives the answers in turn, and then declines.
type person struct {
	answers []string
	asked   []string
	delay   time.Duration
}

func (h *home) answer(answers ...string) *person {
	p := &person{answers: answers}
	h.ask = func(_ context.Context, question string, secret bool) (string, error) {
		if secret == strings.Contains(question, "yes/no") {
			h.t.Errorf("%q: secret is %v", question, secret)
		}
		time.Sleep(p.delay)
		if p.asked = append(p.asked, question); len(p.asked) > len(p.answers) {
			return "", io.EOF
		}
		return p.answers[len(p.asked)-1], nil
	}
	return p
}

func (p *person) wasAsked(t *testing.T, want ...string) {
	t.Helper()
	if len(p.asked) != len(want) {
		t.Fatalf("asked %q, want %q", p.asked, want)
	}
	for i, part := range want {
		if !strings.Contains(p.asked[i], part) {
			t.Errorf("asked %q, want %q", p.asked[i], part)
		}
	}
}

func (h *home) fleet(n int, adjust ...func(*server)) (servers []*server) {
	for range n {
		servers = append(servers, h.serve(adjust...))
	}
	return servers
}

func targetsOf(servers []*server) (targets []Target) {
	for _, s := range servers {
		targets = append(targets, s.target())
	}
	return targets
}

func dialAll(t *testing.T, d *Dialer, targets []Target) ([]*Conn, []error) {
	conns, errs := make([]*Conn, len(targets)), make([]error, len(targets))
	var dials sync.WaitGroup
	for i, target := range targets {
		dials.Go(func() { conns[i], errs[i] = d.Dial(t.Context(), target) })
	}
	dials.Wait()
	return conns, errs
}

func connectAll(t *testing.T, d *Dialer, targets []Target) []*Conn {
	t.Helper()
	conns, errs := dialAll(t, d, targets)
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
	return conns
}

func takesPassword(password string, failures *atomic.Int32) func(*server) {
	return func(s *server) {
		s.config.PublicKeyCallback = nil
		s.config.PasswordCallback = func(_ ssh.ConnMetadata, given []byte) (*ssh.Permissions, error) {
			if string(given) != password {
				failures.Add(1)
				return nil, os.ErrPermission
			}
			return &ssh.Permissions{}, nil
		}
	}
}

func TestPasswordIsAskedOnceAndMistypedOnce(t *testing.T) {
	h := newHome(t)
	var failures atomic.Int32
	nodes, odd := h.fleet(6, takesPassword("right", &failures)), h.serve(takesPassword("other", &failures))
	h.trust(append(nodes, odd)...)
	user := h.answer("wrong", "right", "other")
	d := h.dialer(true, "")
	connectAll(t, d, targetsOf(nodes))
	user.wasAsked(t, "Password for root@127.0.0.1:", "not accepted")

	connect(t, d, odd.target())
	connectAll(t, d, targetsOf(append(nodes, odd)))
	if len(user.asked) != 3 || failures.Load() != 2 {
		t.Errorf("%d questions and %d failed logins, want 3 and 2", len(user.asked), failures.Load())
	}
}

func TestWrongPasswordsEndForAllNodes(t *testing.T) {
	for want, answers := range map[int32][]string{0: nil, maxAsks: {"a", "b", "c", "d"}} {
		h := newHome(t)
		var failures atomic.Int32
		nodes := h.fleet(6, takesPassword("right", &failures))
		h.trust(nodes...)
		user := h.answer(answers...)
		_, errs := dialAll(t, h.dialer(true, ""), targetsOf(nodes))
		for _, err := range errs {
			if !errors.Is(err, fs.ErrPermission) || !strings.Contains(err.Error(), "password") {
				t.Errorf("got %v", err)
			}
		}
		if failures.Load() != want || len(user.asked) != max(1, int(want)) {
			t.Errorf("%d failed logins after %q", failures.Load(), user.asked)
		}
	}
}

func TestBatchModeAsksNothing(t *testing.T) {
	h := newHome(t)
	known, stranger := h.serve(takesPassword("right", new(atomic.Int32))), h.serve()
	h.trust(known)
	user := h.answer("yes")
	d := h.dialer(true, "BatchMode yes")
	wantFailure(t, d, known.target(), final, "sshd wants a password")
	wantFailure(t, d, stranger.target(), final, "unknown host key")
	wantFailure(t, h.dialer(true, "StrictHostKeyChecking yes"), stranger.target(), final, "unknown host key")
	user.wasAsked(t)
}

func TestCodeIsAskedEachTimeHoweverLongItTakes(t *testing.T) {
	h := newHome(t)
	var code atomic.Int32
	s := h.serve(func(s *server) {
		second := ssh.ServerAuthCallbacks{KeyboardInteractiveCallback: func(_ ssh.ConnMetadata, ask ssh.KeyboardInteractiveChallenge) (*ssh.Permissions, error) {
			answers, err := ask("", "", []string{"Password: ", "One-time \x1bpassword: "}, []bool{false, false})
			if err != nil || answers[0] != "right" || answers[1] != string('0'+code.Add(1)) {
				return nil, os.ErrPermission
			}
			return &ssh.Permissions{}, nil
		}}
		s.config.PublicKeyCallback = func(ssh.ConnMetadata, ssh.PublicKey) (*ssh.Permissions, error) {
			return nil, &ssh.PartialSuccessError{Next: second}
		}
	})
	h.trust(s)
	user := h.answer("right", "1", "2")
	d := h.dialer(true, "")
	connect(t, d, s.target())
	d.timeouts.handshake, user.delay = 500*time.Millisecond, 600*time.Millisecond
	connect(t, d, s.target())
	user.wasAsked(t, "Password for", "root@127.0.0.1 asks: One-time password:", "One-time")
}

func TestPassphrase(t *testing.T) {
	h := newHome(t)
	nodes := h.fleet(4)
	stranger := h.serve(func(s *server) {
		s.config.PublicKeyCallback = func(ssh.ConnMetadata, ssh.PublicKey) (*ssh.Permissions, error) { return nil, os.ErrPermission }
	})
	h.trust(append(nodes, stranger)...)
	h.write("id", string(pem.EncodeToMemory(must(ssh.MarshalPrivateKeyWithPassphrase(h.private, "", []byte("right"))))))
	user := h.answer("wrong", "right")
	d := h.dialer(true, "")
	wantFailure(t, d, stranger.target(), final, "login refused")
	user.wasAsked(t)
	connectAll(t, d, targetsOf(nodes))
	user.wasAsked(t, "Passphrase for "+h.path("id"), "not accepted")
	wantFailure(t, h.dialer(true, ""), nodes[0].target(), final, "key id is encrypted")

	old := must(rsa.GenerateKey(rand.Reader, 2048))
	h.key = must(ssh.NewSignerFromKey(old))
	//nolint:staticcheck // the format of old keys, which hides the public half too
	h.write("id", string(pem.EncodeToMemory(must(x509.EncryptPEMBlock(rand.Reader, "RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(old), []byte("right"), x509.PEMCipherAES128)))))
	h.answer("right")
	connectAll(t, h.dialer(true, ""), targetsOf(nodes))
}

func TestUserCertificate(t *testing.T) {
	withEachResolver(t, func(t *testing.T, h *home, isolated bool) {
		_, authority := newKey()
		checker := ssh.CertChecker{IsUserAuthority: func(key ssh.PublicKey) bool { return sameKey(key, authority.PublicKey()) }}
		s := h.serve(func(s *server) { s.config.PublicKeyCallback = checker.Authenticate })
		h.trust(s)
		issue := func(name string, until uint64) string {
			certificate := &ssh.Certificate{Key: h.key.PublicKey(), CertType: ssh.UserCert, ValidPrincipals: []string{"root"}, ValidBefore: until}
			if err := certificate.SignCert(rand.Reader, authority); err != nil {
				t.Fatal(err)
			}
			return h.write(name, string(ssh.MarshalAuthorizedKey(certificate)))
		}
		wantFailure(t, h.dialer(isolated, ""), s.target(), final, "login refused")
		connect(t, h.dialer(isolated, "CertificateFile "+issue("named", ssh.CertTimeInfinity)), s.target())
		issue("id-cert.pub", ssh.CertTimeInfinity)
		connect(t, h.dialer(isolated, ""), s.target())
		issue("id-cert.pub", 1)
		wantFailure(t, h.dialer(isolated, ""), s.target(), final, "certificate id-cert.pub has expired")
	})
}

func TestUnknownHostsAreAskedAboutTogether(t *testing.T) {
	h := newHome(t)
	nodes := h.fleet(12)
	user := h.answer("no", "yes")
	d := h.dialer(true, "")
	d.timeouts.gather = defaultTimeouts.gather
	_, errs := dialAll(t, d, targetsOf(nodes))
	for i, err := range errs {
		fingerprint := ssh.FingerprintSHA256(nodes[i].hostKey.PublicKey())
		if !errors.Is(err, fs.ErrPermission) || !strings.Contains(user.asked[0], fingerprint) || nodes[i].logins.Load() > 0 {
			t.Errorf("got %v after %q", err, user.asked)
		}
	}
	connectAll(t, d, targetsOf(nodes))
	connectAll(t, h.dialer(true, ""), targetsOf(nodes))
	user.wasAsked(t, "Trust all 12?", "Trust all 12?")

	_, stranger := newKey()
	h.write("known_hosts", entry("[127.0.0.1]:"+strings.Split(nodes[0].address, ":")[1], stranger))
	wantFailure(t, d, nodes[0].target(), final, "host key changed")
}

func TestSudoPassword(t *testing.T) {
	for _, requiretty := range []bool{false, true} {
		h := newHome(t)
		nodes := h.fleet(5, func(s *server) { s.sudoPassword, s.requiretty = "right", requiretty })
		h.trust(nodes...)
		user := h.answer("wrong", "right")
		var failures int32
		for _, conn := range connectAll(t, h.dialer(true, "User ops"), targetsOf(nodes)) {
			sh := must(conn.Shell(t.Context()))
			_, _ = io.WriteString(sh, "id -u\nexit\n") // the shell may end before Write returns
			if got, err := io.ReadAll(sh); string(got) != "0\n" || conn.Unprivileged() != nil {
				t.Errorf("the shell printed %q, %v: %v", got, err, conn.Unprivileged())
			}
		}
		for _, node := range nodes {
			failures += node.sudoFailures.Load()
		}
		if user.wasAsked(t, "sudo password for ops", "not accepted"); failures != 1 {
			t.Errorf("sudo counted %d failures", failures)
		}

		// Once declined, it is not asked for again.
		d := h.dialer(true, "User ops")
		for range 2 {
			if why := connectAll(t, d, targetsOf(nodes))[0].Unprivileged(); why == nil || !strings.HasPrefix(why.Error(), "sudo needs a password") {
				t.Errorf("got %v", why)
			}
		}
		user.wasAsked(t, "", "", "sudo password")
	}
}

func TestSudoTakesTheLoginPassword(t *testing.T) {
	h := newHome(t)
	s := h.serve(takesPassword("right", new(atomic.Int32)), func(s *server) { s.sudoPassword = "right" })
	h.trust(s)
	user := h.answer("right")
	if why := connect(t, h.dialer(true, "User ops"), s.target()).Unprivileged(); why != nil {
		t.Error(why)
	}
	user.wasAsked(t, "Password for ops")
}
