package backtrack

import (
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// A fixed seed, unless -rapid.seed gives another.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "5000"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func expressions(depth int) *rapid.Generator[string] {
	atom := rapid.SampledFrom([]string{
		"a", "b", "ab", "Ka", "s", " ", "1", ".", `\w`, `\S`, `\d`, "[^a]", "[a-k]", `\b`, `\B`, "^", "$", "(?m:$)", "(?s:.)", "é", "\u017f",
		"(?-i:aB)", "(?:)", `[^\x00-\x{10FFFF}]`, "ab ab 1 Ka", ".*", ".{1,12}",
	})
	if depth == 0 {
		return atom
	}
	sub := expressions(depth - 1)
	return rapid.OneOf(atom, rapid.Custom(func(t *rapid.T) string {
		joint := rapid.SampledFrom([]string{"", "", "|"}).Draw(t, "joint")
		return rapid.SampledFrom([]string{"(", "(?:"}).Draw(t, "group") + strings.Join(rapid.SliceOfN(sub, 1, 3).Draw(t, "parts"), joint) + ")" +
			rapid.SampledFrom([]string{"", "", "", "?", "*", "+", "??", "*?", "+?", "{2}", "{0,2}", "{1,3}?", "{2,}", "{0}"}).Draw(t, "repeat")
	}))
}

func TestAnswersAreThoseOfRegexp(t *testing.T) {
	texts := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "a", "b", "B", "ab", "kA", "S", " ", "1", "\n", "-", "é", "AB ab 1 ka"}), 0, 8)
	sources := rapid.SliceOfN(expressions(3), 1, 3)
	rapid.Check(t, func(t *rapid.T) {
		source := rapid.SampledFrom([]string{"(?i)", "(?i)", ""}).Draw(t, "flags") + strings.Join(sources.Draw(t, "source"), "")
		re, err := Parse(source)
		if err != nil {
			t.Fatal(err)
		}
		standard := regexp.MustCompile(source)
		for range 5 {
			text := strings.Join(texts.Draw(t, "text"), "")
			if got, want := re.Find([]byte(text), nil), standard.FindStringSubmatchIndex(text); !slices.Equal(got, want) {
				t.Fatalf("%s on %q gives %v, and regexp %v", source, text, got, want)
			}
		}
	})
}

// Without its budget, the machine would not end within years.
func TestExponentialSearchIsHandedOver(t *testing.T) {
	re, err := Parse(`(a|aa)+b|a+c`)
	if err != nil {
		t.Fatal(err)
	}
	if got := re.Find([]byte(strings.Repeat("a", 200)+"c"), nil); !slices.Equal(got, []int{0, 201, -1, -1}) {
		t.Errorf("got %v", got)
	}
}

// Each way of matching the path would search the rest of the line again, and use up the budget.
func TestFailedRunIsNotSearchedAgain(t *testing.T) {
	re, err := Parse(`open /[\w/]+.*(decoding failed|[^.]yaml: )`)
	if err != nil {
		t.Fatal(err)
	}
	re.standard = func() *regexp.Regexp { t.Fatal("it was handed over"); return nil }
	if re.Match([]byte("open " + strings.Repeat("/etc", 50) + strings.Repeat(" .yaml: decoding", 50))) {
		t.Error("it matches")
	}
}
