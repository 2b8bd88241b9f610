package console

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/kbtui/kbtui/ui/internal/report"
)

// bundle stands among the formats for all of the evidence.
const bundle = "bundle"

// exports is what can be written, with what each is for.
var exports = []struct{ format, about string }{
	{string(report.Markdown), "the report, for a ticket or a wiki"},
	{string(report.HTML), "the report as one page, with its timeline drawn"},
	{string(report.JSON), "the report, for a script"},
	{bundle, "all logs and facts, to replay anywhere with kbtui open"},
}

func exportItems(frame, target) []item {
	items := []item{heading(join(strong.say("Export what?"), dim.say("  Secrets are redacted, and no file is overwritten.")), nil)}
	for _, e := range exports {
		items = append(items, item{target: target{kind: anExport, name: e.format}, rows: []row{join(plain.say(e.format).pad(labelWidth), dim.say(e.about))}})
	}
	return items
}

func (m *model) export(format string) tea.Cmd {
	snapshot, now, dir := m.snapshot, m.now(), m.options.ExportDir
	m.notice = dim.say("Writing…")
	return m.tasks.start(func(ctx context.Context) finish {
		what, path, err := "Report", "", error(nil)
		if format == bundle {
			what = "Bundle"
			path, err = report.ExportBundle(ctx, dir, now, m.session)
		} else {
			path, err = report.Export(dir, now, report.Format(format), snapshot, m.options.Report)
		}
		if err != nil {
			return func() { m.notice = bad.say("Not exported: " + err.Error()) }
		}
		return func() { m.notice = join(good.say(what+" written to "), plain.say(path)) }
	})
}
