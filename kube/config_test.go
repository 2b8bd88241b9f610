package kube

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func TestLoadChoosesTheServer(t *testing.T) {
	first := kubeconfig("https://127.0.0.1:1", "", "token: x")
	second := strings.ReplaceAll(kubeconfig("https://127.0.0.2", "", "token: x"), "lab", "other")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(second)
	check(t, err)
	t.Setenv("KUBECONFIG", save(t, first)+string(os.PathListSeparator)+save(t, second))

	for _, tc := range []struct{ name, file, context, want string }{
		{"first in $KUBECONFIG", "", "", "127.0.0.1:1"},
		{"context from a later file", "", "other", "127.0.0.2:443"},
		{"named file", save(t, second), "", "127.0.0.2:443"},
		{"BOM and CRLF", save(t, "\ufeff"+strings.ReplaceAll(second, "\n", "\r\n")), "", "127.0.0.2:443"},
		{"UTF-16", save(t, utf16), "", "127.0.0.2:443"},
		{"IPv6", save(t, kubeconfig("https://[::1]:6443", "", "token: x")), "", "[::1]:6443"},
		{"plain HTTP", save(t, kubeconfig("http://127.0.0.1", "", "")), "", "127.0.0.1:80"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c, err := Load(tc.file, tc.context)
			check(t, err)
			defer c.Close()
			if got := c.Server(); got != tc.want {
				t.Errorf("server is %s, want %s", got, tc.want)
			}
		})
	}
}

func TestLoadWithoutAKubeconfig(t *testing.T) {
	for _, path := range []string{filepath.Join(t.TempDir(), "none"), save(t, ""), os.DevNull} {
		t.Setenv("KUBECONFIG", path)
		if _, err := Load("", ""); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), path) {
			t.Errorf("KUBECONFIG=%s: got %v, want ErrNotExist with the path", path, err)
		}
	}
}

func TestLoadExplainsMistakes(t *testing.T) {
	t.Setenv("KUBECONFIG", os.DevNull)
	good := kubeconfig("https://127.0.0.1:1", "", "token: x")
	missing := filepath.Join(t.TempDir(), "typo")
	for _, tc := range []struct{ name, file, context, want string }{
		{"missing file", missing, "", "typo"},
		{"empty file", save(t, ""), "", "no contexts"},
		{"bad YAML", save(t, "clusters: [\nusers: {"), "", "line 2"},
		{"unknown context", save(t, good), "prod", `no context "prod"; it has lab`},
		{"context without a kubeconfig", "", "prod", `no context "prod"`},
		{"no current context", save(t, strings.Replace(good, "current-context: lab", "", 1)), "", "choose one of lab"},
		{"no server", save(t, kubeconfig("", "", "token: x")), "", "has no server"},
		{"missing CA file", save(t, kubeconfig("https://127.0.0.1:1", "certificate-authority: gone.crt", "token: x")), "", "gone.crt"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			_, err := Load(tc.file, tc.context)
			if err == nil || errors.Is(err, fs.ErrNotExist) {
				t.Fatalf("got %v, want an error other than ErrNotExist", err)
			}
			if !strings.Contains(err.Error(), tc.want) || !strings.Contains(err.Error(), tc.file) {
				t.Errorf("got %q, want the file's name and %q", err, tc.want)
			}
		})
	}
}

// A channelConn behaves like an SSH channel: it has no deadlines, and while
// its link is down a read outlasts Close.
type channelConn struct {
	net.Conn
	linkUp <-chan struct{}
}

var errNoDeadline = errors.New("deadline not supported")

func (channelConn) SetDeadline(time.Time) error      { return errNoDeadline }
func (channelConn) SetReadDeadline(time.Time) error  { return errNoDeadline }
func (channelConn) SetWriteDeadline(time.Time) error { return errNoDeadline }

func (c channelConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if err != nil {
		<-c.linkUp
	}
	return n, err
}

// through returns a client whose dials of localhost:6443 reach server instead.
func through(t *testing.T, config, server string) *Client {
	t.Helper()
	c, err := Through([]byte(config), "localhost:6443", func(ctx context.Context, network, address string) (net.Conn, error) {
		if address != "localhost:6443" {
			return nil, fmt.Errorf("asked to dial %s", address)
		}
		conn, err := new(net.Dialer).DialContext(ctx, network, server)
		if err != nil {
			return nil, err
		}
		return channelConn{conn, t.Context().Done()}, nil
	})
	check(t, err)
	t.Cleanup(c.Close)
	return c
}

func TestThroughUsesOnlyEmbeddedCredentials(t *testing.T) {
	id, admin := newIdentity(t, "kubernetes"), newIdentity(t, "admin")
	server := serve(t, id, "HTTP/2.0", func(w http.ResponseWriter, r *http.Request) {
		for _, cert := range r.TLS.PeerCertificates {
			fmt.Fprint(w, cert.DNSNames[0])
		}
		fmt.Fprint(w, r.Header.Get("Authorization"), r.Header.Get("Impersonate-User"))
	})
	cluster := id.asCA() + `, proxy-url: "http://127.0.0.1:1", tls-server-name: other`
	ignored := fmt.Sprintf(", tokenFile: %q, as: root, auth-provider: {name: oidc}, %s", save(t, "local secret"), plugin("fail"))

	for user, want := range map[string]string{
		"token: secret": "Bearer secret",
		"client-certificate-data: " + encoded(admin.cert) + ", client-key-data: " + encoded(admin.key): "admin",
	} {
		c := through(t, kubeconfig("https://127.0.0.1:1", cluster, user+ignored), server)
		if got, err := get(t, c, "/version"); got != want {
			t.Errorf("the server saw %q (%v), want %q", got, err, want)
		}
		if got := c.Server(); got != "localhost:6443" {
			t.Errorf("server is %s", got)
		}
	}
}

func TestThroughRefusesKubeconfigsThatNeedThisMachine(t *testing.T) {
	id := newIdentity(t, "kubernetes")
	cert, key := save(t, string(id.cert)), save(t, string(id.key))
	for _, tc := range []struct{ name, cluster, user, want string }{
		{"CA file", fmt.Sprintf("certificate-authority: %q", cert), "token: x", "no embedded CA"},
		{"no verification", "insecure-skip-tls-verify: true", "token: x", "no embedded CA"},
		{"key file", id.asCA(), fmt.Sprintf("client-certificate: %q, client-key: %q", cert, key), "no embedded certificate"},
		{"plugin", id.asCA(), plugin("token"), "no embedded certificate"},
	} {
		_, err := Through([]byte(kubeconfig("https://127.0.0.1:1", tc.cluster, tc.user)), "127.0.0.1:1", nil)
		if err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: got %v, want %q", tc.name, err, tc.want)
		}
	}
}

func TestThroughVerifiesTheServersName(t *testing.T) {
	id := newIdentity(t, "localhost")
	var reached atomic.Bool
	server := serve(t, id, "HTTP/2.0", func(http.ResponseWriter, *http.Request) { reached.Store(true) })
	c := through(t, kubeconfig("https://127.0.0.1:1", id.asCA()+", insecure-skip-tls-verify: true", "token: x"), server)
	_, err := get(t, c, "/version")
	if want := "x509: certificate is valid for localhost, not kubernetes"; fmt.Sprint(err) != want || reached.Load() {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestStreamEndsWithItsContextOverADeadLink(t *testing.T) {
	for _, protocol := range []string{"HTTP/1.1", "HTTP/2.0"} {
		t.Run(protocol, func(t *testing.T) {
			id := newIdentity(t, "kubernetes")
			server := serve(t, id, protocol, func(w http.ResponseWriter, r *http.Request) {
				send(w, r.Proto)
				hang(w, r)
			})
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			log, err := through(t, kubeconfig("https://127.0.0.1:1", id.asCA(), "token: x"), server).open(ctx, http.MethodGet, "/log", nil)
			check(t, err)
			defer log.Close()
			var line string
			if _, err := fmt.Fscanln(log, &line); line != protocol {
				t.Fatalf("read %q, %v", line, err)
			}
			cancel()
			if _, err := io.ReadAll(log); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v, want context.Canceled", err)
			}
		})
	}
}
