package console

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/kbtui/kbtui/probes"
	"github.com/kbtui/kbtui/ui/internal/report"
)

// anchor says what holds a log's window in place.
type anchor uint8

const (
	toEnd anchor = iota
	toFocus
	toTop
)

// logView is the screen that shows one source.
type logView struct {
	session      Session
	about        target
	node, source string

	anchor anchor
	top    position
	wrap   bool
	shift  int
	focus  *focus

	// evidence is kept as it was when opened, so that stepping through it is steady.
	evidence []probes.Evidence
	current  int

	prompt *prompt
	query  string
	search *regexp.Regexp
	// stopSeeking cancels the search that is under way.
	stopSeeking context.CancelFunc
}

func newLog(s Session, about target, node, source string) *logView {
	return &logView{session: s, about: about, node: node, source: source, wrap: true, stopSeeking: func() {}}
}

func newEvidenceLog(s Session, about target, evidence []probes.Evidence) *logView {
	v := newLog(s, about, "", "")
	v.evidence = evidence
	v.showEvidence(0)
	return v
}

func (v *logView) showEvidence(i int) {
	v.current = (i + len(v.evidence)) % len(v.evidence)
	e := v.evidence[v.current]
	v.node, v.source, v.anchor, v.focus = e.Node, e.Source, toFocus, &focus{e.Index, e.Start, e.End}
}

func (v *logView) scope() scope {
	if v.prompt != nil {
		return inPrompt
	}
	return inLog
}

func (v *logView) typed(key tea.KeyMsg) { v.prompt.typed(key) }

func (v *logView) subject(frame) target {
	if v.about.kind == aFinding || v.about.kind == anError {
		return v.about
	}
	return target{kind: aNode, node: v.node}
}

func (v *logView) hints(f frame) []hint {
	if v.prompt != nil {
		return []hint{{doOpen, "search"}}
	}
	var hints []hint
	switch {
	case v.search != nil:
		hints = append(hints, hint{doNext, "next"}, hint{doPrevious, "previous"})
	case len(v.evidence) > 1:
		hints = append(hints, hint{doNext, "next evidence"})
	}
	if fix, ok := find(v.about.hints(f.Snapshot), func(h hint) bool { return h.action == doFix }); ok {
		hints = append(hints, fix)
	}
	if v.anchor != toEnd && f.Live {
		hints = append(hints, hint{doBottom, "follow"})
	}
	return append(hints, hint{doSearch, "search"}, hint{doNextSource, "source"}, hint{doWrap, "wrap"}, hint{doJump, "go to"})
}

// layout settles the window's place, and returns it with the notes that go above it.
func (v *logView) layout(f frame) (logWindow, []row) {
	source, _ := findSource(f.Snapshot, v.node, v.source)
	notes := v.notes(f, source)
	w := logWindow{
		session: v.session, node: v.node, source: source, width: f.width, height: max(1, f.height-1-len(notes)),
		wrap: v.wrap, focus: v.focus, search: v.search,
	}
	switch v.anchor {
	case toEnd:
		v.top = w.bottom()
	case toFocus:
		v.top, v.shift = w.around()
	case toTop:
	}
	v.top, w.shift = w.clamp(v.top), v.shift
	return w, notes
}

// notes says what the lines cannot: what is missing from them, and why.
func (v *logView) notes(f frame, source probes.Source) []row {
	var notes []row
	if v.prompt != nil {
		notes = append(notes, v.prompt.row("Search: ", f.width))
	}
	if n, _ := findNode(f.Snapshot, v.node); n.Link == probes.Down {
		notes = append(notes, bad.say("No new lines: "+n.Reason+nextTry(n, f.now)))
	}
	if source.Problem != "" {
		notes = append(notes, clip(bad.prose("Cannot be read: "+source.Problem, f.width), 3, f.width)...)
	} else if source.End == 0 {
		notes = append(notes, dim.say("No line has been read from this source."))
	}
	if source.First > 0 {
		notes = append(notes, dim.say(report.Count(source.First, "older line")+" dropped to save memory"))
	}
	if v.onEvidence() && v.focus.line < source.First {
		notes = append(notes, warn.say("The evidence was among them:"))
		notes = append(notes, evidenceExcerpt(v.evidence[v.current], 1, f.width)...)
	}
	return notes
}

func (v *logView) onEvidence() bool {
	if len(v.evidence) == 0 || v.focus == nil {
		return false
	}
	e := v.evidence[v.current]
	return e.Node == v.node && e.Source == v.source && e.Index == v.focus.line
}

func (v *logView) draw(f frame) []row {
	w, notes := v.layout(f)
	rows, last := w.draw(v.top)
	var status row
	if v.search != nil {
		status = join(accent.say("/"+v.query).fit(f.width/5), spaces(2))
	} else if v.onEvidence() {
		status = accent.sayf("evidence %d/%d  ", v.current+1, len(v.evidence))
	}
	status = join(status, dim.sayf("line %d/%d", min(last+1, w.source.End), w.source.End))
	if f.Live && v.anchor == toEnd {
		status = join(status, good.say("  following"))
	} else if f.Live {
		status = join(status, warn.say("  paused"))
	}
	return slices.Concat([]row{titleBar(strong.say(report.Place(v.node, v.source)), status, f.width)}, notes, rows)
}

func (v *logView) act(m *model, a action) tea.Cmd {
	v.stopSeeking()
	if v.prompt != nil {
		return v.answerPrompt(m, a)
	}
	w, _ := v.layout(m.frame())
	switch a {
	case doUp:
		v.scroll(w, -1)
	case doDown:
		v.scroll(w, 1)
	case doPageUp:
		v.scroll(w, -max(1, w.height-1))
	case doPageDown:
		v.scroll(w, max(1, w.height-1))
	case doTop:
		v.anchor, v.top = toTop, position{}
	case doBottom:
		v.anchor, v.focus = toEnd, nil
	case doWrap:
		v.wrap, v.shift, v.top.row = !v.wrap, 0, 0
	case doLeft:
		v.scrollSideways(-w.width / 2)
	case doRight:
		v.wrap, v.top.row = false, 0
		v.scrollSideways(w.width / 2)
	case doNextSource:
		v.cycleSource(m.snapshot, 1)
	case doPreviousSource:
		v.cycleSource(m.snapshot, -1)
	case doSearch:
		v.prompt = newPrompt()
	case doNext:
		return v.next(m, w, 1)
	case doPrevious:
		return v.next(m, w, -1)
	default:
		return m.act(a)
	}
	return nil
}

func (v *logView) scroll(w logWindow, rows int) {
	if v.anchor == toEnd && rows > 0 {
		return
	}
	v.anchor, v.top = toTop, w.step(v.top, rows)
}

func (v *logView) scrollSideways(cells int) {
	if v.anchor == toFocus {
		v.anchor = toTop
	}
	v.shift = max(0, v.shift+cells)
}

func (v *logView) cycleSource(s *probes.Snapshot, by int) {
	sources := sourcesOf(s, v.node)
	if len(sources) == 0 {
		return
	}
	i := max(0, slices.IndexFunc(sources, func(source probes.Source) bool { return source.Name == v.source }))
	v.source, v.anchor, v.focus, v.shift = sources[(i+by+len(sources))%len(sources)].Name, toEnd, nil, 0
}

func (v *logView) answerPrompt(m *model, a action) tea.Cmd {
	switch a {
	case doBack:
		v.prompt = nil
	case doOpen:
		v.query, v.prompt, v.search = v.prompt.input.Value(), nil, nil
		if v.query == "" {
			return nil
		}
		v.search = regexp.MustCompile("(?i)" + regexp.QuoteMeta(v.query))
		w, _ := v.layout(m.frame())
		if v.anchor == toEnd { // At the end of a log, the newest match is the nearest.
			return v.seek(m, w.source, w.source.End-1, -1)
		}
		return v.seek(m, w.source, v.top.line, 1)
	default:
	}
	return nil
}

// next steps through the matches of the search, or else the evidence, or else the lines that a rule knows.
func (v *logView) next(m *model, w logWindow, by int) tea.Cmd {
	switch {
	case v.search == nil && len(v.evidence) > 0:
		v.showEvidence(v.current + by)
		return nil
	case v.anchor == toFocus:
		return v.seek(m, w.source, v.focus.line+by, by)
	case v.anchor == toEnd:
		return v.seek(m, w.source, w.source.End-1, -1)
	}
	return v.seek(m, w.source, v.top.line, by)
}

// seek looks for the next wanted line in the background, as a long log takes a while.
func (v *logView) seek(m *model, source probes.Source, from, by int) tea.Cmd {
	search, missing := v.search, fmt.Sprintf("No line of this log holds %q.", v.query)
	wanted := func(line probes.Line) (focus, bool) {
		start, end := searchLine(search, line)
		return focus{line.Index, start, end}, end > 0
	}
	if search == nil {
		missing = "No line of this log shows a known fault."
		wanted = func(line probes.Line) (focus, bool) {
			return focus{line.Index, line.Start, line.End}, line.Rule != "" && !line.Noise
		}
	}
	ctx, cancel := context.WithCancel(m.tasks.ctx)
	v.stopSeeking = cancel
	s := scan{session: v.session, node: v.node, source: source, by: by, wanted: wanted}
	return m.tasks.start(func(context.Context) finish {
		found, ok := s.around(ctx, from)
		return func() {
			defer cancel()
			switch {
			case ctx.Err() != nil:
			case !ok:
				m.tell(missing)
			default:
				v.anchor, v.focus = toFocus, &found
				if (found.line-from)*by < 0 {
					m.notice = dim.say("No more that way: went round to the other end.")
				}
			}
		}
	})
}
