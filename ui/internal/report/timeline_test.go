package report

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kbtui/kbtui/probes"
)

func sighted(f *probes.Finding, node string, first, last time.Time) {
	f.Spans = slices.Grow(f.Spans, 1)[:len(f.Spans)+1]
	span := &f.Spans[len(f.Spans)-1]
	span.Node, span.First, span.Last = node, first, last
}

// eventful is an incident on a node whose clock is a minute ahead.
func eventful() *probes.Snapshot {
	s := incident()
	s.Nodes[0].ClockOffset = time.Minute
	sighted(&s.Findings[0], "cp1", moment.Add(-9*time.Minute), moment.Add(-time.Minute))
	s.Actions[0].Began, s.Actions[0].Ended = moment.Add(-2*time.Minute), moment.Add(-time.Minute)
	s.Marks = []probes.Mark{{Note: "<b>first sign</b>", Evidence: probes.Evidence{Node: "cp1", Source: "journal", Time: moment.Add(-4 * time.Minute), Text: "marked line"}}}
	return s
}

func TestTheReportTellsTheStory(t *testing.T) {
	var b strings.Builder
	if err := Write(&b, Markdown, eventful(), Meta{Operator: "oncall"}); err != nil {
		t.Fatal(err)
	}
	wantInOrder(t, b.String(),
		"| cp1 | failed at host | 2026-03-04 02:55:06 UTC | kubelet refuses swap |", "| cp3 | unreachable | not known |",
		"| 2026-03-04 02:55:06 UTC | 8m0s | cause | kubelet refuses swap | cp1 |", `| 2026-03-04 03:00:06 UTC |  | mark | \<b\>first sign`,
		"| 1m0s | action | turn swap off: fixed | cp1 |", "cp1 is 1m0s ahead", "**Who:** oncall", "## Marks and notes", "marked line")
}

func TestNodesHeldUpAlikeShareARow(t *testing.T) {
	s := incident()
	twin := s.Nodes[0]
	twin.Name, s.Findings[0].Nodes = "cp2", []string{"cp1", "cp2"}
	s.Nodes = append(s.Nodes, twin, probes.Node{Name: "fine", Link: probes.Up, Stage: "ready"})
	wantInOrder(t, written(t, Markdown, s), "| cp1, cp2 | failed at host |", "| the cluster |", "| cp3 |", "\n\n## Timeline")
}

func TestTheTimelineIsDrawnToScale(t *testing.T) {
	text := written(t, HTML, eventful())
	wantInOrder(t, text, "<svg", ">02:56<", `<rect x="4.00%" width="73.60%"`, "&lt;b&gt;first sign", `<circle cx="50.00%"`, "</svg>")
	for _, years := range []int{0, -2000} {
		s := incident()
		sighted(&s.Findings[0], "cp1", moment.AddDate(years, 0, 0), time.Time{})
		if text := written(t, HTML, s); strings.Contains(text, "NaN") || strings.Count(text, "<text") > maxTicks+1 {
			t.Errorf("over %d years:\n%s", years, text)
		}
	}
}

func TestAnonymizeSparesKbtuisOwnWordsAndTheSnapshot(t *testing.T) {
	s := eventful()
	meta := Meta{Anonymizer: func() (text, who func(string) string, err error) {
		return strings.NewReplacer("cp1", "alias1", "swap", "alias2").Replace, strings.ToUpper, nil
	}}
	for _, f := range []Format{Text, JSON, Markdown, HTML} {
		var b strings.Builder
		if err := Write(&b, f, s, meta); err != nil || strings.Contains(b.String(), "cp1") || !strings.Contains(b.String(), "swap-enabled") {
			t.Errorf("%v:\n%s", err, b.String())
		}
	}
	if s.Findings[0].Nodes[0] != "cp1" {
		t.Error("the snapshot was changed")
	}
}

type failingBundler struct{}

func (failingBundler) WriteBundle(_ context.Context, w io.Writer) error {
	_, err := w.Write(make([]byte, 1<<16))
	return errors.Join(err, errors.New("no space left"))
}

func TestAFailedExportSaysWhyAndLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	_, err := ExportBundle(t.Context(), dir, moment, failingBundler{})
	if left, _ := os.ReadDir(dir); err == nil || !strings.Contains(err.Error(), "no space left") || len(left) > 0 {
		t.Errorf("got %v, and left %v", err, left)
	}
}
