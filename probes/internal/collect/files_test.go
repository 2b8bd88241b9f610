package collect

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/remote"
)

func TestMain(m *testing.M) {
	// A fixed seed, unless -rapid.seed gives another.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// recorder is a Sink that keeps what it is given.
type recorder struct{ lines, problems []string }

func (r *recorder) Line(source string, line logs.Line) {
	r.lines = append(r.lines, source+" "+line.Text)
}

func (r *recorder) Problem(source string, err error) {
	if err != nil {
		r.problems = append(r.problems, source+" "+err.Error())
	}
}

// tails returns each line's last word, or GAP for a mark.
func (r *recorder) tails() string {
	var words []string
	for _, line := range r.lines {
		if strings.Contains(line, "-- kbtui: ") {
			line = "GAP"
		} else if strings.Contains(line, "-- Boot ") {
			line = "BOOT"
		}
		words = append(words, line[strings.LastIndexByte(line, ' ')+1:])
	}
	return strings.Join(words, " ")
}

const (
	plainLog = "/var/log/x.log"
	podLog   = "/var/log/pods/ns_p_1/c/0.log"
)

// reader polls a simulated disk.
type reader struct {
	*disk
	t     *testing.T
	files *Files
	node  *remote.Runner
	sink  recorder
}

func newReader(t *testing.T, since time.Duration) *reader {
	d := newDisk(t)
	sources := Sources{Files: []FileSource{{Path: plainLog}, {Path: "/var/log/x.l*g"}, {Path: "/var/log/pods/*/*/*.log*"}}}
	return &reader{disk: d, t: t, files: NewFiles(sources, since), node: remote.NewRunner(d)}
}

func (r *reader) poll(times int) {
	r.t.Helper()
	for range times {
		if err := r.files.Poll(r.t.Context(), r.node, &r.sink); err != nil || len(r.sink.problems) > 0 {
			r.t.Fatal(err, r.sink.problems)
		}
	}
}

func (r *reader) want(polls int, want string) {
	r.t.Helper()
	r.poll(polls)
	if got := r.sink.tails(); got != want {
		r.t.Errorf("got %.200q, want %q", got, want)
	}
	r.sink = recorder{}
}

func TestHalfALineWaitsForItsEndOrForRest(t *testing.T) {
	r := newReader(t, 0)
	r.write(plainLog, "a\nb")
	r.want(2, "a")
	r.write(plainLog, "b\nlast")
	r.want(restPolls, "bb")
	r.want(1, "last")
	r.write(plainLog, "\nnext\n")
	r.want(restPolls+1, "next")
}

func TestQuietOnlyOnceNothingIsHeldBack(t *testing.T) {
	r := newReader(t, 0)
	for _, line := range []string{"first", "second"} {
		r.write(plainLog, line)
		if r.poll(1); r.files.Quiet() {
			t.Fatal("quiet just after a write")
		}
		for range 3 * restPolls {
			if r.poll(1); r.files.Quiet() && r.sink.tails() == "" {
				t.Fatal("quiet with half a line held back")
			}
		}
		if r.want(0, line); !r.files.Quiet() {
			t.Fatal("never quiet")
		}
	}
}

func TestContainersPieces(t *testing.T) {
	const at = "2025-06-03T09:00:00Z stdout "
	r := newReader(t, 0)
	r.write(podLog, at+"P one\n")
	r.want(1, "")
	r.rename(podLog, podLog+".20250603-091500")
	r.write(podLog, at+"F two\n"+at+"P three\n")
	r.want(1, "onetwo")
	if r.poll(restPolls); !slices.Equal(r.sink.lines, []string{"pod/ns/p/c " + at + "F three [line not finished]"}) {
		t.Errorf("got %q", r.sink.lines)
	}
}

func TestGapsAreMarked(t *testing.T) {
	r := newReader(t, 0)
	r.write(plainLog+".1", "before\n")
	r.write(plainLog, strings.Repeat("x", 2*fileHistory)+"\nend\n")
	r.write(podLog, "pod\n")
	r.want(1, "GAP end pod")

	r.pack(plainLog + ".1")
	r.remove(plainLog + ".1")
	r.remove(podLog)
	r.want(searchPolls, "")

	r.truncate(plainLog)
	r.write(plainLog, "same\nsame\n")
	r.want(searchPolls, "GAP same same")
	r.truncate(plainLog)
	r.write(plainLog, "same\n")
	r.want(searchPolls, "GAP same")

	r.remove(plainLog)
	r.write(plainLog, "a longer file with the same inode\n")
	r.want(searchPolls, "GAP inode")

	r.remove(plainLog)
	r.files.polled = time.Now().Add(-unwatched)
	r.want(searchPolls, "GAP")
}

func TestBacklogOfSeveralChunksKeepsItsOrder(t *testing.T) {
	r := newReader(t, 0)
	r.write(plainLog, "first\n")
	r.want(1, "first")
	r.write(plainLog, strings.Repeat(strings.Repeat("x", 1023)+" old\n", 5<<10))
	r.rename(plainLog, plainLog+".1")
	r.pack(plainLog + ".1")
	r.remove(plainLog + ".1")
	r.write(plainLog, "new\n")
	r.want(4, strings.Repeat("old ", 5<<10)+"new")
}

func TestSinceSkipsOnlyWhatIsSurelyOlder(t *testing.T) {
	r := newReader(t, time.Hour)
	r.write(plainLog, "undated\n2001-01-01T00:00:00Z old\n"+time.Now().UTC().Format(time.RFC3339)+" new\n")
	r.want(1, "undated new")
}

// rotation returns logrotate's steps, between any two of which the node may be read.
func rotation(d *disk, copyTruncate, compress bool) (steps []func()) {
	const kept = 8
	for n := kept; n > 0; n-- {
		steps = append(steps, func() {
			for _, packing := range []string{"", ".gz"} {
				d.rename(fmt.Sprint(plainLog, ".", n, packing), fmt.Sprint(plainLog, ".", n+1, packing))
			}
		})
	}
	if copyTruncate {
		steps = append(steps, func() { d.copy(plainLog, plainLog+".1") }, func() { d.truncate(plainLog) })
	} else {
		steps = append(steps, func() { d.rename(plainLog, plainLog+".1") }, func() { d.write(plainLog, "") })
	}
	if compress {
		steps = append(steps, func() { d.pack(plainLog + ".1") }, func() { d.remove(plainLog + ".1") })
	}
	return steps
}

// Either way of rotating leaves the log with the inode that it had, here with more in it than had been read.
func TestRotationsBetweenTwoPollsKeepTheirOrder(t *testing.T) {
	for _, copyTruncate := range []bool{false, true} {
		r := newReader(t, 0)
		r.write(plainLog, "a1\n")
		r.want(1, "a1")
		for _, line := range []string{"a2\n", "b\n"} {
			r.write(plainLog, line)
			for _, step := range rotation(r.disk, copyTruncate, true) {
				step()
			}
		}
		r.write(plainLog, "c1\nc2\n")
		r.want(searchPolls, "a2 b c1 c2")
	}
}

func TestEachLineIsReadOnceThroughAnyRotation(t *testing.T) {
	rapid.Check(t, func(draw *rapid.T) {
		r := newReader(t, 0)
		r.write(plainLog, "0\n")
		r.poll(1)
		want := []string{"0"}
		var steps []func()
		for range rapid.IntRange(1, 6).Draw(draw, "rotations") {
			for range rapid.IntRange(0, 3).Draw(draw, "lines") {
				want = append(want, fmt.Sprint(len(want)))
				line := strings.Repeat("x", rapid.IntRange(0, 200).Draw(draw, "length")) + " " + want[len(want)-1] + "\n"
				steps = append(steps, func() { r.write(plainLog, line) })
			}
			steps = append(steps, rotation(r.disk, rapid.Bool().Draw(draw, "copytruncate"), rapid.Bool().Draw(draw, "compress"))...)
		}
		// A long stride is a partition, and a short one a race with the reader.
		strides := rapid.SliceOfN(rapid.SampledFrom([]int{0, 0, 0, 0, 0, 0, 1, 1, 2, 9, 40}), 50, 50).Draw(draw, "strides")
		r.meanwhile = func() {
			stride := 1
			if len(strides) > 0 {
				stride, strides = strides[0], strides[1:]
			}
			for ; stride > 0 && len(steps) > 0; stride-- {
				steps[0]()
				steps = steps[1:]
			}
		}
		for len(steps) > 0 {
			r.poll(1)
		}
		r.poll(searchPolls + 2)
		// Rotations that outrun the listings may put lines out of order, and raise a doubt.
		got := slices.DeleteFunc(strings.Fields(r.sink.tails()), func(word string) bool { return word == "GAP" })
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			draw.Fatalf("got %s, want %s", r.sink.tails(), want)
		}
	})
}
