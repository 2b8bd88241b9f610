package facts

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/remote"
)

// How far a connection got, as conditions read it in Path.State.
const (
	pathUnresolved  = "unresolved"
	pathRefused     = "refused"
	pathTimeout     = "timeout"
	pathUnreachable = "unreachable"
	// pathNoTLS is a port that accepts and then does not complete a handshake.
	pathNoTLS   = "no-tls"
	pathAnswers = "answers"
)

const (
	// dialLimit is a little over the three seconds that Linux takes to say "no route to host".
	dialLimit = 4 * time.Second
	// poolTries is how often an address that may be a balancer's is tried, to meet each member of its pool.
	poolTries = 10
)

// Path is what a node sees when it connects to an API address.
type Path struct {
	Address string `cel:"address"`
	// IPs are what the node resolves the host to.
	IPs   []string `cel:"ips"`
	State string   `cel:"state"`
	// Certificates are the different ones that were served.
	Certificates []Certificate `cel:"certificates"`
	// Livez is the HTTP status of /livez, asked for without credentials, or 0.
	Livez int64 `cel:"livez"`
	// Summary says all this in a few words.
	Summary string `cel:"summary"`
}

// Destination is an address for a node to try.
type Destination struct {
	Address string
	// Direct is true for an API server's own address, behind which there is no pool.
	Direct bool
}

// Retrace is Trace with a single connection, as long as that shows nothing that the earlier trace did not.
func (c *Catalogue) Retrace(ctx context.Context, node *remote.Runner, to Destination, earlier Fact) Fact {
	if to.Direct || earlier.measured == nil {
		return c.Trace(ctx, node, to)
	}
	glance := c.Trace(ctx, node, Destination{Address: to.Address, Direct: true})
	if glance.measured == nil {
		return glance
	}
	// Without an answer, a trace ends at its first connection anyway.
	path, _ := glance.measured.native.(Path)
	if path.State != pathAnswers {
		return glance
	}
	if whole, _ := earlier.measured.native.(Path); whole.includes(path) {
		return earlier
	}
	return c.Trace(ctx, node, to)
}

// Answering returns those of the traced paths at whose end an API server answered.
func (s Set) Answering() Set {
	answering := Set{}
	for address, fact := range s {
		if fact.measured == nil {
			continue
		}
		if path, _ := fact.measured.native.(Path); path.State == pathAnswers && len(path.Certificates) > 0 && path.includes(path) {
			answering[address] = fact
		}
	}
	return answering
}

// includes reports whether one connection has shown nothing new of a pool. A pool
// of several signers includes nothing, since it matters when one of them leaves.
func (p Path) includes(glance Path) bool {
	met := false
	for _, c := range p.Certificates {
		if len(c.all) == 0 || !bytes.Equal(c.all[0].AuthorityKeyId, glance.Certificates[0].all[0].AuthorityKeyId) {
			return false
		}
		met = met || c.Fingerprint == glance.Certificates[0].Fingerprint
	}
	return met && p.State == glance.State && p.Livez == glance.Livez && slices.Equal(p.IPs, glance.IPs)
}

// Trace tries an address from a node: its name, TCP, TLS and /livez.
func (c *Catalogue) Trace(ctx context.Context, node *remote.Runner, to Destination) Fact {
	env, err := c.env()
	if err != nil {
		return Unknown(err)
	}
	path, err := trace(ctx, node, to)
	if err != nil {
		return Unknown(fmt.Errorf("could not try %s: %s", to.Address, safe(err.Error())))
	}
	return Fact{value: env.CELTypeAdapter().NativeToValue(path), measured: &measurement{native: path}}
}

func trace(ctx context.Context, node *remote.Runner, to Destination) (Path, error) {
	host, port, err := net.SplitHostPort(to.Address)
	if err != nil {
		return Path{}, err
	}
	path, tries := Path{Address: to.Address}, poolTries
	if to.Direct {
		tries = 1
	}
	if path.IPs, err = resolve(ctx, node, host); err != nil {
		return Path{}, err
	}
	if len(path.IPs) == 0 {
		path.State, path.Summary = pathUnresolved, "the name does not resolve"
		return path, nil
	}
	// Like any client, go on to the name's next address until one answers.
	for _, ip := range path.IPs[:min(len(path.IPs), 3)] {
		if err := path.try(ctx, node, host, net.JoinHostPort(ip, port), tries); err != nil || path.State == pathAnswers {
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

// try connects to one address several times, and records the best that it saw.
func (p *Path) try(ctx context.Context, node *remote.Runner, host, address string, tries int) error {
	for range tries {
		state, err := p.connect(ctx, node, host, address)
		if p.State == pathAnswers && state != pathAnswers {
			return nil
		}
		if err != nil {
			return err
		}
		p.State = state
		p.Summary = p.summarise()
		if state != pathAnswers {
			break
		}
	}
	return nil
}

// cheapCurves leaves out the post-quantum exchange, which costs both ends and here protects nothing.
var cheapCurves = []tls.CurveID{tls.X25519, tls.CurveP256, tls.CurveP384, tls.CurveP521}

func (p *Path) connect(parent context.Context, node *remote.Runner, host, address string) (state string, err error) {
	ctx, cancel := context.WithTimeout(parent, dialLimit)
	defer cancel()
	conn, err := node.DialContext(ctx, "tcp", address)
	if err != nil {
		return failedDial(parent, ctx, node, err)
	}
	defer func() { _ = conn.Close() }()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	// The certificate is what is being examined, and no credential is sent.
	client := tls.Client(conn, &tls.Config{InsecureSkipVerify: true, ServerName: host, CurvePreferences: cheapCurves}) //nolint:gosec // see above
	if client.Handshake() != nil {
		return pathNoTLS, context.Cause(parent)
	}
	served := newCertificate(client.ConnectionState().PeerCertificates)
	if !slices.ContainsFunc(p.Certificates, func(c Certificate) bool { return c.Fingerprint == served.Fingerprint }) {
		p.Certificates = append(p.Certificates, served)
	}
	if p.Livez == 0 {
		p.Livez = livez(client, p.Address)
	}
	return pathAnswers, nil
}

// failedDial tells what the network said from what merely kept kbtui from asking.
func failedDial(parent, ctx context.Context, node *remote.Runner, err error) (string, error) {
	text := strings.ToLower(err.Error())
	switch {
	case parent.Err() != nil, errors.Is(err, errors.ErrUnsupported):
		return "", err
	case ctx.Err() != nil:
		// Silence is the endpoint's only if the node itself still answers.
		check, cancel := context.WithTimeout(parent, dialLimit/2)
		defer cancel()
		_, err := node.Run(check, "true")
		return pathTimeout, err
	case strings.Contains(text, "connection refused"):
		return pathRefused, nil
	case strings.Contains(text, "timed out"):
		return pathTimeout, nil
	case strings.Contains(text, "no route to host"), strings.Contains(text, "is unreachable"):
		return pathUnreachable, nil
	case strings.Contains(text, "not known"), strings.Contains(text, "name resolution"), strings.Contains(text, "does not resolve"):
		return pathUnresolved, nil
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

func (p *Path) summarise() string {
	switch p.State {
	case pathUnresolved:
		return "the name does not resolve"
	case pathRefused:
		return "connection refused"
	case pathTimeout:
		return "timed out"
	case pathUnreachable:
		return "no route to host"
	case pathNoTLS:
		return "accepts the connection, then no TLS handshake"
	}
	if p.Livez == 0 {
		return "TLS answers, /livez does not"
	}
	return fmt.Sprintf("answers, /livez %d", p.Livez)
}
