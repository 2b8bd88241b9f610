package archive

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	core "k8s.io/api/core/v1"

	"github.com/kbtui/kbtui/probes/internal/collect"
	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/incident"
	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/match"
	"github.com/kbtui/kbtui/probes/internal/printed"
)

// cluster is the objects of all collections, of which the latest counts.
type cluster struct {
	asOf time.Time
	// nodes is by name, and pods by NAMESPACE-NAME. names lists the former.
	nodes map[string]*core.Node
	names []string
	pods  map[string]*core.Pod
	// aliases gives a Node's name for its address, or the first label of its name. It is "" for what several share.
	aliases map[string]string
	// running gives a pod for NODE/CONTAINER.
	running map[string]*core.Pod
	// pasted gives, for a pod whose row is in a log, the host of that log.
	pasted map[string]*host
	// savedPods says that an archive has listed the pods, as it does for each namespace whose events it has.
	savedPods bool

	events                  []core.Event
	daemonSets, deployments [][]byte
}

func (r *reader) newCluster() cluster {
	c := cluster{nodes: map[string]*core.Node{}, pods: map[string]*core.Pod{}, aliases: map[string]string{}, running: map[string]*core.Pod{}, pasted: map[string]*host{}}
	for _, from := range r.byAge() {
		r.merge(&c, from)
	}
	c.names = slices.Sorted(maps.Keys(c.nodes))
	for _, name := range c.names {
		c.alias(firstLabel(name), name)
		for _, address := range c.nodes[name].Status.Addresses {
			c.alias(strings.ToLower(address.Address), name)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(c.pods)) {
		pod := c.pods[key]
		for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
			c.running[pod.Spec.NodeName+"/"+container.Name] = pod
		}
	}
	return c
}

const systemNamespace = "kube-system"

// firstLabel leaves an address whole.
func firstLabel(name string) string {
	if label, _, _ := strings.Cut(name, "."); strings.Trim(label, "0123456789") != "" {
		return strings.ToLower(label)
	}
	return name
}

func (c *cluster) alias(alias, node string) {
	if other, taken := c.aliases[alias]; taken && other != node {
		node = ""
	}
	c.aliases[alias] = node
}

// nodeNamed returns the Node that a host's name or address stands for, or "".
func (c *cluster) nodeNamed(host string) string {
	if c.nodes[host] != nil {
		return host
	}
	byLabel := c.aliases[firstLabel(host)]
	if strings.Contains(host, ".") && strings.Contains(byLabel, ".") { // of another domain
		byLabel = ""
	}
	return cmp.Or(c.aliases[strings.ToLower(host)], byLabel)
}

func encoded[T any](objects []*T) (items [][]byte) {
	for _, object := range objects {
		item, _ := json.Marshal(object) // it was decoded from JSON, or made of plain values
		items = append(items, item)
	}
	return items
}

// systemPods are in the order of their names.
func (r *reader) systemPods() (pods []*core.Pod) {
	for _, key := range slices.Sorted(maps.Keys(r.cluster.pods)) {
		if pod := r.cluster.pods[key]; r.state.Rules.Layout.IsSystem(pod.Namespace) {
			pods = append(pods, pod)
		}
	}
	return pods
}

// settlePods gives a machine to each pod that has no Node here: that of the paste which shows it, or else, where no Nodes were saved, the one that it names.
func (r *reader) settlePods() {
	for _, pod := range r.systemPods() {
		if h := r.cluster.pasted[pod.Name]; h != nil && !h.split && r.cluster.nodes[pod.Spec.NodeName] == nil {
			pod.Spec.NodeName = h.name
		}
		if len(r.cluster.nodes) == 0 {
			r.machine(logs.Clean(pod.Spec.NodeName))
		}
	}
}

// clusterFacts leaves out a kind of which nothing was saved, since it may never have been asked for.
func (r *reader) clusterFacts() facts.Set {
	c, set := &r.cluster, facts.Set{}
	var nodes []*core.Node
	for _, name := range c.names {
		nodes = append(nodes, c.nodes[name])
	}
	inSystem := func(items [][]byte) [][]byte {
		return slices.DeleteFunc(slices.Clone(items), func(item []byte) bool {
			var workload struct{ Metadata struct{ Namespace string } }
			return json.Unmarshal(item, &workload) != nil || workload.Metadata.Namespace != systemNamespace
		})
	}
	for id, items := range map[string][][]byte{
		facts.ClusterNodes: encoded(nodes), facts.Query.SystemPods[0]: encoded(r.systemPods()),
		facts.Query.DaemonSets: inSystem(c.daemonSets), facts.Query.Deployments: inSystem(c.deployments),
	} {
		if documents, err := r.state.Catalogue.Definition(id).Decode(items); err == nil && len(items) > 0 {
			set[id] = facts.Objects(documents)
		}
	}
	return set
}

// outlived reports whether an event stopped a minute ago, and its pod is gone or has since become Ready.
func (c *cluster) outlived(e core.Event) bool {
	last, about := collect.Occurred(&e), e.InvolvedObject
	if about.Kind != "Pod" || about.UID == "" || !c.savedPods || c.asOf.Sub(last) < time.Minute {
		return false
	}
	pod := c.pods[about.Namespace+"-"+about.Name]
	return pod == nil || podState(pod).ready && podState(pod).reported.After(last)
}

// logReports gives the rules, as lines, what the objects say is wrong.
func (r *reader) logReports() {
	c := &r.cluster
	add := func(node, log string, line logs.Line) {
		lines := []match.Examined{*r.state.Matcher.Examine(line)}
		r.state.Apply(incident.Logged{Machine: cmp.Or(r.machines[cmp.Or(c.nodeNamed(node), node)], r.state.Cluster), Log: log, Lines: lines})
	}
	for node, line := range collect.SavedEvents(slices.DeleteFunc(slices.Clone(c.events), c.outlived), c.asOf) {
		add(node, collect.SavedEventsName, line)
	}
	for _, name := range c.names {
		for _, line := range collect.NodeConditions(c.nodes[name], c.asOf) {
			add(name, collect.ConditionsName, line)
		}
	}
	warned := map[string]bool{}
	for _, e := range c.events {
		warned[e.InvolvedObject.Name] = warned[e.InvolvedObject.Name] || e.Type == core.EventTypeWarning
	}
	for _, pod := range r.systemPods() {
		var lines []logs.Line
		if c.pasted[pod.Name] == nil {
			lines = collect.PodConditions(pod, c.asOf)
		}
		for _, condition := range pod.Status.Conditions {
			// Its row is then all the evidence that there is.
			if condition.Reason == printed.Listed && len(lines) == 0 && !warned[pod.Name] && pod.Status.Phase != core.PodSucceeded {
				lines = append(lines, collect.PodCondition(pod, condition, c.asOf))
			}
		}
		for _, line := range lines {
			add(pod.Spec.NodeName, collect.ConditionsName, line)
		}
	}
}
