package console

import (
	"cmp"
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/kbtui/kbtui/probes"
)

// openRecorded previews the finish of a half-done fix, or the undo of that or else of the last one.
func (m *model) openRecorded(task probes.Task) tea.Cmd {
	records := m.snapshot.InForce
	record, found := find(records, probes.Record.HalfDone)
	switch {
	case found:
	case task == probes.Finish:
		m.tell("No fix is half done.")
		return nil
	case len(records) == 0:
		m.tell("There is no fix of this cluster to undo.")
		return nil
	default:
		record = records[len(records)-1]
	}
	return m.previewRecorded(task, record.ID, record.Node)
}

func (m *model) previewRecorded(task probes.Task, id, node string) tea.Cmd {
	if refusal := m.whyNoChange(); refusal != "" {
		m.tell(refusal)
		return nil
	}
	return m.preview(&fixView{nodes: []string{node}}, func(ctx context.Context, _ string) (probes.Plan, error) {
		return m.session.PlanRecorded(ctx, task, id)
	})
}

// halfDoneBanner stays on every screen until the fix is finished or undone.
func (m *model) halfDoneBanner() []row {
	i := slices.IndexFunc(m.snapshot.InForce, probes.Record.HalfDone)
	if i < 0 || m.applying != nil {
		return nil
	}
	record := m.snapshot.InForce[i]
	keys := join(strong.say(doFinish.key()), plain.say(" finish  "), strong.say(doUndo.key()), plain.say(" undo"))
	what := join(alarm.say("HALF DONE"), plain.sayf(" on %s: %s", cmp.Or(record.Target, "the cluster"), record.Title))
	return []row{spread(what, keys, m.width)}
}
