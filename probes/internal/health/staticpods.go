package health

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

const (
	// movedGrace lets a manifest be moved away and back, which is how a static pod is restarted.
	movedGrace = 40 * time.Second
	// editGrace is the kubelet's 20 seconds between readings of the folder, and a pod's time to end.
	editGrace = 30 * time.Second
	// shutdownGrace is the same for a program that takes all of the 30 seconds that it is given to end, as an API server does.
	shutdownGrace = time.Minute
	// replaceGrace is how long that may take while the kubelet's requests to the API time out.
	replaceGrace = 2 * time.Minute
	// strayGrace lets an editor's temporary file come and go, or a manifest be written.
	strayGrace = 8 * time.Second
	// secondBackOff is nearly the kubelet's wait after a container has died three times.
	secondBackOff = 18 * time.Second
)

// unix is zero for 0, which stands for a time that is not known.
func unix(seconds int64) time.Time {
	if seconds == 0 {
		return time.Time{}
	}
	return time.Unix(seconds, 0).UTC()
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

func (r *observer) staticPods() {
	folder, err := facts.Get[facts.StaticPods](r.Facts, facts.Query.StaticPods)
	if err != nil && !facts.IsAbsent(err) || !r.holds(facts.Query.BelongsToCluster) {
		return
	}
	missing, changed := "has no manifest in "+folder.Folder, unix(folder.Changed)
	if err != nil {
		folder.Folder, _ = r.Facts.Text(facts.Query.ManifestFolder) // it was known, or the folder would not have been looked for
		missing, changed = "has no manifest: "+folder.Folder+" does not exist", time.Time{}
	}
	for _, file := range folder.Files {
		if file.Namespace == "kube-system" && !r.observed(file.Name) {
			o := observation(r.layout.First(rules.StaticPodKind, func(c *rules.Component) bool { return c.Named(file.Name) }), file.Name)
			r.staticPod(&o, slices.DeleteFunc(slices.Clone(folder.Files), func(f facts.ManifestFile) bool {
				return f.Name != file.Name || f.Namespace != file.Namespace
			}))
			r.add(o)
		}
	}
	for _, c := range r.layout.Components {
		if c.Kind != rules.StaticPodKind || r.observed(c.ID) || !r.holds(c.Expected) {
			continue
		}
		o := observation(c, c.ID)
		o.Namespace, o.File = "kube-system", path.Join(folder.Folder, c.ID+".yaml")
		grace := movedGrace
		if i := slices.IndexFunc(folder.Files, func(f facts.ManifestFile) bool { return f.Path == o.File }); i >= 0 {
			grace = 2 * strayGrace
			o.breaks(Failing, rules.Stuck, unix(folder.Files[i].Changed), "has a manifest that does not describe it")
		} else {
			o.breaks(Absent, rules.Missing, changed, missing)
		}
		if o.From = cmp.Or(o.Since, r.kubeletStart()); !r.lasted(o.Since, grace) {
			o.excuse()
		}
		r.add(o)
	}
}

func (r *observer) observed(name string) bool {
	return slices.ContainsFunc(r.all, func(o Observation) bool { return o.Name == name })
}

// staticPod judges a pod by the files that describe it, and by the worst of its containers.
func (r *observer) staticPod(o *Observation, files []facts.ManifestFile) {
	// The proper file is the one whose name ends as a manifest's does, and of those the shortest.
	file := slices.MinFunc(files, func(a, b facts.ManifestFile) int { return strayness(a) - strayness(b) })
	o.Namespace, o.File = file.Namespace, file.Path
	containers, err := facts.Get[[]facts.Container](r.Facts, facts.Query.Containers)
	if err != nil {
		o.unseen(err)
		file.Containers = nil
	}
	pod := *o
	for i, spec := range file.Containers {
		one := pod
		r.staticContainer(&one, file, spec, runsOf(containers, file.Namespace, file.Name+"-", spec.Name))
		if i == 0 || severity(&one) > severity(o) {
			*o = one
		}
	}
	// The kubelet reads the folder in the order of the names, and the last file wins.
	last := slices.MaxFunc(files, func(a, b facts.ManifestFile) int { return strings.Compare(a.Path, b.Path) })
	if since := unix(max(last.Changed, file.Changed)); last.Digest != file.Digest && r.lasted(since, strayGrace) {
		o.Works = o.State == Healthy
		o.breaks(Failing, rules.Shadowed, since, "is run from the stray copy "+path.Base(last.Path))
		o.File = last.Path
		o.detail("Shadowed", "%s", file.Path)
	}
}

func strayness(f facts.ManifestFile) int {
	if slices.Contains([]string{".yaml", ".yml", ".json", ".manifest"}, path.Ext(f.Path)) {
		return len(f.Path)
	}
	return 1<<16 + len(f.Path)
}

// runsOf picks the runs of one container, the latest first.
func runsOf(all []facts.Container, namespace, podPrefix, name string) (runs []facts.Container) {
	for _, c := range all {
		if c.Name == name && c.Namespace == namespace && strings.HasPrefix(c.Pod, podPrefix) {
			runs = append(runs, c)
		}
	}
	return runs
}

func (r *observer) staticContainer(o *Observation, file facts.ManifestFile, spec facts.ManifestContainer, runs []facts.Container) {
	// A kubelet that starts forgets its back-offs, and may have nothing running yet.
	told := latest(unix(file.Changed), r.kubeletStart())
	o.Image = spec.Image
	var run facts.Container
	if len(runs) > 0 {
		run = runs[0]
		o.Pod, o.Restarts = run.Pod, int(run.Restarts)
	}
	process, hasProcess := r.processes[commOf(o.Name)]
	switch {
	case crashLoop(o, runs, told, r.Measured):
	case run.Running:
		o.running(unix(run.Started), r.Measured)
		r.frozen(o, o.Name)
		r.compare(o, spec.Command, run.Command, told)
		if changed := unix(file.Changed); file.Changed > run.Started && !r.lasted(changed, shutdownGrace) {
			o.replaced = changed
		}
	// Whoever empties /var/log removes the links by which containers are known.
	case hasProcess && (len(runs) == 0 || time.Duration(process.Age)*time.Second > staysUpAgain):
		o.running(r.Measured.Add(-time.Duration(process.Age)*time.Second), r.Measured)
	case unix(run.Started).Before(told) && (len(runs) == 0 || r.Measured.Sub(told) < crashWindow):
		o.breaks(Failing, rules.Stuck, told, "has no running container")
		if o.From, o.Doubtful = told, !r.lasted(told, replaceGrace); !r.lasted(told, editGrace) {
			o.excuse()
		}
	default:
		o.breaks(Failing, rules.Stuck, time.Time{}, "has no running container")
		o.From, o.Doubtful = unix(run.Started), true
	}
	if o.State.Broken() {
		o.detail("Image", "%s", spec.Image)
	}
}

func (r *observer) kubeletStart() time.Time {
	if age, err := r.Facts.Int(facts.Query.KubeletAge); err == nil {
		return r.Measured.Add(-time.Duration(age) * time.Second)
	}
	return r.boot
}

// crashLoop tells a container that has been started since a time, has died soon after, and has not stayed up since.
// The kubelet keeps only the latest run that has ended.
func crashLoop(o *Observation, runs []facts.Container, since, now time.Time) bool {
	i := slices.IndexFunc(runs, func(c facts.Container) bool { return !c.Running })
	if i < 0 || i > 1 {
		return false
	}
	run, failed := runs[0], runs[i]
	started, ended := unix(failed.Started), unix(failed.Wrote)
	if started.Before(since) || now.Sub(started) > crashWindow || ended.Sub(started) >= shortRun {
		return false
	}
	// The kubelet starts a container again at once, then after 10 s, and then after 20.
	backedOff := failed.Restarts >= 2 && now.Sub(ended) > restartDelay+2*time.Second
	if run.Running {
		again := unix(run.Started)
		if backedOff = failed.Restarts >= 2 && again.Sub(ended) >= secondBackOff; !backedOff || now.Sub(again) >= staysUpAgain {
			return false
		}
	}
	o.breaks(Failing, rules.Crashing, time.Time{}, "keeps crashing")
	o.From, o.Doubtful = started, !backedOff
	o.detail("Restarts", "%d", run.Restarts)
	return true
}

// compare finds a process that was not started from the manifest as it is now.
func (r *observer) compare(o *Observation, wanted, running facts.Command, told time.Time) {
	if o.State != Healthy || wanted.Program == "" || wanted.Program != running.Program || wanted.Digest == running.Digest {
		return
	}
	o.breaks(Failing, rules.Outdated, told, "does not run as its manifest says")
	only := func(a, b facts.Command) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(a.Flags), func(flag string) bool { return slices.Contains(b.Flags, flag) }), " ")
	}
	o.detail("Only in the manifest", "%s", only(wanted, running))
	o.detail("Only in the process", "%s", only(running, wanted))
	if o.From = told; !r.lasted(told, replaceGrace) {
		o.excuse()
	}
}
