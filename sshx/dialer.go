// Package sshx reaches nodes over SSH the way the user's own ssh would: with
// their configuration, agent, keys and known hosts. It opens shells, as root
// where it can, and TCP connections from the node. A [Program] of the user's can take the place of SSH.
//
// Errors are classified with the standard library's sentinels, so that callers
// need none of this package's types: see [Dialer.Dial] and [Conn.DialContext].
package sshx

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"sync"
	"time"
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
	// JumpIdentityFile is the same for the jump hosts on the way.
	JumpIdentityFile string
	// Args are options as on ssh's command line, such as "-J", "bastion". Those
	// that do not bear on reaching the node are ignored.
	Args []string
}

// Options configure a [Dialer].
type Options struct {
	// ConfigFile replaces the user's and the system's ssh config, like ssh -F.
	ConfigFile string
	// Isolated uses only what ConfigFile says: no ssh program, no agent, and no
	// default keys or known_hosts files.
	Isolated bool
	// Ask puts a question, which may have several lines, to the user and returns
	// the line that they type, unseen if it is secret. An error or an empty answer
	// declines. Calls do not overlap, and must return once ctx ends.
	// Without Ask, or under BatchMode, a login that needs an answer fails.
	Ask func(ctx context.Context, question string, secret bool) (string, error)
}

type timeouts struct {
	connect   time.Duration // unless the config has a ConnectTimeout
	handshake time.Duration // key exchange and login
	shell     time.Duration // each shell that Dial starts to find its privileges
	keepalive time.Duration
	redial    time.Duration // before a dropped connection is first tried again
	gather    time.Duration // for more unknown host keys to ask about
}

var defaultTimeouts = timeouts{
	connect:   10 * time.Second,
	handshake: 20 * time.Second,
	// sudo resolves the node's own name, and waits out the resolver when DNS is broken.
	shell:     30 * time.Second,
	keepalive: 2500 * time.Millisecond,
	redial:    200 * time.Millisecond,
	gather:    700 * time.Millisecond,
}

// maxRedials, each after twice the wait, span six to twelve seconds.
const maxRedials = 5

// Dialer opens connections. It is safe for concurrent use.
type Dialer struct {
	config   *resolver
	files    *fileBudget
	timeouts timeouts
	asker    asker
	trust    trust
	unlocked sync.Map // the ssh.Signer for an encrypted key file's content

	open  context.Context // ends at Close, and with it every dial and connection
	close context.CancelFunc
	users sync.WaitGroup

	mu       sync.Mutex // covers the maps, and orders users.Add before users.Wait
	bastions map[string]*bastion
	startups map[string]semaphore
}

// NewDialer checks the options. It does not touch the network.
func NewDialer(opts Options) (*Dialer, error) {
	files := newFileBudget(fileLimit())
	config, err := newResolver(opts, files.resolvers)
	if err != nil {
		return nil, err
	}
	d := &Dialer{
		config: config, files: files, timeouts: defaultTimeouts,
		asker:    asker{prompt: opts.Ask, promptLock: make(semaphore, 1), secrets: map[string]*secret{}},
		trust:    trust{accepted: map[string]bool{}, parsed: map[string]*knownFiles{}},
		bastions: map[string]*bastion{}, startups: map[string]semaphore{},
	}
	d.open, d.close = context.WithCancel(context.Background())
	return d, nil
}

// Dial logs in to t and finds out whether it can become root there. ctx bounds
// only the dial.
//
// A failure that retrying cannot fix, or that could get the client banned
// (a refused login, an unknown or changed host key, a bad config), satisfies
// errors.Is(err, fs.ErrPermission). So does a node for which the open-file limit
// leaves no files, and that is also syscall.EMFILE. Messages give the cause and then the next
// step, and leave naming the node to the caller.
func (d *Dialer) Dial(ctx context.Context, t Target) (*Conn, error) {
	return d.track(ctx, func(ctx context.Context) (*Conn, error) { return d.dial(ctx, t) })
}

// track runs a dial, which Close ends and awaits.
func (d *Dialer) track(ctx context.Context, dial func(context.Context) (*Conn, error)) (*Conn, error) {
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

	c, err := dial(ctx)
	if err != nil && ctx.Err() != nil {
		return nil, interrupted(ctx.Err())
	}
	return c, err
}

func (d *Dialer) dial(ctx context.Context, t Target) (*Conn, error) {
	s, err := d.route(ctx, t)
	if err != nil {
		return nil, err
	}
	c, err := d.connect(ctx, cmp.Or(t.Name, t.Address), s)
	if err != nil {
		return nil, err
	}
	var password *secretSearch
	if s.mayAsk {
		password = d.askForSudo(c, c.loginPassword, s.path())
		defer password.end()
	}
	if err := c.findPrivileges(ctx, d.timeouts.shell, password); err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

// askForSudo begins the search for sudo's password. A node is of use without root, so a refusal to answer is not asked about again at each reconnection.
func (d *Dialer) askForSudo(c *Conn, hint, path string) *secretSearch {
	question := fmt.Sprintf("sudo password for %s on %s (empty to go on without root):", c.user, c.name)
	password := d.asker.newSearch("sudo "+c.user, path, question, time.Time{})
	password.hint = hint
	return password
}

// connect logs in to s, again if sshd sheds the connection or the user accepts its key.
func (d *Dialer) connect(ctx context.Context, name string, s *settings) (*Conn, error) {
	for redials := 0; ; redials++ {
		c, err := d.dialOnce(ctx, name, s)
		unknown, isUnknown := errors.AsType[*unknownKey](err)
		switch {
		case isUnknown:
			err = d.confirm(ctx, unknown)
		case errors.Is(err, errDropped) && redials < maxRedials:
			wait := d.timeouts.redial << redials
			err = sleep(ctx, wait+rand.N(wait)) // spread out, or those that were dropped together return together
		default:
			return c, err
		}
		if err != nil {
			return nil, err
		}
	}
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
