//go:build bench

package bench

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kbtui/kbtui/test/internal/term"
)

// BenchmarkStorm has a simulated fleet flood the console while keys are pressed. KBTUI_STORM_SECONDS,
// KBTUI_STORM_NODES, KBTUI_STORM_RATE (lines a second in all) and KBTUI_STORM_HISTORY (lines a node) change it.
func BenchmarkStorm(b *testing.B) { bothBuilds(b, storm) }

func storm(b *testing.B, k build) {
	b.Helper()
	const parts = 5
	length := time.Duration(setting(b, "KBTUI_STORM_SECONDS", 120)) * time.Second
	nodes, rate := setting(b, "KBTUI_STORM_NODES", 1000), setting(b, "KBTUI_STORM_RATE", 50_000)
	f := startFleet(b, nodes, setting(b, "KBTUI_STORM_HISTORY", 100), 200_000)
	began := time.Now()
	c := openConsole(b, k, f, nodes)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(time.Since(began).Seconds(), "connect-s")
	b.ReportMetric(c.megabytes("VmRSS"), "MB-at-0000s")

	// kbtui also counts the lines of log files, which stand still.
	inFiles := c.linesRead() - f.SetRate(0)
	before := f.SetRate(rate)
	began = time.Now()
	ownCPU, simulatorCPU := c.watchCPU(), process{b, f.Process.Pid}.watchCPU()
	var onOverview, inLog []time.Duration
	var lag float64
	for part := range parts {
		end := began.Add(time.Duration(part+1) * length / parts)
		onOverview = append(onOverview, c.timeKeys(end.Add(-length/parts/2), overviewMoves)...)
		c.Type("l")
		c.WaitMatch(`line \d+/\d+`)
		c.Type("G")
		c.WaitFor("  following")
		inLog = append(inLog, c.timeKeys(end, logMoves)...)
		c.Type(term.Esc)
		c.WaitFor("q quit")
		b.ReportMetric(c.megabytes("VmRSS"), fmt.Sprintf("MB-at-%04.0fs", end.Sub(began).Seconds()))
		logged := f.SetRate(rate)
		lag = max(lag, float64(logged+inFiles-c.linesRead())/float64(rate))
	}
	logged := f.SetRate(0)
	b.ReportMetric(float64(logged-before)/time.Since(began).Seconds(), "lines/s")
	b.ReportMetric(ownCPU(), "cpu-%")
	b.ReportMetric(simulatorCPU(), "simulator-cpu-%")
	b.ReportMetric(lag, "worst-lag-s")

	read := 0
	for deadline := time.Now().Add(time.Minute); read != logged && time.Now().Before(deadline); time.Sleep(time.Second) {
		read = c.linesRead() - inFiles
	}
	if read != logged {
		b.Errorf("the nodes logged %d lines, and kbtui read %d", logged, read)
	}
	b.ReportMetric(float64(read), "lines-read")
	b.ReportMetric(c.megabytes("VmHWM"), "peak-MB")
	reportKeys(b, "overview", onOverview)
	reportKeys(b, "log", inLog)
}

// move is a key, and what the screen shows after it and not before.
type move struct {
	key   string
	shows func(screen string) bool
}

var (
	// The table of nodes ends at the first blank row.
	inTable = func(screen string) bool {
		above, _, _ := strings.Cut(screen, "▸")
		return !blankRow.MatchString(above)
	}
	blankRow      = regexp.MustCompile(`\n *\n`)
	overviewMoves = []move{{"G", func(s string) bool { return !inTable(s) }}, {"g", inTable}}
	logMoves      = []move{
		{"k", func(s string) bool { return strings.Contains(s, "  paused") }},
		{"G", func(s string) bool { return strings.Contains(s, "  following") }},
	}
)

// timeKeys goes round the moves until a time, and returns how long each took to show.
func (c console) timeKeys(until time.Time, moves []move) (took []time.Duration) {
	for time.Now().Before(until) {
		for _, m := range moves {
			time.Sleep(20*time.Millisecond + rand.N(30*time.Millisecond))
			if m.shows(c.Screen()) {
				continue
			}
			began := time.Now()
			c.Type(m.key)
			c.WaitUntil("the answer to "+m.key, m.shows)
			took = append(took, c.LastOutput().Sub(began))
		}
	}
	return took
}

func reportKeys(b *testing.B, where string, took []time.Duration) {
	b.Helper()
	if len(took) == 0 {
		b.Fatal("there was no time for keys: the storm is too short, or kbtui is far behind")
	}
	slices.Sort(took)
	b.ReportMetric(float64(len(took)), where+"-keys")
	b.ReportMetric(milliseconds(took[len(took)/2]), where+"-p50-ms")
	b.ReportMetric(milliseconds(took[len(took)*99/100]), where+"-p99-ms")
}

// BenchmarkFirstFrame times the console from the start of its process to a whole first screen.
func BenchmarkFirstFrame(b *testing.B) {
	for _, nodes := range []int{3, 1000} {
		f := startFleet(b, nodes, 1, 100)
		var took []time.Duration
		for range 15 {
			cmd := kbtui(b, f.Flags...)
			began := time.Now()
			screen := term.Start(b, cmd, 120, 40)
			first := screen.WaitFor("q quit")
			took = append(took, screen.LastOutput().Sub(began))
			if !strings.Contains(first, fmt.Sprintf("SSH 0/%d", nodes)) {
				b.Errorf("a node was connected before the first frame:\n%s", first)
			}
			screen.Type("q")
			screen.WaitExit()
		}
		slices.Sort(took)
		b.ReportMetric(milliseconds(took[len(took)/2]), fmt.Sprintf("%d-hosts-median-ms", nodes))
		b.ReportMetric(milliseconds(took[len(took)-1]), fmt.Sprintf("%d-hosts-worst-ms", nodes))
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkIdle measures a console on nodes that have a history of faults, and log nothing more.
func BenchmarkIdle(b *testing.B) {
	const nodes = 50
	c := openConsole(b, current, startFleet(b, nodes, 1000, 50_000), nodes)
	time.Sleep(15 * time.Second) // the first rounds of measuring are the thorough ones
	cpu := c.watchCPU()
	time.Sleep(time.Minute)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(cpu(), "cpu-%")
	b.ReportMetric(c.megabytes("VmRSS"), "MB")
	c.linesRead() // it fails on a gap: a node that is not read costs nothing
}
