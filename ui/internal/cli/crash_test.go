//go:build unix

package cli

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
	"golang.org/x/term"

	"github.com/kbtui/kbtui/probes"
	"github.com/kbtui/kbtui/ui/internal/report"
)

// crashIn makes the test binary a console that crashes, and names a folder for it.
const crashIn = "KBTUI_TEST_CRASH_IN"

// crash opens the console on a session whose dialling panics once descriptor 3 has ended.
func crash(ctx context.Context) error {
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, journal: probes.Journal(os.Getenv(crashIn))}
	return a.show(ctx, report.Meta{}, true, func(options probes.Options) (*probes.Session, error) {
		return probes.Watch(ctx, probes.Cluster{Hosts: []probes.Host{{Name: "doomed"}}, Dial: func(context.Context, probes.Host) (probes.Conn, error) {
			_, _ = io.ReadAll(os.NewFile(3, "fuse"))
			panic("boom")
		}}, options)
	})
}

func TestAPanicInTheSessionRestoresTheTerminal(t *testing.T) {
	if os.Getenv(crashIn) != "" {
		t.Fatal(crash(t.Context()))
	}
	t.Parallel()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	screen, tty, err := pty.Open()
	must(err)
	defer screen.Close()
	before, err := term.GetState(int(screen.Fd()))
	must(err)
	fuse, light, err := os.Pipe()
	must(err)
	defer fuse.Close()

	command, dir := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$"), t.TempDir()
	command.Env = []string{crashIn + "=" + dir, "TMPDIR=" + dir, "TERM=dumb"}
	command.Stdin, command.Stdout, command.Stderr, command.ExtraFiles = tty, tty, tty, []*os.File{fuse}
	must(command.Start())
	tty.Close()
	output := bufio.NewReader(screen)
	// A frame has no line ends.
	for drawn := ""; !strings.Contains(drawn, "doomed"); {
		more, err := output.ReadString('d')
		must(err)
		drawn += more
	}
	light.Close()
	rest, _ := io.ReadAll(output) // a terminal ends in an error
	if command.Wait() == nil {
		t.Error("the program did not fail")
	}

	_, trace, restored := strings.Cut(string(rest), ansi.ResetModeAltScreenSaveCursor+ansi.ShowCursor)
	if !restored || !strings.HasPrefix(trace, "panic: boom") || strings.Contains(trace, "\x1b") {
		t.Errorf("the trace does not stand alone on the ordinary screen: %q", rest)
	}
	if after, err := term.GetState(int(screen.Fd())); err != nil || *after != *before {
		t.Errorf("the terminal is left raw (%v)", err)
	}
}
