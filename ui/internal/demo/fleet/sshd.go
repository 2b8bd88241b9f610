package main

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
)

type node struct {
	name     string
	original *original
	journal  *journal
}

const sshConfig = `User root
IdentityFile "%s"
IdentitiesOnly yes
UserKnownHostsFile "%s"
GlobalKnownHostsFile /dev/null
StrictHostKeyChecking yes
`

// listen gives each node a port, and writes the files that reach them. One key serves the hosts and the user.
func listen(ctx context.Context, workers *sync.WaitGroup, nodes []*node, dir string) error {
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	signer, err := ssh.NewSignerFromKey(key)
	if err != nil {
		return err
	}
	block, err := ssh.MarshalPrivateKey(key, "")
	if err != nil {
		return err
	}
	config := &ssh.ServerConfig{PublicKeyCallback: func(_ ssh.ConnMetadata, offered ssh.PublicKey) (*ssh.Permissions, error) {
		if !bytes.Equal(offered.Marshal(), signer.PublicKey().Marshal()) {
			return nil, errors.New("unknown key")
		}
		return &ssh.Permissions{}, nil
	}}
	config.AddHostKey(signer)

	var hosts, known bytes.Buffer
	groups, group := map[string]string{"control-plane": "kube_control_plane", "worker": "kube_node"}, ""
	for _, n := range nodes {
		listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return err
		}
		context.AfterFunc(ctx, func() { listener.Close() })
		workers.Go(func() {
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				workers.Go(func() { n.serve(ctx, conn, config) })
			}
		})
		if own := groups[n.original.Role]; own != group {
			group = own
			fmt.Fprintf(&hosts, "[%s]\n", group)
		}
		fmt.Fprintf(&hosts, "%s ansible_host=127.0.0.1 ansible_port=%d\n", n.name, listener.Addr().(*net.TCPAddr).Port)
		fmt.Fprintln(&known, knownhosts.Line([]string{listener.Addr().String()}, signer.PublicKey()))
	}
	keyFile, knownFile := filepath.Join(dir, "id_ed25519"), filepath.Join(dir, "known_hosts")
	return errors.Join(
		os.WriteFile(keyFile, pem.EncodeToMemory(block), 0o600),
		os.WriteFile(knownFile, known.Bytes(), 0o600),
		os.WriteFile(filepath.Join(dir, "hosts.ini"), hosts.Bytes(), 0o600),
		os.WriteFile(filepath.Join(dir, "ssh_config"), fmt.Appendf(nil, sshConfig, filepath.ToSlash(keyFile), filepath.ToSlash(knownFile)), 0o600),
	)
}

func (n *node) serve(ctx context.Context, conn net.Conn, config *ssh.ServerConfig) {
	var workers sync.WaitGroup
	defer workers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { conn.Close() })
	_, offers, requests, err := ssh.NewServerConn(conn, config)
	if err != nil {
		return
	}
	workers.Go(func() { ssh.DiscardRequests(requests) })
	for offer := range offers {
		if offer.ChannelType() == "session" {
			workers.Go(func() { n.session(ctx, offer) })
		} else {
			workers.Go(func() { n.original.Forward(ctx, offer) })
		}
	}
}

// session takes any command for sh.
func (n *node) session(ctx context.Context, offer ssh.NewChannel) {
	channel, requests, err := offer.Accept()
	if err != nil {
		return
	}
	var process sync.WaitGroup
	defer process.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	process.Go(func() {
		_ = n.shell(ctx, channel) // it ends only with the channel
		channel.Close()
	})
	for request := range requests {
		_ = request.Reply(request.Type == "exec", nil) // a failure ends the requests
	}
}
