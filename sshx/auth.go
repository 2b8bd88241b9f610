package sshx

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
)

// keyring gathers the keys for one login, and remembers enough to explain a refusal.
type keyring struct {
	settings *settings
	agent    net.Conn
	asked    bool  // the server accepts public keys
	offered  int   // how many keys it was given
	unusable error // about the first key file that could not be used
}

// signers returns the keys in the order to offer them, which matters because
// sshd hangs up after six. The target's own key comes first. The rest follow
// as in ssh: configured keys in the agent, other agent keys, then key files.
func (k *keyring) signers(ctx context.Context) []ssh.Signer {
	s := k.settings
	inAgent := k.agentSigners(ctx)
	var ordered, onDisk []ssh.Signer
	if s.targetKey != "" {
		signer, err := loadKey(s.targetKey, inAgent)
		if k.unusable = explainKey(s.targetKey, err); err == nil {
			ordered = append(ordered, signer)
		}
	}
	for _, path := range s.identityFiles {
		signer, err := loadKey(path, inAgent)
		switch {
		case err == nil && indexOfKey(inAgent, signer.PublicKey()) >= 0:
			ordered = append(ordered, signer)
		case err == nil:
			onDisk = append(onDisk, signer)
		case k.unusable == nil && !errors.Is(err, fs.ErrNotExist): // most default keys are absent
			k.unusable = explainKey(path, err)
		}
	}
	if !s.identitiesOnly {
		ordered = append(ordered, inAgent...)
	}
	var unique []ssh.Signer
	for _, signer := range append(ordered, onDisk...) {
		if indexOfKey(unique, signer.PublicKey()) < 0 {
			unique = append(unique, signer)
		}
	}
	k.asked, k.offered = true, len(unique)
	return unique
}

// agentSigners treats an agent that cannot be reached as empty, as ssh does.
func (k *keyring) agentSigners(ctx context.Context) []ssh.Signer {
	if k.settings.agentSocket == "" {
		return nil
	}
	k.close()
	conn, err := new(net.Dialer).DialContext(ctx, "unix", k.settings.agentSocket)
	if err != nil {
		return nil
	}
	k.agent = conn
	context.AfterFunc(ctx, func() { _ = conn.Close() }) // a hung agent must not outlast the login
	signers, _ := agent.NewClient(conn).Signers()
	return signers
}

func (k *keyring) close() {
	if k.agent != nil {
		_ = k.agent.Close()
	}
}

// refusal explains why the server let nothing in.
func (k *keyring) refusal() error {
	switch user := k.settings.user; {
	case !k.asked:
		return permanent("sshd takes no keys, and passwords are not supported; enable PubkeyAuthentication")
	case k.unusable != nil:
		return k.unusable
	case k.offered == 0:
		return permanent("no key to log in as %s; ssh-add one or set IdentityFile", user)
	default:
		return permanent("login refused for %s; check the user name and key", user)
	}
}

// loadKey returns a signer for the key at path. The agent's copy serves when the
// file is encrypted, lives on a security key, or holds only the public half.
func loadKey(path string, inAgent []ssh.Signer) (ssh.Signer, error) {
	data, err := os.ReadFile(path)
	var public ssh.PublicKey
	if err == nil {
		var signer ssh.Signer
		if signer, err = ssh.ParsePrivateKey(data); err == nil {
			return signer, nil
		}
		if encrypted, ok := errors.AsType[*ssh.PassphraseMissingError](err); ok {
			public = encrypted.PublicKey
		}
	}
	for _, candidate := range []string{path, path + ".pub"} {
		if public == nil {
			public = readPublicKey(candidate)
		}
	}
	if public != nil {
		if i := indexOfKey(inAgent, public); i >= 0 {
			return inAgent[i], nil
		}
	}
	return nil, err
}

// readPublicKey returns nil unless path holds a public key.
func readPublicKey(path string) ssh.PublicKey {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	key, _, _, _, _ := ssh.ParseAuthorizedKey(data)
	return key
}

func explainKey(path string, err error) error {
	var encrypted *ssh.PassphraseMissingError
	switch name := filepath.Base(path); {
	case err == nil:
		return nil
	case errors.As(err, &encrypted):
		return permanent("key %s is encrypted; run: ssh-add %s", name, quotePath(path))
	case errors.Is(err, fs.ErrNotExist):
		return permanent("key %s is missing; correct the path %s", name, path)
	case errors.Is(err, fs.ErrPermission):
		return permanent("key %s is not readable; check the owner of %s", name, path)
	default:
		return permanent("key %s is not a usable private key; try: ssh-add %s", name, quotePath(path))
	}
}

func indexOfKey(signers []ssh.Signer, key ssh.PublicKey) int {
	return slices.IndexFunc(signers, func(s ssh.Signer) bool { return sameKey(s.PublicKey(), key) })
}

func sameKey(a, b ssh.PublicKey) bool { return bytes.Equal(a.Marshal(), b.Marshal()) }
