package test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/ansi"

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
	for _, size := range [][2]uint16{{80, 24}, {200, 50}} {
		t.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(t *testing.T) {
			t.Parallel()
			flow(t, size[0], size[1])
		})
	}
}

// step is some keys, and the pattern that the screen must come to match.
type step struct{ keys, shows string }

// walk takes each step's keys apart at "|".
func walk(t *testing.T, console *term.Terminal, steps ...step) {
	t.Helper()
	for _, s := range steps {
		console.Press(strings.Split(s.keys, "|")...)
		console.WaitMatch(s.shows)
	}
}

const plantedSecret = "0123456789abcdef"

// savedLogs writes the journals of two nodes, whose lines alternate in time.
func savedLogs(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	special := map[int]string{
		20: `E0304 03:00:20.000000 7 run.go:74] "command failed" err="running with swap on is not supported, please disable swap"`,
		41: `E0304 03:00:41.000000 7 widget.go:1] "Widget 長い exploded" widget="left one"`,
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
		if err := os.Mkdir(filepath.Join(dir, node), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, node, "journal.log"), []byte(journal.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestDiggingThroughSavedLogs(t *testing.T) {
	atBothSizes(t, func(t *testing.T, columns, rows uint16) {
		command := kbtui(t, "open", savedLogs(t))
		console := term.Start(t, command, columns, rows)
		console.WaitMatch(`swap is on`)
		walk(t, console,
			step{"s", `No shell: these are saved logs`},
			step{"L", `03:03:18 one +kubelet tick 198\s+03:03:19 two +kubelet tick 199`},
			step{"t|03:00:50|\r", `▸ +03:00:50 one .*abcdef\.\[redacted\]`},
			step{"[", `▸E 03:00:41 two .*exploded`},
			step{"\r", `^widget +left one`},
			step{"\x1b|M|it began here|\r", `note: it began here`},
			step{"{", `▸! 03:00:20 one`},
			step{"o", `Rule swap-enabled`},
			step{"\x1b|/|\x12|tick 1[5]3|\r", `▸ +03:02:33 two`},
			step{"c", `clipboard`},
			step{"z", `×99 tick 1\s`},
			step{"-|tick|\r", `line \d/3`},
			step{"v", `line \d/2`},
			step{"x|a|G| |\r", `── one journal.*/100`},
			step{"E|\r", `Report written`},
			step{"E|G|\r", `Bundle written`},
		)
		console.Resize(60, 15)
		console.WaitMatch(`^── one journal.{1,45}/100$`)
		console.Press("q")
		console.WaitExit()
		if output := console.Output(); strings.Contains(output, plantedSecret) || !strings.Contains(output, ansi.SetSystemClipboard("2026-03-04T03:02:33+0000 two kubelet[7]: tick 153")) {
			t.Error("the terminal was sent the secret, or not the copied line")
		}
		reports, _ := filepath.Glob(filepath.Join(command.Dir, "*.md"))
		if len(reports) != 1 {
			t.Fatalf("the reports are %v", reports)
		}
		if report, err := os.ReadFile(reports[0]); err != nil || !strings.Contains(string(report), "it began here") {
			t.Errorf("the report lacks the note (%v):\n%s", err, report)
		}
	})
}

// The nodes are simulated.
func TestFromAFindingToTheNodesFacts(t *testing.T) {
	atBothSizes(t, func(t *testing.T, columns, rows uint16) {
		console := term.Start(t, kbtui(t, "demo"), columns, rows)
		console.WaitMatch(`1 CONFIRMED +kube-vip`)
		walk(t, console,
			step{"i", `Chain +▸ kube-vip(?s:.*)└─`},
			step{"\x1b|d", `How \S+ differs from`},
			step{"\r", `Facts of \S+`},
			step{"s", `No shell: the demo's nodes are simulated`},
			step{"\x1b|\x1b|L", `logs of \d nodes.*following`},
			step{"p", `paused`},
			step{":|fold repeats|\r", `repeats folded`},
			step{":|swap-enabled|\r", `Rule swap-enabled`},
			step{"?", `── Keys`},
		)
		console.Press("q")
		console.WaitExit()
	})
}

// The nodes are simulated. The first holds the virtual address, and ran kubeadm init.
func TestHealthyNodesHardlyDiffer(t *testing.T) {
	console := term.Start(t, kbtui(t, "demo", "healthy"), 200, 50)
	console.WaitMatch(`(?s:(✓ +Ready|Ready ·).*){3}`)
	walk(t, console, step{"g|j|d", `How cp2 differs from cp1(?s:.*)super-admin\.conf`})
	for row := range strings.Lines(console.Screen()) {
		if (strings.HasPrefix(row, "  + ") || strings.HasPrefix(row, "  - ")) && !strings.Contains(row, "super-admin.conf") && !strings.Contains(row, "/32") {
			t.Errorf("shown as a difference: %s", row)
		}
	}
}

// beSSH is a simulated ssh. It sends every host to a port on loopback, and its shell reads one line.
func beSSH() {
	if slices.Contains(os.Args, "-G") {
		fmt.Printf("hostname 127.0.0.1\nuser ops\nport %s\n", os.Getenv("SSH_TEST_PORT"))
		return
	}
	fmt.Printf("shell for %s\n$ ", strings.Join(os.Args[5:], " "))
	_, _ = fmt.Scanln() // any line ends it
}

func TestAddingAHostAndOpeningAShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there is no pseudo-terminal")
	}
	atBothSizes(t, func(t *testing.T, columns, rows uint16) {
		silent, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer silent.Close()
		command, bin := kbtui(t, "--no-kube", "-F", "none", "first"), t.TempDir()
		if err := os.Symlink(command.Path, filepath.Join(bin, "ssh")); err != nil {
			t.Fatal(err)
		}
		command.Env = append(command.Env, "PATH="+bin, fmt.Sprint("SSH_TEST_PORT=", silent.Addr().(*net.TCPAddr).Port))
		console := term.Start(t, command, columns, rows)
		console.WaitFor("SSH 0/1")
		walk(t, console,
			step{"A|first|\r", `called first already`},
			step{"\x15|me@second|\r", `SSH 0/2`},
			step{"g|j|s", `shell for -F none -l me -- second`},
			step{"\r", `Back from second`},
			step{"?", `── Keys`},
		)
		console.Press("q")
		console.WaitExit()
	})
}

func TestAPlainTerminalIsLeftAsItWas(t *testing.T) {
	for name, end := range map[string]func(*term.Terminal, *exec.Cmd){
		"q":       func(console *term.Terminal, _ *exec.Cmd) { console.Press("q") },
		"Ctrl-C":  func(console *term.Terminal, _ *exec.Cmd) { console.Press("\x03") },
		"SIGTERM": func(_ *term.Terminal, c *exec.Cmd) { _ = c.Process.Signal(syscall.SIGTERM) },
		"SIGHUP":  func(_ *term.Terminal, c *exec.Cmd) { _ = c.Process.Signal(syscall.SIGHUP) },
	} {
		t.Run(name, func(t *testing.T) {
			command := kbtui(t, "open", savedLogs(t))
			command.Env = append(command.Env, "LC_ALL=C", "NO_COLOR=1")
			console := term.Start(t, command, 80, 24)
			console.WaitFor("> x1")
			walk(t, console, step{"L", `tick 199`}, step{"[", `>E .*Widget \?\?\?\? exploded`})
			end(console, command)
			console.WaitExit()
			output := console.Output()
			if strings.ContainsFunc(output, func(r rune) bool { return r > 127 }) || strings.Contains(output, "\x1b[31m") {
				t.Errorf("more than plain ASCII was sent: %q", output)
			}
			last := func(sequence string) int { return strings.LastIndex(output, sequence) }
			if last(ansi.ResetModeAltScreenSaveCursor) < last(ansi.SetModeAltScreenSaveCursor) || last(ansi.ShowCursor) < last(ansi.HideCursor) {
				t.Errorf("the screen or the cursor was not given back: %q", output[max(0, len(output)-200):])
			}
		})
	}
}
