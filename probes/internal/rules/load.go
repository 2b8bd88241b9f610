package rules

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/kbtui/kbtui/assets"
	"github.com/kbtui/kbtui/probes/internal/yamlfile"
)

// Set is the rules in force. It does not change once loaded.
type Set struct {
	Progress
	Layout Layout
	// Rules is ordered by stage, then id.
	Rules []*Rule
	byID  map[string]*Rule
	// examples is false if those of the built-in rules are left out.
	examples bool
}

// Language checks the expressions in rules.
type Language interface {
	CheckCondition(expression string) error
	CheckValue(expression string) error
}

// Load reads the built-in rules and then those in each folder, which replace
// any earlier rule of the same id. The folders' expressions are checked at
// once; a test checks the built-in ones, as compiling them would slow every start.
func Load(language Language, folders ...string) (*Set, error) { return load(language, folders, true) }

// LoadWithoutExamples is Load for a diagnosis, which needs none of the built-in examples. They are a fifth of the text.
func LoadWithoutExamples(language Language, folders ...string) (*Set, error) {
	return load(language, folders, false)
}

func load(language Language, folders []string, examples bool) (*Set, error) {
	progress, err := loadProgress()
	if err != nil {
		return nil, err
	}
	set := &Set{Progress: progress, byID: map[string]*Rule{}, examples: examples}
	builtIn, err := fs.Sub(assets.FS, "rules")
	if err != nil {
		return nil, err
	}
	if _, err := set.read(builtIn, "built-in", nil); err != nil {
		return nil, err
	}
	if err := set.loadLayout(); err != nil {
		return nil, err
	}
	var used usage
	for _, folder := range folders {
		if err := set.readFolder(folder, language, &used); err != nil {
			return nil, err
		}
	}
	for _, rule := range set.byID {
		if rule.FixesOf != "" {
			other := set.byID[rule.FixesOf]
			if other == nil || other.FixesOf != "" {
				return nil, rule.Errorf("fixesOf", "there is no rule %q with fixes of its own", rule.FixesOf)
			}
			rule.Fixes = other.Fixes
		}
		if !rule.Disabled {
			set.Rules = append(set.Rules, rule)
		}
	}
	slices.SortFunc(set.Rules, func(a, b *Rule) int {
		return cmp.Or(cmp.Compare(StageOrder(a.Stage), StageOrder(b.Stage)), cmp.Compare(a.ID, b.ID))
	})
	return set, set.validateLinks()
}

func (s *Set) readFolder(folder string, language Language, used *usage) error {
	if info, err := os.Stat(folder); err != nil {
		return fmt.Errorf("cannot read the rules folder: %w", err)
	} else if !info.IsDir() {
		return fmt.Errorf("%s is a file: give the folder that holds it", folder)
	}
	read, err := s.read(os.DirFS(folder), folder, used)
	errs := []error{err}
	for _, rule := range read {
		if err := rule.CheckExpressions(language); err != nil {
			if errs = append(errs, err); len(errs) > maxBadExpressions {
				break
			}
		}
	}
	return errors.Join(errs...)
}

// read adds the rule files of one tree, and reports every bad one. used is nil for the built-in rules.
func (s *Set) read(tree fs.FS, label string, used *usage) ([]*Rule, error) {
	names, err := ruleFiles(tree)
	if err != nil {
		err = fmt.Errorf("%s: %w", label, err)
	}
	// This is most of the time that kbtui takes to start.
	parsed, errs := make([]*Rule, len(names)), make([]error, len(names))
	var parsers sync.WaitGroup
	cores := runtime.GOMAXPROCS(0)
	if used != nil {
		cores = 1 // so that it is always the same file which passes a limit
	}
	for first := range cores {
		parsers.Go(func() {
			for i := first; i < len(names) && (used == nil || !used.exhausted()); i += cores {
				parsed[i], errs[i] = s.parse(tree, names[i], filepath.Join(label, filepath.FromSlash(names[i])), used)
			}
		})
	}
	parsers.Wait()

	var read []*Rule
	for i, rule := range parsed {
		if errs[i] != nil || rule == nil {
			continue
		}
		if twin := slices.IndexFunc(read, func(r *Rule) bool { return r.ID == rule.ID }); twin >= 0 {
			errs[i] = rule.file.Errorf("id", "%s is also the id in %s", rule.ID, read[twin].file.Name)
		}
		read = append(read, rule)
		s.byID[rule.ID] = rule
	}
	return read, errors.Join(errors.Join(errs...), err)
}

func ruleFiles(tree fs.FS) (names []string, err error) {
	err = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		hidden := name != "." && strings.HasPrefix(path.Base(name), ".")
		switch extension := strings.ToLower(path.Ext(name)); {
		case err != nil:
			return err
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && (extension == ".yaml" || extension == ".yml"):
			if names = append(names, name); len(names) > maxFiles {
				names = nil
				return fmt.Errorf("the folder has more than the limit of %d rule files", maxFiles)
			}
		}
		return nil
	})
	return names, err
}

// parse reads one file. It changes nothing in the set.
func (s *Set) parse(tree fs.FS, name, shownAs string, used *usage) (_ *Rule, err error) {
	var data []byte
	if used == nil {
		data, err = fs.ReadFile(tree, name)
	} else {
		data, err = used.readFile(tree, name, shownAs)
	}
	if err != nil {
		return nil, err
	}
	if used == nil && !s.examples {
		data = withoutExamples(data)
	}
	rule := &Rule{}
	if rule.file, err = yamlfile.Decode(shownAs, data, rule); err != nil {
		return nil, err
	}
	switch {
	case rule.Disabled:
	case used == nil:
		return rule, rule.prepare(s.Progress)
	default:
		return rule, rule.prepareCustom(s.Progress, used)
	}
	earlier := s.byID[rule.ID]
	if earlier == nil {
		return nil, rule.Errorf("id", "there is no rule %q to switch off", rule.ID)
	}
	// Chains of causes still lead through it.
	return &Rule{ID: rule.ID, Disabled: true, Explains: earlier.Explains, file: rule.file}, nil
}

// withoutExamples drops that key of a rule's file, and the indented lines below it.
func withoutExamples(text []byte) []byte {
	before, rest, _ := bytes.Cut(text, []byte("\nexamples:\n"))
	for bytes.HasPrefix(rest, []byte(" ")) {
		_, rest, _ = bytes.Cut(rest, []byte("\n"))
	}
	return slices.Concat(bytes.TrimSuffix(before, []byte("\n")), []byte("\n"), rest)
}

// Rule returns the rule with an id, or nil.
func (s *Set) Rule(id string) *Rule { return s.byID[id] }

// Patterns returns every pattern once: the rules', then the signs of progress.
func (s *Set) Patterns() []*Pattern {
	var patterns []*Pattern
	for _, rule := range s.Rules {
		patterns = append(append(patterns, rule.Match...), rule.Needed...)
		for _, ending := range rule.Clear {
			if ending.Milestone == "" {
				patterns = append(patterns, ending.Patterns...)
			}
		}
	}
	for _, milestone := range s.Milestones {
		patterns = append(patterns, milestone.Patterns...)
	}
	return patterns
}
