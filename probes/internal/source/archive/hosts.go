package archive

import (
	"cmp"
	"context"
	"maps"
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
}

var noPatterns = sync.OnceValue(func() *match.Matcher { return match.New(nil) })

func takeCensus(ctx context.Context, files []*file) *census {
	c := &census{lines: map[string]int{}, first: make([]string, len(files))}
	names, counts := make([][]string, len(files)), make([]map[string]*int, len(files))
	for i, f := range files {
		if counts[i] = map[string]*int{}; strings.HasPrefix(f.Name, podPrefix) {
			continue
		}
		noPatterns().Stream(f.Parser(f.from.known()), f.Blocks(ctx), func(lines []match.Examined) {
			for j := range lines {
				line := &lines[j].Line
				if c.Add(i, line); line.Host != "" && counts[i][line.Host] == nil {
					name := strings.Clone(line.Host)
					names[i], counts[i][name] = append(names[i], name), new(int)
				}
				if line.Host != "" {
					*counts[i][line.Host]++
				}
			}
		})
	}
	for i := range files {
		for _, name := range names[i] {
			if machine := c.Machine(i, name); machine != "" {
				c.lines[machine] += *counts[i][name]
				c.first[i] = cmp.Or(c.first[i], machine)
			}
		}
	}
	return c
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
	return func(line *logs.Line) string {
		host := cmp.Or(route(line), c.first[log])
		if _, known := named[host]; !known {
			named[host] = cmp.Or(r.cluster.nodeNamed(host), host)
			if len(r.cluster.nodes) > 0 && !isHostName(host) { // some Node, before it had its name
				named[host] = fallback
			}
		}
		return named[host]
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
