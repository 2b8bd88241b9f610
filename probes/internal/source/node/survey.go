package node

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/remote"
)

// survey is the output of stat for the files and programs that a node's facts depend on. What could not be seen is empty.
type survey struct {
	files    string
	programs map[string]programFile
}

type programFile struct {
	size  int64
	stamp string
}

// surveyList is shell text: patterns of files, and commands that each print a program's path.
type surveyList struct{ files, programs string }

func newSurveyList(definitions []*facts.Definition) surveyList {
	var files, programs []string
	for _, d := range definitions {
		if d.Static {
			files = slices.Concat(files, d.Files, d.Reads)
		}
		if d.Program != "" {
			programs = append(programs, "command -v "+d.Program)
		}
	}
	// The times of the kernel's files mean nothing.
	files = slices.DeleteFunc(files, func(f string) bool { return strings.HasPrefix(f, "/proc/") || strings.HasPrefix(f, "/sys/") })
	slices.Sort(files)
	return surveyList{strings.Join(slices.Compact(files), " "), strings.Join(programs, "; ")}
}

// surveyScripts also takes in the files that the node's own facts have named.
func (p *prober) surveyScripts() []string {
	const format = "-c '%s %i %Y %Z %n' "
	var files, programs []string
	for d, in := range p.inputs {
		if d.Static {
			files = append(files, in.paths()...)
		} else if d.Program != "" {
			programs = append(programs, in.paths()...)
		}
	}
	quoted := func(paths []string) string {
		return remote.Command(slices.Compact(slices.Sorted(slices.Values(paths)))...)
	}
	return []string{
		"some limit stat -L " + format + p.surveyed.files + " " + quoted(files) + " 2>/dev/null",
		"stat " + format + "$(" + p.surveyed.programs + ") " + quoted(programs) + " 2>/dev/null",
	}
}

// found lists the files that exist.
func (s survey) found() (files []string) {
	const numbers = 4
	for line := range strings.Lines(s.files) {
		if fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", numbers+1); len(fields) > numbers && path.IsAbs(fields[numbers]) {
			files = append(files, fields[numbers])
		}
	}
	return files
}

func newSurvey(results []remote.Result) survey {
	if len(results) < 2 {
		return survey{}
	}
	s := survey{programs: map[string]programFile{}}
	if results[0].Status == 0 {
		s.files = string(results[0].Output)
	}
	for line := range strings.Lines(string(results[1].Output)) {
		line = strings.TrimSpace(line)
		first, _, _ := strings.Cut(line, " ")
		size, _ := strconv.ParseInt(first, 10, 64) // with none, the program is asked again
		s.programs[path.Base(line)] = programFile{size, line}
	}
	return s
}
