package sshx

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
)

// findPrivileges decides which command Shell will run. It fails only when the
// node gives no shell at all.
func (c *Conn) findPrivileges(ctx context.Context, timeout time.Duration) error {
	root, err := c.isRoot(ctx, loginShell, timeout)
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("logged in, but the shell hangs; check the node's load and disks")
	}
	if err != nil || root {
		return err
	}

	// sudo translates its messages.
	root, err = c.isRoot(ctx, "env LC_ALL=C "+sudoShell, timeout)
	exit, exited := errors.AsType[*earlyExit](err)
	switch {
	case root:
		c.shellCommand = sudoShell
	case ctx.Err() != nil:
		return ctx.Err()
	case c.alive.Err() != nil:
		return context.Cause(c.alive)
	case exited:
		c.unprivileged = sudoError(exit.said, c.client.User())
	case errors.Is(err, context.DeadlineExceeded):
		c.unprivileged = errors.New("sudo hangs; check that the node resolves its own name, or log in as root")
	case err == nil:
		c.unprivileged = errors.New("sudo does not give root; check runas_default in sudoers, or log in as root")
	default:
		return err
	}
	return nil
}

// isRoot reports whether command starts a shell with user id 0.
func (c *Conn) isRoot(ctx context.Context, command string, timeout time.Duration) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	sh, err := c.openShell(ctx, command)
	if err != nil {
		return false, err
	}
	defer sh.finish(ctx)
	defer context.AfterFunc(ctx, func() { _ = sh.Close() })()

	_, _ = io.WriteString(sh, "id -u\n") // a failure shows in the read
	uid, err := sh.output.ReadSlice('\n')
	switch {
	case err == nil:
		return strings.TrimSpace(string(uid)) == "0", nil
	case ctx.Err() != nil:
		return false, ctx.Err()
	default:
		return false, errors.New("the shell ended during login; check the node's load and sshd's log")
	}
}

// sudoError explains the refusals of sudo and sudo-rs.
func sudoError(said, user string) error {
	has := func(signs ...string) bool {
		for line := range strings.Lines(said) {
			for _, sign := range signs {
				// Lines about anything else come from rc files.
				if strings.Contains(line, sign) && (strings.Contains(line, "sudo") || strings.Contains(line, user)) {
					return true
				}
			}
		}
		return false
	}
	switch {
	case has("must have a tty"):
		return fmt.Errorf("sudo requires a tty; add \"Defaults:%s !requiretty\" to sudoers, or log in as root", user)
	case has("password is required", "authentication is required"):
		return fmt.Errorf("sudo needs a password; grant %s NOPASSWD sudo, or log in as root", user)
	case has("not in the sudoers", "not allowed to", "may not run", "I can't do that"):
		return fmt.Errorf("sudoers does not let %s run sh; grant NOPASSWD sudo, or log in as root", user)
	case isMissingSudo(said):
		return errors.New("sudo is not installed; install it, or log in as root")
	}
	return fmt.Errorf("sudo failed (%s); repair it, or log in as root", lastLine(said))
}

// isMissingSudo tells env's or a shell's complaint about sudo from sudo's own
// complaint about some other file.
func isMissingSudo(said string) bool {
	line := strings.NewReplacer("'", "", "‘", "", "’", "").Replace(lastLine(said))
	return strings.HasSuffix(line, "sudo: No such file or directory") ||
		strings.HasSuffix(line, "sudo: not found") || strings.HasSuffix(line, "sudo: command not found")
}
