package archive

import (
	"cmp"
	"context"
	"hash/maphash"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/incident"
	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/match"
	"github.com/kbtui/kbtui/probes/internal/redact"
	"github.com/kbtui/kbtui/probes/internal/saved"
)

// progressEvery is the least time between two calls of a Progress.
const progressEvery = 100 * time.Millisecond

// stream matches a log, and calls each with its lines until that returns false.
func (r *reader) stream(ctx context.Context, f *file, each func([]match.Examined) bool) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	c, problem := f.from, f.Problem
	c.modified = later(c.modified, f.Modified)
	// Containers and cloud-init write UTC, whatever the machine's zone.
	inZone, local := c.hasZone && !strings.HasPrefix(f.Name, podPrefix) && f.Program != "cloud-init", false
	r.state.Matcher.Stream(f.Parser(c.known()), f.Blocks(ctx), func(lines []match.Examined) {
		for i := range lines {
			line := &lines[i].Line
			switch local = line.Clock == logs.LocalClock || local && line.Clock == logs.InheritedClock; {
			case f.role.Undated:
				line.Time, line.Clock = time.Time{}, logs.NoClock
			case inZone && local:
				if line.Time = line.Time.Add(-c.zone); line.Clock == logs.LocalClock {
					line.Clock = logs.ExactClock
				}
			}
			c.note(line)
		}
		if ctx.Err() == nil && len(lines) > 0 && !each(lines) {
			stop()
		}
		if r.lines += len(lines); r.progress != nil && time.Since(r.told) > progressEvery {
			r.progress(redact.Shown(f.Node), redact.Shown(f.Name), r.lines)
			r.told = time.Now()
		}
	})
	if ctx.Err() != nil {
		f.Problem = problem
	}
}

// routed returns a function that calls each once for every machine that has some of its lines, with those.
func routed(route func(*logs.Line) string, each func(node string, own []match.Examined)) func([]match.Examined) {
	var nodes []string
	var owned [][]match.Examined
	return func(lines []match.Examined) {
		at, places := -1, map[string]int{}
		for i := range lines {
			if node := route(&lines[i].Line); at < 0 || node != nodes[at] {
				var known bool
				if at, known = places[node]; !known {
					at, places[node], nodes = len(nodes), len(nodes), append(nodes, node)
				}
				if at == len(owned) {
					owned = append(owned, nil)
				}
			}
			owned[at] = append(owned[at], lines[i])
		}
		for i, node := range nodes {
			each(node, owned[i])
			owned[i] = owned[i][:0]
		}
		nodes = nodes[:0]
	}
}

// readArchives reads the logs of all archives. The rotations and restarts of a log make one, and a line that two logs hold counts once.
func (r *reader) readArchives(ctx context.Context) {
	for _, c := range r.byAge() {
		if c == r.loose {
			continue
		}
		for _, f := range r.inOrder(ctx, c) {
			route, name := func(*logs.Line) string { return f.Node }, redact.Shown(f.source())
			if f.role.Shared {
				route = r.router(takeCensus(ctx, []*file{f}), 0, "")
			}
			var fresh []uint64
			apply := routed(route, func(node string, own []match.Examined) {
				r.state.Apply(incident.Logged{Machine: r.machine(node), Log: name, Lines: r.seen.without(node, name, own, &fresh)})
			})
			r.stream(ctx, f, func(lines []match.Examined) bool {
				apply(lines)
				if h := c.hosts[f.folder()]; h != nil {
					h.yielded = true
				}
				return true
			})
			r.seen.add(fresh)
		}
	}
}

func (f *file) source() string {
	if strings.HasPrefix(f.Name, podPrefix) {
		return f.Name
	}
	return cmp.Or(f.role.Name, saved.Unrotated(f.Name))
}

// inOrder places an archive's logs, and returns them by their layout's order, each one's oldest part first.
func (r *reader) inOrder(ctx context.Context, c *collection) []*file {
	files, roles, parts := make([]*saved.File, len(c.logs)), map[*saved.File]*file{}, map[string]int{}
	for i, f := range c.logs {
		if r.place(f); f.role.Expected && !f.HasText() {
			f.Problem = cmp.Or(f.Problem, errEmpty)
		}
		f.ofWorkload = r.state.Rules.Layout.OfWorkload(f.Name)
		files[i], roles[f.File] = f.File, f
		parts[f.Node+"/"+f.Name]++
	}
	saved.Order(files)
	ordered, began := make([]*file, len(files)), map[*file]time.Time{}
	for i := range files {
		f := roles[files[i]]
		// Nothing in the name of a container's id says which run came first.
		if ordered[i] = f; f.role.Container != "" && parts[f.Node+"/"+f.Name] > 1 {
			began[f] = f.firstTime(ctx)
		}
	}
	current := map[bool]int{false: 1}
	slices.SortStableFunc(ordered, func(a, b *file) int {
		return cmp.Or(a.role.Rank-b.role.Rank, cmp.Compare(a.Node, b.Node), cmp.Compare(a.source(), b.source()),
			current[a.role.Previous]-current[b.role.Previous], began[a].Compare(began[b]))
	})
	return ordered
}

// firstTime is zero for a log whose start has none.
func (f *file) firstTime(ctx context.Context) time.Time {
	parser := f.Parser(f.from.known())
	for block := range f.Blocks(ctx) {
		for raw := range strings.Lines(string(block)) {
			if line, _ := parser.Parse([]byte(strings.TrimSuffix(raw, "\n"))); line.Clock != logs.NoClock {
				return line.Time
			}
		}
		break
	}
	return time.Time{}
}

// seenLines holds a hash of the lines of the files that have been read. Past maxSeen, repeats are let through.
type seenLines map[uint64]struct{}

const maxSeen = 8 << 20

var seed = maphash.MakeSeed()

// without drops the lines that an earlier file has had, and adds the hashes of the others to fresh.
func (s seenLines) without(node, log string, lines []match.Examined, fresh *[]uint64) []match.Examined {
	type key struct {
		node, pod, message string
		second             int64
	}
	k := key{node: node}
	if strings.HasPrefix(log, podPrefix) {
		k.pod = log
	}
	kept := lines[:0]
	for i := range lines {
		line := &lines[i]
		// dmesg counts from the boot.
		if k.message, k.second = line.Message(), line.Time.Unix(); line.Program == "kernel" {
			k.second = 0
		}
		if line.Clock != logs.NoClock || line.Program == "kernel" {
			hash := maphash.Comparable(seed, k)
			if _, repeated := s[hash]; repeated {
				continue
			}
			if len(s)+len(*fresh) < maxSeen {
				*fresh = append(*fresh, hash)
			}
		}
		kept = append(kept, *line)
	}
	return kept
}

func (s seenLines) add(hashes []uint64) {
	for _, hash := range hashes {
		s[hash] = struct{}{}
	}
}

// readLoose reads the logs that are in no archive. Those of a folder are one machine's unless their lines name several, or a known one.
func (r *reader) readLoose(ctx context.Context) {
	named := len(r.machines) > 0 || len(r.cluster.names) > 0
	for _, f := range r.loose.logs {
		if f.HasText() || f.Problem == nil && !strings.HasPrefix(path.Base(f.Place), ".") {
			h := r.loose.host(f.Node)
			h.logs = append(h.logs, f)
		}
	}
	for _, h := range r.loose.sortedHosts() {
		h.name = cmp.Or(r.cluster.nodeNamed(h.folder), h.folder)
		// Most input is of one machine, so it is read as that until a line shows otherwise.
		if !named && r.machines[h.name] == nil && r.readAsOne(ctx, h) {
			r.shareStates(h, nil)
			continue
		}
		var c *census
		read := false
		if !named && len(r.machines) == 0 && !r.loose.hasZone {
			c, read = r.readByGuess(ctx, h)
		} else {
			c = takeCensus(ctx, h.logs)
		}
		if only := c.busiest(); named && len(c.lines) == 1 && isHostName(only) && r.known(h.folder) == "" {
			h.name = cmp.Or(r.known(only), only)
		}
		if !read {
			r.readByHost(ctx, h, c, nil)
		}
		writers := map[*saved.File]string{}
		for i, f := range h.logs {
			// Among files that are each a machine's, an empty one is a machine that was not read.
			if writers[f.File] = c.first[i]; len(c.lines) > 1 && !f.HasText() {
				f.Problem = errEmpty
			}
		}
		r.shareStates(h, writers)
	}
}

// guessBlocks is how much of a log is taken to show all its machines.
const guessBlocks = 8

// readByGuess returns the census of logs that are the first to be read. It spares long ones a pass, by reading them as their starts
// suggest while it takes the census. If that proves wrong, it takes back what it has read.
func (r *reader) readByGuess(ctx context.Context, h *host) (c *census, read bool) {
	guess := takeCensusOf(ctx, h.logs, guessBlocks)
	if !guess.partial {
		return guess, false
	}
	// The machines that follow each other in a log are not all in its start.
	if !guess.SeveralNames() {
		return takeCensus(ctx, h.logs), false
	}
	misdated := func() (n int) {
		for _, f := range h.logs {
			if f.Misdated() {
				n++
			}
		}
		return n
	}
	c, before, end, redated := &census{}, r.lines, r.loose.localEnd, misdated()
	r.readByHost(ctx, h, guess, c)
	if c.count(len(h.logs)); c.bearsOut(guess) && misdated() == redated {
		return c, true
	}
	for _, m := range r.machines {
		r.state.Apply(incident.Removed{Machine: m})
	}
	clear(r.machines)
	r.lines, r.loose.localEnd = before, end
	return c, false
}

// readAsOne takes back what it has read, and reports false, if the lines name two hosts or were put in the wrong year.
func (r *reader) readAsOne(ctx context.Context, h *host) (one bool) {
	one, before, end, named := true, r.lines, r.loose.localEnd, ""
	for _, f := range h.logs {
		name := redact.Shown(f.Name)
		r.stream(ctx, f, func(lines []match.Examined) bool {
			for i := range lines {
				if host := lines[i].Host; host != named && host != "" {
					one, named = one && named == "", strings.Clone(host)
				}
			}
			r.state.Apply(incident.Logged{Machine: r.machine(h.name), Log: name, Lines: lines})
			h.yielded = true
			return one
		})
		if one = one && !f.Misdated(); !one {
			r.state.Apply(incident.Removed{Machine: r.machines[h.name]})
			delete(r.machines, h.name)
			r.lines, r.loose.localEnd = before, end
			break
		}
	}
	return one
}

// readByHost gives each line to the machine that a census names. It also adds them to next, unless that is nil.
func (r *reader) readByHost(ctx context.Context, h *host, c, next *census) {
	h.split = len(c.lines) > 1
	for i, f := range h.logs {
		route, name := func(*logs.Line) string { return h.name }, redact.Shown(f.Name)
		if len(c.lines) > 1 {
			route = r.router(c, i, h.name)
		}
		if prompted := r.byPrompt(f, route); prompted != nil {
			route, h.split = prompted, true
		}
		applyTo := func(node string, own []match.Examined) {
			r.state.Apply(incident.Logged{Machine: r.machine(node), Log: name, Lines: own})
		}
		apply := func(lines []match.Examined) { applyTo(h.name, lines) }
		if h.split {
			apply = routed(route, applyTo)
		}
		r.stream(ctx, f, func(lines []match.Examined) bool {
			if next != nil && !strings.HasPrefix(f.Name, podPrefix) {
				next.add(i, lines)
			}
			apply(lines)
			h.yielded = true
			return true
		})
	}
}
