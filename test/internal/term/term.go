// Package term runs a program in a pseudo-terminal, so that a test can type
// keys and read the screen as a person would.
package term

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// Keys for Press that have no printable form.
const (
	Enter = "\r"
	Esc   = "\x1b"
)

// A Terminal is a screen and a keyboard with one program attached.
type Terminal struct {
	// Patience is how long a wait lasts before it fails the test.
	Patience time.Duration

	t       testing.TB
	cmd     *exec.Cmd
	pty     *os.File
	changed chan struct{} // holds a notice while output is unseen
	exited  chan struct{} // closed once the program has ended and its output is drawn

	mu     sync.Mutex
	screen *vt.Emulator
	output []byte
	// arrived is when the newest output was read.
	arrived time.Time
}

// Start runs cmd on a screen of the given size, until the test ends at the
// latest. It skips the test on a system that has no pseudo-terminals.
func Start(t testing.TB, cmd *exec.Cmd, columns, rows uint16) *Terminal {
	t.Helper()
	cmd.Env = append(cmd.Environ(), "TERM=xterm-256color")
	file, err := pty.StartWithAttrs(cmd, &pty.Winsize{Cols: columns, Rows: rows}, ownSession())
	if errors.Is(err, pty.ErrUnsupported) {
		t.Skip("this system has no pseudo-terminals")
	}
	if err != nil {
		t.Fatalf("starting %s: %v", cmd, err)
	}
	term := &Terminal{
		Patience: 30 * time.Second,
		t:        t,
		cmd:      cmd,
		pty:      file,
		changed:  make(chan struct{}, 1),
		exited:   make(chan struct{}),
		screen:   vt.NewEmulator(int(columns), int(rows)),
	}
	var pumps sync.WaitGroup
	pumps.Go(term.draw)
	pumps.Go(term.answerQueries)
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // fails if it has already ended
		file.Close()
		// Emulator.Close would race with the read in answerQueries; closing its pipe does not.
		term.screen.InputPipe().(io.Closer).Close()
		pumps.Wait()
	})
	return term
}

func (term *Terminal) draw() {
	defer close(term.exited)
	buf := make([]byte, 32<<10)
	for {
		n, err := term.pty.Read(buf)
		arrived := time.Now()
		term.mu.Lock()
		term.arrived = arrived
		_, _ = term.screen.Write(buf[:n]) // fails only once closed
		term.output = append(term.output, buf[:n]...)
		term.mu.Unlock()
		select {
		case term.changed <- struct{}{}:
		default:
		}
		if err != nil {
			_ = term.cmd.Wait() // WaitExit reads the status
			return
		}
	}
}

// answerQueries sends the program what a terminal replies when asked for its
// colours or cursor. The emulator blocks until each reply has been read.
func (term *Terminal) answerQueries() {
	_, _ = io.Copy(term.pty, term.screen)
	_, _ = io.Copy(io.Discard, term.screen)
}

// Press sends each key in turn, with a pause after it.
func (term *Terminal) Press(keys ...string) {
	term.t.Helper()
	for _, key := range keys {
		term.Type(key)
		// Keys that arrive together read as one: Esc and f as Alt-f, letters as a paste.
		time.Sleep(100 * time.Millisecond)
	}
}

// Type sends keys all at once, as they arrive over a slow link.
func (term *Terminal) Type(keys string) {
	term.t.Helper()
	if _, err := term.pty.WriteString(keys); err != nil {
		term.t.Fatalf("typing %q: %v; the screen:\n%s", keys, err, term.Screen())
	}
}

// Screen returns the text now on the screen, without its styles.
func (term *Terminal) Screen() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.screen.String()
}

// Output returns all that the program has sent, with its escapes.
func (term *Terminal) Output() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return string(term.output)
}

// LastOutput returns when the newest output arrived, which leaves out the time that emulating it took.
func (term *Terminal) LastOutput() time.Time {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.arrived
}

// Resize changes the size of the screen, and tells the program.
func (term *Terminal) Resize(columns, rows uint16) {
	term.t.Helper()
	term.mu.Lock()
	defer term.mu.Unlock()
	term.screen.Resize(int(columns), int(rows))
	if err := pty.Setsize(term.pty, &pty.Winsize{Cols: columns, Rows: rows}); err != nil {
		term.t.Fatal(err)
	}
}

// WaitFor returns the screen once it shows text.
func (term *Terminal) WaitFor(text string) string {
	term.t.Helper()
	return term.WaitUntil(text, func(screen string) bool { return strings.Contains(screen, text) })
}

// WaitMatch returns the screen once it matches a regular expression, in which
// ^ and $ match at the ends of each row.
func (term *Terminal) WaitMatch(pattern string) string {
	term.t.Helper()
	return term.WaitUntil(pattern, regexp.MustCompile("(?m)"+pattern).MatchString)
}

// WaitUntil returns the screen once shows accepts it. A failure names what was awaited.
func (term *Terminal) WaitUntil(what string, shows func(screen string) bool) string {
	term.t.Helper()
	deadline := time.After(term.Patience)
	for failure := ""; ; {
		screen := term.Screen()
		if shows(screen) {
			return screen
		}
		if failure != "" {
			term.t.Fatalf("%s before the screen showed %#q:\n%s", failure, what, screen)
		}
		select {
		case <-term.changed:
		case <-term.exited:
			failure = "the program ended"
		case <-deadline:
			failure = term.Patience.String() + " passed"
		}
	}
}

// WaitExit returns the program's exit status once it has ended.
func (term *Terminal) WaitExit() int {
	term.t.Helper()
	select {
	case <-term.exited:
	case <-time.After(term.Patience):
		term.t.Fatalf("the program still runs after %s:\n%s", term.Patience, term.Screen())
	}
	return term.cmd.ProcessState.ExitCode()
}
