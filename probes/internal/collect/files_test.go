package collect

import (
	"strings"
	"testing"
	"time"

	"github.com/kbtui/kbtui/probes/internal/logs"
)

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

type file struct{ inode, path, content string }

// poll does what Files.Poll does, with the node's part played by the files given.
func poll(f *Files, files ...file) string {
	var listed []listing
	content := map[string]string{}
	for _, file := range files {
		listed = append(listed, listing{inode: file.inode, path: file.path, size: int64(len(file.content)), modified: time.Now().Unix()})
		content[file.path] = file.content
	}
	var sink recorder
	for _, grown := range f.track(listed) {
		at := f.places[grown.id()]
		f.take(at, grown, []byte(content[grown.path][at.offset:]), &sink)
	}
	return strings.Join(sink.lines, "|")
}

func TestFilesAreReadExactlyOnce(t *testing.T) {
	const log, pod = "/var/log/pods/ns_p_1/c/0.log", "pod/ns/p/c "
	f := NewFiles(Sources{}, 0)
	for _, step := range []struct {
		name  string
		files []file
		want  string
	}{
		{"half a line waits", []file{{"1", log, "a\nb"}}, pod + "a"},
		{"for its end", []file{{"1", log, "a\nbb\n"}}, pod + "bb"},
		{"nothing new", []file{{"1", log, "a\nbb\n"}}, ""},
		{"rotation loses nothing", []file{{"1", log + ".20250603-091500", "a\nbb\nc\n"}, {"2", log, "d\n"}}, pod + "c|" + pod + "d"},
		{"a last line with no newline", []file{{"2", log, "d\nlast"}}, ""},
		{"is taken once the file is at rest", []file{{"2", log, "d\nlast"}}, pod + "last"},
		{"truncation starts again", []file{{"2", log, "e\n"}}, pod + "e"},
		{"a file that two patterns list", []file{{"3", "/x.log", "f\n"}, {"3", "/x.log", "f\n"}}, "/x.log f"},
	} {
		if got := poll(f, step.files...); got != step.want {
			t.Errorf("%s: got %q, want %q", step.name, got, step.want)
		}
	}
}

func TestHistoryStartsAtAWholeLine(t *testing.T) {
	if got := poll(NewFiles(Sources{}, 0), file{"1", "/x.log", strings.Repeat("x", 2*fileHistory) + "\nend\n"}); got != "/x.log end" {
		t.Errorf("got %.40q", got)
	}
}

func TestSinceSkipsOnlyWhatIsSurelyOlder(t *testing.T) {
	now := time.Now().UTC().Format(time.RFC3339)
	got := poll(NewFiles(Sources{}, time.Hour), file{"1", "/x.log", "undated\n2001-01-01T00:00:00Z old\n" + now + " new\n"})
	if want := "/x.log undated|/x.log " + now + " new"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
