package logs

import (
	"bytes"
	"flag"
	"io"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/kbtui/kbtui/probes/internal/ascii"
)

func TestMain(m *testing.M) {
	// A fixed seed, unless -rapid.seed gives another.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func madeOf(pieces ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12), func(drawn []string) string { return strings.Join(drawn, "") })
}

func TestQuickPlainIsTheSame(t *testing.T) {
	texts := madeOf(" ", " ", `\`, `"`, `\"`, "n", "&", "Pod", "quot;", "#", "012", "\u00a0", "“", `\u00e9`, "thirty-three ordinary characters.")
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			text := texts.Draw(t, "text")
			// This makes every edit, and skips nothing.
			var want []byte
			for rest := text; rest != ""; {
				r, n := unescape(rest)
				if r == unchanged {
					want = append(want, rest[:n]...)
				} else if r != ' ' || !bytes.HasSuffix(want, []byte(" ")) {
					want = utf8.AppendRune(want, r)
				}
				rest = rest[n:]
			}
			if got, isASCII := AppendPlain([]byte(">"), text); string(got) != ">"+string(want) || Plain(text) != string(want) || isASCII && !ascii.All(string(got)) {
				t.Fatalf("%q became %q, ASCII: %t, and not %q", text, got, isASCII, want)
			}
		}
	})
}

func TestQuickHeaderIsTheSame(t *testing.T) {
	firsts := rapid.SampledFrom([]string{"w1 ", "w1 ", "w1  ", "error ", "ERROR ", "stderr F ", "E | ", "- ", "UTC ", "a.py[ERROR]: ", "ERROR-1 ", ""})
	rests := madeOf("kubelet", "[8]", ": ", " ", ":", "/usr/bin/", "kubelet[8]: ", "kernel: ", "E0702 12:00:00.1 9 a.go:1] ", "level=warn ", "2025-06-03T09:15:02Z ")
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			text := rapid.SampledFrom([]string{"Dec 25 12:01:37 ", "Feb 00 12:01:37 ", "May 01 24:01:37 "}).Draw(t, "stamp") + firsts.Draw(t, "first") + rests.Draw(t, "rest")
			quick, slow := header{rest: text}, header{rest: text}
			if !quick.readShort() {
				if quick != slow {
					t.Fatalf("%q was refused, and changed %+v", text, quick)
				}
			} else if slow.readLayer(); quick != slow {
				t.Fatalf("%q gives %+v, and the long way %+v", text, quick, slow)
			}
		}
	})
}

func TestRememberedDayIsTheSame(t *testing.T) {
	stamps := rapid.SampledFrom([]string{
		"Jan 01 00:00:00", "Jan 01 23:59:59", "Jul 02 00:00:00", "Jul 02 23:00:00", "Jul 03 12:00:00", "Dec 31 23:59:59", "Feb 29 01:00:00",
		"2024-07-02T12:00:00Z", "2024-07-02T00:30:00+02:00", "1970-01-01T00:00:05Z",
	})
	rapid.Check(t, func(t *rapid.T) {
		near := time.Date(2026, time.Month(rapid.IntRange(1, 12).Draw(t, "month")), 2, 6, 0, 0, 0, time.UTC)
		quick, slow := NewParser("", near), NewParser("", near)
		for _, text := range rapid.SliceOfN(stamps, 2, 20).Draw(t, "stamps") {
			slow.day = stamp{}
			got, _ := quick.Parse([]byte(text + " w1 a[1]: b"))
			if want, _ := slow.Parse([]byte(text + " w1 a[1]: b")); got != want {
				t.Fatalf("%s is at %s, and not %s", text, got.Time, want.Time)
			}
		}
	})
}

func TestBlocksHoldTheSameLines(t *testing.T) {
	texts := madeOf("a", "\n", "\n", "\r\n", "\r", strings.Repeat("line\n", BlockLen/10), strings.Repeat("x", BlockLen-1))
	rapid.Check(t, func(t *rapid.T) {
		text := texts.Draw(t, "text")
		with := func(split func(io.Reader, func([]byte) error) error) (all []byte) {
			_ = split(strings.NewReader(text), func(lines []byte) error {
				all = append(append(all, lines...), '\n')
				return nil
			})
			return all
		}
		if got, want := with(SplitBlocks), with(Split); !slices.Equal(got, want) {
			t.Fatalf("%d bytes in blocks, and %d in lines", len(got), len(want))
		}
	})
}
