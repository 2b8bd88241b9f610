package scenario

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/kbtui/kbtui/ui/internal/demo/apiserver"
	"github.com/kbtui/kbtui/ui/internal/demo/pki"
)

// The gateway is the site's load balancer, DNS server and firewall. Its files are their settings.
const (
	gatewayIP        = "192.168.1.5"
	balancerEndpoint = gatewayIP + ":6443"
	balancerFile     = "/etc/haproxy/haproxy.cfg"
	firewallFile     = "/etc/firewall.rules"
	hostsFile        = "/etc/hosts"
)

// connectTimeout stands for the two minutes that Linux takes to give up.
const connectTimeout = time.Second

var subnet = netip.MustParsePrefix("192.168.1.0/24")

// dialError is a failed connection as OpenSSH words it, and as Go does.
type dialError struct{ sshd, golang string }

func (e dialError) Error() string { return e.golang }

var (
	refused  = dialError{"Connection refused", "connect: connection refused"}
	noRoute  = dialError{"No route to host", "connect: no route to host"}
	timedOut = dialError{"Connection timed out", "i/o timeout"}
	noName   = dialError{"Name or service not known", "no such host"}
)

// backend is what answers a connection.
type backend struct {
	apiserver.Instance
	api  *apiserver.Server
	cert pki.Pair
	// terminated is set where a balancer ends TLS, which loses the client's certificate.
	terminated bool
	// frozen takes connections, and says nothing.
	frozen bool
}

// destination is a host:port, and the machine that dials it.
type destination struct {
	from *node
	to   string
}

// settings returns the words after keyword in each line of a file that begins with it.
func (n *node) settings(file, keyword string) (found [][]string) {
	for line := range strings.Lines(n.Read(file)) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == keyword {
			found = append(found, words[1:])
		}
	}
	return found
}

// Resolve asks the node's hosts file, then the site's DNS.
func (n *node) Resolve(host string) (netip.Addr, bool) {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip, true
	}
	for line := range strings.Lines(n.Read(hostsFile) + "\n" + n.world.gateway.Read(hostsFile)) {
		if words := strings.Fields(line); len(words) > 1 && slices.Contains(words[1:], host) {
			if ip, err := netip.ParseAddr(words[0]); err == nil {
				return ip, true
			}
		}
	}
	return netip.Addr{}, false
}

// dropped reports whether the firewall has a rule "drop SOURCE PORT" against the node.
func (n *node) dropped(port string) bool {
	return slices.ContainsFunc(n.world.gateway.settings(firewallFile, "drop"), func(rule []string) bool {
		return slices.Equal(rule, []string{n.ip.String(), port})
	})
}

// route finds what answers on a path. A balancer gives each turn to the next server of its pool.
func (w *World) route(p destination, turn int) (*backend, error) {
	host, port, _ := net.SplitHostPort(p.to) // a malformed address is a name that does not resolve
	ip, ok := p.from.Resolve(host)
	if !ok {
		return nil, fmt.Errorf("dial tcp: lookup %s on %s:53: %w", host, gatewayIP, noName)
	}
	found, err := w.reach(p.from, ip, port, turn)
	if err != nil {
		return nil, fmt.Errorf("dial tcp %s:%s: %w", ip, port, err)
	}
	return found, nil
}

func (w *World) reach(from *node, ip netip.Addr, port string, turn int) (*backend, error) {
	to := from
	if !from.Holds(ip) {
		if !subnet.Contains(ip) || from.dropped(port) {
			return nil, timedOut
		}
		i := slices.IndexFunc(w.nodes, func(n *node) bool { return n.Holds(ip) })
		if i < 0 {
			return nil, noRoute
		}
		to = w.nodes[i]
	}
	if to == w.gateway {
		return w.balance(port, turn)
	}
	if to.serving == nil || port != strconv.Itoa(int(to.apiPort)) {
		return nil, refused
	}
	return to.serving, nil
}

// balance follows the bind and server lines of the balancer's configuration.
func (w *World) balance(port string, turn int) (*backend, error) {
	var pool []*backend
	for _, server := range w.gateway.settings(balancerFile, "server") {
		for _, n := range w.nodes {
			if n.serving != nil && slices.Contains(server, netip.AddrPortFrom(n.ip, n.apiPort).String()) {
				pool = append(pool, n.serving)
			}
		}
	}
	binds := w.gateway.settings(balancerFile, "bind")
	i := slices.IndexFunc(binds, func(bind []string) bool { return strings.HasSuffix(bind[0], ":"+port) })
	if i < 0 || len(pool) == 0 {
		return nil, refused
	}
	chosen := pool[turn%len(pool)]
	if slices.Contains(binds[i], "ssl") && w.gateway.serving != nil {
		return &backend{api: chosen.api, cert: w.gateway.serving.cert, terminated: true}, nil
	}
	return chosen, nil
}

// link is an open connection. Closing it awaits its server.
type link struct {
	net.Conn
	path   destination
	server sync.WaitGroup
}

func (l *link) Close() error {
	err := l.Conn.Close()
	l.server.Wait()
	return err
}

// Dial connects from the operator's machine. Its error reads like that of a real dial.
func (w *World) Dial(ctx context.Context, address string) (net.Conn, error) {
	return w.dial(ctx, destination{w.gateway, address})
}

// Dial connects from the node. Its error reads like sshd's.
func (n *node) Dial(ctx context.Context, address string) (net.Conn, error) {
	var conn net.Conn
	var err error
	switch {
	case address == etcdMetrics || address == etcdClients:
		conn, err = n.dialEtcd(address)
	case strings.HasSuffix(address, ":2380"):
		conn, err = n.dialPeerPort(address)
	case strings.HasSuffix(address, ":10250") || strings.HasPrefix(address, "10.96.") || strings.HasPrefix(address, "10.244."):
		conn, err = n.dialInCluster(ctx, address)
	default:
		conn, err = n.world.dial(ctx, destination{n, address})
	}
	if failure, ok := errors.AsType[dialError](err); ok {
		return nil, errors.New(failure.sshd)
	}
	return conn, err
}

func (w *World) dial(ctx context.Context, p destination) (net.Conn, error) {
	conn, err := w.connect(ctx, p)
	if errors.Is(err, timedOut) {
		select {
		case <-time.After(connectTimeout):
		case <-ctx.Done():
		}
	}
	return conn, err
}

func (w *World) connect(ctx context.Context, p destination) (net.Conn, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	found, err := w.route(p, w.turns[p])
	if err != nil {
		return nil, err
	}
	w.turns[p]++
	config := &tls.Config{Certificates: []tls.Certificate{found.cert.TLS()}}
	if !found.terminated {
		config.ClientAuth = tls.RequestClientCert
	}
	near, far := net.Pipe()
	l := &link{Conn: near, path: p}
	w.links[l] = true
	frozen := found.frozen
	l.server.Go(func() {
		if frozen {
			_, _ = io.Copy(io.Discard, far) // until the client gives up
		} else {
			found.api.ServeConn(ctx, far, config, found.Instance)
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.links, l)
	})
	return l, nil
}

// FreezeAPIServer is SIGSTOP for a node's.
func (w *World) FreezeAPIServer(name string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	n := w.node(name)
	n.serving.frozen = true
	for _, pid := range n.Processes("kube-apiserver") {
		file := fmt.Sprintf("/proc/%d/stat", pid)
		n.Write(file, strings.Replace(n.Read(file), ") S ", ") T ", 1), 0o444)
	}
}

// cutDeadLinks ends the connections whose path has gone, as when a VIP is dropped.
func (w *World) cutDeadLinks() {
	for l := range w.links {
		if _, err := w.route(l.path, 0); err != nil {
			l.Conn.Close()
		}
	}
}
