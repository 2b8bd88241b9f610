//go:build unix

package saved

import (
	"os"
	"slices"
	"syscall"
	"testing"
)

func TestLinksAndPipesInAFolder(t *testing.T) {
	tree{"d/n/z.log": "1", "elsewhere.log": "2", "neighbour.log": "3"}.enter(t)
	must(t,
		os.Symlink(".", "d/n/loop"), os.Symlink("../..", "d/n/up"), os.Symlink("z.log", "d/n/again.log"),
		os.Symlink("../../elsewhere.log", "d/n/linked.log"), os.Symlink("self", "d/n/self"), syscall.Mkfifo("d/n/pipe", 0o600),
	)
	r := readAll(defaultLimits, "", "d")
	if want := []string{"n linked.log: 2", "n z.log: 1"}; r.err != nil || !slices.Equal(r.logs, want) {
		t.Errorf("got %q, %v; want %q", r.logs, r.err, want)
	}
	if len(r.skipped) != 2 || r.skipped[0].Name != "pipe" || r.skipped[1].Name != "self" {
		t.Errorf("skipped %v", r.skipped)
	}
}
