package demo

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"

	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/kbtui/kbtui/ui/internal/demo/machine"
	"github.com/kbtui/kbtui/ui/internal/demo/sshd"
)

const hostEntry = `Host %s
  HostName 127.0.0.1
  Port %d
  User ubuntu
  IdentityFile "%s"
  IdentitiesOnly yes
  UserKnownHostsFile "%s"
  StrictHostKeyChecking yes

`

// serveSSH starts each node's sshd, and writes the key, known hosts and configuration that reach them.
func (c *Cluster) serveSSH(ctx context.Context) error {
	user, err := sshd.NewKey()
	if err != nil {
		return err
	}
	keyFile, knownFile := filepath.Join(c.dir, "id_ed25519"), filepath.Join(c.dir, "known_hosts")
	var config, known bytes.Buffer
	for _, host := range c.world.Hosts() {
		if host.Role == "" {
			continue
		}
		hostKey, err := sshd.NewKey()
		if err != nil {
			return err
		}
		server := sshd.Config(hostKey, user)
		address, err := sshd.Listen(ctx, &c.workers, func(conn net.Conn) { host.ServeSSH(ctx, conn, server) })
		if err != nil {
			return err
		}
		c.Hosts = append(c.Hosts, Host{host.Name, host.Role})
		fmt.Fprintln(&known, knownhosts.Line([]string{address.String()}, hostKey.PublicKey()))
		fmt.Fprintf(&config, hostEntry, host.Name, address.Port, filepath.ToSlash(keyFile), filepath.ToSlash(knownFile))
	}
	c.SSHConfig = filepath.Join(c.dir, "ssh_config")
	return errors.Join(
		os.WriteFile(keyFile, user.PEM, 0o600),
		os.WriteFile(knownFile, known.Bytes(), 0o600),
		os.WriteFile(c.SSHConfig, config.Bytes(), 0o600),
	)
}

// serveProxy lets the operator's kubeconfig keep the cluster's own address: its
// proxy-url leads into the simulated network, and nowhere else.
func (c *Cluster) serveProxy(ctx context.Context) error {
	address, err := sshd.Listen(ctx, &c.workers, func(conn net.Conn) {
		request, err := http.ReadRequest(bufio.NewReader(conn))
		if err != nil || request.Method != http.MethodConnect {
			return
		}
		far, err := c.world.Dial(ctx, request.Host)
		if err != nil {
			// Go's client makes the status text its error.
			fmt.Fprintf(conn, "HTTP/1.1 502 %s\r\n\r\n", err)
			return
		}
		fmt.Fprint(conn, "HTTP/1.1 200 OK\r\n\r\n")
		machine.Splice(conn, far)
	})
	if err != nil {
		return err
	}
	c.Kubeconfig = filepath.Join(c.dir, "kubeconfig")
	return os.WriteFile(c.Kubeconfig, []byte(c.world.Kubeconfig("http://"+address.String())), 0o600)
}
