package sshx

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
)

// verifier checks one connection's host key against known_hosts.
type verifier struct {
	settings *settings
	trust    *trust
	name     string // host:port, as known_hosts is searched
	known    *knownFiles
	accepted ssh.PublicKey // later key exchanges must present it again
}

func newVerifier(s *settings, trust *trust) (*verifier, error) {
	v := &verifier{settings: s, trust: trust, name: s.address()}
	if s.hostKeyAlias != "" {
		v.name = net.JoinHostPort(s.hostKeyAlias, "22") // ssh stores an alias without a port
	}
	return v, v.load()
}

func (v *verifier) load() error {
	v.trust.mu.Lock() // a line that is being added must not be read by half
	defer v.trust.mu.Unlock()
	files := slices.DeleteFunc(slices.Concat(v.settings.userKnownHosts, v.settings.globalKnownHosts), func(path string) bool {
		_, err := os.Stat(path)
		return errors.Is(err, fs.ErrNotExist)
	})
	known, err := v.trust.parse(files)
	if err != nil {
		return permanent("cannot read known_hosts (%v); repair the file", err)
	}
	v.known = known
	return nil
}

// knownFiles is some known_hosts files as they were last parsed.
type knownFiles struct {
	contents [][]byte
	check    ssh.HostKeyCallback
	// authorities holds the lines marked @cert-authority, which knownhosts does not report.
	authorities map[fileLine]bool
}

type fileLine struct {
	path   string
	number int
}

// parse shares its result among logins while the files say the same, for they have a line for each node. mu must be held.
func (t *trust) parse(files []string) (_ *knownFiles, err error) {
	now := &knownFiles{contents: make([][]byte, len(files)), authorities: map[fileLine]bool{}}
	for i, path := range files {
		if now.contents[i], err = os.ReadFile(path); err != nil {
			return nil, err
		}
	}
	key := strings.Join(files, "\x00")
	if last, ok := t.parsed[key]; ok && slices.EqualFunc(last.contents, now.contents, bytes.Equal) {
		return last, nil
	}
	if now.check, err = knownhosts.New(files...); err != nil {
		return nil, err
	}
	for i, path := range files {
		for n, line := range bytes.Split(now.contents[i], []byte("\n")) {
			if bytes.HasPrefix(bytes.TrimSpace(line), []byte("@cert-authority")) {
				now.authorities[fileLine{path, n + 1}] = true
			}
		}
	}
	t.parsed[key] = now
	return now, nil
}

// check looks a key up. It passes no remote address: ssh's CheckHostIP is off by default, and a proxy has none.
func (v *verifier) check(name string, key ssh.PublicKey) error {
	return v.known.check(name, &net.TCPAddr{}, key)
}

// entries returns the host keys and the certificate authorities listed for name.
func (v *verifier) entries(name string) (keys, authorities []knownhosts.KnownKey) {
	// knownhosts lists its entries only in the error for a key that matches none.
	nobody, _ := ssh.NewPublicKey(make(ed25519.PublicKey, ed25519.PublicKeySize))
	mismatch, ok := errors.AsType[*knownhosts.KeyError](v.check(name, nobody))
	if !ok {
		return nil, nil
	}
	for _, entry := range mismatch.Want {
		if v.known.authorities[fileLine{entry.Filename, entry.Line}] {
			authorities = append(authorities, entry)
		} else {
			keys = append(keys, entry)
		}
	}
	return keys, authorities
}

// portless is the name that ssh falls back to when nothing is known for host and port.
func (v *verifier) portless() string {
	host, _, _ := net.SplitHostPort(v.name)
	return net.JoinHostPort(host, "22")
}

// algorithms puts the types of the known keys first. A server has several keys
// and presents the one that the client prefers, so any other order can make a
// known host look changed.
func (v *verifier) algorithms() []string {
	keys, authorities := v.entries(v.name)
	if len(keys)+len(authorities) == 0 {
		keys, authorities = v.entries(v.portless())
	}
	var algorithms []string
	if len(authorities) > 0 {
		algorithms = slices.DeleteFunc(ssh.SupportedAlgorithms().HostKeys, func(name string) bool {
			return !strings.Contains(name, "-cert-")
		})
	}
	for _, entry := range keys {
		if entry.Key.Type() == ssh.KeyAlgoRSA {
			algorithms = append(algorithms, ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256)
		}
		algorithms = append(algorithms, entry.Key.Type())
	}
	return append(algorithms, ssh.KeyAlgoED25519, ssh.KeyAlgoECDSA256, ssh.KeyAlgoECDSA384,
		ssh.KeyAlgoECDSA521, ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256)
}

// verify is the connection's ssh.HostKeyCallback.
func (v *verifier) verify(_ string, _ net.Addr, key ssh.PublicKey) error {
	if v.accepted != nil {
		if !sameKey(v.accepted, key) {
			return permanent("host key changed while connected; check the node's identity")
		}
		return nil
	}
	if err := v.judge(key); err != nil {
		return err
	}
	v.accepted, v.known = key, nil // the connection must not keep a parse that new keys have outdated
	return nil
}

func (v *verifier) judge(key ssh.PublicKey) error {
	if certificate, ok := key.(*ssh.Certificate); ok {
		err := v.check(v.name, key)
		if err == nil || v.check(v.portless(), key) == nil {
			return nil
		}
		if v.check(v.name, certificate.Key) == nil {
			return nil
		}
		return permanent("host certificate refused (%s); have it signed again", lastLine(err.Error()))
	}
	err := v.check(v.name, key)
	if err == nil {
		return nil
	}
	fingerprint := ssh.FingerprintSHA256(key)
	if revoked, ok := errors.AsType[*knownhosts.RevokedError](err); ok {
		return permanent("host key revoked (%s) in %s; give the node a new key", fingerprint, revoked.Revoked.Filename)
	}
	if keys, _ := v.entries(v.name); len(keys) > 0 {
		return permanent("host key changed (now %s); if the node was rebuilt, run: ssh-keygen -R '%s' -f %s",
			fingerprint, knownhosts.Normalize(v.name), quotePath(keys[0].Filename))
	}
	if v.check(v.portless(), key) == nil {
		return nil
	}
	return v.judgeUnknown(&unknownKey{v, key})
}

func (v *verifier) judgeUnknown(u *unknownKey) error {
	v.trust.mu.Lock()
	defer v.trust.mu.Unlock()
	switch s := v.settings; {
	case s.refuseNewKeys:
	case s.acceptNewKeys, v.trust.accepted[u.id()]:
		v.trust.accept(u)
		return nil
	case s.mayAsk:
		return u
	}
	return permanent("%v", u)
}

// record appends key to the first of the user's known_hosts files.
func (v *verifier) record(key ssh.PublicKey) error {
	files := v.settings.userKnownHosts
	if len(files) == 0 || files[0] == "/dev/null" { // also written on Windows, which has no such file
		return nil
	}
	name := knownhosts.Normalize(v.name)
	if v.settings.hashKnownHosts {
		name = knownhosts.HashHostname(name)
	}
	line := name + " " + string(ssh.MarshalAuthorizedKey(key))
	if old, _ := os.ReadFile(files[0]); len(old) > 0 && old[len(old)-1] != '\n' {
		line = "\n" + line
	}
	if err := os.MkdirAll(filepath.Dir(files[0]), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(files[0], os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(line)
	return errors.Join(err, f.Close())
}
