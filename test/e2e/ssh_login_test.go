//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestSSHLogins(t *testing.T) {
	nodes := boot(t, 3)
	nodes.setPasswords()
	nodes.run("bastion", testBastion)
	nodes.run("MaxStartups", testMaxStartups)
	nodes.run("config", testSSHConfig)
	nodes.run("keys", testKeys)
	nodes.run("certificates", testCertificates)
	nodes.run("host keys", testHostKeys)
	nodes.run("passwords", testPasswords)
	nodes.run("console", testPromptsInTheConsole)
}

// logged counts the lines of a node's journal that have a text.
func (l *lab) logged(node, text string) int {
	return strings.Count(l.sh(node, "journalctl --sync; journalctl -o cat"), text)
}

// aliases returns an inventory of n names for node1, and the ssh settings that they need.
func (l *lab) aliases(n int) (inventory, settings string) {
	return l.localFile("hosts", fmt.Sprintf("alias[1:%d]\n", n)), "Host alias*\n HostName 10.77.0.11\n"
}

func testBastion(t *testing.T, lab *lab) {
	inventory, settings := lab.aliases(14)
	lab.sshd("node1", "AllowUsers *@10.77.0.12")
	lab.only("node1").misses("", "login refused for ops")
	before := [2]int{lab.logged("node2", "Accepted "), lab.logged("node3", "Accepted ")}
	lab.only().readsAll(settings, "-i", inventory, "--jump", "node3,node2")
	if after := [2]int{lab.logged("node2", "Accepted ") - 1, lab.logged("node3", "Accepted ") - 1}; after != before {
		t.Errorf("logins to the jump hosts rose from %v to one more than %v, want one each", before, after)
	}
	lab.only("node1").readsAll("Host node1\n ProxyJump node2")
	lab.only().readsAll(settings+" ProxyCommand ssh -F "+labPath("run", "ssh_config")+" -W %h:%p node2", "-i", inventory)
	lab.only().readsAll("", "-i", lab.localFile("hosts.ini", "[all]\nnode1 ansible_ssh_common_args='-o ProxyJump=ops@node2'\n"))
}

func testMaxStartups(t *testing.T, lab *lab) {
	inventory, settings := lab.aliases(8)
	lab.sshd("node1", "MaxStartups 2")
	lab.only().readsAll(settings, "-i", inventory)
	if lab.logged("node1", "drop connection #") == 0 {
		t.Error("sshd dropped no connection, so this shows nothing")
	}
}

func testSSHConfig(_ *testing.T, lab *lab) {
	lab.exec("node1", "ip", "addr", "add", "fd77::11/64", "dev", "eth0", "nodad")
	lab.exec("lab", "ip", "addr", "add", "fd77::1/64", "dev", "br0", "nodad")
	lab.only("[fd77::11]:22").readsAll("HostKeyAlias node1")
	lab.only("1").readsAll("Match originalhost 1 exec true\n HostName 10.77.0.1%h")
	lab.readsAll("User nobody", "--user", "root")
	lab.only("node1").misses("Port 2222", "node1 ssh: connection refused on port 2222; check that sshd is running")
}

// newKey makes a key pair, and returns the private half's path.
func (l *lab) newKey(options ...string) string {
	path := filepath.Join(l.t.TempDir(), "key")
	l.local("ssh-keygen", append([]string{"-q", "-N", "", "-f", path}, options...)...)
	return path
}

// takesOnly makes every node take one key, in the place of the lab's.
func (l *lab) takesOnly(key string) {
	for _, node := range l.nodes {
		l.place(node, "/home/ops/.ssh/authorized_keys", l.readLocal(key+".pub"))
	}
}

func testKeys(t *testing.T, lab *lab) {
	key := lab.newKey("-t", "rsa", "-b", "2048")
	lab.takesOnly(key)
	lab.misses("", "login refused for ops")
	lab.readsAll("", "--identity", key)

	socket := filepath.Join(t.TempDir(), "a")
	agent := exec.Command("ssh-agent", "-D", "-a", socket)
	if err := agent.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = agent.Process.Kill(), agent.Wait() }()
	lab.eventually("the agent", func() bool { _, err := os.Stat(socket); return err == nil })
	lab.local("env", "SSH_AUTH_SOCK="+socket, "ssh-add", key)
	lab.readsAll("IdentitiesOnly no\nIdentityAgent " + socket)

	lab.local("ssh-keygen", "-p", "-P", "", "-N", opsPassword, "-f", key)
	lab.misses("IdentityFile "+key, "key key is encrypted")
	lab.answering(lab.onTerminal("IdentityFile "+key, "scan"), "Passphrase for", "wrong", "not accepted", opsPassword)
}

func testCertificates(_ *testing.T, lab *lab) {
	authority, key, node := lab.newKey("-t", "ed25519"), lab.newKey("-t", "ecdsa"), lab.only("node1")
	hostKey := lab.localFile("host.pub", lab.sh("node1", "cat /etc/ssh/ssh_host_ed25519_key.pub"))
	lab.local("ssh-keygen", "-s", authority, "-I", "user", "-n", "ops", key+".pub")
	lab.local("ssh-keygen", "-s", authority, "-I", "host", "-h", "-n", "10.77.0.11", hostKey)
	lab.place("node1", "/etc/ssh/authority.pub", lab.readLocal(authority+".pub"))
	lab.place("node1", "/etc/ssh/host-cert.pub", lab.readLocal(strings.TrimSuffix(hostKey, ".pub")+"-cert.pub"))
	lab.sshd("node1", "AuthorizedKeysFile none\nTrustedUserCAKeys /etc/ssh/authority.pub\nHostCertificate /etc/ssh/host-cert.pub")
	known := "UserKnownHostsFile " + lab.localFile("known", "@cert-authority 10.77.* "+lab.readLocal(authority+".pub"))
	node.misses(known, "login refused")
	node.readsAll(known + "\nIdentityFile " + key)
}

func testHostKeys(t *testing.T, lab *lab) {
	known := lab.localFile("known", "")
	settings := "HashKnownHosts yes\nUserKnownHostsFile " + known
	lab.misses("BatchMode no\n"+settings, "unknown host key (SHA256:")
	scan := lab.onTerminal(settings, "scan")
	scan.WaitFor(strings.Fields(lab.sh("node2", "ssh-keygen -lf /etc/ssh/ssh_host_ed25519_key.pub"))[1])
	lab.answering(scan, "Trust all 3?", "yes")
	if lines := lab.readLocal(known); strings.Count(lines, "|1|") != 3 {
		t.Errorf("known_hosts holds:\n%s", lines)
	}
	lab.readsAll(settings)
	lab.exec("lab", "ssh", "-F", lab.sshConfig(settings), "node1", "true")
	lab.readsAll("StrictHostKeyChecking accept-new\nUserKnownHostsFile " + lab.localFile("known", ""))
	lab.only("node1").misses("StrictHostKeyChecking no\nHostKeyAlias node2", "host key changed")
}

func testPasswords(t *testing.T, lab *lab) {
	lab.sshd("node1", "AuthenticationMethods password\nPasswordAuthentication yes")
	lab.sshd("node2", "AuthenticationMethods keyboard-interactive\nKbdInteractiveAuthentication yes")
	lab.sshd("node3", "AuthenticationMethods publickey,keyboard-interactive\nKbdInteractiveAuthentication yes")
	lab.place("node1", "/etc/sudoers.d/ops", "ops ALL=(ALL) ALL")
	lab.misses("BatchMode no", "sshd wants a password or code for ops")
	lab.answering(lab.onTerminal("", "scan"), "Password for ops@", "wrong", "not accepted", opsPassword)
	failures := 0
	for _, node := range lab.nodes {
		failures += lab.logged(node, "pam_unix(sshd:auth): authentication failure")
		if lab.logged(node, "s3cret") > 0 {
			t.Errorf("the password is in the journal of %s", node)
		}
	}
	if failures != 1 {
		t.Errorf("one mistake made %d failed logins", failures)
	}

	scan := lab.onTerminal("", "scan")
	scan.WaitFor("Password for")
	if scan.Press("\x03"); scan.WaitExit() != 2 {
		t.Errorf("Ctrl-C at a question:\n%s", scan.Screen())
	}
	scan = lab.onTerminal("", "scan", "--timeout", "3s")
	if scan.Patience = 15 * time.Second; scan.WaitExit() != 3 {
		t.Errorf("with nobody to answer:\n%s", scan.Screen())
	}
}

func testPromptsInTheConsole(t *testing.T, lab *lab) {
	for _, node := range lab.nodes {
		lab.place(node, "/etc/sudoers.d/ops", "ops ALL=(ALL) ALL")
	}
	console := lab.onTerminal("UserKnownHostsFile " + lab.localFile("known", ""))
	console.WaitFor("Trust all 3?")
	console.Press("yes", "\r")
	console.WaitFor("sudo password for ops")
	if console.Press(opsPassword); strings.Contains(console.Screen(), "s3cret") {
		t.Errorf("the password shows:\n%s", console.Screen())
	}
	console.Press("\r")
	console.WaitFor("SSH 3/3")
	if console.Press("q"); console.WaitExit() != 0 {
		t.Error(console.Screen())
	}
}
