// Package collector knows how the collectors of support archives lay out what they save. It does no I/O.
package collector

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/kbtui/kbtui/assets"
	"github.com/kbtui/kbtui/probes/internal/yamlfile"
)

// Layout is one collector's.
type Layout struct {
	ID string `yaml:"id"`
	// Name follows "from" in a sentence.
	Name string `yaml:"name"`
	// Recognise lists sets of shell patterns. A folder is such an archive if it holds all of one set.
	Recognise [][]string `yaml:"recognise"`
	// A single file is one if its start matches Begins. Each match of Sections then starts a part, whose path is the first group.
	Begins   pattern `yaml:"begins"`
	Sections pattern `yaml:"sections"`
	// Also names the layouts whose Files follow its own.
	Also  []string `yaml:"also"`
	Files []*Entry `yaml:"files"`
}

// Content says what a file holds.
type Content string

// The contents. A file is the first log that it fits, unless it fits any of the others.
const (
	// Log is one of its machine, APILog a pod's on whatever node, and OtherLog one that is shown and to which no rule applies.
	Log      Content = "log"
	APILog   Content = "api-log"
	OtherLog Content = "other-log"
	Nothing  Content = "nothing"
	// Loose is no part of the archive, and was put into its folder.
	Loose Content = "loose"

	// Dump is itself of the layout "dump", and Objects are the API's, as JSON or YAML.
	Dump    Content = "dump"
	Objects Content = "objects"
	// Printed is what kubectl, systemctl or crictl prints for people, and Properties what systemctl show does.
	Printed    Content = "printed"
	Properties Content = "properties"
	// Date, Uptime and Sysctls are the outputs of date, uptime and sysctl -a. The machine's time of day, and so its zone, is taken from an Uptime.
	Date    Content = "date"
	Uptime  Content = "uptime"
	Sysctls Content = "sysctls"
	// Hosts names the folders of the machines that the collector meant to read, so that one which gave nothing is a gap.
	Hosts Content = "hosts"
	// Fact is what the probe of Entry.Fact prints, or one of the files that it lists.
	Fact Content = "fact"
)

// IsLog reports whether the content is read line by line, or else not as a part of the archive.
func (c Content) IsLog() bool {
	return c == Log || c == APILog || c == OtherLog || c == Nothing || c == Loose
}

// Entry describes the files whose whole path matches. The groups node, namespace, pod, container, previous and
// joined, which is NAMESPACE-POD, say whose they are. Where two logs hold a line, that of the earlier entry keeps it.
type Entry struct {
	Path pattern `yaml:"path"`
	Is   Content `yaml:"is"`
	// Node, Namespace and Container are for a path that has no such group.
	Node      string `yaml:"node"`
	Namespace string `yaml:"namespace"`
	Container string `yaml:"container"`

	// Name is what the log is called, if not by its path.
	Name string `yaml:"name"`
	// Program is that of the lines which name none. Shared marks a log of several machines, and Undated one whose times mislead.
	Program string `yaml:"program"`
	Shared  bool   `yaml:"shared"`
	Undated bool   `yaml:"undated"`
	// Expected marks a log that every machine has, so that an empty one is a gap.
	Expected bool `yaml:"expected"`

	// Kind is that of objects which do not say. A file of Nodes that holds none is a gap, as is one with words in place of any kind.
	Kind string `yaml:"kind"`

	Fact string `yaml:"fact"`
	// Lines keeps only its matches, or their first group. Row rewrites each instead, with $1 for a group.
	Lines pattern `yaml:"lines"`
	Row   string  `yaml:"row"`
	// As is the name under which the probe would list the file, if not its own, and With a line that the probe adds, or a table's header.
	As   string `yaml:"as"`
	With string `yaml:"with"`
}

// pattern is a regular expression that is compiled when it is first used.
type pattern struct {
	text        string
	part, whole func() *regexp.Regexp
}

func (p *pattern) UnmarshalText(text []byte) error {
	p.text = string(text)
	p.part = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?m)" + p.text) })
	p.whole = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\A(?:` + p.text + `)\z`) })
	return nil
}

// Regexp is nil for one that was not given.
func (p *pattern) Regexp() *regexp.Regexp {
	if p.part == nil {
		return nil
	}
	return p.part()
}

// Layouts is all that are known.
type Layouts []*Layout

// Load reads the built-in layouts.
var Load = sync.OnceValues(func() (Layouts, error) {
	var content struct {
		yamlfile.Header `yaml:",inline"`
		Layouts         Layouts `yaml:"layouts"`
	}
	file, err := yamlfile.Read(assets.FS, "archives.yaml", &content)
	if err != nil {
		return nil, err
	}
	for i, l := range content.Layouts {
		for _, e := range l.Files {
			if e.Fact != "" {
				e.Is = Fact
			}
			e.Is = cmp.Or(e.Is, Log)
		}
		for _, id := range l.Also {
			other := content.Layouts[:i].ByID(id)
			if other == nil {
				return nil, file.Errorf(fmt.Sprint("layouts.", i), "no earlier layout is called %s", id)
			}
			l.Files = append(l.Files, other.Files...)
		}
	}
	return content.Layouts, nil
})

// ByID returns a layout, or nil.
func (all Layouts) ByID(id string) *Layout {
	if i := slices.IndexFunc(all, func(l *Layout) bool { return l.ID == id }); i >= 0 {
		return all[i]
	}
	return nil
}

// Role is what an entry makes of one file.
type Role struct {
	*Entry
	// Rank is the entry's place in its layout.
	Rank int
	// These are the path's groups, or else the entry's values.
	Node, Namespace, Pod, Container, Joined string
	Previous                                bool
}

// Roles returns those of a path below the archive's root. It has none if the layout does not know the file.
func (l *Layout) Roles(path string) []Role {
	var states, logs []Role
	for i, e := range l.Files {
		if e.Is.IsLog() && len(states)+len(logs) > 0 {
			continue
		}
		groups := e.Path.whole().FindStringSubmatch(path)
		if groups == nil {
			continue
		}
		group := func(name string) string {
			for at, other := range e.Path.whole().SubexpNames() { // alternatives may each have one
				if other == name && groups[at] != "" {
					return groups[at]
				}
			}
			return ""
		}
		role := Role{e, i, cmp.Or(group("node"), e.Node), cmp.Or(group("namespace"), e.Namespace), group("pod"), cmp.Or(group("container"), e.Container), group("joined"), group("previous") != ""}
		if e.Is.IsLog() {
			logs = append(logs, role)
		} else {
			states = append(states, role)
		}
	}
	if len(states) > 0 {
		return states
	}
	return logs
}
