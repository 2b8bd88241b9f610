package collect

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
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
	// unwatched is a pause between polls that only a lost connection explains.
	unwatched = 5 * time.Second
)

// Files reads one node's log files by polling their sizes. Polling finds files
// that appear later, needs no process on the node between polls, and resumes at an exact byte.
type Files struct {
	sources Sources
	since   time.Duration
	logs    map[string]*fileLog
	// begun holds the sources of which a line has been handed over. Each run of a container has a file of its own.
	begun map[string]bool
	// spares are files that hold no generation: copies of one, and rotations that cannot be read.
	spares map[fileID]spare
	// filtered reads the logs of which only some lines are wanted.
	filtered filteredLogs
	// polled is zero until the files that were there at the start are known.
	polled time.Time
	// printed is the last listing as it came, and listed what it says.
	printed []byte
	listed  []listing
	// quiet counts the polls since the listing changed, or a file was read.
	quiet int
}

type spare struct {
	stamp
	head []byte
	// copyOf keeps a copy from being read as new once its original is forgotten.
	copyOf *generation
}

// NewFiles returns a reader that skips lines older than since, if that is not 0.
func NewFiles(sources Sources, since time.Duration) *Files {
	return &Files{sources: sources, since: since, logs: map[string]*fileLog{}, begun: map[string]bool{}, filtered: filteredLogs{offsets: map[fileID]int64{}}}
}

// Poll reads what has been written since the last call. It returns an error only for a lost connection.
func (f *Files) Poll(ctx context.Context, node *remote.Runner, sink Sink) error {
	files, err := f.list(ctx, node)
	if err != nil {
		return err
	}
	if files, err = f.pollFiltered(ctx, node, files, sink); err != nil {
		return err
	}
	if err := f.recognise(ctx, node, f.track(files), sink); err != nil {
		return err
	}
	f.polled = time.Now()
	f.markLosses(sink)

	due := f.due(files)
	if len(due) > 0 {
		scripts := make([]string, len(due))
		for i, g := range due {
			scripts[i] = g.file.script(g.span())
		}
		var results []remote.Result
		results, err = node.RunAll(ctx, "", scripts)
		// A log's later generations wait until those before them are read.
		behind := map[string]bool{}
		for i, result := range results {
			if g := due[i]; !behind[g.file.log] {
				f.take(g, result, sink)
				behind[g.file.log] = g.read != g.file.stamp && result.Status != 1
			}
		}
	}
	if err == nil {
		f.flush(sink)
	}
	return err
}

// Quiet reports whether nothing has been written lately and nothing is held back, so that the next poll can wait.
func (f *Files) Quiet() bool { return f.quiet > restPolls }

// found reports whether any file has been readable.
func (f *Files) found() bool {
	for _, log := range f.logs {
		if len(log.generations) > 0 {
			return true
		}
	}
	return false
}

// track finds each generation in the listing, and returns the files that hold none.
func (f *Files) track(files []listing) (unknown []listing) {
	free, present := make(map[fileID]listing, len(files)), map[string]bool{}
	for _, file := range files {
		free[file.fileID], present[file.log] = file, true
	}
	for path, log := range f.logs {
		for _, g := range log.generations {
			file, listed := free[g.file.fileID]
			switch {
			case g.missed > 0:
				g.missed++
			case !listed:
				// A log that goes as a whole under our eyes, as a pod's does, was read to its end.
				drained := g.read == g.file.stamp && !present[path] && time.Since(f.polled) < unwatched
				g.lose()
				g.suspect = g.suspect && !drained
			case !g.fits(file):
				g.disown()
			default:
				if g.still++; file.stamp != g.file.stamp {
					g.still = 0
				}
				g.file = file
				delete(free, file.fileID)
			}
		}
		if log.generations = slices.DeleteFunc(log.generations, func(g *generation) bool { return g.missed > forgetPolls }); len(log.generations) == 0 {
			delete(f.logs, path)
		}
	}
	for _, file := range files {
		if _, isFree := free[file.fileID]; isFree && file.size > 0 {
			unknown = append(unknown, file)
		}
	}
	return unknown
}

// recognise tells by its first bytes whether each file continues a generation, copies one or starts one.
func (f *Files) recognise(ctx context.Context, node *remote.Runner, files []listing, sink Sink) error {
	spares := map[fileID]spare{}
	var unseen []listing
	var scripts []string
	for _, file := range files {
		known, ok := f.spares[file.fileID]
		if spares[file.fileID] = known; !ok || known.stamp != file.stamp {
			unseen, scripts = append(unseen, file), append(scripts, file.script(0, fingerprint))
		}
	}
	if len(unseen) > 0 {
		results, err := node.RunAll(ctx, "", scripts)
		if err != nil {
			return err
		}
		for i, file := range unseen {
			delete(spares, file.fileID)
			switch result := results[i]; {
			case result.Status == 0:
				spares[file.fileID] = spare{stamp: file.stamp, head: result.Output}
			case result.Status == statusMoved:
			case file.rotated():
				spares[file.fileID] = spare{stamp: file.stamp}
			default:
				sink.Problem(f.log(file).source, result.Err())
			}
		}
	}
	// Where a file is being copied or compressed, the original must be the one to hold the generation.
	slices.SortStableFunc(files, func(a, b listing) int { return cmp.Or(cmp.Compare(a.unpack, b.unpack), cmp.Compare(a.age(), b.age())) })
	for _, file := range files {
		s := spares[file.fileID]
		if len(s.head) == 0 {
			continue
		}
		if s.copyOf = f.place(file, s, sink); s.copyOf != nil {
			spares[file.fileID] = s
		} else {
			delete(spares, file.fileID)
		}
	}
	f.spares = spares
	return nil
}

// place makes a file hold a generation, or else returns the one that it is a needless copy of.
func (f *Files) place(file listing, s spare, sink Sink) (original *generation) {
	log := f.log(file)
	for _, g := range slices.Backward(log.generations) {
		if g.strangers[file.fileID] || !alike(g.head, s.head) {
			continue
		}
		if g.missed > 0 && g.fits(file) {
			g.file, g.missed, g.read, g.still = file, 0, stamp{}, 0
			return nil
		}
		if file.rotated() {
			s.copyOf = g
		}
	}
	if s.copyOf != nil && alike(s.copyOf.head, s.head) {
		return s.copyOf
	}
	g := &generation{file: file, head: s.head, strangers: map[fileID]bool{}}
	log.generations = append(log.generations, g)
	if isOld(file) {
		g.still = restPolls
	}
	switch _, wanted := f.sources.find(file.path); {
	case !f.polled.IsZero():
	case file.unpack != "" || !wanted: // a rotation from before the start is no part of the history
		g.offset, g.read = file.size, file.stamp
	case file.size > fileHistory:
		g.offset, g.midLine = file.size-fileHistory-1, true
		sink.Line(log.source, mark("only the last %d MiB of %s is read", fileHistory>>20, logs.Clean(file.path)))
	}
	return nil
}

func (f *Files) log(file listing) *fileLog {
	if f.logs[file.log] == nil {
		name, program, isPod := logs.PodSource(file.log)
		if !isPod {
			source, _ := f.sources.find(file.log)
			name, program = logs.Clean(file.log), source.Program
		}
		f.logs[file.log] = &fileLog{source: name, parser: logs.NewParser(program, time.Unix(file.modified, 0))}
	}
	return f.logs[file.log]
}

func (f *Files) markLosses(sink Sink) {
	for path, log := range f.logs {
		for _, g := range log.generations {
			if g.suspect && g.missed >= searchPolls {
				g.suspect = false
				sink.Line(log.source, mark("lines may be missing here: %s was truncated or removed, and no copy was found", logs.Clean(path)))
			}
		}
	}
}

// due returns the generations to read, in the order of the listing. A log waits
// while one of its generations is being looked for, so that its lines stay in order.
func (f *Files) due(files []listing) (due []*generation) {
	for _, file := range files {
		log := f.logs[file.log]
		if log == nil || slices.ContainsFunc(log.generations, func(g *generation) bool { return g.suspect && g.missed > 0 }) {
			continue
		}
		for _, g := range log.generations {
			if g.file != file || !g.due() {
				continue
			}
			// One that has been begun goes first: only reading it shows whether its file has since been given newer lines.
			at := slices.IndexFunc(due, func(other *generation) bool { return g.begun() && !other.begun() && other.file.log == file.log })
			if at < 0 {
				at = len(due)
			}
			due = slices.Insert(due, at, g)
		}
	}
	return due
}

func (f *Files) take(g *generation, result remote.Result, sink Sink) {
	log := f.logs[g.file.log]
	if result.Status == statusMoved {
		return
	}
	if sink.Problem(log.source, result.Err()); result.Status != 0 {
		return
	}
	f.quiet = 0
	f.deliver(log, g.take(result.Output), sink)
}

func (f *Files) deliver(log *fileLog, lines []byte, sink Sink) {
	oldest := time.Now().Add(-f.since)
	// Neither the reader nor the callback can fail.
	_ = logs.Split(bytes.NewReader(lines), func(raw []byte) error {
		// Only an exact time can be compared with this machine's.
		if line, ok := log.parser.Parse(raw); ok && (f.since == 0 || line.Clock != logs.ExactClock || line.Time.After(oldest)) {
			if !log.begun {
				f.begin(log, sink)
			}
			sink.Line(log.source, line)
		}
		return nil
	})
}

func (f *Files) begin(log *fileLog, sink Sink) {
	if runs, ok := sink.(RunSink); ok && f.begun[log.source] && strings.HasPrefix(log.source, "pod/") {
		runs.Restarted(log.source)
	}
	log.begun, f.begun[log.source] = true, true
}

// flush shows the pieces of a container's line whose end has not come, once nothing more is being written.
func (f *Files) flush(sink Sink) {
	for _, path := range slices.Sorted(maps.Keys(f.logs)) {
		log := f.logs[path]
		if slices.ContainsFunc(log.generations, func(g *generation) bool { return g.missed < searchPolls && (g.due() || !g.resting()) }) {
			continue
		}
		for _, line := range log.parser.Flush() {
			line.Text += " [line not finished]"
			sink.Line(log.source, line)
		}
	}
}
