package distribution

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/kbtui/kbtui/assets"
	"github.com/kbtui/kbtui/probes/internal/yamlfile"
)

// Set is all the distributions and runtimes, in the order in which they are tried. It is never changed.
type Set struct {
	Distributions []*Distribution
	Runtimes      []*StandaloneRuntime
	// ignored marks the log lines that name a runtime whether or not the node has it.
	ignored []string
}

// Distribution is a profile's file.
type Distribution struct {
	yamlfile.Header `yaml:",inline"`
	Profile         `yaml:",inline"`
	// Like names the profile from which it takes whatever its file leaves out, but for the keys below.
	Like string `yaml:"like"`
	// Order puts a distribution before those that it would also pass for.
	Order     int         `yaml:"order"`
	Recognise Recognition `yaml:"recognise"`
	Logged    Traces      `yaml:"logged"`
	Logs      Logs        `yaml:"logs"`
}

// Recognition tells a live node's distribution.
type Recognition struct {
	// When is a condition over facts. Markers are paths that it looks for in node.markers,
	// and Units those that it looks for in node.units, besides the profile's own.
	When    string   `yaml:"when"`
	Markers []string `yaml:"markers"`
	Units   []string `yaml:"units"`
}

// Logs are read from every node, since its distribution is not yet known when the reading starts.
type Logs struct {
	Units    []string  `yaml:"units"`
	Programs []string  `yaml:"programs"`
	Files    []LogFile `yaml:"files"`
}

// LogFile is a shell pattern of log files, and the program that writes them.
type LogFile struct {
	Path    string `yaml:"path"`
	Program string `yaml:"program"`
}

// StandaloneRuntime is a runtime with a unit of its own.
type StandaloneRuntime struct {
	Runtime `yaml:",inline"`
	Logged  Traces `yaml:"logged"`
}

// Load reads the built-in profiles, once.
var Load = sync.OnceValues(func() (*Set, error) {
	var runtimes struct {
		yamlfile.Header `yaml:",inline"`
		Runtimes        []*StandaloneRuntime `yaml:"runtimes"`
		Ignore          []string             `yaml:"ignore"`
	}
	if _, err := yamlfile.Read(assets.FS, "runtimes.yaml", &runtimes); err != nil {
		return nil, err
	}
	set := &Set{Runtimes: runtimes.Runtimes, ignored: runtimes.Ignore}
	names, err := fs.Glob(assets.FS, "distributions/*.yaml")
	if err != nil {
		return nil, err
	}
	known := map[string]*Distribution{}
	for _, name := range names {
		d, err := read(name, known)
		if err != nil {
			return nil, err
		}
		set.Distributions = append(set.Distributions, d)
	}
	slices.SortFunc(set.Distributions, func(a, b *Distribution) int { return cmp.Compare(a.Order, b.Order) })
	return set, nil
})

// read adds to known, so that a profile which many are like is read once.
func read(name string, known map[string]*Distribution) (*Distribution, error) {
	if d := known[name]; d != nil {
		return d, nil
	}
	d := &Distribution{}
	file, err := yamlfile.Read(assets.FS, name, d)
	if err == nil && d.Like != "" {
		var base *Distribution
		if base, err = read("distributions/"+d.Like+".yaml", known); err != nil {
			return nil, file.Errorf("like", "%w", err)
		}
		d = &Distribution{Profile: base.Profile}
		_, err = yamlfile.Read(assets.FS, name, d)
	}
	switch {
	case err != nil:
		return nil, err
	case name != "distributions/"+d.ID+".yaml" || d.Recognise.When == "" || len(d.Units) == 0:
		return nil, fmt.Errorf("%s needs its name as its id, recognise.when and units", name)
	case slices.ContainsFunc(d.Features, func(f string) bool { return !slices.Contains(Features, f) }):
		return nil, file.Errorf("features", "a feature is one of %v", Features)
	}
	known[name] = d
	return d, nil
}

// Profile returns a distribution's.
func (s *Set) Profile(id string) (Profile, error) {
	for _, d := range s.Distributions {
		if d.ID == id {
			return d.Profile, nil
		}
	}
	return Profile{}, fmt.Errorf("there is no distribution %q", id)
}

// Runtime returns a standalone runtime.
func (s *Set) Runtime(id string) (Runtime, error) {
	for _, r := range s.Runtimes {
		if r.ID == id {
			return r.Runtime, nil
		}
	}
	return Runtime{}, fmt.Errorf("there is no runtime %q", id)
}

// Condition returns the expression that gives a live node's distribution, or "". It is unknown while an earlier one cannot be ruled out.
func (s *Set) Condition() string {
	var expression string
	for _, d := range s.Distributions {
		expression += fmt.Sprintf("(%s) ? '%s' : ", d.Recognise.When, d.ID)
	}
	return expression + "''"
}

// Units lists the units that recognition and the profiles look at.
func (s *Set) Units() (units []string) {
	for _, d := range s.Distributions {
		units = slices.Concat(units, d.Units, d.Recognise.Units)
	}
	return slices.Compact(slices.Sorted(slices.Values(units)))
}

// Markers lists the paths that recognition looks for.
func (s *Set) Markers() (paths []string) {
	for _, d := range s.Distributions {
		paths = append(paths, d.Recognise.Markers...)
		if d.AgentMarker != "" {
			paths = append(paths, d.AgentMarker)
		}
	}
	return paths
}
