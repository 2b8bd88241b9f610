//go:build e2e

package e2e

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kbtui/kbtui/sshx"
	"github.com/kbtui/kbtui/test/internal/term"
)

const (
	sudoersFile = "/etc/sudoers.d/ops"
	// strictSudo needs a terminal and a password.
	strictSudo = "Defaults requiretty\nops ALL=(ALL) ALL"
)

func TestSSHNodes(t *testing.T) {
	node := boot(t, 2).only("node1")
	node.setPasswords()
	node.run("sudo refuses", testSudoRefuses)
	node.run("every byte passes sudo", testEveryBytePassesSudo)
	node.run("noisy login", testNoisyLogin)
	node.run("tcsh", testTcsh)
	node.run("MaxSessions", testMaxSessions)
	node.run("nothing is left", testNothingIsLeft)
	node.run("simulated journalctl", testSimulatedJournalctl)
	node.run("no journald", testNoJournald)
}

func testSudoRefuses(t *testing.T, node *lab) {
	for sudoers, want := range map[string]string{
		"":                                      "sudoers does not let ops run sh",
		"ops ALL=(ALL) NOPASSWD: /usr/bin/true": "sudoers does not let ops run sh",
		"ops elsewhere=(ALL) ALL":               "sudoers does not let ops run sh",
	} {
		node.run(sudoers, func(_ *testing.T, node *lab) {
			node.place("node1", sudoersFile, sudoers)
			node.lacksRoot(opsPassword, want)
		})
	}
	node.place("node1", sudoersFile, strictSudo)
	node.misses("", "sudo needs a password")
	node.misses("", "journal: nothing is readable without root")
	node.lacksRoot("wrong", "sudo refused the password")
	node.sshd("node1", "PermitTTY no")
	node.lacksRoot(opsPassword, "sudo requires a tty and sshd gives none")
	node.sh("node1", "mv /usr/bin/sudo /root/")
	t.Cleanup(func() { node.sh("node1", "mv /root/sudo /usr/bin/") })
	node.lacksRoot("", "sudo is not installed")
}

func (l *lab) dial(password string) *sshx.Conn {
	l.t.Helper()
	conn, err := l.dialer(password).Dial(l.t.Context(), sshx.Target{Address: l.nodes[0]})
	if err != nil {
		l.t.Fatal(err)
	}
	return conn
}

func (l *lab) lacksRoot(password, want string) {
	l.t.Helper()
	if why := l.dial(password).Unprivileged(); why == nil || !strings.HasPrefix(why.Error(), want) {
		l.t.Errorf("got %v, want %q", why, want)
	}
}

func testEveryBytePassesSudo(t *testing.T, node *lab) {
	t.Cleanup(func() { node.sh("node1", "ln -sf dash /bin/sh") })
	for _, c := range []struct{ sh, sudoers string }{
		{"dash", "ops ALL=(ALL) ALL"},
		{"dash", "Defaults requiretty\nops ALL=(ALL) NOPASSWD: ALL"},
		{"dash", strictSudo},
		{"bash", strictSudo},
		{"busybox", strictSudo},
		{"bash", "Defaults !use_pty, pwfeedback\n" + strictSudo},
	} {
		node.run(c.sh+" "+c.sudoers, func(_ *testing.T, node *lab) {
			node.sh("node1", "ln -sf "+c.sh+" /bin/sh")
			node.place("node1", sudoersFile, c.sudoers)
			node.echoesExactly(node.dial(opsPassword))
		})
	}
	node.place("node1", sudoersFile, strictSudo)
	// Whether a request follows close upon a stream differs from one session to the next.
	for _, sh := range append(slices.Repeat([]string{"bash"}, 8), "dash", "busybox") {
		node.sh("node1", "ln -sf "+sh+" /bin/sh")
		node.run("a session on "+sh, func(t *testing.T, node *lab) {
			session := node.watch(opsPassword)
			if session.follows("journal"); len(session.Snapshot().Gaps) > 0 || len(session.after("/var/log/cloud-init.log", "finished")) == 0 {
				t.Errorf("a session on a terminal has the gaps %v, or lacks cloud-init's log", session.Snapshot().Gaps)
			}
		})
		node.awaitNoCommands()
	}
	if node.logged("node1", "s3cret") > 0 {
		t.Error("the password is in the journal")
	}
}

// echoesExactly sends a root shell a long line, and then random bytes, and expects both back.
func (l *lab) echoesExactly(conn *sshx.Conn) {
	l.t.Helper()
	sh, err := conn.Shell(l.t.Context())
	if err != nil || conn.Unprivileged() != nil {
		l.t.Fatal(err, conn.Unprivileged())
	}
	defer sh.Close()
	exchange := func(send, want []byte) {
		var writer sync.WaitGroup
		writer.Go(func() { _, _ = sh.Write(send) }) // a failure shows in the reading
		got := make([]byte, len(want))
		if _, err := io.ReadFull(sh, got); err != nil || !bytes.Equal(got, want) {
			l.t.Fatalf("got %.80q, want %.80q: %v", got, want, err)
		}
		writer.Wait()
	}
	line, random := strings.Repeat("a\tb\r\x03\x04\x13", 3000), make([]byte, 1<<20)
	_, _ = rand.Read(random) // it cannot fail
	exchange(fmt.Appendf(nil, "id -u; printf '%%s\\n' '%s'; cat\n", line), []byte("0\n"+line+"\n"))
	exchange(random, random)
}

func testNoisyLogin(_ *testing.T, node *lab) {
	node.place("node1", "/etc/banner", "Authorised use only\n0")
	node.sshd("node1", "Banner /etc/banner")
	node.place("node1", "/home/ops/.bashrc", "echo 0; printf 'no newline'; echo 'sudo: noise' >&2; set -x")
	node.readsAll("")
	node.place("node1", sudoersFile, strictSudo)
	node.echoesExactly(node.dial(opsPassword))
}

func testTcsh(t *testing.T, node *lab) {
	tcsh, err := exec.LookPath("tcsh")
	if err != nil {
		t.Skip("the nodes borrow this machine's tcsh, and it has none")
	}
	install := exec.Command(scriptPath("lab.sh"), "exec", "node1", "sh", "-ec", "cat >/bin/tcsh; chmod +x /bin/tcsh; usermod -s /bin/tcsh ops")
	install.Stdin = strings.NewReader(node.readLocal(tcsh))
	if out, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	t.Cleanup(func() { node.sh("node1", "usermod -s /bin/bash ops") })
	node.readsAll("")
	node.place("node1", sudoersFile, strictSudo)
	node.echoesExactly(node.dial(opsPassword))
}

func testMaxSessions(_ *testing.T, node *lab) {
	for _, limit := range []string{"2", "1"} {
		node.run(limit, func(t *testing.T, node *lab) {
			node.sshd("node1", "MaxSessions "+limit)
			node.readsAll("")
			logins := node.logged("node1", "Accepted ")
			session := node.watch("")
			for range 3 {
				session.Refresh()
				session.follows("journal")
			}
			if gaps, more := session.Snapshot().Gaps, node.logged("node1", "Accepted ")-logins; len(gaps) > 0 || more != 1 {
				t.Errorf("%d logins, and the gaps %v", more, gaps)
			}
		})
	}
}

func testNothingIsLeft(_ *testing.T, node *lab) {
	for _, sudoers := range []string{"", "Defaults requiretty\n"} {
		for how, end := range map[string]func(*term.Terminal, *exec.Cmd){
			"quit":    func(console *term.Terminal, _ *exec.Cmd) { console.Press("q") },
			"Ctrl-C":  func(console *term.Terminal, _ *exec.Cmd) { console.Press("\x03") },
			"kill -9": func(_ *term.Terminal, kbtui *exec.Cmd) { _ = kbtui.Process.Kill() },
		} {
			node.run(sudoers+how, func(t *testing.T, node *lab) {
				node.place("node1", sudoersFile, sudoers+"ops ALL=(ALL) NOPASSWD: ALL")
				kbtui := node.kbtuiWith("")
				console := term.Start(t, kbtui, 80, 24)
				node.eventually("the journal to be followed", func() bool { return node.sh("node1", "pgrep -f '^journalctl.*--follow' || true") != "" })
				end(console, kbtui)
				console.WaitExit()
				node.awaitNoCommands()
			})
		}
	}
}

// awaitNoCommands waits until no SSH session has a process left on the first node.
func (l *lab) awaitNoCommands() {
	l.t.Helper()
	l.eventually("kbtui's processes to end", func() bool {
		return l.sh(l.nodes[0], `grep -ls '/session-.*\.scope' /proc/[0-9]*/cgroup || true; pgrep -x 'sshd-session|journalctl|sudo' || true`) == ""
	})
}

func testSimulatedJournalctl(_ *testing.T, node *lab) {
	standIn := func(node *lab, script string) {
		node.place("node1", "/usr/local/bin/journalctl", "#!/bin/sh\n"+script)
		node.sh("node1", "chmod +x /usr/local/bin/journalctl")
	}
	node.run("systemd 219", func(_ *testing.T, node *lab) {
		standIn(node, `for word; do case $word in --output-fields*|--grep*|--cursor-file*)
			echo "journalctl: unrecognized option '$word'" >&2; exit 1; esac; done; exec /usr/bin/journalctl "$@"`)
		node.readsAll("")
		node.watch("").follows("journal")
	})
	node.run("hung", func(_ *testing.T, node *lab) {
		standIn(node, "exec sleep 1000")
		node.misses("", "node1 logs: no answer before the time limit", "--timeout", "3s")
		node.awaitNoCommands()
	})
}

func testNoJournald(_ *testing.T, node *lab) {
	node.sh("node1", `mv /usr/bin/journalctl /root/; rm /dev/log; systemd-run busybox syslogd -n
		until [ -S /dev/log ] && [ -s /var/log/messages ]; do sleep 0.1; done`)
	defer node.sh("node1", "mv /root/journalctl /usr/bin/")
	node.readsAll("")
	node.watch("").follows("/var/log/messages")
}
