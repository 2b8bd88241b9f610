package test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/kbtui/kbtui/test/internal/fleet"
)

// The nodes are simulated.
func TestALowOpenFileLimitIsRaisedOrElseExplained(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such limit")
	}
	t.Parallel()
	const nodes = 40
	f := fleet.Start(t, nodes, 1, []byte(`{"SYSLOG_IDENTIFIER":"kubelet","MESSAGE":"Started kubelet"}`+"\n"))
	scan := func(ulimit string) (read int, reasons []string, said string) {
		t.Helper()
		cmd := kbtui(t, append([]string{"scan", "-o", "json"}, f.Flags...)...)
		cmd.Env = append(cmd.Env, "PATH="+os.Getenv("PATH")) // for ssh -G
		cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", ulimit + ` && exec "$@"`, "sh"}, cmd.Args...)
		var stderr strings.Builder
		cmd.Stderr = &stderr
		output, _ := cmd.Output() // gaps make the status 3
		var report struct {
			Nodes []struct{ Lines int }
			Gaps  []struct{ Reason string }
		}
		if err := json.Unmarshal(output, &report); err != nil {
			t.Fatalf("%s: %v\n%s", ulimit, err, &stderr)
		}
		for _, n := range report.Nodes {
			read += min(n.Lines, 1)
		}
		for _, gap := range report.Gaps {
			reasons = append(reasons, gap.Reason)
		}
		return read, reasons, stderr.String()
	}

	read, reasons, said := scan("ulimit -n 64")
	advice := regexp.MustCompile(fmt.Sprintf("^kbtui: %d of %d nodes were not read: .* limit is 64\\. Run `(ulimit -n \\d+)`.*\n$", nodes-read, nodes)).FindStringSubmatch(said)
	if read < 15 || advice == nil {
		t.Fatalf("read %d nodes, and said %q; the gaps: %q", read, said, reasons)
	}
	if want := slices.Repeat([]string{"the open-file limit of 64 is too low; run: " + advice[1]}, nodes-read); !slices.Equal(reasons, want) {
		t.Errorf("the gaps are %q, want %q", reasons, want)
	}
	for _, ulimit := range []string{advice[1], "ulimit -S -n 32"} {
		if read, reasons, said := scan(ulimit); read != nodes || len(reasons) > 0 || said != "" {
			t.Errorf("%s: read %d nodes, with gaps %q, and said %q", ulimit, read, reasons, said)
		}
	}
}
