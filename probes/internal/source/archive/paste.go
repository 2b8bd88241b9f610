package archive

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/incident"
	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/match"
	"github.com/kbtui/kbtui/probes/internal/printed"
	"github.com/kbtui/kbtui/probes/internal/redact"
	"github.com/kbtui/kbtui/probes/internal/saved"
)

// addPaste takes the states that are printed in a loose file. It reports true for one that is no machine's log besides:
// one that has Nodes or several machines, to which all else in it belongs.
func (r *reader) addPaste(ctx context.Context, log *file, text string) (isAll bool) {
	f := &file{File: log.File, role: asPrinted, from: r.loose, text: text, parts: map[string]printed.Output{}}
	var parts map[string]string
	if f.IsRelayed() {
		parts, f.text = splitPaste(ctx, f.File, text), ""
		for _, host := range slices.Sorted(maps.Keys(parts)) {
			f.text += parts[host]
		}
	}
	out := f.printed(f.Modified)
	switch {
	case !showsMachine(out) && len(out.Nodes)+len(out.Pods) == 0:
		return false
	case !showsMachine(out):
		parts = nil
	case !f.IsRelayed():
		parts = splitPaste(ctx, f.File, text)
	}
	for host, part := range parts {
		if len(parts) == 1 {
			f.parts[host] = out
		} else if own := printed.Read(part, f.Modified); showsMachine(own) {
			f.parts[host] = own
		}
	}
	if len(out.Nodes) > 0 || len(f.parts) > 1 {
		rest := r.examine(out.Rest)
		isAll = !out.Unread && !slices.ContainsFunc(rest, isMachines)
		log.endsInNodes = len(out.Nodes) > 0 && !slices.ContainsFunc(rest[out.BeforeNodes:], isTelling)
		// What only stands around a paste, such as a heading, is left out.
		if rest = slices.DeleteFunc(rest, func(e match.Examined) bool { return e.Weight == logs.Routine }); isAll && len(rest) > 0 {
			r.state.Apply(incident.Logged{Machine: r.state.Cluster, Log: redact.Shown(f.Name), Lines: rest})
		}
	}
	f.alsoLog, r.loose.states = !isAll, append(r.loose.states, f)
	return isAll
}

// printed reads the text again only where its objects' ages have to count from another time.
func (f *file) printed(now time.Time) printed.Output {
	if f.shown == nil || !now.Equal(f.shownAt) && len(f.shown.Nodes)+len(f.shown.Pods)+len(f.shown.Events) > 0 {
		f.shown, f.shownAt = new(printed.Read(f.text, now)), now
	}
	return *f.shown
}

func (r *reader) examine(lines []string) (all []match.Examined) {
	parser := logs.NewParser("", time.Time{})
	for _, text := range lines {
		line, _ := parser.Parse([]byte(text))
		all = append(all, *r.state.Matcher.Examine(line))
	}
	return all
}

// isMachines reports whether a line of a paste is a machine's log, or its fault. Any other is of the cluster at most.
func isMachines(e match.Examined) bool { return e.Clock != logs.NoClock || isTelling(e) }

func isTelling(e match.Examined) bool { return e.Weight == logs.Death || len(e.Hits) > 0 }

// byPrompt gives the lines of a terminal's transcript that name no host to the known machine whose prompt they follow.
// Those before the first prompt go with it. It returns nil for a log with no such prompt.
func (r *reader) byPrompt(f *file, route func(*logs.Line) string) func(*logs.Line) string {
	text, _ := f.Start(maxPaste)
	var at []string
	for line := range strings.Lines(string(text)) {
		if host := printed.PromptHost(line); host != "" {
			at = append(at, r.known(host))
		}
	}
	if cmp.Or(at...) == "" {
		return nil
	}
	machine := at[0]
	return func(line *logs.Line) string {
		if host := printed.PromptHost(line.Text); host != "" {
			machine = r.known(host)
		} else if line.Host != "" {
			machine = ""
		}
		// That the Node was Ready says nothing of a failure that may have come later.
		if machine != "" && line.Clock == logs.NoClock && !f.endsInNodes {
			line.Time, line.Clock = f.from.collected(), logs.InheritedClock
		}
		return cmp.Or(machine, route(line))
	}
}

func showsMachine(out printed.Output) bool { return len(out.Units)+len(out.Containers) > 0 }

// splitPaste gives each machine's text, as pdsh's prefixes or the shell's prompts name them. That of none is under "".
func splitPaste(ctx context.Context, f *saved.File, text string) map[string]string {
	if f.IsRelayed() {
		var unframed strings.Builder
		for block := range f.Blocks(ctx) {
			unframed.Write(block)
			unframed.WriteByte('\n')
		}
		text = unframed.String()
	} else if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	lines, prompted := map[string][]string{}, ""
	for raw := range strings.Lines(text) {
		envelope, line, _ := logs.OpenEnvelope(raw)
		prompted = cmp.Or(printed.PromptHost(line), prompted)
		host := cmp.Or(envelope.Host, prompted)
		lines[host] = append(lines[host], line)
	}
	parts := map[string]string{}
	for host := range lines {
		parts[host] = strings.Join(lines[host], "")
	}
	return parts
}

// shareStates gives the units and containers of a folder's pastes to the machines that they name, if it is of several, or one names a known machine.
// writers gives the machine of each file's lines.
func (r *reader) shareStates(h *host, writers map[*saved.File]string) {
	named := map[string]bool{}
	for _, f := range h.states {
		for host := range f.parts {
			if isHostName(host) {
				named[host] = true
				h.split = h.split || len(named) > 1 || r.known(host) != ""
			}
		}
	}
	if !h.split {
		return
	}
	states := h.states
	h.states = nil
	for _, f := range states {
		for _, host := range slices.Sorted(maps.Keys(f.parts)) {
			owner, name := h, cmp.Or(host, writers[f.File])
			if isHostName(name) {
				owner = r.loose.host(cmp.Or(r.known(name), name))
			}
			owner.states, owner.yielded = append(owner.states, &file{File: f.File, role: f.role, from: f.from, shown: new(f.parts[host])}), true
		}
	}
}

// known returns the Node or the machine that a host's name stands for, or "".
func (r *reader) known(host string) string {
	if r.machines[host] != nil {
		return host
	}
	return r.cluster.nodeNamed(host)
}
