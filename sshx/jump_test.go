package sshx

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/crypto/ssh"
)

func TestProxyJump(t *testing.T) {
	withEachResolver(t, func(t *testing.T, h *home, isolated bool) {
		first, second, node, stranger := h.serve(), h.serve(), h.serve(), h.serve()
		strict := h.serve(func(s *server) { s.noForwards = true })
		h.trust(first, second, node, strict)
		via := func(jumps string) *Dialer {
			return h.dialer(isolated, fmt.Sprintf(
				"Host node\n ProxyJump %s\nHost first\n Port %d\nHost *\n HostName 127.0.0.1", jumps, first.port))
		}
		target := Target{Address: "node", Port: node.port}
		connect(t, via("first,ops@"+second.address), target)
		if a, b := first.forwards.Load(), second.forwards.Load(); a != 1 || b != 1 {
			t.Errorf("the jump hosts forwarded %d and %d connections, want one each", a, b)
		}
		wantFailure(t, via(stranger.address), target, final, "jump host 127.0.0.1: unknown host key")
		wantFailure(t, via(strict.address), target, final, "jump host 127.0.0.1 forbids forwarding")
		wantFailure(t, via("first"), Target{Address: "node", Port: closedPort()}, retryable, "connection refused")
	})
}

func TestProxyJumpLoop(t *testing.T) {
	h := newHome(t)
	wantFailure(t, h.dialer(true, "HostName 127.0.0.1\nProxyJump bastion"), Target{Address: "node"}, final, "ProxyJump goes round")
}

// behind returns a target for each node, by way of the jump host.
func behind(jump *server, nodes []*server) (targets []Target) {
	for _, node := range nodes {
		target := node.target()
		target.Args = []string{"-J", jump.address}
		targets = append(targets, target)
	}
	return targets
}

func TestNodesShareOneLoginToTheBastion(t *testing.T) {
	withEachResolver(t, func(t *testing.T, h *home, isolated bool) {
		jump, nodes := h.serve(), h.fleet(12)
		h.trust(append(nodes, jump)...)
		d := h.dialer(isolated, "")
		conns := connectAll(t, d, behind(jump, nodes))
		_ = conns[0].Close()
		must(conns[1].Shell(t.Context()))
		if n := jump.logins.Load(); n != 1 {
			t.Errorf("%d logins to the jump host, want 1", n)
		}

		sh := must(conns[2].Shell(t.Context()))
		for _, b := range d.bastions {
			_ = b.conn.Close()
		}
		_, _ = io.ReadAll(sh) // ends with the jump host
		connectAll(t, d, behind(jump, nodes))
		if n := jump.logins.Load(); n != 2 {
			t.Errorf("%d logins to the jump host after losing it once, want 2", n)
		}
	})
}

func TestBastionThatRefusesIsTriedOnce(t *testing.T) {
	h := newHome(t)
	var offers atomic.Int32
	jump := h.serve(func(s *server) {
		s.config.PublicKeyCallback = func(ssh.ConnMetadata, ssh.PublicKey) (*ssh.Permissions, error) {
			offers.Add(1)
			return nil, os.ErrPermission
		}
	})
	h.trust(jump)
	_, errs := dialAll(t, h.dialer(true, ""), behind(jump, h.fleet(12)))
	for _, err := range errs {
		if err == nil || !strings.HasPrefix(err.Error(), "jump host 127.0.0.1: login refused") {
			t.Errorf("got %v", err)
		}
	}
	if offers.Load() != 1 {
		t.Errorf("the key was offered %d times", offers.Load())
	}
}

func TestDroppedConnectionIsTriedAgain(t *testing.T) {
	h := newHome(t)
	jump, node := h.serve(), h.serve()
	h.trust(jump, node)
	d := h.dialer(true, "")
	jump.drops.Store(maxRedials)
	node.drops.Store(maxRedials)
	connectAll(t, d, behind(jump, []*server{node}))
	node.drops.Store(maxRedials + 1)
	wantFailure(t, d, node.target(), retryable, "SSH handshake cut off", "MaxStartups")
}

func TestArgs(t *testing.T) {
	withEachResolver(t, func(t *testing.T, h *home, isolated bool) {
		_, other := newKey()
		jump, node := h.serve(), h.serve()
		h.trust(jump, node)
		key := h.write("a key", string(must(os.ReadFile(h.path("id")))))
		h.write("id", string(ssh.MarshalAuthorizedKey(other.PublicKey())))
		d := h.dialer(isolated, "Host node\n HostName 127.0.0.1\n ProxyCommand false")
		target := Target{Address: "node", JumpIdentityFile: key, Args: []string{
			"-qC4", "-E", h.path("log"), "-o", "ProxyJump " + jump.address, "-oUser=ops", fmt.Sprint("-p", node.port), "-i", key,
		}}
		if user := connect(t, d, target).client.User(); user != "ops" || jump.forwards.Load() != 1 {
			t.Errorf("logged in as %s, with %d jumps", user, jump.forwards.Load())
		}
		if _, err := os.Stat(h.path("log")); err == nil {
			t.Error("-E was acted on")
		}
		connect(t, d, Target{Address: "127.0.0.1", Port: jump.port, IdentityFile: key, Args: []string{"-J", jump.address}})
		wantFailure(t, d, Target{Address: "node", Args: []string{"reboot"}}, final, `"reboot" is not an ssh option`)
		wantFailure(t, d, Target{Address: "node", Args: []string{"-o"}}, final, "ssh option -o lacks its value")
	})
}
