// Package fleet runs the simulator of many SSH nodes, in a process of its own.
package fleet

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
)

// Fleet is a running simulator.
type Fleet struct {
	// Flags make kbtui read these nodes, and no API.
	Flags   []string
	Process *os.Process

	t      testing.TB
	input  io.Writer
	output io.Reader
}

// Start builds the simulator and runs it until the test ends. Each journal begins with history of the
// entries, which are lines of JSON without cursor, time and host name.
func Start(t testing.TB, nodes, history int, entries []byte) *Fleet {
	t.Helper()
	dir := t.TempDir()
	program, entriesFile := filepath.Join(dir, "fleet.exe"), filepath.Join(dir, "entries")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", program, "github.com/kbtui/kbtui/ui/internal/demo/fleet").CombinedOutput(); err != nil {
		t.Fatalf("building the simulator: %v\n%s", err, out)
	}
	if err := os.WriteFile(entriesFile, entries, 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), program, "-dir", dir, "-entries", entriesFile, "-nodes", strconv.Itoa(nodes), "-history", strconv.Itoa(history))
	cmd.Stderr = os.Stderr
	input, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	f := &Fleet{
		Flags:   []string{"--no-kube", "-i", filepath.Join(dir, "hosts.ini"), "-F", filepath.Join(dir, "ssh_config")},
		Process: cmd.Process, t: t, input: input, output: bufio.NewReader(output),
	}
	f.logged()
	return f
}

// SetRate has the nodes log so many entries a second in all, and returns how many they have logged so far.
func (f *Fleet) SetRate(rate int) (logged int) {
	f.t.Helper()
	fmt.Fprintln(f.input, rate) // a failure shows in the answer
	return f.logged()
}

func (f *Fleet) logged() (entries int) {
	f.t.Helper()
	if _, err := fmt.Fscanln(f.output, &entries); err != nil {
		f.t.Fatalf("the simulator has ended: %v", err)
	}
	return entries
}
