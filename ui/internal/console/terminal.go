package console

import (
	"bytes"
	"io"
	"os"
	"sync"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// Terminal is what the console draws on. Bubble Tea restores it whenever the
// console ends; Abandon is for when the program ends under the console.
type Terminal struct {
	*os.File

	mu sync.Mutex // guards what follows, and keeps writes whole
	// modes holds what the console found, and is nil unless it is open.
	modes     map[int]*term.State
	abandoned bool
	// shown is the frame on the screen, or nil once anything else has been written.
	shown []string
}

// Write drops all that comes after Abandon, where a frame would cover the reason for the crash.
func (t *Terminal) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.abandoned || bytes.Contains(p, []byte(placeholder)) {
		return len(p), nil
	}
	t.shown = nil
	return t.File.Write(p)
}

// paint writes the lines of a frame that differ from the last one's.
func (t *Terminal) paint(lines []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if change := repaint(t.shown, lines); change != "" && !t.abandoned {
		_, _ = t.File.WriteString(change) // a terminal that has gone sends a hang-up
	}
	t.shown = lines
}

// forget has the next frame painted whole.
func (t *Terminal) forget() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.shown = nil
}

// WriteString hides the file's own, which would go round Write.
func (t *Terminal) WriteString(s string) (int, error) { return t.Write([]byte(s)) }

// take notes the terminal's modes, for as long as the console is open.
func (t *Terminal) take() (release func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.modes = map[int]*term.State{}
	for _, fd := range []int{int(os.Stdin.Fd()), int(t.Fd())} { // Windows keeps the two apart.
		if state, err := term.GetState(fd); err == nil {
			t.modes[fd] = state
		}
	}
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.modes = nil
	}
}

// Abandon leaves the terminal as the console found it. It may be called from any
// goroutine, and does not wait for the console, which may be waiting for the caller.
func (t *Terminal) Abandon() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.modes != nil && !t.abandoned {
		// A failure means that the terminal has gone.
		_, _ = t.File.WriteString(ansi.ResetModeBracketedPaste + ansi.ResetModeAltScreenSaveCursor + ansi.ShowCursor)
		for fd, state := range t.modes {
			_ = term.Restore(fd, state)
		}
	}
	t.abandoned = true
}

// aside is work for which the console gives up the terminal.
type aside func() error

func (a aside) Run() error        { return a() }
func (aside) SetStdin(io.Reader)  {}
func (aside) SetStdout(io.Writer) {}
func (aside) SetStderr(io.Writer) {}

func (m *model) suspend() tea.Cmd {
	if m.applying != nil {
		m.tell("Not suspended: a fix is running, and would stop half done.")
		return nil
	}
	return tea.Exec(aside(stopUntilContinued), func(err error) tea.Msg {
		return finish(func() {
			if err != nil {
				m.tell("Not suspended: " + err.Error())
			}
		})
	})
}
