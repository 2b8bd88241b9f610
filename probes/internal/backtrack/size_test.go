package backtrack

import (
	"regexp/syntax"
	"runtime/debug"
	"strings"
	"testing"
)

func TestSizeIsCloseToTheProgramsLength(t *testing.T) {
	for _, source := range []string{`no route to host`, `.{0,1000}`, `(?:ab|cd\d+){30,}`, `((\w+\s?){10}x){20}`, `(?i)^(?P<a>\S+): .* failed$`} {
		parsed, _ := syntax.Parse(source, syntax.Perl)
		program, _ := syntax.Compile(parsed.Simplify())
		if got, want := Size(source), len(program.Inst); got < want*2/3 || got > want*3/2 {
			t.Errorf("%s has a size of %d, and %d instructions", source, got, want)
		}
	}
}

func TestALongLineDoesNotOverflowTheStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(128 << 20))
	re, err := Parse(`(((((a)(b)))))*c`)
	if err != nil || !re.Match([]byte(strings.Repeat("ab", 1<<19)+"c")) {
		t.Error("no match", err)
	}
}
