package console

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/kbtui/kbtui/probes"
	"github.com/kbtui/kbtui/ui/internal/report"
)

type phase uint8

const (
	planning phase = iota
	refused
	previewing
	running
	ended
)

// fixView takes one fix from its preview to its outcome.
type fixView struct {
	node    string
	phase   phase
	plan    probes.Plan
	refusal error
	began   time.Time
	scroller
	progress progress
	// result is written by the task. It is read in the phase ended, or once the tasks have stopped.
	result probes.Result
}

// progressKept bounds the lines of a fix's output that are held.
const progressKept = 500

// progress collects a fix's output, for the screen to pick up at its own pace.
type progress struct {
	mu      sync.Mutex
	lines   []string
	dropped int
}

func (p *progress) add(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lines = append(p.lines, line); len(p.lines) > progressKept {
		p.lines, p.dropped = p.lines[1:], p.dropped+1
	}
}

func (p *progress) rows(width int) []row {
	p.mu.Lock()
	defer p.mu.Unlock()
	var rows []row
	if p.dropped > 0 {
		rows = append(rows, dim.say(report.Count(p.dropped, "older line")+" dropped"))
	}
	for _, line := range p.lines {
		rows = append(rows, hang(dim.say("· "), plain.prose(line, width-2))...)
	}
	return rows
}

func (m *model) preview(offer target) tea.Cmd {
	v := &fixView{node: offer.node}
	m.push(v)
	return m.tasks.start(func(ctx context.Context) finish {
		plan, err := m.session.Plan(ctx, offer.name, offer.fix, offer.node)
		return func() {
			if err != nil {
				v.phase, v.refusal = refused, err
				return
			}
			v.phase, v.plan, v.node = previewing, plan, plan.Node
		}
	})
}

func (v *fixView) apply(m *model) tea.Cmd {
	v.phase, v.began, v.scroller = running, m.now, scroller{}
	// The choices that led here are spent: going back leads to the first screen.
	m.applying, m.stack = v, []screen{m.stack[0], v}
	return m.tasks.start(func(ctx context.Context) finish {
		v.result = m.session.Apply(ctx, []probes.Plan{v.plan}, v.progress.add)[0]
		return func() {
			v.phase, v.scroller = ended, scroller{}
			m.applying, m.quitting, m.notice = nil, false, nil
			if m.top() != v {
				m.notice = join(plain.say("The fix has ended: "), v.outcome())
			}
		}
	})
}

// interrupted says how a fix ended when the console closed before it could show that.
func (v *fixView) interrupted() error {
	return fmt.Errorf("the console closed during the fix %q on %s: %s",
		v.plan.Title, v.where(), clean(report.Join(": ", string(v.result.Outcome), v.result.Reason)))
}

func (v *fixView) where() string { return cmp.Or(v.node, "the cluster") }

func (v *fixView) scope() scope { return inFix }

func (v *fixView) subject(frame) target { return target{} }

func (v *fixView) hints(frame) []hint {
	var hints []hint
	switch v.phase {
	case previewing:
		hints = []hint{{doApply, "apply on " + v.where()}}
	case running:
		hints = []hint{{doJump, "go to"}}
	case ended:
		hints = []hint{{doExport, "export"}}
	case planning, refused:
	}
	if v.last > 0 {
		hints = append(hints, hint{doDown, "scroll"})
	}
	return hints
}

func (v *fixView) act(m *model, a action) tea.Cmd {
	switch {
	case v.scroll(a):
	case a == doApply && v.phase == previewing:
		return v.apply(m)
	case a == doBack && v.phase == running:
		m.tell("The fix is still running. Its outcome will show here.")
	default:
		return m.act(a)
	}
	return nil
}

func (v *fixView) draw(f frame) []row {
	status := dim.say("nothing has been changed")
	var rows []row
	switch v.phase {
	case planning:
		rows = plain.prose("Reading the current state, to make a plan…", f.width)
	case refused:
		rows = hang(alarm.say("✗ "), plain.prose("This fix cannot be made: "+v.refusal.Error(), f.width-2))
	case previewing:
		status, rows = accent.say("preview: nothing has been changed"), planRows(v.plan, f.width)
	case running:
		status = warn.sayf("applying, %s", f.now.Sub(v.began).Round(time.Second))
		rows = paragraphs(strong.prose(v.plan.Title, f.width), v.progress.rows(f.width))
		if v.offset == v.last { // Follow the output, unless the operator has scrolled up.
			v.offset = math.MaxInt
		}
	case ended:
		status, rows = v.outcome(), v.outcomeRows(f.width)
	}
	return append([]row{titleBar(strong.say("Fix on "+v.where()), status, f.width)}, v.window(rows, f.height-1)...)
}

func (v *fixView) outcome() row {
	word := strings.ToUpper(string(v.result.Outcome))
	switch v.result.Outcome {
	case probes.Fixed:
		return good.say("✓ " + word)
	case probes.OutcomeUnknown:
		return warn.say("? " + word)
	default:
		return alarm.say("✗ " + word)
	}
}

func (v *fixView) outcomeRows(width int) []row {
	room := width - labelWidth
	var next []row
	switch v.result.Outcome {
	case probes.Fixed:
		next = slices.Concat(labelled("Weakens", warn.prose(v.plan.Weakens, room)), labelled("Follow-up", plain.prose(v.plan.FollowUp, room)))
	case probes.Refused:
		next = plain.prose("Nothing was changed.", width)
	default:
		for _, s := range slices.Backward(v.plan.Steps) {
			next = append(next, plain.prose(s.Undo, room)...)
		}
		next = paragraphs(labelled("To undo", next), labelled("Follow-up", plain.prose(v.plan.FollowUp, room)))
	}
	return paragraphs(
		slices.Concat(join(v.outcome(), strong.say("  "+v.plan.Title)).wrap(width), plain.prose(v.result.Reason, width)),
		next,
		labelled("Output", v.progress.rows(room)),
	)
}

// planRows puts the risks first, where they cannot be out of sight when the fix is applied.
func planRows(p probes.Plan, width int) []row {
	room := width - labelWidth
	blocks := [][]row{slices.Concat(
		strong.prose(p.Title, width),
		labelled("Risk", plain.prose(p.Risk, room)),
		hang(alarm.say("Weakens").pad(labelWidth), plain.prose(p.Weakens, room)),
	)}
	for i, s := range p.Steps {
		blocks = append(blocks, slices.Concat(
			labelled(fmt.Sprintf("Step %d/%d", i+1, len(p.Steps)), strong.prose(s.Summary, room)),
			previewRows(s.Preview, width),
			labelled("Undo", plain.prose(s.Undo, room)),
		))
	}
	var verify []row
	for _, claim := range p.Verify {
		verify = append(verify, hang(dim.say("· "), plain.prose(claim, room-2))...)
	}
	return paragraphs(append(blocks, labelled("Verify", verify), labelled("Follow-up", plain.prose(p.FollowUp, room)))...)
}

// previewRows shows a diff or a command whole: long lines fold, and nothing is cut.
func previewRows(preview string, width int) []row {
	isDiff := strings.HasPrefix(preview, "@@") || strings.Contains(preview, "\n@@")
	var rows []row
	for line := range strings.Lines(preview) {
		i := plain
		switch {
		case !isDiff:
			i = accent
		case strings.HasPrefix(line, "+++ "), strings.HasPrefix(line, "--- "), strings.HasPrefix(line, "@@"):
			i = dim
		case line[0] == '+':
			i = good
		case line[0] == '-':
			i = bad
		}
		margin := dim.say("  │ ")
		for _, r := range i.say(strings.TrimRight(line, "\r\n")).fold(width - 4) {
			rows, margin = append(rows, join(margin, r)), dim.say("  ↪ ")
		}
	}
	return rows
}
