package test

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const apiFile = "testdata/api.txt"

// A program can reach the fields and methods of every type that an exported name leads to, so all of them are promised.
// Generating adds to the list, and never takes from it.
func TestPromisedAPIIsCurrent(t *testing.T) {
	text, err := os.ReadFile(apiFile)
	if err != nil {
		t.Fatal(err)
	}
	promised, exported := slices.Collect(strings.Lines(string(text))), exportedAPI(t)
	for _, line := range promised {
		if !slices.Contains(exported, line) {
			t.Errorf("programs may rely on this, and it is gone: %s", line)
		}
	}
	added := slices.DeleteFunc(slices.Clone(exported), func(line string) bool { return slices.Contains(promised, line) })
	switch {
	case t.Failed() || len(added) == 0:
	case os.Getenv("KBTUI_GENERATE") == "":
		t.Errorf("if these are to be promised for good, run make generate:\n%s", strings.Join(added, ""))
	default:
		if err := os.WriteFile(apiFile, []byte(strings.Join(exported, "")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func exportedAPI(t *testing.T) []string {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", module).Output()
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for line := range strings.Lines(string(listing)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		files[path] = file
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) })
	api := &surface{seen: map[*types.Named]bool{}}
	for path := range files {
		if !strings.HasPrefix(path, module+"/") || strings.Contains(path, "/internal/") {
			continue
		}
		pkg, err := compiled.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			api.add(pkg.Name(), pkg.Scope().Lookup(name))
		}
	}
	slices.Sort(api.lines)
	return api.lines
}

// surface is a line for each name that can be reached.
type surface struct {
	lines []string
	seen  map[*types.Named]bool
}

func (s *surface) add(owner string, object types.Object) {
	if object.Exported() {
		s.lines = append(s.lines, fmt.Sprintf("%s.%s %s\n", owner, object.Name(), types.TypeString(types.Unalias(object.Type()), (*types.Package).Name)))
		s.follow(object.Type())
	}
}

func (s *surface) follow(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case interface{ Elem() types.Type }:
		s.follow(t.Elem())
	case *types.Signature:
		for _, v := range slices.Concat(slices.Collect(t.Params().Variables()), slices.Collect(t.Results().Variables())) {
			s.follow(v.Type())
		}
	case *types.Named:
		for argument := range t.TypeArgs().Types() {
			s.follow(argument)
		}
		if pkg := t.Obj().Pkg(); pkg != nil && strings.HasPrefix(pkg.Path(), module) && !s.seen[t] {
			s.seen[t] = true
			s.members(pkg.Name()+"."+t.Obj().Name(), t)
		}
	}
}

func (s *surface) members(owner string, t *types.Named) {
	for method := range t.Methods() {
		s.add(owner, method)
	}
	switch under := t.Underlying().(type) {
	case *types.Struct:
		for field := range under.Fields() {
			if s.add(owner, field); field.Embedded() {
				s.follow(field.Type())
			}
		}
	case *types.Interface:
		for method := range under.Methods() {
			s.add(owner, method)
		}
	default:
		s.follow(under)
	}
}
