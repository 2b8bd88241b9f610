package match

import (
	"bytes"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/kbtui/kbtui/probes/internal/literals"
	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

func examplesOf(set *rules.Set) (examples []string) {
	for _, rule := range set.Rules {
		examples = slices.Concat(examples, rule.Examples.Match, rule.Examples.Ignore, rule.Examples.Clear)
	}
	for _, milestone := range set.Milestones {
		examples = append(examples, milestone.Examples...)
	}
	return examples
}

// mangled draws the rules' own examples: cut, joined, moved along, and spelt in other ways.
func mangled(examples []string) *rapid.Generator[string] {
	respell := []func(string) string{
		strings.Clone, strings.Clone, strings.ToUpper,
		strings.NewReplacer("k", "\u212a", "s", "\u017f").Replace, // the Kelvin sign and the long s are cases of k and s
		strings.NewReplacer(`"`, `\\\"`, " ", "  ").Replace,
		strings.NewReplacer(`"`, `&quot;`, " ", `\n`, "e", `\u0065`).Replace,
	}
	piece := rapid.Custom(func(t *rapid.T) string {
		text := rapid.SampledFrom(examples).Draw(t, "example")
		if rapid.Bool().Draw(t, "cut") {
			text = text[rapid.IntRange(0, len(text)).Draw(t, "from"):]
			text = text[:len(text)-rapid.IntRange(0, len(text)).Draw(t, "short")]
		}
		return rapid.SampledFrom([]string{"", "x", "é ", "12 "}).Draw(t, "shift") + rapid.SampledFrom(respell).Draw(t, "spelling")(text)
	})
	return rapid.Custom(func(t *rapid.T) string {
		return logs.Clean(strings.Join(rapid.SliceOfN(piece, 1, 2).Draw(t, "pieces"), " "))
	})
}

func TestSpeedChangesNoAnswer(t *testing.T) {
	t.Parallel()
	set, m := builtIn(t)
	examples := examplesOf(set)
	var every []int
	var standard []*regexp.Regexp
	for i, pattern := range m.patterns {
		every, standard = append(every, i), append(standard, regexp.MustCompile(pattern.String()))
	}
	filters := []*prefilter{newPrefilter(m.tuner.patterns, nil)}
	for sample := range slices.Chunk(examples, len(examples)/3+1) {
		filters = append(filters, newPrefilter(m.tuner.patterns, []byte(strings.Join(sample, ""))))
	}
	same := func(t rapid.TB, text string) {
		slow := m.try(nil, []byte(logs.Plain(text)), every, m.scratches.New().(*scratch))
		for i, filter := range filters {
			m.tuner.current.Store(&tuning{filter, lastEvery})
			if fast := m.Match(logs.Line{Text: text}); !reflect.DeepEqual(fast, slow) {
				t.Fatalf("%d hits with prefilter %d and %d without, in %s", len(fast), i, len(slow), text)
			}
		}
	}
	for _, text := range examples {
		for shift := range 4 {
			same(t, "123"[:shift]+logs.Clean(text))
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		text := mangled(examples).Draw(t, "text")
		same(t, text)
		plain := logs.Plain(text)
		for i, pattern := range m.patterns {
			if got, want := pattern.Find(nil, []byte(plain), nil), standard[i].FindStringSubmatchIndex(plain); !slices.Equal(got, want) && (got != nil || pattern.Unless == "") {
				t.Fatalf("%s is found at %v, and by regexp at %v, in %s", pattern, got, want, plain)
			}
		}
	})
}

func TestShortLiteralsAreFoundAtBothEndsOfALine(t *testing.T) {
	for _, word := range []string{"qzjxkv", "qzjxkvw", "qzjxkvwy"} {
		f := newPrefilter([]literals.Requirement{{{{Literals: []string{word}}}}}, nil)
		for before := range 300 {
			for _, after := range []string{"", "é"} {
				text := leftMargin + strings.Repeat("~", before) + word + after + rightMargin
				if len(f.candidates([]byte(text), &filterScratch{satisfied: make([]uint64, 1)})) != 1 {
					t.Fatalf("%s is missed in %q", word, text)
				}
			}
		}
	}
}

func TestStreamIsTheSameAsLineByLine(t *testing.T) {
	t.Parallel()
	set, m := builtIn(t)
	headers := rapid.SampledFrom([]string{
		"", "", " ", "Dec 31 23:59:59 w1 kubelet[8]: ", "Jan 01 00:00:07 w1 systemd[1]: ", "Jul 02 12:00:00 w1 kubelet[9]: E0702 12:00:00.1 9 a.go:1] ",
		"2025-06-03T09:15:02Z stderr P ", "2025-06-03T09:15:03Z stderr F ", "2025-06-03T09:15:04Z stdout F error: ",
	})
	texts := rapid.OneOf(mangled(examplesOf(set)), rapid.Just(""))
	line := rapid.Custom(func(t *rapid.T) []byte { return []byte(headers.Draw(t, "header") + texts.Draw(t, "text")) })
	rapid.Check(t, func(t *rapid.T) {
		near := time.Date(2026, 1, 10, 0, 0, 0, 0, time.UTC)
		slow, fast, parser := NewTally(), NewTally(), logs.NewParser("", near)
		var blocks [][]byte
		for _, lines := range rapid.SliceOfN(rapid.SliceOfN(line, 1, 5), 1, 12).Draw(t, "blocks") {
			blocks = append(blocks, bytes.Join(lines, []byte("\n")))
			for _, raw := range lines {
				if parsed, ok := parser.Parse(raw); ok {
					slow.Add(*m.Examine(parsed))
				}
			}
		}
		for _, parsed := range parser.Flush() {
			slow.Add(*m.Examine(parsed))
		}
		m.Stream(logs.NewParser("", near), slices.Values(blocks), func(lines []Examined) { fast.Add(lines...) })
		if !reflect.DeepEqual(fast, slow) {
			t.Fatalf("the stream gave\n%+v\nand line by line it is\n%+v", fast, slow)
		}
	})
}
