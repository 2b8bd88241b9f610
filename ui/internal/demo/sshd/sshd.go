// Package sshd is the SSH server of simulated nodes: their keys, their ports on
// loopback, and the protocol as far as a command or a forwarded connection.
package sshd

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"net"
	"sync"

	"golang.org/x/crypto/ssh"
)

// Key is a user's or a host's key.
type Key struct {
	ssh.Signer
	// PEM is the content of its identity file.
	PEM []byte
}

// NewKey makes an Ed25519 key.
func NewKey() (Key, error) {
	_, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return Key{}, err
	}
	block, err := ssh.MarshalPrivateKey(private, "")
	if err != nil {
		return Key{}, err
	}
	signer, err := ssh.NewSignerFromKey(private)
	return Key{signer, pem.EncodeToMemory(block)}, err
}

// Config is that of a server which has the host's key, and lets in only the user's.
func Config(host, user Key) *ssh.ServerConfig {
	authorized := user.PublicKey().Marshal()
	config := &ssh.ServerConfig{PublicKeyCallback: func(_ ssh.ConnMetadata, offered ssh.PublicKey) (*ssh.Permissions, error) {
		if !bytes.Equal(offered.Marshal(), authorized) {
			return nil, errors.New("unknown key")
		}
		return &ssh.Permissions{}, nil
	}}
	config.AddHostKey(host.Signer)
	return config
}

// Listen serves a free loopback port among the workers, until ctx ends. That also closes every connection.
func Listen(ctx context.Context, workers *sync.WaitGroup, serve func(net.Conn)) (*net.TCPAddr, error) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { listener.Close() })
	workers.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			workers.Go(func() {
				defer conn.Close()
				defer context.AfterFunc(ctx, func() { conn.Close() })()
				serve(conn)
			})
		}
	})
	return listener.Addr().(*net.TCPAddr), nil
}

// Node is what answers behind the server. Its contexts end when the client has gone.
type Node interface {
	// Exec runs a session's command, and closes the channel.
	Exec(ctx context.Context, command string, channel ssh.Channel)
	// Forward accepts and serves a direct-tcpip channel, or rejects it.
	Forward(ctx context.Context, offer ssh.NewChannel)
}

// Serve serves a connection from [Listen], and returns when it has ended and its commands are gone.
func Serve(ctx context.Context, conn net.Conn, config *ssh.ServerConfig, node Node) {
	_, offers, requests, err := ssh.NewServerConn(conn, config)
	if err != nil {
		return
	}
	var workers sync.WaitGroup
	defer workers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	workers.Go(func() { ssh.DiscardRequests(requests) })
	for offer := range offers {
		switch offer.ChannelType() {
		case "session":
			workers.Go(func() { session(ctx, offer, node) })
		case "direct-tcpip":
			workers.Go(func() { node.Forward(ctx, offer) })
		default:
			_ = offer.Reject(ssh.UnknownChannelType, "unknown channel type")
		}
	}
}

func session(ctx context.Context, offer ssh.NewChannel, node Node) {
	channel, requests, err := offer.Accept()
	if err != nil {
		return
	}
	var process sync.WaitGroup
	defer process.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	started := false
	for request := range requests {
		var exec struct{ Command string }
		ok := !started && request.Type == "exec" && ssh.Unmarshal(request.Payload, &exec) == nil
		_ = request.Reply(ok, nil) // a failure ends the requests
		if ok {
			started = true
			process.Go(func() { node.Exec(ctx, exec.Command, channel) })
		}
	}
}
