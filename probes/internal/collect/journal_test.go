package collect

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kbtui/kbtui/probes/internal/remote"
)

// journalctl stands in for a node: it answers a command with some output and an exit status, and runs nothing.
type journalctl struct {
	remote.Conn
	answer       func(command string) (string, int)
	unprivileged error
}

func (j journalctl) Unprivileged() error { return j.unprivileged }

func (j journalctl) Shell(context.Context) (io.ReadWriteCloser, error) {
	ours, theirs := net.Pipe()
	go func() { // it ends when the stream closes its end
		command, _ := bufio.NewReader(theirs).ReadString('\n')
		output, status := j.answer(command)
		fmt.Fprintf(theirs, "%s\n%s %d\n", output, regexp.MustCompile(`kbtui-\w+`).FindString(command), status)
	}()
	return ours, nil
}

func entries(numbers ...int) (text string) {
	for _, n := range numbers {
		text += fmt.Sprintf(`{"__CURSOR":"c%d","__REALTIME_TIMESTAMP":"1748941200000000","SYSLOG_IDENTIFIER":"kubelet","MESSAGE":"m%[1]d"}`+"\n", n)
	}
	return text
}

func TestOldJournalctlIsResumedWithoutLossOrRepeat(t *testing.T) {
	node := remote.NewRunner(journalctl{answer: func(command string) (string, int) {
		switch {
		case strings.Contains(command, "--output-fields"):
			return "journalctl: unrecognized option '--output-fields=MESSAGE'", 1
		case strings.Contains(command, "--cursor=c2"):
			return entries(2, 3), 0
		case strings.Contains(command, "--cursor=c3"): // that entry has been rotated away
			return entries(4), 0
		}
		return entries(1, 2), 0
	}})
	journal, sink := NewJournal(JournalSource{}, 0), &recorder{}
	if err := errors.Join(journal.CatchUp(t.Context(), node, sink), journal.Follow(t.Context(), node, sink), journal.CatchUp(t.Context(), node, sink)); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, line := range sink.lines {
		got = append(got, line[len(line)-2:])
	}
	if !slices.Equal(got, []string{"m1", "m2", "m3", "m4"}) || len(sink.problems) > 0 {
		t.Errorf("got %+v", sink)
	}
}

func TestEmptyJournalIsNeverHealthy(t *testing.T) {
	for want, node := range map[string]journalctl{
		"it holds nothing":            {answer: func(string) (string, int) { return "", 0 }},
		"sudo needs a password":       {answer: func(string) (string, int) { return "", 0 }, unprivileged: errors.New("sudo needs a password")},
		"journalctl is not installed": {answer: func(string) (string, int) { return "sh: journalctl: not found", 127 }},
		"Bad message":                 {answer: func(string) (string, int) { return "Failed to iterate through journal: Bad message", 1 }},
	} {
		sink := &recorder{}
		err := NewJournal(JournalSource{}, 0).CatchUp(t.Context(), remote.NewRunner(node), sink)
		if err != nil || len(sink.problems) != 1 || !strings.Contains(sink.problems[0], want) {
			t.Errorf("want %q, got %q and %v", want, sink.problems, err)
		}
	}
}
