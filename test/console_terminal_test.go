package test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/kbtui/kbtui/test/internal/term"
)

func TestAPlainTerminal(t *testing.T) {
	atBothSizes(t, func(t *testing.T, columns, rows uint16) {
		command := kbtui(t, "open", savedLogs(t))
		command.Env = append(command.Env, "LC_ALL=C", "NO_COLOR=1")
		console := term.Start(t, command, columns, rows)
		console.WaitMatch(`^> x1 .*Widget`)
		walk(t, console,
			step{"s", `No shell: these are saved logs`},
			step{"L", `tick 199`},
			step{"[", `>E .*Widget \?\?\?\? exploded`},
			step{"/tick 153\r", `<tick 153>`},
			step{"?", `-- Keys`},
		)
		quit(t, console)
		if output := console.Output(); strings.ContainsFunc(output, func(r rune) bool { return r > 127 }) || regexp.MustCompile(`\x1b\[(\d+;)*[349]\d(;\d+)*m`).MatchString(output) {
			t.Errorf("more than plain ASCII was sent: %q", output)
		}
	})
}

func TestResizingOverWideCharacters(t *testing.T) {
	atBothSizes(t, func(t *testing.T, columns, rows uint16) {
		dir := t.TempDir()
		writeJournal(t, dir, "節点", "2026-03-04T03:00:20+0000 one kubelet[7]: "+strings.Repeat("長い", 80)+"終\n")
		console := term.Start(t, kbtui(t, "open", dir), columns, rows)
		console.WaitFor("節点")
		console.Type("l")
		for _, size := range [][2]uint16{{columns, rows}, {61, 15}, {133, 40}, {columns, rows}} {
			console.Resize(size[0], size[1])
			// The rule below the log fills its row, the footer is the last, and no character is lost between rows.
			whole := regexp.MustCompile(fmt.Sprintf(`\Akbtui(.*\n){%d}─{%d}\n/ search.*\n?\z`, size[1]-2, size[0]))
			console.WaitUntil(fmt.Sprint("the whole line at ", size), func(screen string) bool {
				return whole.MatchString(screen) && strings.Count(screen, "長") == 80 && strings.Count(screen, "い") == 80 && strings.Contains(screen, "終")
			})
		}
		quit(t, console)
	})
}

func TestEveryExitRestoresTheTerminal(t *testing.T) {
	t.Parallel()
	for name, signal := range map[string]os.Signal{"Ctrl-C": nil, "SIGINT": os.Interrupt, "SIGTERM": syscall.SIGTERM, "SIGHUP": syscall.SIGHUP} {
		t.Run(name, func(t *testing.T) {
			atBothSizes(t, func(t *testing.T, columns, rows uint16) {
				command := kbtui(t, "open", savedLogs(t))
				console := term.Start(t, command, columns, rows)
				console.WaitFor("swap is on")
				if taken := console.Unrestored(); len(taken) != 4 {
					t.Errorf("the console has changed only %q", taken)
				}
				if signal == nil {
					console.Type("\x03")
				} else if err := command.Process.Signal(signal); err != nil {
					t.Fatal(err)
				}
				if status, amiss := console.WaitExit(), console.Unrestored(); status != 0 || amiss != nil {
					t.Errorf("exit %d, leaving %q", status, amiss)
				}
			})
		})
	}
}

func TestSuspending(t *testing.T) {
	shell, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("job control needs a shell")
	}
	atBothSizes(t, func(t *testing.T, columns, rows uint16) {
		command := kbtui(t, "open", savedLogs(t))
		command.Path, command.Args = shell, append([]string{"sh", "-mc", `"$@"; echo at the prompt; read -r line; fg`, "sh"}, command.Args...)
		console := term.Start(t, command, columns, rows)
		console.WaitFor("swap is on")
		walk(t, console, step{"L", `tick 199`}, step{"\x1a", `at the prompt`})
		if amiss := console.Unrestored(); amiss != nil {
			t.Errorf("the shell is left with %q", amiss)
		}
		walk(t, console, step{"\r", `tick 199`}, step{"?", `── Keys`})
		if quit(t, console); strings.Contains(console.Output(), "Not suspended") {
			t.Error("kbtui says that it was not suspended")
		}
	})
}

func TestSuspendingWithNoShellComesBack(t *testing.T) {
	atBothSizes(t, func(t *testing.T, columns, rows uint16) {
		console := term.Start(t, kbtui(t, "open", savedLogs(t)), columns, rows)
		console.WaitFor("swap is on")
		walk(t, console, step{"\x1a", `Not suspended: there is no shell`})
		quit(t, console)
	})
}

// loadSlowly starts kbtui on a pipe that has given it many lines, and stays open.
func loadSlowly(t *testing.T, verb string, columns, rows uint16) (*term.Terminal, io.Closer) {
	t.Helper()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { writer.Close() })
	command := kbtui(t, verb, "-")
	command.Stdin = reader
	console := term.Start(t, command, columns, rows)
	reader.Close()
	if _, err := writer.WriteString(strings.Repeat("2026-03-04T03:00:20+0000 one kubelet[7]: tick\n", 50000)); err != nil {
		t.Fatal(err)
	}
	console.WaitMatch(`^Reading, \d+s: \d.* so far`)
	return console, writer
}

func TestLoadingShowsProgress(t *testing.T) {
	atBothSizes(t, func(t *testing.T, columns, rows uint16) {
		console, pipe := loadSlowly(t, "open", columns, rows)
		pipe.Close()
		console.WaitFor("SAVED LOGS")
		if quit(t, console); strings.TrimSpace(console.Screen()) != "" {
			t.Errorf("left on the screen:\n%s", console.Screen())
		}
	})
}

func TestCtrlCEndsLoading(t *testing.T) {
	atBothSizes(t, func(t *testing.T, columns, rows uint16) {
		console, _ := loadSlowly(t, "analyze", columns, rows)
		console.Type("\x03")
		if status := console.WaitExit(); status != 2 || strings.TrimSpace(console.Screen()) != "kbtui: interrupted" {
			t.Errorf("exit %d:\n%s", status, console.Screen())
		}
	})
}
