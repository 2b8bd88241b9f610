package report

import (
	_ "embed"
	"html/template"
	"io"
)

//go:embed report.html
var htmlPage string

// writeHTML writes one page that loads nothing and runs nothing.
func (d document) writeHTML(w io.Writer) error {
	page, err := template.New("report").Parse(htmlPage)
	if err != nil {
		return err
	}
	return page.Execute(w, d)
}
