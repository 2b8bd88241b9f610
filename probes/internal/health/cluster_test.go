package health

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kbtui/kbtui/probes/internal/facts"
)

// objects is the JSON of some watched objects, by fact.
type objects map[string][]string

func cluster(t *testing.T, all objects) *Cluster {
	t.Helper()
	_, rules := load()
	return NewCluster(rules.Layout, all.facts(t))
}

func (all objects) facts(t *testing.T) facts.Set {
	t.Helper()
	set := facts.Set{}
	for id, texts := range all {
		var items [][]byte
		for _, text := range texts {
			items = append(items, []byte(text))
		}
		decoded, err := (&facts.Definition{}).Decode(items)
		if err != nil {
			t.Fatal(err)
		}
		set[id] = facts.Objects(decoded)
	}
	return set
}

func stamp(seconds int) string { return `"` + unix(ago(seconds)).Format(time.RFC3339) + `"` }

func ready(status string, seconds int) string {
	return fmt.Sprintf(`"conditions": [{"type": "Ready", "status": %q, "lastTransitionTime": %s}]`, status, stamp(seconds))
}

func node(name, status string, age, seconds int) string {
	return fmt.Sprintf(`{"metadata": {"name": %q, "creationTimestamp": %s}, "status": {%s}}`, name, stamp(age), ready(status, seconds))
}

func proxyPod(node, owner, status string, seconds int, container string) string {
	return fmt.Sprintf(`{"metadata": {"name": "kube-proxy-x", "namespace": "kube-system", "ownerReferences": [{"kind": %q, "name": "kube-proxy"}]},
		"spec": {"nodeName": %q}, "status": {%s, "containerStatuses": [{%s}]}}`, owner, node, ready(status, seconds), container)
}

func TestNodes(t *testing.T) {
	for _, c := range []struct{ node, want string }{
		{node("w1", "True", 8000, 3), "healthy"},
		{node("w1", "False", 8000, 10), "starting/: is not Ready"},
		{node("w1", "False", 8000, 60), "failing/unhealthy: is not Ready"},
		{node("w1", "Unknown", 8000, 20), "failing/unhealthy: is not Ready"},
		{node("w1", "False", 200, 200), "starting/: is not Ready"},
		{node("w1", "False", 400, 400), "failing/unhealthy: is not Ready"},
	} {
		m := worker(nil)
		m.Node, m.Cluster = "w1", cluster(t, objects{"cluster.nodes": {c.node}})
		expect(t, observe(m), "Node", c.want)
	}
	expect(t, observe(worker(nil)), "Node", "unknown/: cannot be seen: the API is not being read")
}

func TestAddOns(t *testing.T) {
	runs := func(seconds int) string { return `"state": {"running": {"startedAt": ` + stamp(seconds) + `}}` }
	died := func(started, ended int) string {
		return fmt.Sprintf(`, "restartCount": 4, "lastState": {"terminated": {"startedAt": %s, "finishedAt": %s}}`, stamp(started), stamp(ended))
	}
	lost := strings.Replace(died(80, 30), `"startedAt"`, `"exitCode": 255, "reason": "Unknown", "startedAt"`, 1)
	const backsOff = `"state": {"waiting": {"reason": "CrashLoopBackOff"}}`
	const creating, noImage = `"state": {"waiting": {"reason": "ContainerCreating"}}`, `"state": {"waiting": {"reason": "ErrImagePull", "message": "no"}}`
	for name, c := range map[string]struct{ pod, want string }{
		"ready":             {proxyPod("w1", "DaemonSet", "True", 900, runs(900)), "healthy"},
		"being created":     {proxyPod("w1", "DaemonSet", "False", 60, creating), "starting/: does not start: ContainerCreating"},
		"no image":          {proxyPod("w1", "DaemonSet", "False", 60, noImage), "failing/stuck: does not start: ErrImagePull"},
		"never ready":       {proxyPod("w1", "DaemonSet", "False", 200, runs(200)), "failing/unhealthy: is not ready"},
		"ready, for now":    {proxyPod("w1", "DaemonSet", "True", 2, runs(2)+died(60, 59)), "failing/crashing: keeps crashing"},
		"past its crashes":  {proxyPod("w1", "DaemonSet", "True", 40, runs(40)+died(100, 99)), "healthy"},
		"after some reboot": {proxyPod("w1", "DaemonSet", "True", 2, runs(2)+died(8000, 30)), "starting/: has just started"},
		"after two reboots": {proxyPod("w1", "DaemonSet", "True", 2, runs(2)+lost), "starting/: has just started"},
		"lost every time":   {proxyPod("w1", "DaemonSet", "False", 30, backsOff+lost), "failing/crashing: keeps crashing"},
		"a job's":           {proxyPod("w1", "Job", "False", 60, noImage), "none"},
		"on another node":   {proxyPod("w2", "DaemonSet", "False", 60, noImage), "none"},
	} {
		t.Run(name, func(t *testing.T) {
			m := worker(nil)
			m.Node, m.Cluster = "w1", cluster(t, objects{"cluster.nodes": {node("w1", "True", 8000, 8000)}, "cluster.systemPods": {c.pod}})
			expect(t, observe(m), "kube-proxy", c.want)
		})
	}
}

func TestTheClusterNamesWhatNoHostShows(t *testing.T) {
	_, rules := load()
	all := cluster(t, objects{
		"cluster.nodes":      {node("w1", "True", 8000, 8000), node("w2", "Unknown", 8000, 100)},
		"cluster.systemPods": {proxyPod("w1", "DaemonSet", "True", 900, "")},
		"cluster.daemonSets": {`{"metadata": {"name": "kube-proxy", "namespace": "kube-system"}, "status": {"desiredNumberScheduled": 2}}`},
	}).Observe(rules.Layout, worker(nil).Facts, now, []string{"w2"})
	expect(t, all, "Node", "failing/unhealthy: is not Ready: w2")
	expect(t, all, "kube-proxy", "absent/missing: has 1 of its 2 pods")
	if !slices.Equal(all[0].Nodes, []string{"w2"}) {
		t.Errorf("the pod is said to be missing on %q", all[0].Nodes)
	}
}

func TestWorkloadsWithNoPod(t *testing.T) {
	named := func(name string, age int) string {
		return fmt.Sprintf(`"metadata": {"name": %q, "namespace": "kube-system", "creationTimestamp": %s}`, name, stamp(age))
	}
	daemonSet := func(name string, age, desired int) string {
		return fmt.Sprintf(`{%s, "status": {"desiredNumberScheduled": %d}}`, named(name, age), desired)
	}
	coredns := func(replicas int) []string {
		return []string{fmt.Sprintf(`{%s, "spec": {"replicas": %d}}`, named("coredns", 8000), replicas)}
	}
	pending := func(age int) []string {
		return []string{fmt.Sprintf(`{"metadata": {"name": "coredns-5d-x", "namespace": "kube-system", "creationTimestamp": %s,
			"ownerReferences": [{"kind": "ReplicaSet", "name": "coredns-5d"}]}, "status": {"phase": "Pending"}}`, stamp(age))}
	}
	for name, c := range map[string]struct {
		clusterAge                   int
		daemonSets, deployments, pod []string
		component, want              string
	}{
		"deleted":          {8000, nil, nil, nil, "kube-proxy", "absent/missing: is not installed"},
		"selecting none":   {8000, []string{daemonSet("kube-proxy", 8000, 0)}, nil, nil, "kube-proxy", "absent/missing: selects no Node"},
		"just created":     {8000, []string{daemonSet("kube-proxy", 2, 0)}, nil, nil, "kube-proxy", "starting/: selects no Node"},
		"replaced":         {8000, []string{daemonSet("kube-proxy", 8000, 0), daemonSet("cilium", 8000, 1)}, nil, nil, "kube-proxy", "none"},
		"scaled to zero":   {8000, nil, coredns(0), nil, "coredns", "absent/missing: is scaled to zero"},
		"just rolled out":  {8000, nil, coredns(1), pending(5), "coredns", "starting/: has no pod that is scheduled"},
		"unschedulable":    {8000, nil, coredns(1), pending(40), "coredns", "failing/stuck: has no pod that is scheduled"},
		"in a new cluster": {200, nil, coredns(1), pending(190), "coredns", "starting/: has no pod that is scheduled"},
	} {
		t.Run(name, func(t *testing.T) {
			catalogue, rules := load()
			set := objects{
				"cluster.nodes":           {node("w1", "True", c.clusterAge, 100)},
				"cluster.systemNamespace": {`{` + named("kube-system", c.clusterAge) + `}`},
				"cluster.bindings":        {`{"metadata": {"name": "kubeadm:node-proxier"}}`, `{"metadata": {"name": "system:coredns"}}`},
				"cluster.systemPods":      c.pod, "cluster.daemonSets": c.daemonSets, "cluster.systemDeployments": c.deployments,
			}.facts(t)
			scope := catalogue.Scope(facts.Known{Sets: []facts.Set{set}, Now: now})
			expect(t, NewCluster(rules.Layout, set).Observe(rules.Layout, scope, now, nil), c.component, c.want)
		})
	}
}
