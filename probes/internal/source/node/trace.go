package node

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/remote"
)

const (
	// dialLimit is a little over the three seconds that Linux takes to say "no route to host".
	dialLimit = 4 * time.Second
	// poolTries is how often an address that may be a load balancer's is tried, to meet each of its backends.
	poolTries = 10
	// hungTries is how many connections must be silent for such an address to be. All but the first are made after secondAfter.
	hungTries, secondAfter = 3, 300 * time.Millisecond
)

// probeEndpoint is tracePath with a single connection, as long as that shows nothing that the earlier fact did not.
func probeEndpoint(ctx context.Context, c *facts.Catalogue, node *remote.Runner, to facts.Destination, earlier facts.Fact) facts.Fact {
	known, traced := earlier.Path()
	path, err := tracePath(ctx, node, facts.Destination{Address: to.Address, Direct: to.Direct || traced})
	// After any other failure, a full trace would end at its first connection too.
	if err == nil && traced && !to.Direct && (path.State == facts.PathAnswers || path.State == facts.PathNoTLS) {
		if path.State == facts.PathAnswers && known.Includes(path) {
			return earlier
		}
		path, err = tracePath(ctx, node, to)
	}
	if err != nil {
		return facts.Unknown(fmt.Errorf("could not try %s: %s", to.Address, safeText(err)))
	}
	return c.PathFact(path)
}

// answering returns those of the paths at whose end an API server answered, with certificates of one signer.
func answering(paths facts.Set) facts.Set {
	good := facts.Set{}
	for address, fact := range paths {
		if path, _ := fact.Path(); path.State == facts.PathAnswers && len(path.Certificates) > 0 && path.Includes(path) {
			good[address] = fact
		}
	}
	return good
}

// tracePath tries an address from a node: its name, TCP, TLS and /livez.
func tracePath(ctx context.Context, node *remote.Runner, to facts.Destination) (facts.Path, error) {
	host, port, err := net.SplitHostPort(to.Address)
	if err != nil {
		return facts.Path{}, err
	}
	path, tries := facts.Path{Address: to.Address}, poolTries
	if to.Direct {
		tries = 1
	}
	if path.IPs, err = resolve(ctx, node, host); err != nil {
		return facts.Path{}, err
	}
	if len(path.IPs) == 0 {
		path.State = facts.PathUnresolved
		return path, nil
	}
	// Like any client, go on to the name's next address until one answers.
	for _, ip := range path.IPs[:min(len(path.IPs), 3)] {
		if err := tryAddress(ctx, node, &path, host, net.JoinHostPort(ip, port), tries); err != nil || path.State == facts.PathAnswers {
			return path, err
		}
	}
	return path, nil
}

// resolve asks the node's own resolver. No addresses and no error means that the name is not found.
func resolve(ctx context.Context, node *remote.Runner, host string) ([]string, error) {
	if _, err := netip.ParseAddr(host); err == nil {
		return []string{host}, nil
	}
	if strings.HasPrefix(host, "-") {
		return nil, errors.New("that is not a host name")
	}
	const notFound, notInstalled = 2, 127
	// Servers that never answer take glibc ten seconds each.
	result, err := node.Run(ctx, "RES_OPTIONS='timeout:2 attempts:2' "+remote.Command("getent", "ahosts", host))
	switch {
	case err != nil || result.Status == notFound:
		return nil, err
	case result.Status == notInstalled:
		return []string{host}, nil // sshd resolves it instead
	}
	var ips []string
	for line := range strings.Lines(string(result.Output)) {
		word, _, _ := strings.Cut(line, " ")
		if _, err := netip.ParseAddr(word); err == nil && !slices.Contains(ips, word) {
			ips = append(ips, word)
		}
	}
	if len(ips) == 0 {
		return nil, fmt.Errorf("getent gave no address: %w", errors.Join(result.Err(), errors.ErrUnsupported))
	}
	return ips, nil
}

// contact is what one connection to an API server has shown.
type contact struct {
	state  string
	served facts.Certificate
	livez  int64
	err    error
}

// tryAddress connects to one address several times, and records the best that it saw.
func tryAddress(ctx context.Context, node *remote.Runner, p *facts.Path, host, address string, tries int) error {
	began, named := time.Now(), p.Address
	try := func(ctx context.Context, askLivez bool) contact {
		return connect(ctx, node, host, address, named, askLivez)
	}
	c := firstContact(ctx, min(tries, hungTries), secondAfter+node.Lag(), func(ctx context.Context) contact { return try(ctx, true) })
	if p.State = c.state; c.err != nil {
		return c.err
	}
	for left := tries - 1; c.state == facts.PathAnswers; left-- {
		if !slices.ContainsFunc(p.Certificates, func(seen facts.Certificate) bool { return seen.Fingerprint == c.served.Fingerprint }) {
			p.Certificates = append(p.Certificates, c.served)
		}
		if p.Livez = cmp.Or(p.Livez, c.livez); left == 0 {
			break
		}
		c = try(ctx, p.Livez == 0 && time.Since(began) < dialLimit)
	}
	return nil
}

// firstContact makes one connection. If that is slow or gets no TLS, it makes more beside it, since one of a pool's
// backends may hang while the others answer. It returns the first that is answered, or else the first that was made.
func firstContact(ctx context.Context, most int, patience time.Duration, try func(context.Context) contact) contact {
	ctx, cancel := context.WithCancel(ctx)
	var tries sync.WaitGroup
	defer tries.Wait()
	defer cancel()
	var first contact
	ended := make(chan contact, most)
	tries.Go(func() { first = try(ctx); ended <- first })
	outstanding := most
	select {
	case c := <-ended:
		if outstanding--; c.state != facts.PathNoTLS {
			return c
		}
	case <-time.After(patience):
	}
	for range most - 1 {
		tries.Go(func() { ended <- try(ctx) })
	}
	for range outstanding {
		if c := <-ended; c.state == facts.PathAnswers {
			return c
		}
	}
	return first
}

// cheapCurves starts with the quickest that every server has. The post-quantum exchange costs both ends, and here protects nothing.
var cheapCurves = []tls.CurveID{tls.CurveP256, tls.CurveP384, tls.CurveP521}

// connect tries an address, which is one of those of the host and port that are named.
func connect(parent context.Context, node *remote.Runner, host, address, named string, askLivez bool) (c contact) {
	ctx, cancel := context.WithTimeout(parent, dialLimit+node.Lag())
	defer cancel()
	conn, err := node.DialContext(ctx, "tcp", address)
	if err != nil {
		c.state, c.err = failedDial(parent, ctx, node, err)
		return c
	}
	defer func() { _ = conn.Close() }()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	// The certificate is what is being examined, and no credential is sent.
	client := tls.Client(conn, &tls.Config{InsecureSkipVerify: true, ServerName: host, CurvePreferences: cheapCurves}) //nolint:gosec // see above
	if client.Handshake() != nil {
		return contact{state: facts.PathNoTLS, err: context.Cause(parent)}
	}
	c = contact{state: facts.PathAnswers, served: facts.NewCertificate(client.ConnectionState().PeerCertificates)}
	if askLivez {
		if c.livez = livez(client, named); c.livez == 0 {
			c.err = context.Cause(parent)
		}
	}
	return c
}

// failedDial tells what the network said from what merely kept kbtui from asking.
func failedDial(parent, ctx context.Context, node *remote.Runner, err error) (string, error) {
	text := strings.ToLower(err.Error())
	switch {
	case parent.Err() != nil, errors.Is(err, errors.ErrUnsupported):
		return "", cmp.Or(context.Cause(parent), err)
	case ctx.Err() != nil:
		// Silence is the endpoint's only if the node itself still answers.
		check, cancel := context.WithTimeout(parent, dialLimit/2+node.Lag())
		defer cancel()
		_, err := node.Run(check, "true")
		return facts.PathTimeout, err
	case strings.Contains(text, "connection refused"):
		return facts.PathRefused, nil
	case strings.Contains(text, "timed out"):
		return facts.PathTimeout, nil
	case strings.Contains(text, "no route to host"), strings.Contains(text, "is unreachable"):
		return facts.PathUnreachable, nil
	case strings.Contains(text, "not known"), strings.Contains(text, "name resolution"), strings.Contains(text, "does not resolve"):
		return facts.PathUnresolved, nil
	}
	return "", err
}

func livez(conn net.Conn, host string) int64 {
	// A failed write shows as a failed read.
	_, _ = fmt.Fprintf(conn, "GET /livez HTTP/1.1\r\nHost: %s\r\nUser-Agent: kbtui\r\nConnection: close\r\n\r\n", host)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return 0
	}
	_ = response.Body.Close()
	return int64(response.StatusCode)
}
