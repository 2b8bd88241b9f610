package kube

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/klog/v2"
)

// pluginMode, when set, makes the test binary act as a credential plugin.
const pluginMode = "KUBE_TEST_PLUGIN"

// plugin is a kubeconfig's user. The mode is "token", "fail", or a loopback
// address at which the plugin waits until the test hangs up.
func plugin(mode string) string {
	return fmt.Sprintf("exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: IfAvailable, command: %q, env: [{name: %s, value: %q}]}",
		os.Args[0], pluginMode, mode)
}

func actAsPlugin(mode string) {
	fmt.Fprintln(os.Stderr, "please log in")
	switch mode {
	case "token":
		fmt.Println(`{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "minted"}}`)
		os.Exit(0)
	case "fail":
	default:
		if conn, err := net.Dial("tcp", mode); err == nil {
			_, _ = io.Copy(io.Discard, conn)
		}
	}
	os.Exit(7)
}

func TestNothingReachesStderr(t *testing.T) {
	captured, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	check(t, err)
	defer captured.Close()
	stderr := os.Stderr
	defer func() { os.Stderr = stderr }()
	os.Stderr = captured

	id := newIdentity(t, "kubernetes")
	server := serve(t, id, "HTTP/2.0", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Warning", `299 - "v1 Endpoints is deprecated"`)
		fmt.Fprint(w, r.Header.Get("Authorization"))
	})
	if got, err := get(t, load(t, kubeconfig("https://"+server, id.asCA(), plugin("token"))), "/"); got != "Bearer minted" {
		t.Errorf("the server saw %q (%v), want the plugin's token", got, err)
	}
	klog.ErrorS(io.EOF, "as client-go would")

	if os.Stderr != captured {
		t.Error("os.Stderr was not put back")
	}
	if written, _ := os.ReadFile(captured.Name()); len(written) > 0 {
		t.Errorf("stderr got %q", written)
	}
}

func TestFailingPluginIsNamed(t *testing.T) {
	_, err := get(t, load(t, kubeconfig("https://127.0.0.1:1", "", plugin("fail"))), "/")
	if text := fmt.Sprint(err); !strings.Contains(text, "exit code 7") || strings.Contains(text, "https://") {
		t.Errorf("got %v, want the plugin's exit code and no URL", err)
	}
}

func TestCallEndsWhileAPluginHangs(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	c := load(t, kubeconfig("https://127.0.0.1:1", "", plugin(listener.Addr().String())))

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result := make(chan error, 1)
	go func() {
		_, err := c.Do(ctx, http.MethodGet, "/", nil)
		result <- err
	}()
	running, err := listener.Accept()
	check(t, err)
	defer running.Close()
	cancel()
	if err := receive(t, result); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
}
