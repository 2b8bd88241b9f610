// Package sshx reaches nodes over SSH the way the user's own ssh would: with
// their configuration, agent, keys and known hosts. It opens shells, as root
// where it can, and TCP connections from the node. It never prompts.
//
// Errors are classified with the standard library's sentinels, so that callers
// need none of this package's types: see [Dialer.Dial] and [Conn.DialContext].
package sshx

import (
	"context"
	"net"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"
)

// Target is a node to connect to. Zero values defer to the ssh config.
type Target struct {
	// Name is what messages call the node.
	Name string
	// Address is what one would give to ssh: an alias, a name or an IP address.
	Address string
	Port    int
	User    string
	// IdentityFile is a private key to offer before any other.
	IdentityFile string
}

// Options configure a [Dialer].
type Options struct {
	// ConfigFile replaces the user's and the system's ssh config, like ssh -F.
	ConfigFile string
	// Isolated uses only what ConfigFile says: no ssh program, no agent, and no
	// default keys or known_hosts files.
	Isolated bool
}

type timeouts struct {
	connect   time.Duration // unless the config has a ConnectTimeout
	handshake time.Duration // key exchange and login
	shell     time.Duration // each shell that Dial starts to find its privileges
	keepalive time.Duration
}

var defaultTimeouts = timeouts{
	connect:   10 * time.Second,
	handshake: 20 * time.Second,
	// sudo resolves the node's own name, and waits out the resolver when DNS is broken.
	shell:     30 * time.Second,
	keepalive: 2500 * time.Millisecond,
}

// maxJumpLogins stays below sshd's default MaxStartups of 10, past which a
// bastion drops connections at random.
const maxJumpLogins = 8

// Dialer opens connections. It is safe for concurrent use.
type Dialer struct {
	config     *resolver
	timeouts   timeouts
	jumpLogins semaphore
	recording  sync.Mutex // serialises additions to known_hosts

	open  context.Context // ends at Close, and with it every dial and connection
	close context.CancelFunc
	mu    sync.Mutex // orders users.Add before users.Wait
	users sync.WaitGroup
}

// NewDialer checks the options. It does not touch the network.
func NewDialer(opts Options) (*Dialer, error) {
	config, err := newResolver(opts)
	if err != nil {
		return nil, err
	}
	d := &Dialer{config: config, timeouts: defaultTimeouts, jumpLogins: make(semaphore, maxJumpLogins)}
	d.open, d.close = context.WithCancel(context.Background())
	return d, nil
}

// Dial logs in to t and finds out whether it can become root there. ctx bounds
// only the dial.
//
// A failure that retrying cannot mend, or that could get the client banned
// (a refused login, an unknown or changed host key, a bad config), satisfies
// errors.Is(err, fs.ErrPermission). Messages give the cause and then the next
// step, and leave naming the node to the caller.
func (d *Dialer) Dial(ctx context.Context, t Target) (*Conn, error) {
	d.mu.Lock()
	if d.open.Err() != nil {
		d.mu.Unlock()
		return nil, net.ErrClosed
	}
	d.users.Add(1)
	d.mu.Unlock()
	defer d.users.Done()

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(d.open, cancel)()

	c, err := d.dial(ctx, t)
	if err != nil && ctx.Err() != nil {
		return nil, interrupted(ctx.Err())
	}
	return c, err
}

func (d *Dialer) dial(ctx context.Context, t Target) (*Conn, error) {
	s, err := d.config.resolve(ctx, t)
	if err != nil {
		return nil, err
	}
	transport, err := d.transport(ctx, s, 0)
	if err != nil {
		return nil, err
	}
	link := &watchedLink{Conn: transport}
	client, err := d.login(ctx, link, s)
	if err != nil {
		return nil, err
	}
	c := newConn(d.open, t, client)
	c.keepAlive(link, d.timeouts.keepalive)
	d.users.Go(func() {
		<-c.alive.Done()
		_ = c.Close()
	})
	if err := c.findPrivileges(ctx, d.timeouts.shell); err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

// login runs the handshake over link, which it closes on failure.
func (d *Dialer) login(ctx context.Context, link net.Conn, s *settings) (*ssh.Client, error) {
	ctx, cancel := context.WithTimeout(ctx, max(d.timeouts.handshake, s.connectTimeout))
	defer cancel()

	verifier, err := newVerifier(s, &d.recording)
	if err != nil {
		_ = link.Close()
		return nil, err
	}
	keys := &keyring{settings: s}
	defer keys.close()
	var banner tail

	// Closing is the only deadline that jump hosts and proxy commands honour.
	stop := context.AfterFunc(ctx, func() { _ = link.Close() })
	conn, channels, requests, err := ssh.NewClientConn(link, s.address(), &ssh.ClientConfig{
		User:              s.user,
		HostKeyCallback:   verifier.verify,
		HostKeyAlgorithms: verifier.algorithms(),
		// One method for all keys: once a publickey method fails, the rest are skipped.
		Auth: []ssh.AuthMethod{ssh.PublicKeysCallback(func() ([]ssh.Signer, error) {
			return keys.signers(ctx), nil
		})},
		BannerCallback: func(text string) error {
			_, err := banner.Write([]byte(text))
			return err
		},
	})
	if !stop() {
		err = context.DeadlineExceeded
	}
	if err != nil {
		_ = link.Close()
		return nil, loginError(err, link, keys, banner.String())
	}
	return ssh.NewClient(conn, channels, requests), nil
}

// Close ends every dial in progress and every open connection, and waits for them.
func (d *Dialer) Close() error {
	d.mu.Lock()
	d.close()
	d.mu.Unlock()
	d.users.Wait()
	return nil
}

type semaphore chan struct{}

func (s semaphore) acquire(ctx context.Context) error {
	select {
	case s <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s semaphore) release() { <-s }
