// Package test holds the tests of the program as a whole, and of its manual.
package test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/kbtui/kbtui/ui"
)

// beProgram makes this test binary run as kbtui, which saves building it again.
const beProgram = "KBTUI_TEST_BE_PROGRAM"

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "ssh" {
		beSSH()
		return
	}
	if os.Getenv(beProgram) != "" {
		os.Exit(ui.Main(os.Args[1:]))
	}
	os.Exit(m.Run())
}
