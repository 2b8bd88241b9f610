package collect

import (
	"bytes"
	"fmt"
	"time"

	"github.com/kbtui/kbtui/probes/internal/logs"
)

const (
	// fingerprint is how many bytes tell one file's content from another's.
	fingerprint = 256
	// restPolls is for how many polls a file must stand still before its unfinished line is shown.
	restPolls = 4
	// searchPolls is how many listings may miss a generation before it counts as
	// lost. One can, as it may be made in the middle of a rotation.
	searchPolls = 3
	// forgetPolls is when a lost generation would no longer be recognised, after ten to thirty minutes.
	forgetPolls = 1000
)

// fileLog is a path that a program writes to, with the rotations behind it.
type fileLog struct {
	source      string
	parser      *logs.Parser
	generations []*generation
	// begun is true once a line has been handed over.
	begun bool
}

// generation is what was written to a log between two rotations. It is known by
// its content, since rotation may rename it, copy it and compress it.
type generation struct {
	// file holds it, or last did.
	file listing
	// missed counts the listings since it left that file. It is 0 while it is held.
	missed int
	// suspect says that lines may have been added before it went missing.
	suspect bool
	// strangers are files that begin like it and are something else.
	strangers map[fileID]bool

	// head is its first bytes, and anchor those just before offset.
	head, anchor []byte
	offset       int64
	// midLine is true while offset is inside a line whose start was skipped.
	midLine bool
	// read is the file's stamp when it was last read to the end.
	read stamp
	// still counts the polls since the file changed.
	still int
}

func alike(a, b []byte) bool { return bytes.HasPrefix(a, b) || bytes.HasPrefix(b, a) }

// lose notes that the generation is no longer in its file.
func (g *generation) lose() {
	g.missed, g.suspect = 1, g.suspect || !g.file.rotated() || g.read != g.file.stamp
}

// disown notes that the generation's file has other content.
func (g *generation) disown() {
	g.strangers[g.file.fileID] = true
	g.lose()
}

func (g *generation) begun() bool { return len(g.anchor) > 0 }

func (g *generation) resting() bool { return g.still >= restPolls || g.file.unpack != "" }

// due reports whether there may be something to read.
func (g *generation) due() bool {
	return g.missed == 0 && (g.read != g.file.stamp || g.file.unpack == "" && g.offset < g.file.size && g.resting())
}

// span is what to read next. It starts with the anchor, which shows whether the file is still the same.
func (g *generation) span() (from, n int64) {
	return g.offset - int64(len(g.anchor)), fileChunk
}

// fits reports whether a file is long enough to hold what has been seen of the generation.
func (g *generation) fits(file listing) bool {
	return file.unpack != "" || file.size >= max(g.offset, int64(len(g.head)))
}

// take returns the whole lines that are new in the content of span, and moves
// past them. A last line with no newline is left until the file is at rest.
func (g *generation) take(data []byte) []byte {
	from, _ := g.span()
	if !bytes.HasPrefix(data, g.anchor) || from == 0 && !bytes.HasPrefix(data, g.head) {
		g.disown()
		return nil
	}
	if from == 0 && len(data) > len(g.head) {
		g.head = bytes.Clone(data[:min(len(data), fingerprint)])
	}
	start, end, atEnd := len(g.anchor), bytes.LastIndexByte(data, '\n')+1, len(data) < fileChunk
	if atEnd && g.resting() || !atEnd && end <= start {
		end = len(data)
	}
	if end = max(start, end); atEnd {
		g.read, g.suspect = g.file.stamp, false
	}
	g.offset, g.anchor = from+int64(end), bytes.Clone(data[max(0, end-fingerprint):end])
	lines := data[start:end]
	if g.midLine {
		var ended bool
		_, lines, ended = bytes.Cut(lines, []byte("\n"))
		g.midLine = !ended
	}
	return lines
}

// mark is a line of kbtui's own, which stands in a log where lines are missing.
func mark(format string, args ...any) logs.Line {
	return logs.Line{Program: "kbtui", Text: "-- kbtui: " + fmt.Sprintf(format, args...) + " --"}
}

// isOld reports whether a file has no writer in the middle of a line, going by this machine's clock.
func isOld(file listing) bool { return time.Since(time.Unix(file.modified, 0)) > 5*time.Second }
