package archive

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/collector"
	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/printed"
	"github.com/kbtui/kbtui/probes/internal/saved"
)

// collection is what was saved together: one archive, or all the files that are in none.
type collection struct {
	// layout is nil for the loose files. label names its machine if nothing else does.
	layout       *collector.Layout
	label        string
	logs, states []*file
	// hosts is by the name of their folder. That of an archive of one machine is "".
	hosts   map[string]*host
	objects objects
	clock
}

// host is one machine's part of a collection.
type host struct {
	folder, name string
	logs, states []*file
	// yielded is true once it has given a line or a state.
	yielded bool
	// split is true if what it holds went to several machines.
	split bool
}

// file is a file in one of its roles.
type file struct {
	*saved.File
	role collector.Role
	from *collection
	// path is below the root of its archive.
	path string
	// text is kept of a file of printed states, and alsoLog marks one that is read as a log too.
	text    string
	alsoLog bool
	// shown is what the text shows, with its ages counted back from shownAt.
	shown   *printed.Output
	shownAt time.Time
	// parts is what a paste shows by the machine that printed it, of those with units or containers.
	parts map[string]printed.Output
	// endsInNodes marks a paste in which no fatal line, and none that a rule knows, follows the last of its Nodes.
	endsInNodes bool
	// ofWorkload marks the log of a pod that is not the system's.
	ofWorkload bool
}

func (r *reader) newCollection(layout *collector.Layout, label string) *collection {
	c := &collection{layout: layout, label: label, hosts: map[string]*host{}}
	r.collections = append(r.collections, c)
	return c
}

func (c *collection) host(folder string) *host {
	if c.hosts[folder] == nil {
		c.hosts[folder] = &host{folder: folder, name: folder}
	}
	return c.hosts[folder]
}

func (c *collection) sortedHosts() []*host {
	return slices.SortedFunc(maps.Values(c.hosts), func(a, b *host) int { return strings.Compare(a.folder, b.folder) })
}

// sort gives each file to the innermost archive that holds it.
func (r *reader) sort(ctx context.Context, files []*saved.File) {
	r.loose = r.newCollection(nil, "")
	tree := collector.Tree{}
	for _, f := range files {
		tree.Add(f.Place)
	}
	roots, archives := r.layouts.Roots(tree), map[string]*collection{}
	labels := labelRoots(roots)
	for _, f := range files {
		root := path.Dir(f.Place)
		for roots[root] == nil && len(root) > max(len(f.Given), 1) {
			root = path.Dir(root)
		}
		if roots[root] == nil || len(root) < len(f.Given) {
			r.addLoose(ctx, f)
			continue
		}
		if archives[root] == nil {
			archives[root] = r.newCollection(roots[root], labels[root])
		}
		r.add(ctx, archives[root], roots[root], f, f.Place[len(root)+1:])
	}
}

// labelRoots names each archive by the innermost part of its path that no other's has there.
func labelRoots(roots map[string]*collector.Layout) map[string]string {
	labels, left := map[string]string{}, map[string]string{}
	for root := range roots {
		left[root] = root
	}
	for len(left) > 0 {
		uses := map[string]int{}
		for _, at := range left {
			uses[path.Base(at)]++
		}
		for root, at := range left {
			if left[root] = path.Dir(at); uses[path.Base(at)] == 1 || left[root] == at {
				labels[root] = logs.Clean(saved.Unrotated(path.Base(at)))
				delete(left, root)
			}
		}
	}
	return labels
}

// The roles of files that no layout knows.
var (
	asLog      = collector.Role{Entry: &collector.Entry{Is: collector.Log}, Rank: 1 << 10}
	asOtherLog = collector.Role{Entry: &collector.Entry{Is: collector.OtherLog}, Rank: 1 << 10}
	asPrinted  = collector.Role{Entry: &collector.Entry{Is: collector.Printed}}
)

// isDescribed reports whether the file's layout knows it.
func (f *file) isDescribed() bool { return f.role.Rank < asLog.Rank }

// add takes a file by the roles that a layout has for its path.
func (r *reader) add(ctx context.Context, c *collection, layout *collector.Layout, f *saved.File, below string) {
	roles := layout.Roles(below)
	if len(roles) == 0 && f.IsJournal() {
		roles = []collector.Role{asLog}
	}
	if len(roles) == 0 && strings.HasSuffix(saved.Unrotated(below), ".log") {
		roles = []collector.Role{asOtherLog}
		if _, _, ofPod := logs.PodSource(below); ofPod || saved.GuessProgram(below) != "" {
			roles[0] = asLog
		}
	}
	for _, role := range roles {
		one := &file{File: f, role: role, from: c, path: below}
		switch {
		case role.Is == collector.Nothing:
		case role.Is == collector.Loose:
			r.addLoose(ctx, f)
		case role.Is == collector.Dump && f.HasText():
			r.addSections(ctx, c, r.layouts.ByID("dump"), f)
		case role.Is.IsLog():
			c.logs = append(c.logs, one)
		default:
			c.states = append(c.states, one)
		}
	}
}

func (r *reader) addSections(ctx context.Context, c *collection, layout *collector.Layout, f *saved.File) {
	for _, section := range f.Sections(ctx, layout.Sections.Regexp()) {
		title := section.Name
		section.Name = cmp.Or(title, f.Name)
		if r.add(ctx, c, layout, section, title); strings.HasPrefix(title, "END ") {
			section.Name = f.Name
		}
	}
	if f.Problem != nil {
		c.states = append(c.states, &file{File: f, role: collector.Role{Entry: &collector.Entry{Is: collector.Nothing}}, from: c})
	}
}

// maxPaste bounds the files that are searched for printed states, and startLen is how much of one says what it is.
const maxPaste, startLen = 1 << 20, 16 << 10

// addLoose takes a file that is in no archive, though it may be one itself.
func (r *reader) addLoose(ctx context.Context, f *saved.File) {
	log := &file{File: f, role: asLog, from: r.loose}
	if !f.HasText() || strings.HasPrefix(f.Name, "pod/") {
		r.loose.logs = append(r.loose.logs, log)
		return
	}
	start, whole := f.Start(maxPaste)
	layout, dump := r.layouts.Beginning(start[:min(len(start), startLen)]), r.layouts.ByID("dump")
	hasLogs := bytes.Contains(start, []byte("==== START logs for "))
	if layout == nil && hasLogs {
		layout = dump
	}
	switch {
	// Objects that were saved one kind to a file are of one moment.
	case layout == dump && whole && !hasLogs:
		r.addSections(ctx, r.loose, layout, f)
	case layout != nil:
		r.addSections(ctx, r.newCollection(layout, f.Node), layout, f)
	default:
		if !whole || !r.addPaste(ctx, log, string(start)) {
			r.loose.logs = append(r.loose.logs, log)
		}
	}
}
