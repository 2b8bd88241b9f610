package term_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/kbtui/kbtui/test/internal/term"
)

// asProgram, when set, makes the test binary act as the program in the terminal.
const asProgram = "TERM_TEST_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) == "" {
		goleak.VerifyTestMain(m)
		return
	}
	fmt.Print("name? ")
	var name string
	if _, err := fmt.Scanln(&name); err != nil {
		os.Exit(1)
	}
	fmt.Printf("\x1b[2J\x1b[3;5H\x1b[1mhello\x1b[m %s", name)
	os.Exit(3)
}

func start(t *testing.T) *term.Terminal {
	t.Helper()
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), asProgram+"=1")
	return term.Start(t, cmd, 40, 10)
}

func TestKeysReachTheProgramAndItsDrawingReachesTheScreen(t *testing.T) {
	program := start(t)
	program.WaitFor("name?")
	program.Press("cp1", term.Enter)
	if screen := program.WaitMatch(`^ {4}hello cp1`); strings.Contains(screen, "name?") {
		t.Errorf("erased text is still on the screen:\n%s", screen)
	}
	if status := program.WaitExit(); status != 3 {
		t.Errorf("exit status is %d, want 3", status)
	}
}

func TestProgramEndsWithTheTest(t *testing.T) {
	var program *term.Terminal
	t.Run("leaves it running", func(t *testing.T) {
		program = start(t)
		program.WaitFor("name?")
	})
	if program != nil && program.WaitExit() == 0 {
		t.Error("the program ended by itself")
	}
}
