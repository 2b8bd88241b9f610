package kube

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestDoSendsTheRequest(t *testing.T) {
	id := newIdentity(t, "kubernetes")
	server := serve(t, id, "HTTP/2.0", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintln(w, r.RequestURI, r.Header.Get("Authorization"), r.Header.Get("Content-Type"), string(body))
	})
	c := load(t, kubeconfig("https://"+server+"/k8s/clusters/c-1/", id.asCA(), "token: secret"))

	for _, tc := range []struct{ method, body, want string }{
		{http.MethodGet, "", ""},
		{http.MethodPost, "{}", " application/json {}"},
		{http.MethodPatch, "{}", " application/merge-patch+json {}"},
	} {
		got, err := c.Do(t.Context(), tc.method, "/api/v1/pods?labelSelector=a%3Db", []byte(tc.body))
		check(t, err)
		if want := "/k8s/clusters/c-1/api/v1/pods?labelSelector=a%3Db Bearer secret" + tc.want; strings.TrimSpace(string(got)) != want {
			t.Errorf("%s: the server saw %q, want %q", tc.method, got, want)
		}
	}
	if _, err := get(t, c, "api"); err == nil {
		t.Error("a path without a slash was accepted")
	}
}

func TestRefusalsKeepTheServersMessage(t *testing.T) {
	const status = `{"kind": "Status", "message": "the reason"}`
	for _, tc := range []struct {
		code       int
		body, want string
		is         error
	}{
		{401, status, "the reason", fs.ErrPermission},
		{403, status, "the reason", fs.ErrPermission},
		{404, status, "the reason", fs.ErrNotExist},
		{404, "404 page not found\n", "404 Not Found: 404 page not found", fs.ErrNotExist},
		{409, status, "the reason", fs.ErrExist},
		{500, "[-]etcd failed\n", "500 Internal Server Error: [-]etcd failed", nil},
		{503, "<html>No server is available</html>", "503 Service Unavailable", nil},
		{302, "", "302 Found", nil},
	} {
		_, err := get(t, clientOf(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(tc.code)
			fmt.Fprint(w, tc.body)
		}), "/")
		if fmt.Sprint(err) != tc.want {
			t.Errorf("%d: got %v, want %s", tc.code, err, tc.want)
		}
		for _, kind := range []error{fs.ErrPermission, fs.ErrNotExist, fs.ErrExist} {
			if got := errors.Is(err, kind); got != errors.Is(tc.is, kind) {
				t.Errorf("%d: errors.Is(%v) is %t", tc.code, kind, got)
			}
		}
	}
}

func TestTransportErrorsAreShort(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	listener.Close()
	_, err = get(t, load(t, kubeconfig("https://"+listener.Addr().String(), "", "token: x")), "/")
	if text := fmt.Sprint(err); !strings.Contains(text, "refused") || strings.Contains(text, "127.0.0.1") {
		t.Errorf("closed port: got %v", err)
	}

	stranger := serve(t, newIdentity(t, "balancer"), "HTTP/2.0", hang)
	_, err = get(t, load(t, kubeconfig("https://"+stranger, newIdentity(t, "kubernetes").asCA(), "token: x")), "/")
	if !strings.HasPrefix(fmt.Sprint(err), "x509: certificate signed by unknown authority") {
		t.Errorf("foreign certificate: got %v", err)
	}

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err = clientOf(t, hang).Do(ctx, http.MethodGet, "/", nil)
	if fmt.Sprint(err) != "timed out" || !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("silent server: got %v", err)
	}
}

func TestShorten(t *testing.T) {
	dial := func(err error) error { return &net.OpError{Op: "dial", Net: "tcp", Err: err} }
	for want, cause := range map[string]error{
		"cannot resolve api.test: no such host": dial(&net.DNSError{Name: "api.test", Err: "no such host"}),
		"connection closed by the server":       io.EOF,
		"operation not permitted":               dial(os.NewSyscallError("connect", syscall.EPERM)),
		"proxy: timed out":                      &net.OpError{Op: "proxyconnect", Err: dial(os.ErrDeadlineExceeded)},
	} {
		err := shorten(&url.Error{Op: "Get", URL: "https://api.test/version", Err: cause})
		if err.Error() != want || errors.Is(err, fs.ErrPermission) {
			t.Errorf("got %q, want %q and no sign of a refusal by the server", err, want)
		}
	}
}

func TestCloseEndsCallsInProgress(t *testing.T) {
	c := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		send(w, "first line")
		hang(w, r)
	})
	log, err := c.open(t.Context(), http.MethodGet, "/log", nil)
	check(t, err)
	defer log.Close()
	c.Close()
	if _, err := io.ReadAll(log); err == nil {
		t.Error("a stream that was cut short ended cleanly")
	}
	if _, err := get(t, c, "/"); !errors.Is(err, context.Canceled) {
		t.Errorf("after Close: got %v, want context.Canceled", err)
	}
	c.Watch(t.Context(), "/api/v1/pods", func([][]byte, error) { t.Error("a closed client sent an update") })
}
