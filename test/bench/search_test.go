//go:build bench

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/kbtui/kbtui/test/internal/term"
)

// BenchmarkSearch times each search from its key to its result on the screen, with five million lines open.
func BenchmarkSearch(b *testing.B) {
	const (
		size   = 1000 << 20
		needle = "Jun 04 00:00:00 node1 kubelet[354]: the volume quota-7431 was detached twice\n"
		ctrlR  = "\x12"
	)
	name := filepath.Join(b.TempDir(), "journal.log")
	lines := writeJournal(b, name, size, oneHost) + 1
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	if _, err := file.WriteString(needle); err != nil || lines < 5_000_000 {
		b.Fatalf("%d lines: %v", lines, err)
	}

	cmd := kbtui(b, "open", name)
	began := time.Now()
	screen := term.Start(b, cmd, 160, 40)
	screen.Patience = time.Minute
	screen.WaitFor("q quit")
	b.ReportMetric(time.Since(began).Seconds(), "load-s")

	timed := func(what, key, shows string) {
		result := regexp.MustCompile(shows)
		if result.MatchString(screen.Screen()) {
			b.Fatalf("%s: the screen shows %#q before the key:\n%s", what, shows, screen.Screen())
		}
		began := time.Now()
		screen.Type(key)
		screen.WaitUntil(shows, func(s string) bool { return result.MatchString(s) && !strings.Contains(s, "searching…") })
		b.ReportMetric(float64(time.Since(began).Microseconds())/1000, what+"-ms")
	}
	// fromTop leaves the last of the keys to be timed.
	fromTop := func(keys ...string) {
		screen.Press("x", "g")
		screen.WaitFor("line 1/")
		screen.Press(keys...)
	}
	const histogram, moved = `\d+ errors`, `line ([2-9]|\d\d+)/`
	last := fmt.Sprintf("line %d/", lines)
	screen.Press("g")
	timed("first-frame", "l", last)
	began = time.Now()
	screen.WaitMatch(histogram)
	b.ReportMetric(float64(time.Since(began).Milliseconds()), "histogram-ms")

	for _, c := range []struct {
		what, shows string
		keys        []string
	}{
		{"common", moved, []string{"/", "containerd"}},
		{"far", last, []string{"/", "detached twice"}},
		{"far-regexp", last, []string{"/", ctrlR, `quota-\d+ was (detached|lost)`}},
		{"absent", "No line of this log", []string{"/", "segfault"}},
		// Nothing here is long enough for a block's summary, so every line is read.
		{"worst-regexp", last, []string{"/", ctrlR, `[a-z]{5}-\d{4} w`}},
		{"filter", `line 1/1\b`, []string{"+", "detached twice"}},
	} {
		fromTop(c.keys...)
		timed(c.what, term.Enter, c.shows)
		screen.Press("x")
		screen.WaitMatch(histogram)
	}
	fromTop()
	timed("next-error", "]", moved)
	fromTop("/", ctrlR, `\w{9}\d{99}`, term.Enter)
	screen.WaitFor("searching…")
	timed("cancel", term.Esc, "Search cancelled")

	b.ReportMetric(process{b, cmd.Process.Pid}.megabytes("VmHWM"), "peak-MB")
	screen.Press("q")
	screen.WaitExit()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(lines), "lines")
}
