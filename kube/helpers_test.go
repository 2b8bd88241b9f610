package kube

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"go.uber.org/goleak"
)

// patience bounds waits that end at once unless the code is wrong.
const patience = 30 * time.Second

func TestMain(m *testing.M) {
	if mode := os.Getenv(pluginMode); mode != "" {
		actAsPlugin(mode)
		return
	}
	goleak.VerifyTestMain(m)
}

// An identity is a self-signed certificate, so it is also its own CA.
type identity struct{ cert, key []byte }

func newIdentity(t *testing.T, name string) identity {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(t, err)
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1),
		NotAfter:     time.Now().Add(time.Hour),
		DNSNames:     []string{name},
		IPAddresses:  []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	check(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	check(t, err)
	return identity{
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}),
	}
}

func (id identity) asCA() string { return "certificate-authority-data: " + encoded(id.cert) }

func encoded(data []byte) string { return base64.StdEncoding.EncodeToString(data) }

// serve starts a TLS server on loopback and returns its host:port.
func serve(t *testing.T, id identity, protocol string, handler http.HandlerFunc) string {
	t.Helper()
	pair, err := tls.X509KeyPair(id.cert, id.key)
	check(t, err)
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.EnableHTTP2 = protocol == "HTTP/2.0"
	server.TLS = &tls.Config{Certificates: []tls.Certificate{pair}, ClientAuth: tls.RequestClientCert}
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

// kubeconfig has one context, "lab"; cluster and user are YAML flow fields.
func kubeconfig(server, cluster, user string) string {
	return fmt.Sprintf(`apiVersion: v1
kind: Config
current-context: lab
contexts:
- {name: lab, context: {cluster: lab, user: admin}}
clusters:
- {name: lab, cluster: {server: %q, %s}}
users:
- {name: admin, user: {%s}}
`, server, cluster, user)
}

func save(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config")
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func load(t *testing.T, content string) *Client {
	t.Helper()
	c, err := Load(save(t, content), "")
	check(t, err)
	t.Cleanup(c.Close)
	return c
}

// clientOf returns a client of a new server.
func clientOf(t *testing.T, handler http.HandlerFunc) *Client {
	t.Helper()
	id := newIdentity(t, "kubernetes")
	return load(t, kubeconfig("https://"+serve(t, id, "HTTP/2.0", handler), id.asCA(), "token: secret"))
}

func get(t *testing.T, c *Client, path string) (string, error) {
	t.Helper()
	data, err := c.Do(t.Context(), http.MethodGet, path, nil)
	return string(data), err
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func send(w http.ResponseWriter, line string) {
	fmt.Fprintln(w, line)
	w.(http.Flusher).Flush()
}

func receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case v := <-from:
		return v
	case <-time.After(patience):
		t.Fatal("nothing happened")
		panic("unreachable")
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
