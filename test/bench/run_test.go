//go:build bench

package bench

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"
)

// scratch holds what several benchmarks share.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "kbtui-bench-"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// peer returns a command of the Debian package with this name.
func peer(b *testing.B, debian, program string, args ...string) *exec.Cmd {
	b.Helper()
	if _, err := exec.LookPath(program); err != nil {
		b.Fatalf("%s is not installed: apt-get install %s", program, debian)
	}
	cmd := exec.Command(program, args...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + b.TempDir(), "LANG=C.UTF-8"}
	return cmd
}

// cost is what one run of a program took.
type cost struct {
	wall, cpu time.Duration
	// peakMB is resident memory.
	peakMB float64
	output []byte
}

// measure runs a command to its end. For kbtui, the statuses 1 and 3 are no failure: they mean a finding and a gap.
func measure(b *testing.B, cmd *exec.Cmd) cost {
	b.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	began := time.Now()
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	peak := make(chan float64)
	go func() { peak <- followPeak(cmd.Process.Pid) }()
	err := cmd.Wait()
	wall := time.Since(began)
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1 && exit.ExitCode() != 3) {
		b.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	state := cmd.ProcessState
	return cost{wall, state.UserTime() + state.SystemTime(), <-peak, stdout.Bytes()}
}

// followPeak returns the most memory that a process was seen to have had, once it has ended.
// The figure that wait gives will not do: it starts from that of the parent.
func followPeak(pid int) (peak float64) {
	for ; ; time.Sleep(20 * time.Millisecond) {
		now, running := megabytes(pid, "VmHWM")
		if !running {
			return peak
		}
		peak = now
	}
}

// megabytes takes VmRSS for a process's resident memory now, and VmHWM for the most that there has been.
func megabytes(pid int, field string) (_ float64, running bool) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // one that has ended has no field
	_, value, _ := bytes.Cut(status, []byte(field+":"))
	var kibibytes float64
	_, err := fmt.Sscan(string(value), &kibibytes)
	return kibibytes * 1024 / 1e6, err == nil
}

// race runs the commands by turns, so that a busy machine slows them alike, and returns each one's median run.
func race(b *testing.B, rounds int, commands ...func() *exec.Cmd) []cost {
	b.Helper()
	runs := make([][]cost, len(commands))
	for range rounds {
		for i, command := range commands {
			runs[i] = append(runs[i], measure(b, command()))
		}
	}
	var medians []cost
	for _, costs := range runs {
		slices.SortFunc(costs, func(x, y cost) int { return cmp.Compare(x.wall, y.wall) })
		medians = append(medians, costs[len(costs)/2])
	}
	return medians
}

// report gives a cost under a name, in place of the benchmark's own time.
func (c cost) report(b *testing.B, name string) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(c.wall.Seconds(), name+"-s")
	b.ReportMetric(c.cpu.Seconds(), name+"-cpu-s")
	b.ReportMetric(c.peakMB, name+"-MB")
}
