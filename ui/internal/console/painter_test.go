package console

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/vt"
)

func TestEachFrameReplacesTheLast(t *testing.T) {
	screen := vt.NewEmulator(5, 3)
	_, _ = screen.WriteString("left\r\nby a\r\nshell")
	var old []string
	for _, frame := range []string{"a", "first\nfull\nwidth", "first\nx\nwidth", "less", "\n\nend"} {
		lines := strings.Split(frame, "\n")
		_, _ = screen.WriteString(repaint(old, lines))
		if got := strings.TrimRight(screen.String(), " \n"); got != frame {
			t.Errorf("the screen is %q, want %q", got, frame)
		}
		if old = lines; repaint(old, lines) != "" {
			t.Errorf("%q is painted again unchanged", frame)
		}
	}
}
