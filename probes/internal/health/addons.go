package health

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	core "k8s.io/api/core/v1"

	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

const (
	// readyGrace is how long a pod may take to be created and pass its readiness probe, and errorGrace how long it may report an error.
	readyGrace, errorGrace = 2 * time.Minute, 30 * time.Second
	// scheduleGrace is that of a new cluster, since CoreDNS waits for the first Node to be Ready. An autoscaler needs no more.
	scheduleGrace = 5 * time.Minute
)

type podObject struct {
	Metadata metadata `json:"metadata"`
	Spec     struct {
		NodeName string `json:"nodeName"`
	} `json:"spec"`
	Status struct {
		Phase      core.PodPhase          `json:"phase"`
		Conditions []condition            `json:"conditions"`
		Init       []core.ContainerStatus `json:"initContainerStatuses"`
		Containers []core.ContainerStatus `json:"containerStatuses"`
	} `json:"status"`
}

// pod is a system pod that should be running.
type pod struct {
	*podObject
	// name is that of its workload, or a static pod's own without the node's.
	name       string
	definition *rules.Component
}

type workloadObject struct {
	Metadata metadata `json:"metadata"`
	Spec     struct {
		Replicas int `json:"replicas"`
	} `json:"spec"`
	Status struct {
		Desired int `json:"desiredNumberScheduled"`
		Current int `json:"currentNumberScheduled"`
	} `json:"status"`
}

// workload is a DaemonSet or a Deployment.
type workload struct {
	*workloadObject
	kind       string
	definition *rules.Component
	pods       []*pod
}

func (c *Cluster) readPods(layout rules.Layout, set facts.Set) {
	definitions := map[string]*rules.Component{}
	define := func(kind rules.ComponentKind, name string) *rules.Component {
		key := string(kind) + name
		if definitions[key] == nil {
			definitions[key] = layout.First(kind, func(c *rules.Component) bool { return c.Named(name) })
		}
		return definitions[key]
	}
	byWorkload, byNode := map[string][]*pod{}, map[string][]*pod{}
	for i, id := range facts.Query.SystemPods {
		pods, listed := facts.Decoded[podObject](set[id])
		if !listed && i == 0 {
			return
		}
		for _, object := range pods {
			p := &pod{podObject: object}
			// A pod with no owner is someone's experiment, and a Job's is meant to end.
			if len(p.Metadata.OwnerReferences) == 0 || p.Status.Phase == core.PodSucceeded || p.Status.Phase == core.PodFailed {
				continue
			}
			kind, owner := rules.AddOnKind, p.Metadata.OwnerReferences[0]
			switch p.name = logs.Clean(owner.Name); owner.Kind {
			case "Node":
				kind, p.name = rules.StaticPodKind, logs.Clean(strings.TrimSuffix(p.Metadata.Name, "-"+owner.Name))
			case "ReplicaSet":
				p.name = p.name[:max(strings.LastIndexByte(p.name, '-'), 0)]
			case "Job":
				continue
			}
			p.definition = define(kind, p.name)
			key := p.Metadata.Namespace + "/" + p.name
			byWorkload[key], byNode[p.Spec.NodeName] = append(byWorkload[key], p), append(byNode[p.Spec.NodeName], p)
		}
	}
	c.pods = byNode
	for _, from := range []struct{ kind, fact string }{{"daemonset", facts.Query.DaemonSets}, {"deployment", facts.Query.Deployments}} {
		workloads, _ := facts.Decoded[workloadObject](set[from.fact]) // without them, pods that are missing go unseen
		for _, object := range workloads {
			w := workload{workloadObject: object, kind: from.kind, definition: define(rules.AddOnKind, object.Metadata.Name)}
			if w.pods = byWorkload[w.Metadata.Namespace+"/"+w.Metadata.Name]; w.Metadata.Namespace == "kube-system" || w.definition.Severity == rules.Critical {
				c.workloads = append(c.workloads, w)
			}
		}
	}
}

// addOns adds the node's system pods: as the API has them, or else as the node shows them.
func (r *observer) addOns() {
	node, registered := r.Cluster.node(r.Node)
	if r.Cluster == nil || !registered && (!r.Cluster.collected || !r.Cluster.HasPodsOn(r.Node)) || r.Cluster.pods == nil || node.Status == statusUnknown {
		r.crashingContainers()
		return
	}
	onNode := len(r.all)
	for _, p := range r.Cluster.pods[r.Node] {
		if p.Metadata.DeletionTimestamp != nil {
			continue
		}
		o := r.observePod(p)
		i := slices.IndexFunc(r.all[:onNode], func(other Observation) bool { return other.Name == o.Name })
		switch {
		case i < 0 && (p.definition.Kind == rules.AddOnKind || r.Measured.IsZero() || r.Cluster.collected):
			r.add(o)
		case i >= 0 && r.Cluster.collected && r.all[i].State == Unknown:
			o.File = r.all[i].File
			r.all[i] = o
		case i >= 0 && r.Cluster.collected && r.all[i].Trouble == rules.Shadowed:
			r.all[i].Works = o.State == Healthy
		// The node itself knows a static pod best, but for its readiness probe.
		case i >= 0 && r.all[i].State == Healthy && cmp.Or(o.Trouble, o.Excused) == rules.Unhealthy:
			o.File, o.From = r.all[i].File, r.all[i].From
			o.breaks(Failing, rules.Unhealthy, latest(o.Since, r.all[i].Since), o.Reason)
			if !r.lasted(o.Since, p.readyGrace()) {
				o.excuse()
			}
			r.add(o)
		}
	}
}

// unplacedPods adds the broken and the starting pods of a table that does not show their Nodes.
func (r *observer) unplacedPods() {
	for _, p := range r.Cluster.pods[""] {
		if o := r.observePod(p); r.Cluster.collected && (o.State.Broken() || o.State == Starting) && p.Metadata.DeletionTimestamp == nil {
			r.all = merge(r.all, o)
		}
	}
}

// observePod leaves a pod that waits for a Node to its workload, if that was listed.
func (r *observer) observePod(p *pod) Observation {
	o := p.observe(r.Now)
	if !r.Cluster.collected || p.taken() {
		return o
	}
	if o.Reason = "has a pod that is not scheduled"; r.Now.Sub(o.From) < scheduleGrace || r.Cluster.mayRun(p) || r.Cluster.awaitsANode() {
		o.excuse()
	}
	return o
}

// taken reports whether a kubelet has reported on the pod. A table shows that, even without its Node.
func (p *pod) taken() bool {
	return p.Status.Phase != core.PodPending || len(p.Status.Containers)+len(p.Status.Init) > 0
}

// refused reports whether the scheduler has tried the pod, and found no Node for it.
func (p *pod) refused() bool {
	return slices.ContainsFunc(p.Status.Conditions, func(c condition) bool { return c.Type == string(core.PodScheduled) && c.Status != statusTrue })
}

// mayRun reports whether a pod's workload is judged by itself, or has another pod that runs.
func (c *Cluster) mayRun(p *pod) bool {
	for _, pods := range c.pods {
		if slices.ContainsFunc(pods, func(other *pod) bool { return other.name == p.name && other.Status.Phase == core.PodRunning }) {
			return true
		}
	}
	return slices.ContainsFunc(c.workloads, func(w workload) bool { return w.Metadata.Name == p.name })
}

// awaitsANode reports whether there are Nodes, and none is Ready. That is then what is wrong.
func (c *Cluster) awaitsANode() bool {
	for _, node := range c.nodes {
		if node.Status == statusTrue {
			return false
		}
	}
	return len(c.nodes) > 0
}

func (p *pod) readyGrace() time.Duration { return cmp.Or(p.definition.ReadyWithin, readyGrace) }

func (p *pod) observe(now time.Time) Observation {
	o := observation(p.definition, p.name)
	o.Namespace, o.Pod = logs.Clean(p.Metadata.Namespace), logs.Clean(p.Metadata.Name)
	ready := readiness(p.Status.Conditions)
	since := latest(ready.LastTransitionTime.Time, p.Metadata.CreationTimestamp.Time)
	var started time.Time
	reason, waits := "is not ready", false
	for _, status := range slices.Concat(p.Status.Init, p.Status.Containers) {
		o.Restarts = max(o.Restarts, int(status.RestartCount))
		if crashes(&o, status, now) {
			return o
		}
		if running := status.State.Running; running != nil {
			started = latest(started, running.StartedAt.Time)
		}
		if waiting := status.State.Waiting; waiting != nil && !waits {
			reason, waits, o.Image = "does not start: "+logs.Clean(waiting.Reason), true, logs.Clean(status.Image)
			o.detail("Waiting", "%s", logs.Clean(waiting.Message))
		}
	}
	if ready.Status == statusTrue {
		o.running(started, now)
		return o
	}
	trouble, grace := rules.Unhealthy, p.readyGrace()
	if waits || started.IsZero() {
		trouble = rules.Stuck
	}
	// The kubelet gives a message with an error, and none while it is merely at work.
	if len(o.Details) > 0 {
		grace = errorGrace
	}
	o.breaks(Failing, trouble, since, reason)
	if o.From = since; now.Sub(since) < grace {
		o.excuse()
	}
	if ready.LastTransitionTime.IsZero() && trouble == rules.Unhealthy { // a table does not say since when
		o.Since = time.Time{}
	}
	return o
}

// crashes tells a container that has died three times, soon after its start the last time, and has not stayed up since.
func crashes(o *Observation, status core.ContainerStatus, now time.Time) bool {
	last, running := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated), status.State.Running
	backsOff := status.State.Waiting != nil && status.State.Waiting.Reason == "CrashLoopBackOff"
	switch {
	case backsOff && (last == nil || last.StartedAt.IsZero()) && status.RestartCount >= 2: // a table shows no more
		o.breaks(Failing, rules.Crashing, time.Time{}, "keeps crashing")
		o.detail("Container", "%d restarts", status.RestartCount)
		return true
	case last == nil || status.RestartCount < 2 || status.State.Terminated != nil && status.Ready: // an init container that is done is ready
		return false
	case last.Reason == "Unknown" && !backsOff: // containerd's word for a run that it found gone, as after a reboot
		return false
	case running != nil && (status.RestartCount < 3 || now.Sub(running.StartedAt.Time) >= staysUpAgain):
		return false
	case last.FinishedAt.Sub(last.StartedAt.Time) > shortRun && last.Reason != "StartError" || now.Sub(last.FinishedAt.Time) > crashWindow:
		return false
	}
	o.breaks(Failing, rules.Crashing, time.Time{}, "keeps crashing")
	o.From = latest(last.StartedAt.Time, last.FinishedAt.Add(-shortRun))
	o.detail("Container", "%s: %s, exit status %d, %d restarts", logs.Clean(status.Name), logs.Clean(last.Reason), last.ExitCode, status.RestartCount)
	o.detail("Message", "%s", logs.Clean(last.Message))
	return true
}

// crashingContainers finds the pods that keep crashing without the API. An init container also ends, so a pod in which anything runs is passed over.
func (r *observer) crashingContainers() {
	containers, _ := facts.Get[[]facts.Container](r.Facts, facts.Query.Containers) // what is unknown shows no crash
	for _, c := range containers {
		if c.Restarts < 2 || slices.ContainsFunc(containers, func(other facts.Container) bool { return other.Pod == c.Pod && other.Running }) ||
			slices.ContainsFunc(r.all, func(o Observation) bool { return o.File != "" && strings.HasPrefix(c.Pod, o.Name+"-") }) {
			continue
		}
		name := c.Pod[:max(strings.LastIndexByte(c.Pod, '-'), 0)]
		definition := r.layout.First(rules.AddOnKind, func(d *rules.Component) bool { return d.Named(name) || d.Runs(c.Name) })
		if _, own := r.layout.PodOf(c.Name); own != nil && own.Kind == rules.StaticPodKind && r.Cluster != nil && r.Cluster.collected {
			definition = own // its manifest was not collected
		}
		if !definition.Named(name) {
			name = c.Name
		}
		o := observation(definition, name)
		o.Namespace, o.Pod, o.Restarts = c.Namespace, c.Pod, int(c.Restarts)
		if crashLoop(&o, runsOf(containers, c.Namespace, c.Pod, c.Name), r.boot, r.Measured) && !o.Doubtful {
			r.add(o)
		}
	}
}

// workloads adds the add-ons that the cluster should have, with any that lack a pod.
func (r *observer) workloads() {
	for _, w := range r.Cluster.workloads {
		o := observation(w.definition, logs.Clean(w.Metadata.Name))
		o.Namespace = logs.Clean(w.Metadata.Namespace)
		o.Workload = w.kind + "/" + o.Namespace + "/" + o.Name
		var newest time.Time
		scheduled := map[string]bool{}
		for _, p := range w.pods {
			newest, scheduled[p.Spec.NodeName] = latest(newest, p.Metadata.CreationTimestamp.Time), true
		}
		wanted := max(w.Status.Desired, min(w.Spec.Replicas, 1))
		switch {
		// A workload is often switched off in this way, so it counts only where nothing takes its place.
		case wanted == 0 && !r.holds(w.definition.Expected):
			continue
		case wanted == 0:
			o.breaks(Absent, rules.Missing, time.Time{}, w.whyNone())
			if r.Now.Sub(w.Metadata.CreationTimestamp.Time) < errorGrace {
				o.excuse()
			}
		// Outside kube-system, pods are found by labels that the workload need not have.
		case len(w.pods) < wanted && (o.Namespace == "kube-system" || w.Status.Current < wanted):
			o.breaks(Absent, rules.Missing, time.Time{}, fmt.Sprintf("has %d of its %d pods", len(w.pods), max(wanted, w.Spec.Replicas)))
			unplaced := scheduled[""] && r.Cluster.collected // a table need not show the Nodes
			if o.Doubtful = true; w.Status.Desired == len(r.Cluster.nodes) && !unplaced {
				o.Nodes = slices.DeleteFunc(slices.Sorted(maps.Keys(r.Cluster.nodes)), func(name string) bool { return scheduled[name] })
			}
		case len(scheduled) == 1 && scheduled[""] && !slices.ContainsFunc(w.pods, (*pod).taken):
			o.breaks(Failing, rules.Stuck, newest, "has no pod that is scheduled")
			o.Pod, o.From = logs.Clean(w.pods[0].Metadata.Name), newest
			grace := scheduleGrace
			if o.Severity == rules.Critical && r.Now.Sub(r.Cluster.founded) >= scheduleGrace {
				grace = errorGrace
				// A refused pod does not change, so a quiet cluster's objects do not show how long it has waited.
				if r.Cluster.collected && slices.ContainsFunc(w.pods, (*pod).refused) {
					grace = 0
				}
			}
			if r.Now.Sub(newest) < grace || r.Cluster.awaitsANode() {
				o.excuse()
			}
		default:
			o.set(Healthy, newest, "")
		}
		r.all = merge(r.all, o)
	}
	for _, c := range r.layout.Components {
		installed := slices.ContainsFunc(r.Cluster.workloads, func(w workload) bool { return w.definition == c })
		if c.Kind == rules.AddOnKind && !installed && r.holds(c.Expected) {
			o := observation(c, c.ID)
			o.breaks(Absent, rules.Missing, time.Time{}, "is not installed")
			r.all = merge(r.all, o)
		}
	}
}

// whyNone says why a workload asks for no pod.
func (w workload) whyNone() string {
	if w.kind == "daemonset" {
		return "selects no Node"
	}
	return "is scaled to zero"
}
