// Package printed turns what kubectl, systemctl, crictl and docker print for people into typed states.
// It fills in only what the text shows, and has no I/O and no clock.
package printed

import (
	"regexp"
	"strings"
	"time"

	core "k8s.io/api/core/v1"
)

// Output is what a text shows. Of an object that is printed twice, it has the later state.
type Output struct {
	Nodes []core.Node
	Pods  []core.Pod
	// Events are of every type. Each has a name of its own, which is made up where the text shows none.
	Events     []core.Event
	Units      []Unit
	Containers []Container
	// Latest is the latest past moment that the text states with a known zone, or zero. It does not depend on now.
	Latest time.Time
	// Rest holds the lines that are part of no output, but for shell prompts and Markdown fences. The journal's lines at the end
	// of a systemctl status are among them. BeforeNodes of them come before the last Node.
	Rest        []string
	BeforeNodes int
	// Unread says that some output was not understood in full.
	Unread bool
}

// output reads the lines that follow the first of one command's output.
type output interface {
	// read reports whether the line was understood.
	read(line) bool
	// end adds what has been read, and reports whether that is all that the output showed.
	end() bool
}

// maxStrays is how many lines in a row may interrupt an output. A container's termination message has up to 80.
const maxStrays = 100

type reader struct {
	now, latest time.Time
	nodes       set[core.Node]
	pods        set[pod]
	events      set[core.Event]
	units       set[Unit]
	containers  set[Container]

	open output
	// strays counts the lines since the last that open understood.
	strays int
	// inOtherTable is true below a header that is not known.
	inOtherTable bool
	// subject is what the next table is about, as far as a prompt or a description has said.
	subject subject
	// rows holds the compiled pattern for each header.
	rows          map[string]*regexp.Regexp
	found, unread bool
	rest          []string
	beforeNodes   int
}

// Read finds the outputs of kubectl, systemctl, crictl and docker anywhere in a text. Ages count back from now.
func Read(text string, now time.Time) Output {
	r := &reader{now: now, rows: map[string]*regexp.Regexp{}}
	for l, next := range lines(text) {
		r.read(l, next)
	}
	if r.close(); !r.found {
		return Output{}
	}
	return Output{
		Nodes: r.nodes.all, Pods: r.ownedPods(), Events: r.events.all, Units: r.units.all, Containers: r.containers.all,
		Latest: r.latest, Rest: r.rest, BeforeNodes: r.beforeNodes, Unread: r.unread,
	}
}

func (r *reader) read(l, next line) {
	if begun := r.begin(l, next); begun != nil {
		r.close()
		if t, isTable := begun.(*table); isTable {
			t.subject = r.subject
		}
		r.open, r.found, r.subject = begun, true, subject{}
		return
	}
	if r.open != nil && r.open.read(l) {
		r.strays = 0
		return
	}
	switch {
	case l.isFence(), l.text == "Events:": // a description's events are often pasted alone
		r.close()
	case l.isPrompt():
		r.close()
		r.subject = subjectOf(l.words())
	case strings.Trim(l.text, ".…") == "": // lines that were left out
	case r.open == nil && (!r.inOtherTable || l.afterBlank) && r.readLoneRow(l):
		r.found = true
	default:
		r.rest = append(r.rest, l.text)
		// A description alone holds free text, with blank lines.
		_, describes := r.open.(*description)
		if r.strays++; r.strays > maxStrays || !describes && (l.afterBlank || l.isHeader()) {
			r.close()
			r.subject, r.inOtherTable = subject{}, l.isHeader()
		}
	}
}

// begin returns the output whose first line is l, or nil. Every line of a log passes through it.
func (r *reader) begin(l, next line) output {
	switch {
	case strings.HasPrefix(l.text, "Name:"):
		return r.beginDescription(l, next)
	case strings.HasPrefix(next.text, "Loaded:"), strings.HasPrefix(next.text, "Follow"):
		return r.beginStatus(l)
	case l.isHeader():
		if t := r.beginTable(l); t != nil {
			return t
		}
	}
	return nil
}

func (r *reader) close() {
	if r.open != nil && !r.open.end() {
		r.unread = true
	}
	r.open, r.strays, r.inOtherTable = nil, 0, false
}

// set holds objects in the order in which they first appear.
type set[T any] struct {
	all []T
	// index is by namespace and name, and last by name alone.
	index map[[2]string]int
	last  map[string]int
	// namespaces has that of each object.
	namespaces []string
}

// slot returns where an object is kept, until the next call. A namespace that is not shown, "", matches any.
func (s *set[T]) slot(namespace, name string) (_ *T, had bool) {
	if s.index == nil {
		s.index, s.last = map[[2]string]int{}, map[string]int{}
	}
	i, had := s.index[[2]string{namespace, name}]
	if j, named := s.last[name]; !had && named && (namespace == "" || s.namespaces[j] == "") {
		i, had = j, true
	}
	if !had {
		i, s.all, s.namespaces = len(s.all), append(s.all, *new(T)), append(s.namespaces, "")
	}
	if s.last[name] = i; namespace != "" {
		s.index[[2]string{namespace, name}], s.namespaces[i] = i, namespace
	}
	return &s.all[i], had
}
