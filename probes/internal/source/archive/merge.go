package archive

import (
	"cmp"
	"maps"
	"slices"
	"time"

	core "k8s.io/api/core/v1"

	"github.com/kbtui/kbtui/probes/internal/collector"
	"github.com/kbtui/kbtui/probes/internal/logs"
)

// merge adds the objects of a collection that is no older than those before it.
// Nothing says when a table was pasted, so it takes an archive's time, and never turns a broken Node or pod into a healthy one.
func (r *reader) merge(c *cluster, from *collection) {
	isArchive, now := from.layout != nil, from.collected()
	if !isArchive && !from.beats {
		now = cmp.Or(c.asOf, now)
	}
	all := from.allObjects(now, c.pasted, func(message string) bool { return len(r.examine([]string{message})[0].Hits) > 0 })
	if all.count() == 0 {
		return
	}
	c.asOf, c.savedPods = now, c.savedPods || isArchive && len(from.objects.pods) > 0
	for i := range all.nodes {
		node, name := &all.nodes[i], logs.Clean(all.nodes[i].Name)
		if old := c.nodes[name]; old == nil || isArchive || nodeState(node).replaces(nodeState(old)) {
			c.nodes[name] = node
		}
	}
	listed := map[string]bool{}
	for i := range all.pods {
		pod := &all.pods[i]
		if _, vital := r.state.Rules.Layout.PodOf(pod.Name); pod.Namespace == "" && vital != nil {
			pod.Namespace = systemNamespace
		}
		// A table may not show the Node of a pod that has one.
		if old := c.pods[pod.Namespace+"-"+pod.Name]; old != nil && len(pod.Status.ContainerStatuses)+len(pod.Status.InitContainerStatuses) > 0 {
			pod.Spec.NodeName = cmp.Or(pod.Spec.NodeName, old.Spec.NodeName)
		}
		listed[pod.Namespace] = true
	}
	if isArchive {
		maps.DeleteFunc(c.pods, func(_ string, old *core.Pod) bool { return listed[old.Namespace] })
	}
	for i := range all.pods {
		pod, key := &all.pods[i], all.pods[i].Namespace+"-"+all.pods[i].Name
		if old := c.pods[key]; old == nil || isArchive || podState(pod).replaces(podState(old)) {
			c.pods[key] = pod
		}
	}
	if len(all.daemonSets)+len(all.deployments) > 0 {
		c.daemonSets, c.deployments = all.daemonSets, all.deployments
	}
	if isArchive && len(all.events) > 0 {
		c.events = nil
	}
	c.events = append(c.events, all.events...)
}

// readiness is what decides between two copies of an object.
type readiness struct {
	ready bool
	// reported is zero for a table's row, which also has the fewest conditions.
	reported   time.Time
	conditions int
}

func (s readiness) replaces(old readiness) bool {
	switch {
	case !s.reported.IsZero() && !old.reported.IsZero():
		return !s.reported.Before(old.reported)
	case s.ready != old.ready:
		return old.ready
	}
	return s.conditions >= old.conditions
}

func nodeState(node *core.Node) readiness {
	s := readiness{conditions: len(node.Status.Conditions)}
	for _, c := range node.Status.Conditions {
		if s.ready = s.ready || c.Type == core.NodeReady && c.Status == core.ConditionTrue; !c.LastHeartbeatTime.IsZero() {
			s.reported = later(s.reported, later(c.LastHeartbeatTime.Time, c.LastTransitionTime.Time))
		}
	}
	return s
}

func podState(pod *core.Pod) readiness {
	s := readiness{conditions: len(pod.Status.Conditions)}
	for _, c := range pod.Status.Conditions {
		if c.Type == core.PodReady {
			s.ready, s.reported = c.Status == core.ConditionTrue, c.LastTransitionTime.Time
		}
	}
	return s
}

// allObjects returns those that were printed and then those that were saved. Of an archive, it leaves out the printed pods and events if any were saved.
// It adds to pasted, for a pod whose row is in a log, the host of that log.
func (c *collection) allObjects(now time.Time, pasted map[string]*host, known func(message string) bool) objects {
	var prints objects
	for _, f := range c.states {
		if f.role.Is != collector.Printed {
			continue
		}
		out := f.printed(now)
		prints.nodes, prints.pods = append(prints.nodes, out.Nodes...), append(prints.pods, out.Pods...)
		for i := range out.Pods {
			if f.alsoLog {
				pasted[out.Pods[i].Name] = c.hosts[f.folder()]
			}
		}
		for _, e := range out.Events {
			// The rules see the row of one that is in a log, but a description's row does not name its pod.
			if !f.alsoLog || e.InvolvedObject.Kind == "Pod" && slices.ContainsFunc(out.Pods, func(p core.Pod) bool { return p.Name == e.InvolvedObject.Name }) && !known(e.Message) {
				prints.events = append(prints.events, e)
			}
		}
	}
	// A description says more than a table's row, and so comes later.
	slices.SortStableFunc(prints.nodes, func(a, b core.Node) int { return len(a.Status.Conditions) - len(b.Status.Conditions) })
	slices.SortStableFunc(prints.pods, func(a, b core.Pod) int { return len(a.Status.Conditions) - len(b.Status.Conditions) })
	all := c.objects
	all.nodes = slices.Concat(prints.nodes, all.nodes)
	if len(all.pods) == 0 || c.layout == nil {
		all.pods = slices.Concat(prints.pods, all.pods)
	}
	if len(all.events) == 0 {
		all.events = prints.events
	}
	return all
}
