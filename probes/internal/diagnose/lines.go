package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/health"
	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/match"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

// straggling is how long transient lines may trail the sign that ends them, while caches catch up.
const straggling = 2 * time.Second

// staysUp is how long a program that died must run again for its fault to count
// as over: twice as long as it lasted the time before, within bounds.
func staysUp(run *match.Run) time.Duration {
	const least, most = 6 * time.Second, 45 * time.Second
	// One that dies without a word has lasted no longer than the time between its deaths.
	lived := cmp.Or(run.Pace, most)
	if run.Lived != nil {
		lived = *run.Lived
	}
	return min(max(2*lived, least), most)
}

// verdict is what a run of lines says by itself.
type verdict struct {
	// ended says why the fault is over, and is empty while it is not.
	ended string
	// sure is true for a decisive line, or a transient one that outlasted its grace.
	sure bool
	// explains is the component whose trouble the lines give the reason for, if there is one.
	explains *part
}

// weighAgain is weigh, with what is known of the node's components and of the fault's last episode.
func (t *timeline) weighAgain(s sighting, before Episode) verdict {
	resumed := before.Resumed
	// What is normal for a while is so again after a boot, unless the fault was known to last.
	rebooted := t.HasFacts && !before.Sure && t.bootedSince(event{s.Since, s.source}) && !t.bootedSince(s.last())
	if !before.Ended.IsZero() {
		resumed = t.utc(s.last())
	} else if rebooted {
		boot, _ := t.latestBoot()
		resumed = later(resumed, boot)
	}
	v := t.weigh(s, resumed)
	v.ended = cmp.Or(v.ended, t.cleared(s))
	p := t.explained(s)
	_, lines := t.linesOf(before)
	last := s.last()
	old := before.Lines > 0 && last.Dated() && !t.utc(last).After(before.LastLine) || !before.Ended.IsZero() && !last.Dated() && lines <= before.Lines
	switch {
	// Where nothing dates the component's run, lines of an episode that is over may be long before it.
	case p != nil && p.broken() && p.within(last) && (!old || !p.From.IsZero()):
		// The fault lasts while its component is broken, whatever the log does.
		v.ended, v.sure, v.explains = "", v.sure || p.sure(), p
	case v.ended != "":
		if (rebooted || !before.Ended.IsZero()) && !v.sure {
			v.sure = t.weigh(s, time.Time{}).sure
		}
	case old:
		v = verdict{ended: cmp.Or(before.Why, "it is of an earlier episode"), sure: t.weigh(s, time.Time{}).sure}
	case p == nil && strings.HasPrefix(s.source.Name, "pod/") && t.bootedSince(last):
		v.sure = false // the pod has not run since, and may not fail when it does
	default:
		v.explains = p
	}
	return v
}

// weigh judges one run of lines against the rest of its node's logs. Its grace does not start before resumed.
func (t *timeline) weigh(s sighting, resumed time.Time) verdict {
	pattern, last := s.Pattern, s.last()
	var v verdict
	start := t.utc(event{s.Since, s.source})
	for _, ending := range pattern.Rule.Clear {
		var latest event
		for sign := range t.signs(ending.Patterns) {
			trails := pattern.Kind != rules.Decisive && sign.Dated() && last.Dated() && t.utc(last).Sub(t.utc(sign)) <= straggling
			switch {
			case !t.after(sign, last) && !trails:
				// The fault came back after this, so its grace starts again.
				if sign.Dated() && t.after(last, sign) {
					start = later(start, t.utc(sign))
				}
			case ending.Lasting == 0 || t.since(sign) >= ending.Lasting:
				latest = sign
			}
		}
		if latest.source.Tally != nil {
			v.ended = "afterwards " + describe(ending, latest)
		}
	}
	if v.ended != "" {
		start = t.utc(event{s.Since, s.source})
	}
	outlasted := s.Since.Dated() && last.Clock != logs.NoClock && t.utc(last).Sub(later(start, resumed)) >= pattern.Grace ||
		s.Lasted > 0 && s.Lasted >= pattern.Grace
	v.sure = pattern.Kind == rules.Decisive && (pattern.Grace == 0 || !t.HasFacts) || pattern.Kind != rules.Hint && outlasted

	switch {
	case v.ended != "":
	case pattern.Quiet > 0 && last.Dated() && t.since(last) > pattern.Quiet:
		v.ended = fmt.Sprintf("its lines stopped, and the log went on for over %s", pattern.Quiet)
	case !s.Revived.IsZero() && t.end(s.source).Sub(s.Revived) >= staysUp(s.Run):
		v.ended = cmp.Or(s.Subject["program"], last.Program) + " ran again without it"
	}
	return v
}

func describe(ending rules.Clear, sign event) string {
	if ending.About != "" {
		return ending.About
	}
	q := sign.Quote(ending.Patterns[0])
	return fmt.Sprintf("%s logged %q", sign.source.Name, q.Text[q.Start:q.End])
}

// A fault whose lines have stopped is over after calm, or after a little more than twice their pace, since back-offs double.
const (
	calm       = 20 * time.Second
	paceFactor = 2.2
)

// outlived says why a live node's fault is over before its lines' own time is up: the components
// that they are about work, and have started again since or gone on without them. It is empty if not.
func (f *fault) outlived(checksAgree bool) string {
	t := f.node
	if f.status != Active || t.Now.IsZero() || len(f.explains) > 0 {
		return ""
	}
	var last time.Time
	var pace time.Duration
	for _, s := range f.sightings {
		if last = later(last, t.utc(s.last())); s.Pace > 0 && (pace == 0 || s.Pace < pace) {
			pace = s.Pace
		}
	}
	var about, restarted *part
	silence, repeats := t.Now.Sub(last), true
	for _, s := range f.sightings {
		p := t.concerned(s)
		switch {
		case p == nil && s.Pattern.Kind == rules.Hint:
			continue
		case p == nil || p.State == health.Unknown || s.Last.Clock == logs.NoClock:
			return ""
		case p.State != health.Healthy: // it may have worked for a while in between
			silence = min(silence, cmp.Or(p.Since, p.From, last).Sub(last))
		case p.Since.After(last) && (!s.Pattern.Dies || t.Now.Sub(p.Since) >= staysUp(s.Run)):
			restarted = p
		}
		about, repeats = cmp.Or(about, p), repeats && !s.Pattern.Dies && (pace > 0 || s.Pattern.Quiet > 0)
	}
	switch {
	case about == nil || silence < calm:
	case restarted != nil:
		return restarted.Name + " has started again, and is healthy"
	case repeats && !checksAgree && silence.Seconds() > paceFactor*pace.Seconds() && (pace > 0 || t.allHealthy()):
		return "its lines stopped, and " + about.Name + " went on working"
	}
	return ""
}

func (t *timeline) allHealthy() bool {
	return !slices.ContainsFunc(t.parts, func(p *part) bool { return p.broken() || p.State == health.Starting })
}
