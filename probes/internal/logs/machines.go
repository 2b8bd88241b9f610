package logs

import (
	"cmp"
	"iter"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"time"
)

// Machine returns the machine that a host name stands for in a file: its latest name, without the domain
// if it is also seen without. It returns "" for a stray, which is a name that a misread line gave.
// Where several machines of one file had the name, it returns the first; Router tells them apart.
func (h *Hosts) Machine(file int, host string) string { return h.machine(file, host, 0) }

// Router returns a function that names the machine of each line of a file. Give it the lines that Add got, in order.
// A line with no host, or with a stray, belongs with the line before it, and to "" if there is none.
func (h *Hosts) Router(file int) func(*Line) string {
	var host, machine string
	stretch := 0
	return func(line *Line) string {
		if line.Host != "" && line.Host != host {
			host = strings.Clone(line.Host)
			stretch++
			machine = cmp.Or(h.machine(file, host, stretch), machine)
		}
		return machine
	}
}

// Machines yields the Machine of each of a file's names but the strays, as they first came, with the number of the name's lines.
func (h *Hosts) Machines(file int) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for _, n := range cmp.Or(h.files[file], &hostFile{}).ordered {
			if machine := h.Machine(file, n.name); machine != "" && !yield(machine, n.lines) {
				return
			}
		}
	}
}

// SeveralNames reports whether the lines have more than one host name, be they one machine's or not.
func (h *Hosts) SeveralNames() bool {
	only := ""
	for _, f := range h.files {
		for name := range f.names {
			if only = cmp.Or(only, name); name != only {
				return true
			}
		}
	}
	return false
}

// RoutesLike reports whether every line would go to the same machine by the Router of another, which was given only the start of each file.
func (h *Hosts) RoutesLike(start *Hosts) bool {
	for file, f := range h.files {
		for _, n := range f.ordered {
			same := func(stretch int) bool {
				return h.machine(file, n.name, stretch) == start.machine(file, n.name, stretch)
			}
			// A name's machine changes only at its renames.
			differs := func(r rename) bool { return !same(r.stretch + 1) }
			if !same(0) || slices.ContainsFunc(n.renames, differs) {
				return false
			}
			if early := cmp.Or(start.files[file], &hostFile{}).names[n.name]; early != nil && slices.ContainsFunc(early.renames, differs) {
				return false
			}
		}
	}
	return true
}

func (h *Hosts) machine(file int, host string, stretch int) string {
	f := h.files[file]
	if f == nil || f.names[host] == nil {
		return ""
	}
	if h.renames == nil {
		h.settle()
	}
	// Names that lead back to each other are called by the first in the alphabet.
	path, last := []string{host}, f.names[host].last
	for {
		r, ok := h.nextName(f, host, stretch, last)
		if !ok {
			break
		}
		if i := slices.Index(path, r.to); i >= 0 {
			host = slices.Min(path[i:])
			break
		}
		host, stretch, last, path = r.to, r.stretch, r.from.last, append(path, r.to)
	}
	if !h.known[host] {
		return ""
	}
	if label := firstLabel(host); h.known[label] && len(h.qualified[label]) <= 1 {
		return label
	}
	return host
}

// nextName finds the rename that ends a stretch. Where the file shows none, it takes the nearest in
// another file, unless the name outlasts it here: then it is the name of a machine that kept it.
func (h *Hosts) nextName(f *hostFile, host string, stretch int, last time.Time) (found rename, ok bool) {
	if n := f.names[host]; n != nil {
		if i := slices.IndexFunc(n.renames, func(r rename) bool { return r.stretch >= stretch }); i >= 0 {
			return n.renames[i], true
		}
		if len(n.renames) > 0 {
			return n.renames[len(n.renames)-1], true
		}
		last = n.last
	}
	for _, r := range h.renames[host] {
		if after := last.Sub(r.from.last); after <= time.Minute && (!ok || after.Abs() < last.Sub(found.from.last).Abs()) {
			found, ok = r, true
		}
	}
	return found, ok
}

// settle drops the strays, and the renames that all the lines together do not bear out.
func (h *Hosts) settle() {
	h.renames, h.qualified, h.known = map[string][]rename{}, map[string][]string{}, map[string]bool{}
	for _, f := range h.files {
		for name, n := range f.names {
			few := n.lines <= strayLines && !n.sure && n.lines*strayRatio <= f.busiest
			if h.known[name] || few || n.lines*strayRatio <= f.hostless && f.busiest*strayRatio <= f.hostless {
				continue
			}
			h.known[name] = true
			if _, err := netip.ParseAddr(name); err != nil && strings.Contains(name, ".") {
				h.qualified[firstLabel(name)] = append(h.qualified[firstLabel(name)], name)
			}
		}
	}
	// A name that goes on in a file which shows no rename of it has been kept.
	keptUntil := map[string]time.Time{}
	for _, f := range h.files {
		for name, n := range f.names {
			if len(n.renames) == 0 && n.latest.After(keptUntil[name]) {
				keptUntil[name] = n.latest
			}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(h.files)) {
		h.settleRenames(h.files[file], keptUntil)
	}
}

func (h *Hosts) settleRenames(f *hostFile, keptUntil map[string]time.Time) {
	var own []*hostName
	mixed := 0 // two or more make a log of several machines
	for name, n := range f.names {
		if h.known[name] && !isDefaultName(name) {
			own, mixed = append(own, n), mixed+min(n.interleaved, 1)
		}
	}
	for name, n := range f.names {
		n.renames = slices.DeleteFunc(n.renames, func(r rename) bool {
			switch {
			case r.sign == stated:
				return !h.known[r.to] && f.names[r.to] == nil
			case isDefaultName(name):
				return n.alternates()
			}
			return !h.known[r.to] || n.interleaved > 0 || mixed > 1 || keptUntil[name].Sub(n.latest) > time.Minute
		})
		// The lines of systemctl status are in no order, but their times tell.
		if len(n.renames) == 0 && isDefaultName(name) && len(own) == 1 && !n.latest.IsZero() && own[0].earliest.After(n.latest) {
			n.renamed(own[0].name, f.stretch, continued)
		}
		h.renames[name] = append(h.renames[name], n.renames...)
	}
	for _, n := range f.names {
		for _, r := range n.renames {
			h.known[r.to] = true
		}
	}
}
