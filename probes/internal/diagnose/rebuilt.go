package diagnose

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/health"
	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/match"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

const (
	// lastRun is how far before a death its run's lines are looked for.
	lastRun = 2 * time.Minute
	// longAgo is more than the kubelet's longest back-off.
	longAgo = 10 * time.Minute
	// startUpLines is how many lines a program may log on its way to the same death.
	startUpLines = 30
	// maxStrangers is how many broken components of a node leave no room for programs that are not the cluster's.
	maxStrangers = 50
)

// writer is one program in one saved log, and the component that it belongs to.
type writer struct {
	*match.Program
	source Source
	// program is as the lines give it, and name is the component's.
	program, name string
	definition    *rules.Component
	// foreign marks a program in a system's log that is not known to be the cluster's.
	foreign bool
}

func (w writer) at(mark match.Mark) event { return event{mark, w.source} }

// writers lists the programs of the node's logs that have a part in the cluster, or may have.
func (t *timeline) writers() (all []writer) {
	for _, source := range t.Sources {
		for _, program := range slices.Sorted(maps.Keys(source.Programs)) {
			w := writer{Program: source.Programs[program], source: source, program: program, name: cmp.Or(strings.TrimSuffix(program, ".daemon"), stem(source.Name))}
			if w.Deaths > 0 && w.Death.FromKubeadm() {
				w.name = "kubeadm"
			}
			// A pod may have a name that begins as a distribution's service does.
			if w.definition = t.layout.Running(w.name); w.definition != nil && w.definition.ID == "kubelet" && strings.HasPrefix(source.Name, "pod/") {
				w.definition = nil
			}
			if w.definition == nil && !t.layout.OfWorkload(source.Name) {
				w.definition = t.layout.First(rules.ProgramKind, func(c *rules.Component) bool { return c.Programs == "" })
				w.foreign = program != "" && (source.Programs["systemd"] != nil || source.Programs["kernel"] != nil || len(source.Programs) > 2)
			}
			if w.definition != nil && w.definition.Kind != rules.JobKind && w.definition.Programs != "" && (strings.HasPrefix(source.Name, "pod/") || t.excerpted()) {
				w.Program = withPlainDeath(w.Program)
			}
			if w.definition != nil && !source.Unrelated && !source.Reported && (!w.foreign || t.excerpted()) && !holdsObjects(source) {
				all = append(all, w)
			}
		}
	}
	return all
}

// plainDeath is how a Go program prints the error that its main function returns.
var plainDeath = regexp.MustCompile(`^(Error:|error|failed|unable to|invalid|cannot)[ :]`)

// withPlainDeath takes a last line that is an error with no header for the one that the program exited with.
func withPlainDeath(p *match.Program) *match.Program {
	words := p.Words()
	i := slices.IndexFunc(words, func(w match.Words) bool { return w.Index == p.Last.Index })
	if p.Deaths > 0 || i < 0 || !plainDeath.MatchString(p.Last.Message()) || p.Last.Body > 0 && !strings.HasSuffix(p.Last.Text[:p.Last.Body], "stderr F ") {
		return p
	}
	dead := *p
	dead.Death, dead.Deaths, dead.SinceDeath = words[i], 1, 0
	return &dead
}

// stem is the name of a log's file, less its endings, or else of its folder.
func stem(source string) string {
	name, _, _ := strings.Cut(path.Base(source), ".")
	for _, ending := range []string{"previous", "logs", "log"} {
		name = strings.TrimSuffix(strings.TrimSuffix(name, "-"+ending), "_"+ending)
	}
	switch {
	case path.Ext(source) == ".md": // notes are not named after a program
	case !unnamed.MatchString(name):
		return name
	case path.Dir(source) != "." && path.Dir(source) != source:
		return stem(path.Dir(source))
	}
	return source
}

// unnamed matches the names of files that say nothing of their program.
var unnamed = regexp.MustCompile(`^(-?|\d+|stdin|logs?|current|previous|out(put)?|errors?|journal(ctl)?|syslog|messages|describe.*|events|pods?|status)$`)

// holdsObjects reports whether a file is no log, though it may quote old lines of one.
func holdsObjects(source Source) bool {
	ending := path.Ext(source.Name)
	return ending == ".yaml" || ending == ".yml" || ending == ".json" && !source.End.Dated()
}

func (t *timeline) logsOnly() bool {
	return !t.HasFacts && (len(t.Components) == 0 || t.Collected != nil)
}

// rebuildParts finds the broken components of a node that has logs and no facts: from systemd's lines, systemctl's, and fatal ones.
func (t *timeline) rebuildParts(set *rules.Set) {
	writers := t.writers()
	for _, unit := range t.troubledUnits() {
		name := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSuffix(unit, ".service"), "snap."), ".daemon")
		definition := t.layout.Running(name)
		if definition == nil || definition.Kind == rules.ProgramKind || !strings.HasSuffix(unit, ".service") {
			continue
		}
		p := t.newPart(name, definition, slices.DeleteFunc(slices.Clone(writers), func(w writer) bool {
			return !match.UnitRuns(name, w.name) && (name != "cloud-final" || w.name != "cloud-init")
		}))
		if p.Unit = unit; p.unitFailed(set) {
			t.addRebuilt(set, p)
		}
	}
	t.rebuildCrashingPods(set, writers)
	byName := map[string][]writer{}
	for _, w := range writers {
		byName[w.name] = append(byName[w.name], w)
	}
	for _, w := range writers {
		if w.Deaths == 0 || w.foreign || byName[w.name] == nil || len(t.parts) >= maxStrangers && w.definition.Programs == "" || t.rebuiltFrom(w) {
			continue
		}
		p := t.newPart(w.name, w.definition, byName[w.name])
		delete(byName, w.name)
		if p.died(set) {
			t.addRebuilt(set, p)
		}
	}
}

func (t *timeline) newPart(name string, definition *rules.Component, writers []writer) *part {
	component := health.Component{Name: name, Stage: definition.Stage, State: health.Failing}
	p := &part{Observation: health.Observation{Component: component, Definition: definition}, node: t, rebuilt: true, writers: writers, written: map[[2]string]bool{}}
	for _, w := range writers {
		p.written[[2]string{w.source.Name, w.program}] = true
	}
	return p
}

func (t *timeline) rebuiltFrom(w writer) bool {
	return slices.ContainsFunc(t.parts, func(p *part) bool {
		// A line that names no program is most likely of the one beside it, or of the script that ran that.
		return p.Name == w.name || slices.ContainsFunc(p.writers, func(other writer) bool {
			return other.source.Tally == w.source.Tally && (other.program == w.program || w.program == "" && other.Deaths > 0)
		})
	})
}

func (t *timeline) troubledUnits() (units []string) {
	for _, source := range t.Sources {
		units = slices.AppendSeq(slices.AppendSeq(units, maps.Keys(source.Units)), maps.Keys(source.Statuses))
	}
	slices.Sort(units)
	return slices.Compact(units)
}

// addRebuilt leaves it to a rule that knows the component's last words to say that they are over, or normal for a while.
func (t *timeline) addRebuilt(set *rules.Set, p *part) {
	words := p.ownWords()
	for _, s := range t.runsEndingIn(words) {
		crashLoops := p.Unit == "" && p.shown.Text != ""
		if v := t.weigh(s, time.Time{}); v.ended != "" || !v.sure && !crashLoops && (s.Pattern.Kind == rules.Transient || s.Pattern.Rule.Symptom && !p.runsOnce()) {
			return
		}
	}
	t.parts = append(t.parts, p)
	if failure, unit := p.unitFailure(); unit != nil && unit.Event == logs.UnitNeedsFailed {
		t.addRequired(set, p, failure)
	}
}

// runsEndingIn returns the runs of specific rules whose last line says the same as the first of some words, or is of the same moment and pattern.
func (t *timeline) runsEndingIn(words []quoted) (runs []sighting) {
	if len(words) == 0 {
		return nil
	}
	template := logs.Template(words[0].Message())
	for _, run := range words[0].source.Runs {
		if run.Pattern.Rule.State != "" || run.Last.Index < words[0].Index {
			continue
		}
		if logs.Template(run.Last.Message()) == template || run.Last.Near(words[0].Mark) && words[0].Quote(run.Pattern).End > 0 {
			runs = append(runs, sighting{run, words[0].source})
		}
	}
	return runs
}

// addRequired adds the unit that failed just before another was given up for want of it.
func (t *timeline) addRequired(set *rules.Set, p *part, skipped event) {
	var latest *match.Unit
	for name, unit := range skipped.source.Units {
		if unit.Event != logs.UnitNeedsFailed && unit.Failure.Near(skipped.Mark) && unit.Failure.Index < skipped.Index && (latest == nil || unit.Failure.Index > latest.Failure.Index) {
			latest, p.Requires = unit, name
		}
	}
	name := strings.TrimSuffix(p.Requires, ".service")
	if latest == nil || t.layout.Running(name) != nil || slices.ContainsFunc(t.parts, func(other *part) bool { return other.Name == name }) {
		return
	}
	required := t.newPart(name, t.layout.First(rules.RequiredKind, nil), nil)
	if required.Unit, required.NeededBy = p.Requires, p.Name; required.unitFailed(set) {
		required.confidence, t.parts = p.confidence, append(t.parts, required)
	}
}

func (p *part) is(trouble rules.Trouble, reason string) { p.Trouble, p.Reason = trouble, reason }

// endedAt dates the component's last failed run.
func (p *part) endedAt(e event) {
	if e.Dated() {
		p.From = p.node.utc(e).Add(-lastRun)
	}
}

// unitFailed sets the state of a unit that systemd or systemctl shows in trouble. It reports false for one that has recovered.
func (p *part) unitFailed(set *rules.Set) bool {
	failure, unit := p.unitFailure()
	if unit == nil {
		return p.shownBroken() && !p.node.advanced(set, p.shown, rules.Joined)
	}
	p.endedAt(failure)
	p.Restarts = max(unit.Failures-1, unit.Restarts)
	switch {
	case unit.Event == logs.UnitSkipped:
		p.is(rules.Blocked, "cannot start: a condition in its unit is not met")
	case unit.Event == logs.UnitNeedsFailed:
		p.is(rules.Blocked, "cannot start: a unit that it needs has failed")
	case unit.Event == logs.UnitHelperExited && strings.HasSuffix(p.Unit, ".service"):
		p.is(rules.Blocked, "cannot start: a command that its unit runs first fails")
	case unit.Failures > 1 || unit.Restarts > 1:
		p.is(rules.Crashing, "keeps crashing")
	default:
		p.is(rules.Failed, "has failed")
	}
	restart := event{unit.Started, failure.source}
	if restart.Text == "" {
		restart = p.firstLineAfter(failure)
	}
	// What fails while it is being stopped, as at a shutdown, was not meant to run.
	if unit.Stopping || p.recovered(set, failure, restart, unit.Failures) {
		return false
	}
	// Before kubeadm has run, the kubelet is skipped or exits as a matter of course.
	words := p.runWords()
	if unit.Event == logs.UnitSkipped || unit.Event < logs.UnitHindered && (len(words) == 0 || words[0].weight < logs.Failure) && p.Name == "kubelet" {
		p.confidence = Possible
	}
	return true
}

// shownBroken sets the state that systemctl showed.
func (p *part) shownBroken() bool {
	var state logs.UnitState
	for _, source := range p.node.Sources {
		if status := source.Statuses[p.Unit]; status.State > state {
			state, p.shown = status.State, event{status.Mark, source}
		}
	}
	p.confidence = Likely
	switch state {
	case logs.Masked:
		p.State, p.confidence = health.Masked, Possible
		p.is(rules.Stopped, "is masked")
	case logs.Inactive:
		p.State, p.confidence = health.Stopped, Possible
		p.is(rules.Stopped, "is stopped")
	case logs.Restarting:
		p.is(rules.Crashing, "keeps crashing")
	default:
		p.is(rules.Failed, "has failed")
	}
	// Many a unit is installed and not in use, and a job is inactive once it is done.
	return p.dying() || p.Name == "kubelet" || p.Name == "containerd"
}

// died sets the state of a program that has logged a fatal line. It reports false for one that has recovered.
func (p *part) died(set *rules.Set) bool {
	var last writer
	for _, w := range p.writers {
		if p.Restarts += w.Deaths; w.Deaths > 0 && (last.Program == nil || p.node.after(w.at(w.Death.Mark), last.at(last.Death.Mark))) {
			last = w
		}
	}
	death, deaths := last.at(last.Death.Mark), p.Restarts
	p.endedAt(death)
	if p.is(rules.Failed, "exited with an error"); p.Name == death.source.Name {
		p.Reason = "shows a fatal error"
	}
	if p.Restarts--; deaths > 1 && !p.runsOnce() {
		p.is(rules.Crashing, "keeps crashing")
	}
	// The kubelet would have restarted a container whose pod was still there.
	if strings.HasPrefix(death.source.Name, "pod/") && p.node.since(death) > longAgo || p.recovered(set, death, p.firstLineAfter(death), deaths) {
		return false
	}
	// A script may go on after one of its commands has failed.
	if p.runsOnce() && p.Name != "kubeadm" && last.SinceDeath > startUpLines || p.Definition.Kind == rules.JobKind && last.SinceDeath > 0 {
		p.confidence = Possible
	}
	return true
}

// runsOnce reports whether the component is a script or a command, or may be.
func (p *part) runsOnce() bool {
	return p.Definition.Kind == rules.JobKind || p.Definition.Kind == rules.ProgramKind
}

// firstLineAfter returns the earliest line that is known of a run after a death. Its Text is empty if there is none.
func (p *part) firstLineAfter(death event) (line event) {
	t := p.node
	for _, w := range p.writers {
		for _, e := range []event{w.at(w.First), w.at(w.Revived), w.at(w.Last)} {
			if e.Dated() && death.Dated() && t.utc(e).Sub(t.utc(death)) > straggling && (line.Text == "" || t.after(line, e)) {
				line = e
			}
		}
	}
	return line
}

// recovered reports whether a component has got over its latest death. If not, it sets how sure that is.
func (p *part) recovered(set *rules.Set, death, restart event, deaths int) bool {
	t := p.node
	restarted, onPath := restart.Text != "", rules.StageOrder(p.Stage) <= rules.StageOrder(rules.Kubelet) || p.runsOnce()
	lines := 0
	for _, w := range p.writers {
		if restarted && t.after(w.at(w.Last), restart) {
			lines += w.SinceDeath
		}
		// A start of which no line was kept is shown by how long the program went on.
		if death.Dated() && w.Last.Dated() && t.utc(w.at(w.Last)).Sub(t.utc(death)) > longAgo {
			return true
		}
	}
	if restarted && t.since(restart) >= staysUp(&match.Run{}) || (restarted || onPath) && t.advanced(set, death, rules.Joined) {
		return true
	}
	p.confidence = Likely
	if deaths == 1 && lines > startUpLines || t.wentOn(death) {
		p.confidence = Possible
	}
	return false
}

// wentOn reports whether the kubelet ran for long after a line.
func (t *timeline) wentOn(e event) bool {
	return e.Dated() && slices.ContainsFunc(t.Sources, func(source Source) bool {
		kubelet := source.Programs["kubelet"]
		return kubelet != nil && kubelet.Last.Dated() && (kubelet.Deaths == 0 || kubelet.SinceDeath > startUpLines) && t.utc(event{kubelet.Last, source}).Sub(t.utc(e)) > longAgo
	})
}

// advanced reports whether the node passed a stage, or a later one, after a line.
func (t *timeline) advanced(set *rules.Set, e event, stage rules.Stage) bool {
	for _, milestone := range set.Milestones {
		if rules.StageOrder(milestone.Passes) < rules.StageOrder(stage) {
			continue
		}
		for sign := range t.signs(milestone.Patterns) {
			if t.after(sign, e) {
				return true
			}
		}
	}
	return false
}

// rebuildJobs adds the job whose failure a rule has found, so that the finding quotes what the job said.
func (t *timeline) rebuildJobs(faults []*fault) {
	job := t.layout.First(rules.JobKind, nil)
	i := slices.IndexFunc(faults, func(f *fault) bool { return f.sure() && f.rule.ID == job.ReportedAs[rules.Failed] })
	if i < 0 {
		return
	}
	t.parts = slices.DeleteFunc(t.parts, func(p *part) bool { return p.Definition == job })
	p := t.newPart("cloud-init", job, slices.DeleteFunc(t.writers(), func(w writer) bool {
		return w.definition != job && (w.program != "" || !slices.ContainsFunc(faults[i].sightings, func(s sighting) bool { return s.source.Tally == w.source.Tally }))
	}))
	p.is(rules.Failed, "has failed")
	p.confidence, t.parts = Likely, append(t.parts, p)
}

// placeRebuilt keeps a general finding from repeating a rule's, and from outranking one while it gives no reason itself.
func (t *timeline) placeRebuilt(faults []*fault) {
	for _, p := range t.parts {
		if !p.rebuilt {
			// A collected state with no words to it shows that something failed, and not why.
			if p.broken() && p.Namespace != "" && p.dependent() && p.fault.general() && t.Collected != nil {
				p.fault.vague = len(p.words()) == 0
			}
			continue
		}
		known := t.runsEndingIn(p.ownWords())
		for _, f := range faults {
			if f != p.fault && f.status == Active && slices.ContainsFunc(f.sightings, func(s sighting) bool {
				return slices.ContainsFunc(known, func(k sighting) bool { return k.Run == s.Run })
			}) {
				if p.fault.hidden = p.fault.general(); p.sure() && !f.sure() {
					f.confidence, f.vague = Likely, f.rule.Symptom || t.layout.IsVague(known[0].Last.Message())
				}
				if p.complained != nil {
					f.lastWords, f.reasoned = []event{p.complained[0].event}, true
				}
				if !slices.Contains(f.explains, p) {
					f.explains = append(f.explains, p)
				}
			}
		}
		if p.fault.general() {
			p.fault.reasoned = p.givesReason()
			p.fault.vague = !p.fault.reasoned
		}
	}
}

// givesReason reports whether the component's last words say more than that it, or something else, has failed.
func (p *part) givesReason() bool {
	words := p.ownWords()
	if _, unit := p.unitFailure(); unit != nil && unit.Event == logs.UnitHindered && !strings.Contains(unit.Failure.Text, "timed out") {
		return true
	}
	return len(words) > 0 && words[0].Weight() > logs.Routine && !p.node.layout.IsVague(words[0].Message()) &&
		!slices.ContainsFunc(p.node.runsEndingIn(words), func(s sighting) bool { return s.Pattern.Rule.Symptom })
}
