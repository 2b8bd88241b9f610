package inventory

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kbtui/kbtui/ui/internal/inventory/document"
)

var (
	// notInventory is what Ansible passes over in a folder, and what Kubespray keeps there.
	notInventory = regexp.MustCompile(`^\.|^(group_vars|host_vars|vars_plugins|credentials|artifacts|patches)$|` +
		`(~|\.(py[co]|swp|bak|rpm|md|txt|rst|orig|cfg|retry))$`)
	varsExtensions = []string{"", ".yml", ".yaml", ".json"}
)

// readFolder merges the Ansible inventories below dir, in order of name.
func readFolder(dir string) (*Inventory, error) {
	paths, err := filesBelow(dir, nil, func(name string, _ bool) bool { return !notInventory.MatchString(name) })
	if err != nil {
		return nil, err
	}
	inv := newAnsible(dir)
	for _, path := range paths {
		src, err := readFile(path)
		if err != nil {
			return nil, err
		}
		c, err := parse(src)
		if err == nil {
			err = inv.read(c)
		}
		if reason, refused := errors.AsType[refusal](err); refused {
			inv.warnings = append(inv.warnings, warning{document.Place{File: path}, "skipped: " + string(reason)})
		} else if err != nil {
			return nil, err
		}
	}
	return inv.resolve()
}

// filesBelow lists the wanted files at or below path. It follows links, as
// shared group_vars often are, but not back into a folder above.
func filesBelow(path string, above []os.FileInfo, wanted func(name string, folder bool) bool) ([]string, error) {
	info, err := os.Stat(path)
	switch {
	case above != nil && !wanted(filepath.Base(path), err == nil && info.IsDir()):
		return nil, nil
	case err != nil:
		return nil, unreadable(path, err)
	case info.Mode().IsRegular():
		return []string{path}, nil
	case !info.IsDir(), slices.ContainsFunc(above, func(a os.FileInfo) bool { return os.SameFile(a, info) }):
		return nil, nil
	}
	children, err := os.ReadDir(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	var paths []string
	for _, child := range children {
		below, err := filesBelow(filepath.Join(path, child.Name()), append(above, info), wanted)
		if err != nil {
			return nil, err
		}
		paths = append(paths, below...)
	}
	return paths, nil
}

func (inv *ansible) hasVarsFolders() bool {
	return inv.dir != "" && slices.ContainsFunc([]string{"group_vars", "host_vars"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(inv.dir, name))
		return err == nil
	})
}

// varsFiles is what group_vars or host_vars holds for one group or host.
type varsFiles struct {
	vars      variables
	encrypted string // a file that could not be read for that reason
}

// readVarsFolders reads only the files of groups that have hosts, as Ansible does.
func (inv *ansible) readVarsFolders() error {
	if inv.dumped || !inv.hasVarsFolders() {
		return nil
	}
	done := map[*group]bool{}
	for _, m := range inv.hosts {
		err := m.files.read(filepath.Join(inv.dir, "host_vars"), m.name)
		for _, g := range m.lineage {
			if !done[g] {
				done[g] = true
				err = cmp.Or(err, g.files.read(filepath.Join(inv.dir, "group_vars"), g.name))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// read takes the first of NAME, NAME.yml, NAME.yaml and NAME.json. It may be a folder.
func (f *varsFiles) read(dir, name string) error {
	if !filepath.IsLocal(name) {
		return nil
	}
	for _, extension := range varsExtensions {
		path := filepath.Join(dir, name+extension)
		if _, err := os.Stat(path); os.IsPermission(err) {
			return unreadable(path, err)
		} else if err != nil {
			continue
		}
		paths, err := filesBelow(path, nil, holdsVars)
		f.vars = variables{}
		for _, path := range paths {
			err = cmp.Or(err, f.merge(path))
		}
		return err
	}
	return nil
}

func holdsVars(name string, folder bool) bool {
	extension := filepath.Ext(name)
	return name[0] != '.' && !strings.HasSuffix(name, "~") && (extension == "" || !folder && slices.Contains(varsExtensions, extension))
}

func (f *varsFiles) merge(path string) error {
	src, err := readFile(path)
	if err != nil {
		return err
	}
	if src.encrypted() {
		f.encrypted = path
		return nil
	}
	documents, err := document.Parse(src.text, path)
	for _, root := range documents {
		if root.Kind != document.Map {
			return root.Errorf("expected variables, one `name: value` a line")
		}
		maps.Copy(f.vars, variablesIn(root))
	}
	return err
}
