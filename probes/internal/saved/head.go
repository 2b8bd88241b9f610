package saved

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"time"

	"github.com/kbtui/kbtui/probes/internal/framing"
	"github.com/kbtui/kbtui/probes/internal/logs"
)

// headLen is how much of a file is looked at before it is parsed.
const headLen = 64 << 10

// head is what the start of a file tells about all of it.
type head struct {
	date time.Time // of the first line that gives a year
	// unread says why the file holds no log, when all that it holds is a tool's notice.
	unread           error
	relayed, journal bool
	// program is the one that starts its log with this first line, or "".
	program string
	// split is framing.File's Split.
	split func(r io.Reader, each func(raw []byte) error) error
}

// firstLine has the program's name as a group.
var firstLine = regexp.MustCompile(`\A[^\n]*(?:"caller":"(etcd)(?:main|server)/|"caller":"embed/(etcd)\.go| \| (etcd)main: |(?:msg="|\] )starting (containerd)\b)`)

func readHead(start []byte) head {
	const longestBanner = 200
	f, program := framing.Detect(start, len(start) < headLen), ""
	if found := firstLine.FindStringSubmatch(string(start[:min(len(start), longestBanner)])); found != nil && !f.Journal {
		program = cmp.Or(found[1:]...)
	}
	return head{program: program, date: f.Date, split: f.Split, unread: f.Unread, relayed: f.Relayed, journal: f.Journal}
}

func isBlank(text []byte) bool {
	return len(bytes.TrimSpace([]byte(logs.Clean(string(text))))) == 0
}

var errBinary = errors.New("binary data, not a text log")

// checkBinary returns an error that names the format of start, unless it is text. NUL bytes prove nothing,
// since a crash or a rotation leaves runs of them in a good log.
func checkBinary(start []byte) error {
	switch {
	case bytes.HasPrefix(start, []byte("__CURSOR=")): // a journal export, whose fields may be binary
		return nil
	case bytes.HasPrefix(start, []byte("LPKSHHRH")):
		return errors.New("a binary systemd journal; turn it into text with: journalctl --file FILE -o json --all > journal.json")
	case bytes.HasPrefix(start, []byte("7z\xbc\xaf\x27\x1c")), bytes.HasPrefix(start, []byte("Rar!\x1a\x07")):
		return errors.New("a 7z or RAR archive, which kbtui cannot read; unpack it first")
	}
	var zeros, controls int
	for _, c := range start {
		switch {
		case c == 0:
			zeros++
		case c < '\a' || c > 0x0f && c < ' ' && c != 0x1b: // a terminal session holds the others
			controls++
		}
	}
	// Random bytes are 8% controls, and programs and databases more.
	if others := len(start) - zeros; zeros > 0 && others == 0 || controls > 1 && controls*100 > others*3 {
		return errBinary
	}
	return nil
}
