package report

import (
	"fmt"
	"time"
)

// chart is the timeline, laid out for SVG. Across it is in percent, so that it
// fits any window without scaling its text, and down it is in pixels.
type chart struct {
	Height int
	Ticks  []tick
	Bars   []bar
}

type tick struct{ X, Label string }

type bar struct {
	Kind, Label, Title string
	X, Width           string
	// LabelX and Anchor put the label by its bar, on the side that has room.
	LabelX, Anchor string
	Y              int
	// Moment is true for what is too short to draw as a bar.
	Moment bool
}

const (
	chartTop, chartRow = 52, 40
	// chartMargin leaves room, in percent, for half the label of a tick at either end.
	chartMargin = 4.0
	maxTicks    = 7
	// labelRoom is about how many characters fit across the page.
	labelRoom = 130
)

const day = 24 * time.Hour

var tickSteps = []time.Duration{
	time.Second, 5 * time.Second, 15 * time.Second, 30 * time.Second, time.Minute, 2 * time.Minute, 5 * time.Minute, 15 * time.Minute,
	30 * time.Minute, time.Hour, 3 * time.Hour, 6 * time.Hour, 12 * time.Hour, day,
}

// Chart lays out a timeline that is not empty.
func (d document) Chart() chart {
	from, to := d.Timeline[0].Time.Truncate(time.Second), d.Timeline[0].Time
	for _, e := range d.Timeline {
		if e.last().After(to) {
			to = e.last()
		}
	}
	if to.Sub(from) < 4*time.Second {
		from, to = from.Add(-2*time.Second), to.Add(2*time.Second)
	}
	// A Duration ends at 292 years, which one garbled line can exceed.
	across := func(t time.Time) float64 {
		return chartMargin + (100-2*chartMargin)*float64(t.UnixMilli()-from.UnixMilli())/float64(to.UnixMilli()-from.UnixMilli())
	}
	c := chart{Height: chartTop + chartRow*len(d.Timeline) - chartRow/2}
	step, layout := ticksFor(to.Sub(from))
	for t := from.Truncate(step); !t.After(to) && len(c.Ticks) <= maxTicks; t = t.Add(step) {
		if !t.Before(from) {
			c.Ticks = append(c.Ticks, tick{percent(across(t)), t.UTC().Format(layout)})
		}
	}
	for i, e := range d.Timeline {
		c.Bars = append(c.Bars, e.bar(across(e.Time), across(e.last()), chartTop+i*chartRow))
	}
	return c
}

func (e event) last() time.Time {
	if e.End.IsZero() {
		return e.Time
	}
	return e.End
}

func (e event) bar(left, right float64, y int) bar {
	b := bar{
		Kind: e.Kind, Title: Join(" · ", e.Cells()...), Y: y,
		X: percent(left), Width: percent(right - left), Moment: right-left < 1, LabelX: percent(left), Anchor: "start",
	}
	label, room := []rune(e.Kind+": "+e.Text), 100-left
	if float64(len(label)) > room*labelRoom/100 && right > room {
		room, b.LabelX, b.Anchor = right, percent(right), "end"
	}
	if fits := int(room * labelRoom / 100); len(label) > fits {
		label = append(label[:fits-1], '…')
	}
	b.Label = string(label)
	return b
}

func ticksFor(span time.Duration) (step time.Duration, layout string) {
	for _, step := range tickSteps {
		switch {
		case span/step >= maxTicks:
		case step < time.Minute:
			return step, time.TimeOnly
		case span < day:
			return step, "15:04"
		default:
			return step, "Jan 2 15:04"
		}
	}
	return (span / maxTicks).Truncate(day) + day, time.DateOnly
}

func percent(x float64) string { return fmt.Sprintf("%.2f%%", x) }
