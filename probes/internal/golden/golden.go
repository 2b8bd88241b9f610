// Package golden lets a test keep a generated file current. Only tests import it.
package golden

import (
	"bytes"
	"os"
	"testing"
)

// Check fails the test unless the file holds want. Under `make generate` it writes the file instead.
func Check(t *testing.T, path string, want []byte) {
	t.Helper()
	if os.Getenv("KBTUI_GENERATE") != "" {
		if err := os.WriteFile(path, want, 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	got, err := os.ReadFile(path)
	if err != nil || !bytes.Equal(bytes.ReplaceAll(got, []byte("\r\n"), []byte("\n")), want) {
		t.Errorf("%s is out of date (%v): run make generate", path, err)
	}
}
