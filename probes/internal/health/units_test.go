package health

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

func TestUnits(t *testing.T) {
	const pre = "ExecStartPre={ path=/bin/labels ; argv[]=/bin/labels --all ; ignore_errors=no ; pid=7 ; code=exited ; status=127 }"
	for name, c := range map[string]struct{ kubelet, want string }{
		"up for hours":     {unit("kubelet", "active", 8000), "healthy"},
		"just started":     {unit("kubelet", "active", 3), "starting/: has just started"},
		"being restarted":  {unit("kubelet", "inactive", 2), "starting/: is stopped"},
		"stopped":          {unit("kubelet", "inactive", 60), "stopped/stopped: is stopped"},
		"masked":           {unit("kubelet", "inactive", 60, "UnitFileState=masked-runtime"), "masked/stopped: is masked"},
		"failed":           {unit("kubelet", "failed", 60), "failing/failed: has failed"},
		"one crash":        {unit("kubelet", "activating", 2, "NRestarts=1", "SubState=auto-restart"), "starting/: is activating"},
		"crash loop":       {unit("kubelet", "activating", 2, "NRestarts=9", "SubState=auto-restart"), "failing/crashing: keeps crashing"},
		"between crashes":  {unit("kubelet", "active", 12, "NRestarts=9"), "failing/crashing: keeps crashing"},
		"past its crashes": {unit("kubelet", "active", 30, "NRestarts=9"), "healthy"},
		"hangs in start":   {unit("kubelet", "activating", 200), "failing/stuck: does not finish activating"},
		"pre-start fails":  {unit("kubelet", "activating", 2, "NRestarts=4", pre), "failing/blocked: cannot start: its ExecStartPre fails"},
		"bad unit file":    {unit("kubelet", "inactive", 60, "LoadState=bad-setting"), "failing/blocked: cannot start: its unit file is invalid"},
		"never tried":      {unit("kubelet", "inactive", 60, "ConditionResult=no", "ConditionTimestampMonotonic=0"), "stopped/stopped: is stopped"},
		"unmet condition": {
			unit("kubelet", "inactive", 60, "ConditionResult=no", "ConditionTimestampMonotonic=5"),
			"stopped/blocked: cannot start: a condition in its unit is not met",
		},
	} {
		t.Run(name, func(t *testing.T) {
			all := observe(worker(outputs{"node.units": c.kubelet + unit("containerd", "active", 8000), "node.unitObstacles": c.kubelet}))
			expect(t, all, "kubelet", c.want)
			expect(t, all, "containerd", "healthy")
		})
	}
}

func TestAKubeletMayCrashWhileItsRuntimeStarts(t *testing.T) {
	const excused, blamed = "starting/: keeps crashing", "failing/crashing: keeps crashing"
	died := unit("kubelet", "activating", 2, "NRestarts=3", "SubState=auto-restart")
	runs := unit("kubelet", "active", 8, "NRestarts=3")
	for name, c := range map[string]struct{ units, want string }{
		"it is starting":         {died + unit("containerd", "activating", 40), excused},
		"it has just started":    {died + unit("containerd", "active", 1), excused},
		"the kubelet runs since": {runs + unit("containerd", "active", 15), excused},
		"the kubelet died since": {died + unit("containerd", "active", 15), blamed},
		"it started long ago":    {runs + unit("containerd", "active", 60), blamed},
		"it hangs in its start":  {died + unit("containerd", "activating", 100), blamed},
		"it has crashed":         {died + unit("containerd", "activating", 2, "SubState=auto-restart"), blamed},
		"it keeps crashing":      {died + unit("containerd", "activating", 2, "NRestarts=3"), blamed},
		"it is stopped":          {died + unit("containerd", "inactive", 2), blamed},
	} {
		t.Run(name, func(t *testing.T) { expect(t, observe(worker(outputs{"node.units": c.units})), "kubelet", c.want) })
	}
}

// The log may show more exits than systemd had counted when it was asked.
func TestTheFirstExitsOfAKubeletAreExcusedToo(t *testing.T) {
	starting := unit("containerd", "activating", 20)
	for name, c := range map[string]struct {
		units string
		want  rules.Trouble
	}{
		"it has exited":        {unit("kubelet", "activating", 2, "SubState=auto-restart") + starting, rules.Crashing},
		"it runs again":        {unit("kubelet", "active", 1, "NRestarts=1") + starting, rules.Crashing},
		"it has never exited":  {unit("kubelet", "active", 1) + starting, ""},
		"the runtime is there": {unit("kubelet", "active", 1, "NRestarts=1") + unit("containerd", "active", 8000), ""},
	} {
		all := observe(worker(outputs{"node.units": c.units}))
		if o := all[slices.IndexFunc(all, func(o Observation) bool { return o.Name == "kubelet" })]; o.State != Starting || o.Excused != c.want {
			t.Errorf("%s: it is %s, and excused for %q, want %q", name, o.State, o.Excused, c.want)
		}
	}
}

func TestWithNoAnswerFromSystemdTheRuntimeStartsOnlyAtBoot(t *testing.T) {
	catalogue, _ := load()
	for seconds, want := range map[string]bool{"100": true, "9000": false} {
		set := facts.Set{}
		for _, d := range catalogue.Definitions {
			if d.ID == "node.uptime" {
				set[d.ID] = catalogue.Read(d, seconds, now)
			}
		}
		unknown := errors.New("not measured")
		scope := catalogue.Scope(facts.Known{Sets: []facts.Set{set}, NoNode: unknown, NoCluster: unknown, Now: now})
		if got, err := scope.Bool(facts.Query.RuntimeStarting); got != want || err != nil {
			t.Errorf("after %s s: got %t, %v", seconds, got, err)
		}
	}
}

func TestARequiredUnitIsAComponent(t *testing.T) {
	runtime := unit("containerd", "inactive", 60, "Requires=data.mount agent.service")
	with := func(required string) []Observation {
		return observe(worker(outputs{"node.units": unit("kubelet", "active", 8000) + runtime, "node.unitObstacles": runtime + required}))
	}

	all := with(unit("data.mount", "failed", 60) + unit("agent", "active", 8000))
	expect(t, all, "containerd", "stopped/blocked: cannot start without data.mount")
	expect(t, all, "data.mount", "failing/failed: has failed")
	expect(t, all, "agent", "none")

	// It would be started along with the runtime.
	all = with(unit("data.mount", "active", 8000) + unit("agent", "inactive", 60))
	expect(t, all, "containerd", "stopped/stopped: is stopped")

	all = with(unit("data.mount", "failed", 60, "Requires=agent.service") + unit("agent", "failed", 60, "Requires=data.mount"))
	expect(t, all, "agent", "failing/failed: has failed")
}

func TestALoadBalancerCountsOnlyIfItServesTheAPI(t *testing.T) {
	units := unit("kubelet", "active", 8000) + unit("haproxy", "inactive", 60) + unit("nginx", "failed", 60)
	all := observe(worker(outputs{"node.units": units, "node.loadBalancerConfigs": "haproxy\n"}))
	expect(t, all, "haproxy", "stopped/stopped: is stopped")
	expect(t, all, "nginx", "none")
}

func TestALoadBalancerThatWasNeverEnabledIsMissedAtItsOwnEndpoint(t *testing.T) {
	catalogue, _ := load()
	for _, c := range []struct{ address, state, want string }{
		{"192.0.2.1", "refused", "stopped/stopped: is stopped"}, {"192.0.2.1", "answers", "none"}, {"192.0.2.21", "refused", "none"},
	} {
		all := observe(workerWith(facts.Set{"node.endpoint": catalogue.PathFact(facts.Path{State: c.state})}, outputs{
			"node.units":     unit("kubelet", "active", 8000) + unit("haproxy", "inactive", uptime, "UnitFileState=disabled"),
			"node.processes": "9000.00 1.00\n", "node.serverParts": "",
			"node.loadBalancerConfigs": "haproxy\n", "node.addresses": "2: eth0    inet " + c.address + "/24 scope global eth0",
		}))
		expect(t, all, "haproxy", c.want)
		for _, o := range all {
			if booted := now.Add(-uptime * time.Second); o.Name == "haproxy" && !o.Since.Equal(booted) {
				t.Errorf("it is stopped since %v, and the boot was at %v", o.Since, booted)
			}
		}
	}
}

func TestANodeThatBootsHasItsGrace(t *testing.T) {
	units := "Id=kubelet.service\nLoadState=loaded\nActiveState=activating\nSubState=auto-restart\nNRestarts=3\nUnitFileState=enabled\n"
	expect(t, observe(worker(outputs{"node.units": units, "node.uptime": "40"})), "kubelet", "starting/: keeps crashing")
}

func TestASilentMachine(t *testing.T) {
	m := worker(nil)
	expect(t, observe(Machine{Facts: m.Facts, Now: now, Unreachable: "permission denied"}), "machine", "unknown/: is not being read")
	expect(t, observe(Machine{Facts: m.Facts, Now: now, Silent: true}), "machine", "failing/down: does not answer")

	// Its kubelet reports, so only the way from here is at fault.
	silent := Machine{Facts: m.Facts, Now: now, Silent: true, Node: "w1", Cluster: cluster(t, objects{"cluster.nodes": {node("w1", "True", 8000, 8000)}})}
	expect(t, observe(silent), "machine", "unknown/: is not being read")
}
