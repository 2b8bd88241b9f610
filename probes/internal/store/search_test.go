package store

import (
	"context"
	"flag"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/redact"
)

const secret = "q7w8e9r0t1y2u3i4"

var (
	commonWords = []string{"pod", "Failed", "sync", "10.0.0.1:6443", "[x]", ""}
	rareWords   = []string{"Kubelet", "\u212aubelet", "ſtarted", "STARTED", "ОШИБКА-net", "ошибка-NET", "長い名前", "{x}", "abcdef." + secret, "password=" + secret}
	expressions = []string{
		"kubelet", "started", "ошибка-net", "長い名", `\[x\]`, secret, "redacted", `abcdef\.`, "(?-i)STARTED", "^pod", "sync$", "^$", "absent",
		"failed.*kubelet", "kubelet|started", "(kubelet)?sync", "(started){0,2}pod", "(pod ){2,}", "absent|", `\d+:6443 (kube|start)`, "[ks]ubelet",
	}
)

func TestSearchEqualsTryingEveryRedactedLine(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		_ = seed.Value.Set("1")
	}
	useTempDir(t, t.TempDir())
	s := newStore(smallBudget)
	t.Cleanup(s.Close)
	random := rand.New(rand.NewPCG(1, 2))
	var shown []Line
	for i := range 4000 {
		line := Line{Line: logs.Line{Time: time.Unix(int64(i), int64(i)).UTC(), Program: "p"}}
		var words []string
		for range random.IntN(6) {
			word := commonWords[random.IntN(len(commonWords))]
			if random.IntN(100) == 0 {
				word, line.Severity = rareWords[random.IntN(len(rareWords))], Severity(random.IntN(4))
			}
			words = append(words, word)
		}
		line.Text = strings.Join(words, " ")
		if s.Append(flood, &line); i == 3000 { // Later blocks are left on their way to being packed.
			s.pack()
		}
		line.Text = redact.Text(line.Text)
		shown = append(shown, line)
	}
	if slices.Contains(s.size[:], 0) {
		t.Fatalf("some tier has no lines: %v", s.size)
	}
	if _, lines := s.Lines(flood, 0, len(shown)); !slices.Equal(lines, shown) {
		t.Fatal("the lines read back are not those put in, redacted")
	}
	expression := rapid.Map(rapid.SampledFrom(expressions), func(e string) *regexp.Regexp { return regexp.MustCompile("(?i)" + e) })
	check := func(t rapid.TB, q Query) {
		q.Node, q.Source = flood.Node, flood.Source
		var want []Found
		for i, line := range shown {
			wanted := q.From <= i && i < q.To && line.Severity >= q.Least
			for j, re := range slices.Concat(q.Keep, q.Hide) {
				wanted = wanted && re.MatchString(line.Text) == (j < len(q.Keep))
			}
			if wanted {
				want = append(want, Found{Index: i, Time: line.Time, Severity: line.Severity})
				if q.Templates {
					want[len(want)-1].Template = "p " + logs.Template(line.Text)
				}
			}
		}
		if q.Backward {
			slices.Reverse(want)
		}
		if got := slices.Collect(s.Search(context.Background(), q)); !slices.Equal(got, want) {
			t.Fatalf("%+v found %d lines, want %d", q, len(got), len(want))
		}
	}
	for _, e := range expressions {
		check(t, Query{To: len(shown), Keep: []*regexp.Regexp{regexp.MustCompile("(?i)" + e)}})
	}
	rapid.Check(t, func(t *rapid.T) {
		check(t, Query{
			From: rapid.IntRange(-1, len(shown)).Draw(t, "from"), To: len(shown) - rapid.IntRange(-1, 2000).Draw(t, "left out"),
			Keep: rapid.SliceOfN(expression, 0, 2).Draw(t, "keep"), Hide: rapid.SliceOfN(expression, 0, 1).Draw(t, "hide"),
			Least: Severity(rapid.IntRange(0, 3).Draw(t, "least")), Backward: rapid.Bool().Draw(t, "backward"), Templates: rapid.Bool().Draw(t, "templates"),
		})
	})
}

func TestACancelledSearchYieldsNoMore(t *testing.T) {
	useTempDir(t, t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for found := range flooded(t, spillLimit).Search(ctx, Query{Node: flood.Node, Source: flood.Source, To: 5000}) {
		if cancel(); found.Index > 0 {
			t.Fatalf("line %d came after the cancel", found.Index)
		}
	}
	if ctx.Err() == nil {
		t.Error("nothing was found")
	}
}
