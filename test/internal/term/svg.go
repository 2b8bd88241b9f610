package term

import (
	"fmt"
	"html"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// A picture's measures, in pixels, and its colours.
const (
	cellWidth, cellHeight, margin = 9, 19, 12
	background, foreground        = "#14171c", "#dde1e6"
)

// palette stands in for a terminal's own colours, which the emulator has too dark to read.
var palette = map[ansi.BasicColor]string{ansi.Red: "#ff6b6b", ansi.Green: "#69d38a", ansi.Cyan: "#5fcfdf"}

// SVG returns a picture of the screen, with one text element for each row.
func (term *Terminal) SVG() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" fill="%s" font-size="15" font-family="Menlo,'DejaVu Sans Mono',Consolas,monospace">`+"\n",
		term.screen.Width()*cellWidth+2*margin, term.screen.Height()*cellHeight+2*margin, foreground)
	fmt.Fprintf(&svg, `<rect width="100%%" height="100%%" rx="6" fill="%s"/>`+"\n", background)
	for y := range term.screen.Height() {
		top := margin + y*cellHeight
		var spans strings.Builder
		for _, r := range term.runs(y) {
			left, colour := margin+r.column*cellWidth, r.colour()
			if r.style.Attrs&uv.AttrReverse != 0 {
				fmt.Fprintf(&svg, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, left, top, r.width*cellWidth, cellHeight, colour)
				colour = background
			}
			fmt.Fprintf(&spans, `<tspan x="%d"`, left)
			if colour != foreground {
				fmt.Fprintf(&spans, ` fill="%s"`, colour)
			}
			if r.style.Attrs&uv.AttrBold != 0 {
				spans.WriteString(` font-weight="bold"`)
			}
			if r.style.Attrs&uv.AttrFaint != 0 {
				spans.WriteString(` fill-opacity=".6"`)
			}
			fmt.Fprintf(&spans, `>%s</tspan>`, html.EscapeString(r.text))
		}
		fmt.Fprintf(&svg, `<text y="%d" xml:space="preserve">%s</text>`+"\n", top+cellHeight*3/4, &spans)
	}
	return svg.String() + "</svg>\n"
}

// run is neighbouring cells of one style. Each is placed by itself, so that a font of another width cannot shift a whole row.
type run struct {
	column, width int
	style         uv.Style
	text          string
}

func (term *Terminal) runs(y int) (runs []run) {
	for x := range term.screen.Width() {
		cell := term.screen.CellAt(x, y)
		if len(runs) == 0 || !runs[len(runs)-1].style.Equal(&cell.Style) {
			runs = append(runs, run{column: x, style: cell.Style})
		}
		last := &runs[len(runs)-1]
		last.text, last.width = last.text+cell.Content, last.width+cell.Width
	}
	return runs
}

func (r run) colour() string {
	if r.style.Fg == nil {
		return foreground
	}
	if basic, ok := r.style.Fg.(ansi.BasicColor); ok && palette[basic] != "" {
		return palette[basic]
	}
	red, green, blue, _ := r.style.Fg.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", red>>8, green>>8, blue>>8)
}
