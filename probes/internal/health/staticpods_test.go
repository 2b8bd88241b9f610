package health

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kbtui/kbtui/probes/internal/facts"
)

const manifests = "/etc/kubernetes/manifests"

func manifest(file string, changed int, flags string) string {
	path := manifests + "/" + file
	return fmt.Sprintf("changed=%d %s\n", ago(changed), path) + listed(path, "metadata: {name: kube-scheduler, namespace: kube-system}\n"+
		"spec: {containers: [{name: kube-scheduler, image: s, command: [kube-scheduler, "+flags+"]}]}")
}

// run is one run of the scheduler's container. It is still running if it has flags.
func run(restarts, started, wrote int, flags string) string {
	link := fmt.Sprintf("/var/log/containers/kube-scheduler-cp1_kube-system_kube-scheduler-a%d.log", restarts)
	text := fmt.Sprintf("started=%d '%s' -> '/var/log/pods/p/kube-scheduler/%d.log'\nwrote=%d %[2]s\n", ago(started), link, restarts, ago(wrote))
	if flags != "" {
		text += fmt.Sprintf("runs=/proc/7/cgroup:a%d\ncommand=/proc/7/cmdline:kube-scheduler\t%s\t\n", restarts, flags)
	}
	return text
}

func TestStaticPods(t *testing.T) {
	const v2, v4 = "--v=2", "--v=4"
	old, steady := manifest("kube-scheduler.yaml", 8000, v2), run(0, 7000, 1, v2)
	for name, c := range map[string]struct{ files, runs, want string }{
		"steady":               {old, steady, "healthy"},
		"restarted once":       {old, run(1, 4, 1, v2) + run(0, 7000, 6, ""), "starting/: has just started"},
		"crash loop":           {old, run(5, 40, 39, ""), "failing/crashing: keeps crashing"},
		"between crashes":      {old, run(5, 3, 1, v2) + run(4, 90, 89, ""), "failing/crashing: keeps crashing"},
		"died twice":           {old, run(2, 3, 1, v2) + run(1, 14, 13, ""), "starting/: has just started"},
		"past its crashes":     {old, run(5, 30, 1, v2) + run(4, 130, 129, ""), "healthy"},
		"mended since":         {manifest("kube-scheduler.yaml", 5, v2), run(5, 40, 39, "") + run(4, 130, 129, ""), "starting/: has no running container"},
		"never started":        {manifest("kube-scheduler.yaml", 200, v2), "", "failing/stuck: has no running container"},
		"just edited":          {manifest("kube-scheduler.yaml", 10, v4), steady, "starting/: does not run as its manifest says"},
		"edit not acted on":    {manifest("kube-scheduler.yaml", 200, v4), steady, "failing/outdated: does not run as its manifest says"},
		"stray copy":           {manifest("kube-scheduler.yaml", 20, v4) + manifest("kube-scheduler.yaml.bak", 20, v2), steady, "failing/shadowed: is run from the stray copy kube-scheduler.yaml.bak"},
		"copy that is alike":   {old + manifest("kube-scheduler.yaml.bak", 20, v2), steady, "healthy"},
		"copy that is earlier": {old + manifest("backup-of-kube-scheduler.yaml", 20, v4), steady, "healthy"},
		"editor's brief copy":  {old + manifest("kube-scheduler.yaml~", 2, v4), steady, "healthy"},
	} {
		t.Run(name, func(t *testing.T) {
			folder := fmt.Sprintf("folder=%d %s\n", ago(8000), manifests) + c.files
			expect(t, observe(worker(outputs{"node.staticPods": folder, "node.containers": c.runs})), "kube-scheduler", c.want)
		})
	}
}

func TestAnAPIServerThatIsBeingReplacedMayRefuse(t *testing.T) {
	catalogue, _ := load()
	const claim = "does not pass its health check"
	for name, c := range map[string]struct {
		edited, started int
		want            string
	}{
		"shutting down":        {35, 7000, "starting/: " + claim},
		"should be gone":       {70, 7000, "failing/unhealthy: " + claim},
		"started from the new": {35, 30, "failing/unhealthy: " + claim},
	} {
		t.Run(name, func(t *testing.T) {
			apiServer := strings.NewReplacer("kube-scheduler", "kube-apiserver").Replace
			all := observe(workerWith(facts.Set{"node.localAPI": catalogue.PathFact(facts.Path{State: "refused"})}, outputs{
				"node.staticPods": fmt.Sprintf("folder=%d %s\n", ago(8000), manifests) + apiServer(manifest("kube-scheduler.yaml", c.edited, "--v=2")),
				"node.containers": apiServer(run(0, c.started, 1, "--v=2")),
			}))
			expect(t, all, "kube-apiserver", c.want)
			// The date is what tells the other nodes' troubles for those of a restart.
			if i := slices.IndexFunc(all, func(o Observation) bool { return o.Excused != "" }); i >= 0 && all[i].Since.Unix() != ago(c.edited) {
				t.Errorf("it is starting since %s, want since the edit", all[i].Since)
			}
		})
	}
}

func TestAControlPlaneMissesItsManifest(t *testing.T) {
	moved := func(seconds int, more outputs) []Observation {
		more["node.staticPods"] = fmt.Sprintf("folder=%d %s\n", ago(seconds), manifests) +
			strings.ReplaceAll(manifest("kube-scheduler.yaml", 8000, "--v=2"), "scheduler", "controller-manager")
		return observe(worker(more))
	}
	conf := "    server: https://192.0.2.1:6443"
	expect(t, moved(60, outputs{"node.controllerManagerConf": conf}), "kube-scheduler", "absent/missing: has no manifest in "+manifests)
	expect(t, moved(10, outputs{"node.controllerManagerConf": conf}), "kube-scheduler", "starting/: has no manifest in "+manifests)
	expect(t, moved(60, outputs{}), "kube-scheduler", "none")
}

func TestStaticPodThatRunsAndIsNotReady(t *testing.T) {
	for seconds, want := range map[int]string{30: "starting/: is not ready", 70: "failing/unhealthy: is not ready"} {
		m := worker(outputs{
			"node.staticPods": fmt.Sprintf("folder=%d %s\n", ago(8000), manifests) + manifest("kube-scheduler.yaml", 8000, "--v=2"),
			"node.containers": run(0, seconds, 1, "--v=2"),
		})
		pod := fmt.Sprintf(`{"metadata": {"name": "kube-scheduler-cp1", "namespace": "kube-system", "ownerReferences": [{"kind": "Node", "name": "cp1"}]},
			"spec": {"nodeName": "cp1"}, "status": {%s, "containerStatuses": [{"state": {"running": {"startedAt": %s}}}]}}`, ready("False", 900), stamp(seconds))
		m.Node, m.Cluster = "cp1", cluster(t, objects{"cluster.nodes": {node("cp1", "True", 8000, 8000)}, "cluster.systemPods": {pod}})
		expect(t, observe(m), "kube-scheduler", want)
	}
}
