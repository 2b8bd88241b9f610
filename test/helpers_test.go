package test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kbtui/kbtui/test/internal/term"
)

// kbtui is the program, in a home of its own.
func kbtui(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir = t.TempDir()
	command.Env = []string{beProgram + "=1", "HOME=" + command.Dir, "TMPDIR=" + t.TempDir(), "LANG=C.UTF-8"}
	return command
}

func atBothSizes(t *testing.T, flow func(t *testing.T, columns, rows uint16)) {
	t.Parallel()
	for _, size := range [][2]uint16{{80, 24}, {200, 50}} {
		t.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(t *testing.T) {
			t.Parallel()
			flow(t, size[0], size[1])
		})
	}
}

// step is some keys, and the pattern that the screen must come to match.
type step struct{ keys, shows string }

// walk returns the last screen. A step's pattern must not match before its keys have been acted on.
func walk(t *testing.T, console *term.Terminal, steps ...step) (screen string) {
	t.Helper()
	for _, s := range steps {
		console.Type(s.keys)
		screen = console.WaitMatch(s.shows)
	}
	return screen
}

// quit also holds kbtui to a clean exit.
func quit(t *testing.T, console *term.Terminal) {
	t.Helper()
	console.Type("q")
	if status, amiss := console.WaitExit(), console.Unrestored(); status != 0 || amiss != nil {
		t.Errorf("exit %d, leaving %q", status, amiss)
	}
}

// written returns the path of the one file that kbtui has written under a pattern.
func written(t *testing.T, command *exec.Cmd, pattern string) string {
	t.Helper()
	found, _ := filepath.Glob(filepath.Join(command.Dir, pattern))
	if len(found) != 1 {
		t.Fatalf("%s finds %v", pattern, found)
	}
	return found[0]
}

// exported returns that file's text.
func exported(t *testing.T, command *exec.Cmd, pattern string) string {
	t.Helper()
	return read(t, written(t, command, pattern))
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// write makes a file, and its folders.
func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func writeJournal(t *testing.T, dir, node, journal string) {
	t.Helper()
	write(t, filepath.Join(dir, node, "journal.log"), journal)
}

const plantedSecret = "0123456789abcdef"

// savedLogs writes the journals of two nodes, whose lines alternate in time.
func savedLogs(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	special := map[int]string{
		20: `E0304 03:00:20.000000 7 run.go:74] "command failed" err="running with swap on is not supported, please disable swap"`,
		41: `E0304 03:00:41.000000 7 widget.go:1] "Widget 長い exploded" widget="left one"`,
		43: "W0304 03:00:43.000000 7 widget.go:2] wobbly" + strings.Repeat(" and on", 40) + " to the far end",
		45: `E0304 03:00:45.000000 7 kubelet.go:1] "Image garbage collection failed once. Stats initialization may not have completed yet" err="invalid capacity 0 on image filesystem"`,
		50: "kubeadm join --token abcdef." + plantedSecret,
	}
	for n, node := range []string{"one", "two"} {
		var journal strings.Builder
		for second := n; second < 200; second += 2 {
			message, ok := special[second]
			if !ok {
				message = fmt.Sprint("tick ", second)
			}
			fmt.Fprintf(&journal, "2026-03-04T03:%02d:%02d+0000 %s kubelet[7]: %s\n", second/60, second%60, node, message)
		}
		writeJournal(t, dir, node, journal.String())
	}
	return dir
}
