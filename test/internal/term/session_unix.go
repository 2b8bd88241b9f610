//go:build unix

package term

import "syscall"

// ownSession makes the program's output its controlling terminal, so that its input may be a pipe.
func ownSession() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 1}
}
