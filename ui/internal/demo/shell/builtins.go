package shell

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

// umaskVariable holds the umask, which a subshell thereby inherits and cannot leak.
const umaskVariable = "__umask"

// contained are the interpreter's builtins that reach the system only through
// its handlers. Others, such as type, source and pwd -P, look at the host.
var contained = strings.Fields(": true false exit set shift unset echo printf break continue return cd wait exec read getopts")

// vet sees every command before it runs. It lets contained builtins through,
// and replaces or refuses the others.
func (s *session) vet(ctx context.Context, args []string) ([]string, error) {
	name, operands := args[0], args[1:]
	refuse := func(status int, why string) ([]string, error) {
		fmt.Fprintf(interp.HandlerCtx(ctx).Stderr, "sh: %s: %s\n", name, why)
		return []string{"eval", fmt.Sprintf("(exit %d)", status)}, nil
	}
	switch name {
	case "eval":
		script, err := prepare(strings.Join(operands, " "))
		if err != nil {
			return refuse(statusUsage, "Syntax error: "+err.Error())
		}
		return []string{"eval", script}, nil
	case "trap":
		// No signal is ever delivered, so only the EXIT trap is kept.
		if len(operands) < 2 || !slices.Contains(operands[1:], "EXIT") && !slices.Contains(operands[1:], "0") {
			return []string{":"}, nil
		}
		script, err := prepare(operands[0])
		if err != nil {
			return refuse(statusUsage, "Syntax error: "+err.Error())
		}
		return []string{"trap", script, "EXIT"}, nil
	case "test", "[":
		if i := slices.IndexFunc(operands, asksHostUser); i >= 0 {
			return refuse(statusUsage, operands[i]+": unexpected operator")
		}
	case "command":
		if len(operands) == 2 && operands[0] == "-v" {
			return s.locate(operands[1]), nil
		}
		if len(operands) == 0 || strings.HasPrefix(operands[0], "-") {
			return refuse(statusUsage, "Illegal option")
		}
		rest, err := s.vet(ctx, operands)
		return append([]string{"command"}, rest...), err
	case "umask":
		if _, err := strconv.ParseUint(strings.Join(operands, " "), 8, 9); err != nil {
			return refuse(statusUsage, "Illegal mode")
		}
		return []string{"eval", umaskVariable + "=" + operands[0]}, nil
	case "kill":
		// The interpreter numbers its jobs g1, g2 and so on.
		if len(operands) != 1 || !strings.HasPrefix(operands[0], "g") {
			return refuse(1, "No such process")
		}
		s.kill()
		return []string{":"}, nil
	case "pwd":
		return []string{"pwd"}, nil
	default:
		if interp.IsBuiltin(name) && !slices.Contains(contained, name) {
			return refuse(statusNotFound, "not found")
		}
	}
	return args, nil
}

func asksHostUser(operator string) bool {
	return operator == "-O" || operator == "-G" || operator == "-N"
}

// locate returns the command that answers command -v.
func (s *session) locate(name string) []string {
	if slices.Contains(contained, name) {
		return []string{"echo", name}
	}
	if _, ok := s.program(name); ok {
		return []string{"echo", "/usr/bin/" + name}
	}
	return []string{"eval", fmt.Sprintf("(exit %d)", statusNotFound)}
}

var prepare = remembered(prepareScript)

// prepareScript readies text that the interpreter will parse itself, as bash: it has to be POSIX.
func prepareScript(script string) (string, error) {
	if _, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(script), ""); err != nil {
		return "", err
	}
	parsed, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return "", err
	}
	for node := range syntax.Preorder(parsed) {
		if _, ok := node.(*syntax.TestClause); ok {
			return "", errors.New("[[ is a bash feature")
		}
	}
	mendLoops(parsed)
	var mended strings.Builder
	err = syntax.NewPrinter().Print(&mended, parsed)
	return mended.String(), err
}

// mendLoops works around the interpreter, whose for loop goes on assigning its
// variable after a return. The assignment moves into the body, which is skipped.
func mendLoops(root syntax.Node) {
	const item = "__item"
	for node := range syntax.Preorder(root) {
		loop, ok := node.(*syntax.ForClause)
		if !ok {
			continue
		}
		if words, ok := loop.Loop.(*syntax.WordIter); ok {
			value := &syntax.Word{Parts: []syntax.WordPart{&syntax.ParamExp{Param: &syntax.Lit{Value: item}}}}
			assignment := &syntax.Stmt{Position: loop.DoPos, Cmd: &syntax.CallExpr{Assigns: []*syntax.Assign{{Name: words.Name, Value: value}}}}
			words.Name, loop.Do = &syntax.Lit{Value: item}, slices.Insert(loop.Do, 0, assignment)
		}
	}
}

// environment has a value for all that the interpreter would otherwise ask the host.
type environment struct{ expand.Environ }

func newEnvironment(root bool, more string) environment {
	id, home := "1000", "/home/ubuntu"
	if root {
		id, home = "0", "/root"
	}
	return environment{expand.ListEnviron("PATH=/usr/sbin:/usr/bin:/sbin:/bin", "HOME="+home,
		"UID="+id, "EUID="+id, "GID="+id, umaskVariable+"=022", more)}
}

func (e environment) Get(name string) expand.Variable {
	if user, ok := strings.CutPrefix(name, "HOME "); ok { // how ~user is looked up
		return expand.Variable{Set: true, Kind: expand.String, Str: "/home/" + user}
	}
	return e.Environ.Get(name)
}
