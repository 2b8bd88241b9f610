package sshx

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
)

// keyring gathers the keys for one login.
type keyring struct {
	settings *settings
	// unlock decrypts a key file. It is nil where nobody can be asked.
	unlock func(path string, data []byte) (ssh.Signer, error)

	agent    net.Conn
	inAgent  []ssh.Signer
	unusable error // about the first key that could not be used
	// sealed are encrypted files whose public half is unknown. They come last,
	// because offering one takes its passphrase.
	sealed []*lockedKey
}

// signers returns the keys in the order to offer them, which matters because
// sshd hangs up after six. Certificates and the target's own key come first. The
// rest follow as in ssh: configured keys in the agent, other agent keys, then key files.
func (k *keyring) signers(ctx context.Context) []ssh.Signer {
	s := k.settings
	k.inAgent = k.agentSigners(ctx)
	var ordered, onDisk []ssh.Signer
	if s.targetKey != "" {
		signer, err := k.load(s.targetKey)
		if k.unusable = explainKey(s.targetKey, err); signer != nil {
			ordered = append(ordered, signer)
		}
	}
	for _, path := range s.identityFiles {
		signer, err := k.load(path)
		switch {
		case signer != nil && indexOfKey(k.inAgent, signer.PublicKey()) >= 0:
			ordered = append(ordered, signer)
		case signer != nil:
			onDisk = append(onDisk, signer)
		case k.unusable == nil && !errors.Is(err, fs.ErrNotExist): // most default keys are absent
			k.unusable = explainKey(path, err)
		}
	}
	if !s.identitiesOnly {
		ordered = append(ordered, k.inAgent...)
	}
	var unique []ssh.Signer
	for _, signer := range slices.Concat(k.certified(slices.Concat(k.inAgent, ordered, onDisk)), ordered, onDisk) {
		if indexOfKey(unique, signer.PublicKey()) < 0 {
			unique = append(unique, signer)
		}
	}
	return unique
}

// certified pairs each CertificateFile, and each KEY-cert.pub, with its key.
func (k *keyring) certified(keys []ssh.Signer) (signers []ssh.Signer) {
	paths := slices.Clone(k.settings.certificateFiles)
	for _, path := range append([]string{k.settings.targetKey}, k.settings.identityFiles...) {
		if path != "" {
			paths = append(paths, path+"-cert.pub")
		}
	}
	for _, path := range paths {
		certificate, ok := readPublicKey(path).(*ssh.Certificate)
		if !ok {
			continue
		}
		// The node's clock decides, so it is offered all the same.
		if certificate.ValidBefore < uint64(time.Now().Unix()) {
			k.unusable = permanent("certificate %s has expired; have it signed again", filepath.Base(path))
		}
		if i := indexOfKey(keys, certificate.Key); i >= 0 {
			if signer, err := ssh.NewCertSigner(certificate, keys[i]); err == nil {
				signers = append(signers, signer)
			}
		}
	}
	return signers
}

// agentSigners treats an agent that cannot be reached as empty, as ssh does.
func (k *keyring) agentSigners(ctx context.Context) []ssh.Signer {
	if k.settings.agentSocket == "" {
		return nil
	}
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

// load returns a signer for the key at path, or nil. The agent's copy serves when
// the file is encrypted, lives on a security key, or holds only the public half.
func (k *keyring) load(path string) (ssh.Signer, error) {
	data, err := os.ReadFile(path)
	if err == nil {
		var signer ssh.Signer
		if signer, err = ssh.ParsePrivateKey(data); err == nil {
			return signer, nil
		}
	}
	var public ssh.PublicKey
	encrypted, isEncrypted := errors.AsType[*ssh.PassphraseMissingError](err)
	if isEncrypted {
		public = encrypted.PublicKey
	}
	for _, candidate := range []string{path, path + ".pub"} {
		if public == nil {
			public = readPublicKey(candidate)
		}
	}
	if public != nil {
		if i := indexOfKey(k.inAgent, public); i >= 0 {
			return k.inAgent[i], nil
		}
	}
	if !isEncrypted || k.unlock == nil {
		return nil, err
	}
	locked := &lockedKey{public: public, open: func() (ssh.Signer, error) {
		signer, unlockErr := k.unlock(path, data)
		if unlockErr != nil {
			k.unusable = explainKey(path, err)
		}
		return signer, unlockErr
	}}
	if public == nil {
		k.sealed = append(k.sealed, locked)
		return nil, nil
	}
	return locked, nil
}

// lockedKey asks for its passphrase only once a server has agreed to the public half.
type lockedKey struct {
	public ssh.PublicKey
	open   func() (ssh.Signer, error)
}

func (l *lockedKey) PublicKey() ssh.PublicKey { return l.public }

func (l *lockedKey) Sign(rand io.Reader, data []byte) (*ssh.Signature, error) {
	return l.SignWithAlgorithm(rand, data, "")
}

func (l *lockedKey) SignWithAlgorithm(rand io.Reader, data []byte, algorithm string) (*ssh.Signature, error) {
	signer, err := l.open()
	if err != nil {
		return nil, err
	}
	if choosing, ok := signer.(ssh.AlgorithmSigner); ok {
		return choosing.SignWithAlgorithm(rand, data, algorithm)
	}
	return signer.Sign(rand, data)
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
