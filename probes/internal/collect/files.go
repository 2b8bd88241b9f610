package collect

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/remote"
)

const (
	// fileHistory is how much of the end of each file is read at the start.
	fileHistory = 1 << 20
	// fileChunk bounds one read, so that a flooding file starves no other.
	fileChunk = 2 << 20
)

// Files reads one node's log files by polling their sizes. Polling finds files
// that appear later, needs no process on the node between polls, and resumes at an exact byte.
type Files struct {
	sources Sources
	since   time.Duration
	places  map[fileID]*place
}

// fileID follows a file through a rotation, which renames 0.log to 0.log.DATE.
type fileID struct {
	inode string
	stem  string
}

// listing is a file as stat saw it.
type listing struct {
	inode, path    string
	size, modified int64
}

func (l listing) id() fileID {
	stem, _, _ := strings.Cut(l.path, ".log.")
	return fileID{inode: l.inode, stem: strings.TrimSuffix(stem, ".log")}
}

// place is how far a file has been read.
type place struct {
	source string
	parser *logs.Parser
	offset int64
	// midLine is true while offset is inside a line whose start was skipped.
	midLine bool
	// size is the file's size at the poll before.
	size int64
}

// NewFiles returns a reader that skips lines older than since, if that is not 0.
func NewFiles(sources Sources, since time.Duration) *Files {
	return &Files{sources: sources, since: since}
}

// Poll reads what has been written since the last call. It returns an error only for a lost connection.
func (f *Files) Poll(ctx context.Context, node *remote.Runner, sink Sink) error {
	files, err := f.list(ctx, node)
	if err != nil {
		return err
	}
	grown := f.track(files)
	if len(grown) == 0 {
		return nil
	}
	scripts := make([]string, len(grown))
	for i, file := range grown {
		offset := f.places[file.id()].offset
		// The inode is checked in case the file was rotated since the listing.
		scripts[i] = fmt.Sprintf(`f=%s; [ -r "$f" ] || { echo "permission denied"; exit 1; }
[ "$(stat -L -c %%i "$f" 2>/dev/null)" = %s ] || exit 0
tail -c +%d "$f" 2>/dev/null | head -c %d`,
			remote.Quote(file.path), remote.Quote(file.inode), offset+1, min(file.size-offset, fileChunk))
	}
	results, err := node.RunAll(ctx, "", scripts)
	for i, result := range results {
		at := f.places[grown[i].id()]
		sink.Problem(at.source, result.Err())
		if result.Status == 0 {
			f.take(at, grown[i], result.Output, sink)
		}
	}
	return err
}

// list returns the log files, the least recently written first, so that a container's runs come in order.
func (f *Files) list(ctx context.Context, node *remote.Runner) ([]listing, error) {
	script := "stat -L -c '%i %s %Y %F:%n'"
	for _, source := range f.sources.Files {
		script += " " + source.Path
	}
	result, err := node.Run(ctx, script+" 2>/dev/null") // a pattern that matches nothing is no fault
	if err != nil {
		return nil, err
	}
	var files []listing
	for line := range strings.Lines(string(result.Output)) {
		head, path, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ":")
		fields := strings.Fields(head)
		if len(fields) < 4 || fields[3] != "regular" || strings.HasSuffix(path, ".gz") || strings.HasSuffix(path, ".tmp") {
			continue
		}
		size, _ := strconv.ParseInt(fields[1], 10, 64)
		modified, _ := strconv.ParseInt(fields[2], 10, 64)
		files = append(files, listing{inode: fields[0], path: path, size: size, modified: modified})
	}
	slices.SortStableFunc(files, func(a, b listing) int { return cmp.Compare(a.modified, b.modified) })
	return files, nil
}

// track notes new, truncated and vanished files, and returns those with something to read.
func (f *Files) track(files []listing) (grown []listing) {
	places := make(map[fileID]*place, len(files))
	for _, file := range files {
		if places[file.id()] != nil {
			continue // two patterns matched it
		}
		at := f.places[file.id()]
		if at == nil || file.size < at.offset {
			at = f.open(file)
		}
		places[file.id()] = at
		if file.size > at.offset {
			grown = append(grown, file)
		}
	}
	f.places = places
	return grown
}

func (f *Files) open(file listing) *place {
	name, program, isPod := logs.PodSource(file.path)
	if !isPod {
		source, _ := f.sources.find(file.path)
		name, program = logs.Clean(file.path), source.Program
	}
	at := &place{source: name, parser: logs.NewParser(program, time.Unix(file.modified, 0))}
	if f.places == nil && file.size > fileHistory {
		at.offset, at.midLine = file.size-fileHistory, true
	}
	// A file that is old at the first sight has no writer in the middle of a line.
	if time.Since(time.Unix(file.modified, 0)) > 5*time.Second {
		at.size = file.size
	}
	return at
}

// take hands over the whole lines of data. A last line with no newline is
// left for the next poll, unless the file has stopped growing.
func (f *Files) take(at *place, file listing, data []byte, sink Sink) {
	whole := bytes.LastIndexByte(data, '\n') + 1
	atRest := at.size == file.size && at.offset+int64(len(data)) == file.size
	if atRest || whole == 0 && len(data) == fileChunk {
		whole = len(data)
	}
	at.size = file.size
	at.offset += int64(whole)
	oldest := time.Now().Add(-f.since)
	// Neither the reader nor the callback can fail.
	_ = logs.Split(bytes.NewReader(data[:whole]), func(raw []byte) error {
		if at.midLine {
			at.midLine = false
			return nil
		}
		// Only an exact time can be compared with this machine's.
		if line, ok := at.parser.Parse(raw); ok && (f.since == 0 || line.Clock != logs.ExactClock || line.Time.After(oldest)) {
			sink.Line(at.source, line)
		}
		return nil
	})
}
