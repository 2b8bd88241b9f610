package sshx

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
)

// maxGatherings bounds how often newly found unknown hosts may delay the prompt.
const maxGatherings = 8

// unknownKey ends a handshake with a host that the user may choose to trust.
// The user is asked with no connection open, since sshd allows few unfinished logins.
type unknownKey struct {
	verifier *verifier
	key      ssh.PublicKey
}

func (u *unknownKey) Error() string {
	return fmt.Sprintf("unknown host key (%s); check and accept it with: %s", ssh.FingerprintSHA256(u.key), u.verifier.settings.command())
}

func (u *unknownKey) id() string { return u.verifier.name + " " + string(u.key.Marshal()) }

// trust is what has been decided about unknown host keys.
type trust struct {
	mu sync.Mutex // also serialises additions to known_hosts
	// accepted remembers keys for this run, in case known_hosts is /dev/null or cannot be written.
	accepted  map[string]bool
	gathering *batch
	parsed    map[string]*knownFiles
}

// batch is the keys that one question covers.
type batch struct {
	keys     []*unknownKey
	answered chan struct{}
}

// accept trusts a key and records it. t.mu must be held.
func (t *trust) accept(u *unknownKey) {
	if !t.accepted[u.id()] {
		t.accepted[u.id()] = true
		_ = u.verifier.record(u.key) // ssh too goes on without the record
	}
}

// confirm asks about a key, together with those of the other hosts being dialled.
func (d *Dialer) confirm(ctx context.Context, u *unknownKey) error {
	t := &d.trust
	t.mu.Lock()
	if t.gathering == nil {
		b := &batch{answered: make(chan struct{})}
		t.gathering = b
		d.users.Go(func() { d.askBatch(b) })
	}
	b := t.gathering
	b.keys = append(b.keys, u)
	t.mu.Unlock()

	select {
	case <-b.answered:
	case <-ctx.Done():
		return ctx.Err()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.accepted[u.id()] {
		return permanent("%v", u)
	}
	return nil
}

// askBatch waits until no more unknown keys arrive, and asks about them all.
func (d *Dialer) askBatch(b *batch) {
	defer close(b.answered)
	t := &d.trust
	for round, seen, more := 1, 1, true; more; round++ {
		waited := sleep(d.open, d.timeouts.gather) == nil
		t.mu.Lock()
		if more, seen = waited && len(b.keys) > seen && round < maxGatherings, len(b.keys); !more {
			t.gathering = nil
		}
		t.mu.Unlock()
	}
	answer, err := d.asker.ask(d.open, b.question(), false)
	if errors.Is(err, errUnanswered) || !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, u := range b.keys {
		t.accept(u)
	}
}

func (b *batch) question() string {
	var lines []string
	for _, u := range b.keys {
		name := knownhosts.Normalize(u.verifier.name)
		if alias := u.verifier.settings.alias; alias != u.verifier.settings.host {
			name = alias + " " + name
		}
		lines = append(lines, fmt.Sprintf("  %s %s %s\n", name, strings.TrimPrefix(u.key.Type(), "ssh-"), ssh.FingerprintSHA256(u.key)))
	}
	slices.Sort(lines)
	if lines = slices.Compact(lines); len(lines) == 1 {
		return "This host's key is not in known_hosts:\n" + lines[0] + "Trust it? (yes/no)"
	}
	return fmt.Sprintf("These hosts' keys are not in known_hosts:\n%sTrust all %d? (yes/no)", strings.Join(lines, ""), len(lines))
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
