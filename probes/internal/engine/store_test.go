package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/kbtui/kbtui/probes/internal/logs"
)

const smallBudget = 1000 * lineOverhead

var calm, flood = storeKey{"a", "journal"}, storeKey{"b", "journal"}

func useTempDir(t *testing.T, dir string) string {
	t.Setenv("TMPDIR", dir)
	t.Setenv("TMP", dir)
	return dir
}

func flooded(t *testing.T, limit, lines int) *store {
	s := newStore(smallBudget)
	t.Cleanup(s.spill.close)
	s.spill.limit = limit
	s.append(calm, logs.Line{Text: "precious"})
	for i := range lines {
		s.append(flood, logs.Line{Text: fmt.Sprint(i), Time: time.Unix(int64(i), 0), Level: logs.Error})
	}
	return s
}

func TestAllThatWasReadCanBeReadBack(t *testing.T) {
	useTempDir(t, t.TempDir())
	s := flooded(t, spillLimit, 5000)
	if s.size > smallBudget {
		t.Errorf("%d bytes are in memory", s.size)
	}
	for _, r := range [][3]int{{0, 5000, 5000}, {255, 2, 2}, {256, 256, 256}, {4999, 9, 1}, {5000, 1, 0}, {7, 0, 0}} {
		first, lines := s.slice(flood, r[0], r[1])
		if first != r[0] || len(lines) != r[2] {
			t.Fatalf("%v: %d lines from %d", r, len(lines), first)
		}
		for i, line := range lines {
			if line.Text != fmt.Sprint(first+i) || line.Time.Unix() != int64(first+i) || line.Level != logs.Error {
				t.Fatalf("line %d is %+v", first+i, line)
			}
		}
	}
}

func TestFloodEvictsOnlyItself(t *testing.T) {
	for why, dir := range map[string]string{"is full": t.TempDir(), "could not be kept on disk": filepath.Join(t.TempDir(), "missing")} {
		useTempDir(t, dir)
		s := flooded(t, 10_000, 5000)
		if _, lines := s.slice(calm, 0, 10); len(lines) != 1 || s.size > smallBudget || s.spill.size > 10_000 {
			t.Errorf("%d calm lines are left, with %d bytes in memory and %d on disk", len(lines), s.size, s.spill.size)
		}
		first, lines := s.slice(flood, 0, 5000)
		if first == 0 || first+len(lines) != 5000 || lines[0].Text != fmt.Sprint(first) {
			t.Errorf("held %d lines from %d", len(lines), first)
		}
		if n, reason := s.dropped(flood); n != first || !strings.Contains(reason, why) {
			t.Errorf("dropped %d because %q, want %d because %q", n, reason, first, why)
		}
	}
}

func TestSpillIsPrivateRedactedAndRemoved(t *testing.T) {
	temp := useTempDir(t, t.TempDir())
	s := newStore(smallBudget)
	for range 2000 {
		s.append(flood, logs.Line{Text: "kubeadm join --token abcdef.0123456789abcdef"})
	}
	if lines, err := s.logs[flood].blocks[0].load(); err != nil || strings.Contains(lines[0].Text, "0123456789abcdef") {
		t.Errorf("on disk: %v, %v", lines[:min(1, len(lines))], err)
	}
	if info, err := os.Stat(s.spill.dir); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
		t.Errorf("the folder is %v, %v", info, err)
	}
	s.spill.close()
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestAStartSweepsOnlyTheSpillsOfTheDead(t *testing.T) {
	useTempDir(t, t.TempDir())
	living, dead := flooded(t, spillLimit, 2000).spill, flooded(t, spillLimit, 2000).spill
	if err := dead.lock.Close(); err != nil { // as the system does when a process is killed
		t.Fatal(err)
	}
	newStore(smallBudget)
	if _, err := os.Stat(living.dir); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(dead.dir); err == nil {
		t.Error("the dead process's folder is still there")
	}
}

func TestASpillRemovedFromOutsideLeavesTheRest(t *testing.T) {
	useTempDir(t, t.TempDir())
	s := flooded(t, spillLimit, 5000)
	if err := os.Remove(s.logs[flood].blocks[3].file); err != nil {
		t.Fatal(err)
	}
	if first, lines := s.slice(flood, 0, 5000); first+len(lines) != 5000 || lines[0].Text != fmt.Sprint(first) {
		t.Errorf("held %d lines from %d", len(lines), first)
	}
}
