//go:build bench

package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kbtui/kbtui/test/internal/fleet"
	"github.com/kbtui/kbtui/test/internal/term"
)

// setting returns a whole number from the environment.
func setting(b *testing.B, name string, usual int) int {
	b.Helper()
	text, set := os.LookupEnv(name)
	if !set {
		return usual
	}
	n, err := strconv.Atoi(text)
	if err != nil || n <= 0 {
		b.Fatalf("%s must be a number above 0", name)
	}
	return n
}

// askedFor is what kbtui has journalctl print, less what a simulated node adds.
type askedFor struct {
	Monotonic string `json:"__MONOTONIC_TIMESTAMP,omitempty"`
	Boot      string `json:"_BOOT_ID,omitempty"`
	Priority  string `json:"PRIORITY,omitempty"`
	Program   string `json:"SYSLOG_IDENTIFIER,omitempty"`
	SyslogPID string `json:"SYSLOG_PID,omitempty"`
	Command   string `json:"_COMM,omitempty"`
	PID       string `json:"_PID,omitempty"`
	Message   string `json:"MESSAGE"`
}

// startFleet gives simulated nodes n different entries to go round, each node from its own place.
func startFleet(b *testing.B, nodes, history, n int) *fleet.Fleet {
	b.Helper()
	return fleet.Start(b, nodes, history, fleetEntries(b, n, func(string) bool { return true }))
}

// fleetEntries returns those of n entries whose messages are wanted.
func fleetEntries(b *testing.B, n int, wanted func(message string) bool) []byte {
	b.Helper()
	var entries bytes.Buffer
	out, j := json.NewEncoder(&entries), newJournal(b, 1)
	out.SetEscapeHTML(false)
	var line []byte
	for i := range n {
		var entry askedFor
		line = asJSON(j.next()).appendAt(line[:0], time.Now().Add(time.Duration(i)*time.Millisecond), j.random)
		if json.Unmarshal(line, &entry) == nil && wanted(entry.Message) { // or else a field is not text
			_ = out.Encode(entry) // strings always encode
		}
	}
	return entries.Bytes()
}

// console is kbtui on a simulated fleet.
type console struct {
	*term.Terminal
	process
	dir string
}

// openConsole returns once every node has been read.
func openConsole(b *testing.B, k build, f *fleet.Fleet, nodes int) console {
	b.Helper()
	cmd := k.command(b, f.Flags...)
	cmd.Dir = b.TempDir()
	screen := term.Start(b, cmd, 120, 40)
	screen.Patience = time.Duration(300+nodes) * time.Second / 10
	up := fmt.Sprintf("SSH %d/%d", nodes, nodes)
	screen.WaitUntil("every node read", func(s string) bool {
		return strings.Contains(s, up) && !strings.Contains(strings.ToLower(s), "reading")
	})
	screen.Patience = time.Minute
	return console{screen, process{b, cmd.Process.Pid}, cmd.Dir}
}

// linesRead exports a report from the overview, and adds up its nodes' lines. They are those of the moment of the call.
func (c console) linesRead() (lines int) {
	c.b.Helper()
	c.Type("Ejj" + term.Enter)
	c.WaitFor("Report written")
	c.Type("g")
	c.WaitUntil("no notice", func(s string) bool { return !strings.Contains(s, "Report written") })
	names, _ := filepath.Glob(filepath.Join(c.dir, "*.json"))
	if len(names) != 1 {
		c.b.Fatalf("the reports are %q:\n%s", names, c.Screen())
	}
	var report struct {
		Nodes []struct{ Lines int }
		Gaps  []struct{ Node, Source, Reason string }
	}
	text, err := os.ReadFile(names[0])
	if err == nil {
		err = json.Unmarshal(text, &report)
	}
	if err != nil || os.Remove(names[0]) != nil || len(report.Gaps) > 0 {
		c.b.Fatalf("the report: %v, with gaps %v", err, report.Gaps[:min(5, len(report.Gaps))])
	}
	for _, n := range report.Nodes {
		lines += n.Lines
	}
	return lines
}

// process reads Linux's accounts of a running program.
type process struct {
	b   *testing.B
	pid int
}

func (p process) read(name string) string {
	p.b.Helper()
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", p.pid, name))
	if err != nil {
		p.b.Fatal(err)
	}
	return string(text)
}

func (p process) cpu() time.Duration {
	const user, system, tick = 11, 12, 10 * time.Millisecond // the fields are counted after the name
	_, rest, _ := strings.Cut(p.read("stat"), ") ")
	fields := strings.Fields(rest)
	return time.Duration(p.number(fields[user])+p.number(fields[system])) * tick
}

func (p process) megabytes(field string) float64 {
	size, running := megabytes(p.pid, field)
	if !running {
		p.b.Fatalf("process %d has ended", p.pid)
	}
	return size
}

func (p process) number(text string) int {
	n, err := strconv.Atoi(text)
	if err != nil {
		p.b.Fatal(err)
	}
	return n
}

// watchCPU returns a function that gives the share of one core used since the call, in percent.
func (p process) watchCPU() func() float64 {
	began, before := time.Now(), p.cpu()
	return func() float64 { return 100 * float64(p.cpu()-before) / float64(time.Since(began)) }
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
