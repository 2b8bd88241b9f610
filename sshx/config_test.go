package sshx

import (
	"os/exec"
	"runtime"
	"testing"
	"time"
)

// Output that is read only after the program has ended stands for a machine that is too busy to read it in time.
func TestSettingsThatArriveLateAreNotCutOff(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs a POSIX shell")
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-c", "echo user ops; (sleep 0.1; echo port 2222) &")
	cmd.WaitDelay = time.Millisecond
	if out, err := wholeOutput(t.Context(), cmd); string(out) != "user ops\nport 2222\n" {
		t.Errorf("got %q, %v", out, err)
	}
}
