package node

import (
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/remote"
)

// pulse notices, for a small part of a round's cost, that a node is no longer as it was measured.
type pulse struct {
	node runner
	// script is empty while there is nothing to go by. last is what it printed.
	script, last string
}

// aim has the pulse watch the processes and files that a round has found.
func (p *pulse) aim(ctx context.Context, after *prober) {
	processes, unknown := facts.Get[map[string]facts.Process](after.own(after.measured), facts.Query.Processes)
	if unknown != nil || after.last.files == "" {
		p.script = ""
		return
	}
	var pids, files []string
	for _, process := range processes {
		pids = append(pids, strconv.FormatInt(process.PID, 10))
	}
	// A new file shows in the time of its folder.
	for _, file := range after.last.found() {
		files = append(files, file, path.Dir(file))
	}
	slices.Sort(pids)
	slices.Sort(files)
	if script := "set -- " + remote.Quote(strings.Join(pids, " ")) + " " + remote.Command(slices.Compact(files)...) + "\n" + after.pulse; script != p.script {
		p.script = script
		p.changed(ctx)
	}
}

func (p *pulse) taken() bool { return p.script != "" }

// changed reports whether the node differs from the last time. One that does not answer does, and a round then finds out why.
func (p *pulse) changed(ctx context.Context) bool {
	results, err := p.node.RunPatiently(ctx, patience, "", []string{p.script})
	if err != nil {
		p.script = ""
		return true
	}
	before := p.last
	p.last = string(results[0].Output)
	return p.last != before
}
