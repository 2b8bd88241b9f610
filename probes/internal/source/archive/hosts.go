package archive

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/kbtui/kbtui/probes/internal/collector"
	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/match"
)

// census tells which machines wrote the lines of some logs.
type census struct {
	logs.Hosts
	// lines counts those of each machine, and first names the machine of each log's first line that has one.
	lines map[string]int
	first []string
	// partial says that only the start of some log was read.
	partial bool
}

var noPatterns = sync.OnceValue(func() *match.Matcher { return match.New(nil) })

func takeCensus(ctx context.Context, files []*file) *census {
	return takeCensusOf(ctx, files, math.MaxInt)
}

// takeCensusOf reads only so many blocks of each log.
func takeCensusOf(ctx context.Context, files []*file, blocks int) *census {
	c := &census{}
	for i, f := range files {
		if strings.HasPrefix(f.Name, podPrefix) {
			continue
		}
		start := func(yield func([]byte) bool) {
			left := blocks
			for block := range f.Blocks(ctx) {
				if left--; left < 0 || !yield(block) {
					c.partial = true
					return
				}
			}
		}
		noPatterns().Stream(f.Parser(f.from.known()), start, func(lines []match.Examined) { c.add(i, lines) })
	}
	c.count(len(files))
	return c
}

func (c *census) add(log int, lines []match.Examined) {
	for i := range lines {
		c.Add(log, &lines[i].Line)
	}
}

// count ends a census of so many logs.
func (c *census) count(files int) {
	c.lines, c.first = map[string]int{}, make([]string, files)
	for i := range files {
		for machine, lines := range c.Machines(i) {
			c.lines[machine] += lines
			c.first[i] = cmp.Or(c.first[i], machine)
		}
	}
}

// bearsOut reports whether a census of the logs' starts gives every line to the same machine as this one.
func (c *census) bearsOut(guess *census) bool {
	return len(c.lines) > 1 == (len(guess.lines) > 1) && slices.Equal(c.first, guess.first) && c.RoutesLike(&guess.Hosts)
}

// busiest is "" if no line names a machine.
func (c *census) busiest() (name string) {
	for _, next := range slices.Sorted(maps.Keys(c.lines)) {
		if c.lines[next] > c.lines[name] {
			name = next
		}
	}
	return name
}

// router names the machine of each line of a log, or gives fallback where the log names none.
func (r *reader) router(c *census, log int, fallback string) func(*logs.Line) string {
	route, named := c.Router(log), map[string]string{"": fallback}
	last, node := "", fallback
	return func(line *logs.Line) string {
		host := cmp.Or(route(line), c.first[log])
		if host == last {
			return node
		}
		if _, known := named[host]; !known {
			named[host] = cmp.Or(r.cluster.nodeNamed(host), host)
			if len(r.cluster.nodes) > 0 && !isHostName(host) { // some Node, before it had its name
				named[host] = fallback
			}
		}
		last, node = host, named[host]
		return node
	}
}

// nameHosts gives each archive's machines the names that their Nodes have, or else that they have for themselves.
func (r *reader) nameHosts(ctx context.Context) {
	ids := map[string]string{}
	for _, c := range r.collections[1:] {
		for _, f := range c.logs {
			if f.role.Is == collector.Log && !f.role.Shared && (f.HasText() || f.isDescribed()) {
				h := c.host(f.folder())
				h.logs = append(h.logs, f)
			}
		}
		// A stray log at the top of an archive of several machines is a loose one.
		if top := c.hosts[""]; top != nil && len(top.states) == 0 && !slices.ContainsFunc(top.logs, func(f *file) bool { return f.isDescribed() && f.HasText() }) {
			delete(c.hosts, "")
			c.logs = slices.DeleteFunc(c.logs, func(f *file) bool { return slices.Contains(top.logs, f) })
			for _, f := range top.logs {
				r.loose.logs = append(r.loose.logs, &file{File: f.File, role: asLog, from: r.loose})
			}
		}
		for _, h := range c.sortedHosts() {
			h.name = r.nameOf(ctx, c, h)
			// Clones may keep their template's name.
			if id := h.fact(facts.Query.MachineIDFile); id != "" && cmp.Or(ids[h.name], id) != id {
				h.name = c.label
			} else if id != "" {
				ids[h.name] = id
			}
			for _, f := range h.states {
				f.Node = h.name
			}
			r.machine(h.name)
		}
		for _, f := range c.states {
			if h := c.hosts[f.folder()]; h == nil || f.Node != h.name {
				f.Node = ""
			}
			f.Name = cmp.Or(f.path, f.Name)
		}
	}
}

func (r *reader) nameOf(ctx context.Context, c *collection, h *host) string {
	name := h.folder
	if own := h.fact(facts.Query.Hostname); isHostName(own) {
		name = own
	}
	if name == "" {
		if busiest := takeCensus(ctx, h.logs).busiest(); isHostName(busiest) {
			name = busiest
		} else if len(r.cluster.names) == 1 && len(r.collections) == 2 { // the only archive, of the only Node
			name = r.cluster.names[0]
		}
	}
	return cmp.Or(r.cluster.nodeNamed(name), r.cluster.nodeNamed(h.folder), name, c.label)
}

// fact is the first line of the last file that gives it: the kernel's name comes after /etc/hostname, which may be out of date.
func (h *host) fact(id string) (value string) {
	for _, f := range h.states {
		if f.role.Fact == id {
			line, _, _ := strings.Cut(strings.TrimSpace(f.factText()), "\n")
			value = cmp.Or(line, value)
		}
	}
	return value
}

func isHostName(name string) bool {
	return name != "" && !strings.ContainsAny(name, " :") && firstLabel(name) != "localhost"
}
