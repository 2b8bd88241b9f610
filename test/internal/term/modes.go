package term

import (
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
	xterm "golang.org/x/term"
)

// Unrestored lists what a shell would find amiss, were it to get the terminal now.
func (term *Terminal) Unrestored() (amiss []string) {
	term.t.Helper()
	fresh, other, err := pty.Open()
	if err != nil {
		term.t.Fatal(err)
	}
	defer fresh.Close()
	defer other.Close()
	if term.modes(term.pty) != term.modes(fresh) {
		amiss = append(amiss, "raw mode")
	}
	output := term.Output()
	for _, mode := range []struct{ name, on, off string }{
		{"the alternate screen", ansi.SetModeAltScreenSaveCursor, ansi.ResetModeAltScreenSaveCursor},
		{"a hidden cursor", ansi.HideCursor, ansi.ShowCursor},
		{"bracketed paste", ansi.SetModeBracketedPaste, ansi.ResetModeBracketedPaste},
	} {
		if strings.LastIndex(output, mode.on) > strings.LastIndex(output, mode.off) {
			amiss = append(amiss, mode.name)
		}
	}
	return amiss
}

func (term *Terminal) modes(file *os.File) xterm.State {
	term.t.Helper()
	// Fd would make the file's reads block, and Close could no longer end them.
	conn, err := file.SyscallConn()
	if err != nil {
		term.t.Fatal(err)
	}
	var state *xterm.State
	if closed := conn.Control(func(fd uintptr) { state, err = xterm.GetState(int(fd)) }); closed != nil || err != nil {
		term.t.Fatal("reading the terminal's modes: ", closed, err)
	}
	return *state
}
