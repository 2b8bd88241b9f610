package sshx

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"os"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
)

func entry(name string, key ssh.Signer) string {
	return name + " " + string(ssh.MarshalAuthorizedKey(key.PublicKey()))
}

func TestKnownHosts(t *testing.T) {
	h := newHome(t)
	ecdsaKey := must(ssh.NewSignerFromKey(must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))))
	rsaKey := must(ssh.NewSignerFromKey(must(rsa.GenerateKey(rand.Reader, 2048))))
	_, authority := newKey()
	_, stranger := newKey()
	s := h.serve(func(s *server) {
		s.config.AddHostKey(ecdsaKey)
		s.config.AddHostKey(must(ssh.NewSignerWithAlgorithms(rsaKey.(ssh.AlgorithmSigner), []string{ssh.KeyAlgoRSASHA512})))
		certificate := &ssh.Certificate{
			Key: s.hostKey.PublicKey(), CertType: ssh.HostCert, ValidPrincipals: []string{"127.0.0.1"}, ValidBefore: ssh.CertTimeInfinity,
		}
		if err := certificate.SignCert(rand.Reader, authority); err != nil {
			t.Fatal(err)
		}
		s.config.AddHostKey(must(ssh.NewCertSigner(certificate, s.hostKey)))
	})
	name, fingerprint := knownhosts.Normalize(s.address), ssh.FingerprintSHA256(s.hostKey.PublicKey())
	d := h.dialer(true, "")

	for _, c := range []struct{ name, user, global, failure string }{
		{name: "Ed25519 only", user: entry(name, s.hostKey)},
		{name: "ECDSA only", user: entry(name, ecdsaKey)},
		{name: "RSA only", user: entry(name, rsaKey)},
		{name: "hashed", user: entry(knownhosts.HashHostname(name), ecdsaKey)},
		{name: "global", global: entry(name, s.hostKey)},
		{name: "without the port", user: entry("127.0.0.1", ecdsaKey)},
		{name: "beside a broken line", user: "junk\n" + entry(name, s.hostKey)},
		{name: "authority", user: "# ours\n" + entry("@cert-authority "+name, authority)},
		{name: "other authority", user: entry("@cert-authority "+name, stranger), failure: "host certificate refused"},
		{name: "unknown", failure: "unknown host key (" + fingerprint},
		{name: "other port's key", user: entry("127.0.0.1", stranger), failure: "unknown host key"},
		{name: "changed", user: entry(name, stranger), failure: "host key changed (now " + fingerprint},
		{name: "revoked", user: entry(name, s.hostKey), global: entry("@revoked *", s.hostKey), failure: "host key revoked"},
	} {
		t.Run(c.name, func(t *testing.T) {
			h.write("known_hosts", c.user)
			h.write("global", c.global)
			if c.failure == "" {
				connect(t, d, s.target())
			} else {
				wantFailure(t, d, s.target(), final, c.failure)
			}
		})
	}
}

func TestAcceptingNewKeys(t *testing.T) {
	withEachResolver(t, func(t *testing.T, h *home, isolated bool) {
		for _, policy := range []string{"no", "accept-new"} {
			s := h.serve()
			_, stranger := newKey()
			h.write("known_hosts", strings.TrimSpace(entry("elsewhere", stranger)))
			d := h.dialer(isolated, "HashKnownHosts yes\nStrictHostKeyChecking "+policy)
			connect(t, d, s.target())
			connect(t, d, s.target())
			lines := strings.Split(strings.TrimSpace(string(must(os.ReadFile(h.path("known_hosts"))))), "\n")
			if len(lines) != 2 || !strings.HasPrefix(lines[1], "|1|") {
				t.Errorf("known_hosts holds %q, want the old line and one hashed line", lines)
			}
			connect(t, h.dialer(isolated, ""), s.target())

			h.write("known_hosts", entry(knownhosts.Normalize(s.address), stranger))
			d = h.dialer(isolated, "StrictHostKeyChecking "+policy)
			wantFailure(t, d, s.target(), final, "host key changed", "ssh-keygen -R '[127.0.0.1]:", h.path("known_hosts"))
		}
	})
}
