package collect

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/remote"
)

// JournalName is the journal's name as a source.
const JournalName = "journal"

// journalHistory is how many entries are read when no time span is asked for:
// hours of a kubelet in a crash loop, and a second or two of the node's time.
const journalHistory = 10000

// journalFields are those that logs.ParseJournal reads. Leaving out the rest shrinks an entry to a third.
const journalFields = "--output-fields=MESSAGE,PRIORITY,SYSLOG_IDENTIFIER,SYSLOG_PID,_COMM,_PID,_HOSTNAME"

// Journal reads one node's journal.
type Journal struct {
	matches []string
	since   time.Duration
	// cursor is that of the last entry handed over.
	cursor string
	// allFields is set for a journalctl that is too old for --output-fields.
	allFields bool
}

// NewJournal returns a reader that starts since ago, or with 0 at the last entries.
func NewJournal(source JournalSource, since time.Duration) *Journal {
	var matches []string
	add := func(field string, values []string) {
		for _, value := range values {
			matches = append(matches, field+"="+value)
		}
		matches = append(matches, "+")
	}
	add("_SYSTEMD_UNIT", source.Units)
	add("UNIT", source.Units)
	add("SYSLOG_IDENTIFIER", source.Programs)
	// What logger(1) writes, which is how provisioning scripts report.
	matches = append(matches, "_TRANSPORT=syslog", "SYSLOG_FACILITY=1")
	return &Journal{matches: matches, since: since}
}

// CatchUp reads up to the journal's present end. It returns an error only for a lost connection.
func (j *Journal) CatchUp(ctx context.Context, node *remote.Runner, sink Sink) error {
	start := fmt.Sprintf("--lines=%d", journalHistory)
	if j.since > 0 {
		start = fmt.Sprintf("--since=-%ds", int(j.since.Seconds()))
	}
	problem, err := j.read(ctx, node, sink, start)
	if err != nil {
		return err
	}
	if problem == nil && j.cursor == "" && j.since == 0 {
		problem = errors.New("it holds nothing from the kernel, the kubelet, a container runtime or cloud-init")
	}
	// Without permission journalctl succeeds and shows nothing, so say why.
	if why := node.Unprivileged(); problem != nil && why != nil {
		problem = fmt.Errorf("nothing is readable without root or the systemd-journal group: %w", why)
	}
	sink.Problem(JournalName, problem)
	return nil
}

// Follow reads new entries until journalctl ends. It returns an error only for a lost connection.
func (j *Journal) Follow(ctx context.Context, node *remote.Runner, sink Sink) error {
	problem, err := j.read(ctx, node, sink, "--since=-5s", "--follow", "--no-tail")
	if problem != nil {
		sink.Problem(JournalName, problem)
	}
	return err
}

// read runs journalctl from the cursor, or from start while there is none.
func (j *Journal) read(ctx context.Context, node *remote.Runner, sink Sink, start string, flags ...string) (problem, err error) {
	// --after-cursor loses an entry before systemd 256, so the repeated one is dropped here.
	if j.cursor != "" {
		start = "--cursor=" + j.cursor
	}
	command := slices.Concat([]string{"journalctl", "--no-pager", "--all", "--output=json", start}, flags)
	if !j.allFields {
		command = append(command, journalFields)
	}
	var complaint string
	status, err := node.Stream(ctx, append(command, j.matches...), func(raw []byte) {
		entry, ok := logs.ParseJournal(raw)
		switch {
		case ok && entry.Cursor != j.cursor:
			j.cursor = entry.Cursor
			sink.Line(JournalName, entry.Line)
		case !ok && complaint == "" && !bytes.HasPrefix(raw, []byte("{")):
			complaint = string(raw)
		}
	})
	switch {
	case err != nil || status == 0:
		return nil, err
	case !j.allFields && strings.Contains(complaint, "output-fields"):
		j.allFields = true
		return j.read(ctx, node, sink, start, flags...)
	case status == 127:
		return errors.New("journalctl is not installed"), nil
	}
	return remote.Result{Output: []byte(complaint), Status: status}.Err(), nil
}
