package demo

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/kbtui/kbtui/kube"
	"github.com/kbtui/kbtui/sshx"
	"github.com/kbtui/kbtui/ui/internal/demo/apiserver"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// site is a running scenario, reached through the real clients.
type site struct {
	*Cluster
	t      *testing.T
	dialer *sshx.Dialer
	conns  map[string]*sshx.Conn
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func start(t *testing.T, name string) *site {
	t.Helper()
	c := must(Start(t.Context(), name))(t)
	t.Cleanup(func() {
		if err := c.Close(); err != nil {
			t.Error(err)
		}
	})
	dialer := must(sshx.NewDialer(sshx.Options{ConfigFile: c.SSHConfig, Isolated: true}))(t)
	return &site{Cluster: c, t: t, dialer: dialer, conns: map[string]*sshx.Conn{}}
}

func (s *site) conn(node string) *sshx.Conn {
	if s.conns[node] == nil {
		conn := must(s.dialer.Dial(s.t.Context(), sshx.Target{Address: node}))(s.t)
		s.t.Cleanup(func() { conn.Close() })
		s.conns[node] = conn
	}
	return s.conns[node]
}

// try runs a script on a node, and returns its output and whether it worked.
func (s *site) try(node, script string) (string, bool) {
	sh := must(s.conn(node).Shell(s.t.Context()))(s.t)
	defer sh.Close()
	fmt.Fprintf(sh, "(%s\n) </dev/null 2>&1 && echo worked; exit\n", script)
	return strings.CutSuffix(string(must(io.ReadAll(sh))(s.t)), "worked\n")
}

func (s *site) run(node, script string) string {
	s.t.Helper()
	output, ok := s.try(node, script)
	if !ok {
		s.t.Fatalf("%s: %s\n%s", node, script, output)
	}
	return output
}

func (s *site) edit(node, file, from, to string) { s.Node(node).Replace(file, from, to) }

// logs returns a node's whole journal and every log file.
func (s *site) logs(node string) string {
	text := s.run(node, "journalctl --output=json")
	for file := range s.Node(node).Files("/var/log") {
		text += s.Node(node).Read(file) // directories add nothing
	}
	return text
}

// operator makes one request with the operator's kubeconfig, on a new connection.
func (s *site) operator(method, path, body string) ([]byte, error) {
	client := must(kube.Load(s.Kubeconfig, ""))(s.t)
	defer client.Close()
	return client.Do(s.t.Context(), method, path, []byte(body))
}

func (s *site) do(method, path, body string) string {
	s.t.Helper()
	return string(must(s.operator(method, path, body))(s.t))
}

// through returns a client for cp1's own API server, with one of cp1's kubeconfigs.
func (s *site) through(file string) *kube.Client {
	config := s.Node("cp1").Read("/etc/kubernetes/" + file)
	client := must(kube.Through([]byte(config), "192.168.1.11:6443", s.conn("cp1").DialContext))(s.t)
	s.t.Cleanup(client.Close)
	return client
}

func (s *site) endpointUp() bool {
	_, first := s.operator("GET", "/livez", "")
	_, second := s.operator("GET", "/livez", "") // a pool may alternate
	return errors.Join(first, second) == nil
}

func (s *site) ready(node string) bool {
	object := &apiserver.Object{}
	data, err := s.operator("GET", "/api/v1/nodes/"+node, "")
	if err != nil || json.Unmarshal(data, object) != nil {
		return false
	}
	for _, condition := range apiserver.Items(object, "status.conditions") {
		if apiserver.Text(condition, "type") == "Ready" {
			return apiserver.Text(condition, "status") == "True"
		}
	}
	return false
}

func (s *site) eventually(what string, holds func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatal("never happened: " + what)
		}
	}
}

// settle waits until the world has taken a few ticks, each of which rewrites the uptime.
func (s *site) settle() {
	uptime := func() string { return s.Node("cp1").Read("/proc/uptime") }
	for range 4 {
		before := uptime()
		s.eventually("a tick", func() bool { return uptime() != before })
	}
}
