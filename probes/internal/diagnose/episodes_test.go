package diagnose

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kbtui/kbtui/probes/internal/health"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

// is returns a unit or a static pod that has been in a state since some seconds after the start.
func (b *bench) is(id string, state health.State, trouble rules.Trouble, seconds int) health.Observation {
	i := slices.IndexFunc(b.set.Layout.Components, func(c *rules.Component) bool { return c.ID == id })
	c := b.set.Layout.Components[i]
	o := health.Observation{
		Component:  health.Component{Name: id, Stage: c.Stage, State: state, Reason: string(trouble), Since: stamp(seconds)},
		Definition: c, Trouble: trouble, From: stamp(seconds),
	}
	switch c.Kind {
	case rules.UnitKind:
		o.Unit = id + ".service"
	case rules.StaticPodKind, rules.AddOnKind:
		o.Namespace = "kube-system"
	}
	return o
}

// see measures a node's components, some seconds after the start.
func (b *bench) see(node string, seconds int, components ...health.Observation) *bench {
	n := b.measure(node, nil).node(node)
	n.Components, n.Measured, n.Now, n.Present = components, stamp(seconds), stamp(seconds), stamp(seconds)
	return b
}

// expectActive diagnoses, remembers the episodes, and compares the active findings: "id confidence nodes<causes".
func (b *bench) expectActive(t *testing.T, want ...string) []Finding {
	t.Helper()
	d := b.diagnose()
	for i, n := range b.nodes {
		b.nodes[i].History = d.Histories[n.Name]
	}
	var got []string
	for _, f := range d.Findings {
		if f.Status == Active {
			got = append(got, strings.TrimSuffix(f.ID+" "+string(f.Confidence)+" "+strings.Join(f.Nodes, ",")+"<"+strings.Join(f.ExplainedBy, ","), "<"))
		}
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	return d.Findings
}

const schedulerLog = "pod/kube-system/kube-scheduler-cp1/kube-scheduler"

func TestTheRootHasNoBrokenDependency(t *testing.T) {
	b := newBench(t, nil)
	b.see("cp1", 100, b.is("kube-scheduler", health.Failing, rules.Crashing, 50), b.is("kube-apiserver", health.Failing, rules.Crashing, 40),
		b.is("etcd", health.Absent, rules.Missing, 30))
	b.see("cp2", 100, b.is("kube-apiserver", health.Healthy, "", 0))
	b.expectActive(t, "component-missing/etcd confirmed cp1", "component-crashing/kube-apiserver confirmed cp1<component-missing",
		"component-crashing/kube-scheduler confirmed cp1<component-crashing,component-missing")
}

func TestNoDependencyMovesAManifest(t *testing.T) {
	b := newBench(t, nil)
	b.see("cp1", 100, b.is("kube-apiserver", health.Failing, rules.Crashing, 40), b.is("kube-scheduler", health.Absent, rules.Missing, 30))
	b.expectActive(t, "component-missing/kube-scheduler confirmed cp1", "component-crashing/kube-apiserver confirmed cp1")
}

func TestAnEpisodeOutlastsOneGoodStartAndEndsForGood(t *testing.T) {
	b := newBench(t, nil)
	const crashing = "component-crashing/kube-scheduler confirmed cp1"
	b.log("cp1", schedulerLog, pod(41, `E0603 09:00:41.000000 1 run.go:72] "command failed" err="no such profile"`))
	b.see("cp1", 50, b.is("kube-scheduler", health.Failing, rules.Crashing, 40))
	f := b.expectActive(t, crashing)[0]
	if !strings.Contains(f.Evidence[0].Text, "no such profile") || !f.Since.Equal(stamp(40)) || !slices.Contains(f.Subjects, "component kube-scheduler") {
		t.Errorf("got %+v", f)
	}

	b.see("cp1", 900, b.is("kube-scheduler", health.Starting, "", 898)).expectActive(t, crashing)

	f = b.see("cp1", 930, b.is("kube-scheduler", health.Healthy, "", 898)).expectActive(t)[0]
	if f.Status != Resolved || f.Ended != "kube-scheduler is healthy" || !f.Since.Equal(stamp(40)) {
		t.Errorf("got %+v", f)
	}
	b.see("cp1", 990, b.is("kube-scheduler", health.Starting, "", 988)).expectActive(t)

	f = b.see("cp1", 2000, b.is("kube-scheduler", health.Failing, rules.Crashing, 1990)).expectActive(t, crashing)[0]
	if !f.Since.Equal(stamp(1990)) || len(f.Evidence) > 0 {
		t.Errorf("the new episode has the old one's time or line: %+v", f)
	}
}

func TestARulesFindingFollowsItsComponent(t *testing.T) {
	b := newBench(t, map[string]string{"no-profile": "match: [{decisive: no such profile, quiet: 5m}]"})
	both := []string{"no-profile likely cp1", "component-crashing/kube-scheduler confirmed cp1<no-profile"}
	fail := func(seconds int) {
		b.log("cp1", schedulerLog, pod(seconds, `E0603 09:00:41.000000 1 run.go:72] "command failed" err="no such profile"`))
		b.see("cp1", seconds+9, b.is("kube-scheduler", health.Failing, rules.Crashing, seconds-1)).expectActive(t, both...)
	}
	fail(41)
	b.see("cp1", 900, b.is("kube-scheduler", health.Failing, rules.Crashing, 40)).expectActive(t, both...)

	// It is cured long before its lines' own time is up.
	fail(1000)
	b.see("cp1", 1040, b.is("kube-scheduler", health.Healthy, "", 1012)).expectActive(t)

	// The node is lost, and with it all that showed the cure.
	n := b.see("cp1", 1060).node("cp1")
	n.Measured, n.Now = time.Time{}, time.Time{}
	b.expectActive(t)

	fail(1100)
}

func TestAnUndatedTroubleMustLast(t *testing.T) {
	b := newBench(t, nil)
	o := b.is("kube-apiserver", health.Failing, rules.Unhealthy, 0)
	o.Since, o.Doubtful = time.Time{}, true
	b.see("cp1", 100, o).expectActive(t, "component-unhealthy/kube-apiserver possible cp1")
	b.see("cp1", 110, o).expectActive(t, "component-unhealthy/kube-apiserver possible cp1")
	b.see("cp1", 120, o).expectActive(t, "component-unhealthy/kube-apiserver confirmed cp1")
}

func TestErrorsFromBeforeAJoinDateNoLaterTrouble(t *testing.T) {
	for registered, want := range map[int]string{60: "confirmed", 85: "possible"} {
		b := newBench(t, nil)
		o := b.is("endpoint", health.Failing, rules.Unhealthy, 0)
		o.Since, o.Doubtful, o.Address = time.Time{}, true, "192.0.2.1:6443"
		for second := 60; second <= 85; second += 5 {
			if second == registered {
				b.log("w1", "journal", at(second, `kubelet[9]: I0603 09:01:00.000000 9 kubelet_node_status.go:78] "Successfully registered node" node="w1"`))
			} else {
				b.log("w1", "journal", at(second, `kubelet[9]: E0603 09:01:00.000000 9 event.go:368] "Unable to write event" err="192.0.2.1:6443: use of closed network connection"`))
			}
		}
		b.see("w1", 100, o).expectActive(t, "component-unhealthy/endpoint "+want+" w1")
	}
}

func TestADismissalLastsForItsEpisode(t *testing.T) {
	b := newBench(t, nil)
	const missing, crashing = "component-missing/etcd confirmed cp1", "component-crashing/kube-apiserver confirmed cp1"
	broken := []health.Observation{b.is("etcd", health.Absent, rules.Missing, 30), b.is("kube-apiserver", health.Failing, rules.Crashing, 40)}
	b.see("cp1", 100, broken...).expectActive(t, missing, crashing+"<component-missing")
	b.node("cp1").History.Dismissed = []Dismissal{{ID: "component-missing/etcd", Sure: true}}
	if f := b.expectActive(t, crashing, missing); f[0].Dismissed || !f[1].Dismissed {
		t.Errorf("got %+v", f)
	}
	b.see("cp1", 200, b.is("etcd", health.Healthy, "", 150), b.is("kube-apiserver", health.Healthy, "", 160)).expectActive(t)
	b.see("cp1", 300, broken...).expectActive(t, missing, crashing+"<component-missing")
}

func TestARestartOfAControlPlaneExcusesItsSymptomsForAWhile(t *testing.T) {
	b := newBench(t, nil)
	endpoint := b.is("endpoint", health.Failing, rules.Unhealthy, 100)
	b.see("cp1", 110, b.is("kube-apiserver", health.Starting, "", 100)).see("w1", 110, endpoint)
	b.expectActive(t, "component-unhealthy/endpoint possible w1")
	b.see("cp1", 230, b.is("kube-apiserver", health.Starting, "", 100)).see("w1", 230, endpoint)
	b.expectActive(t, "component-unhealthy/endpoint confirmed w1")
	// What is known is not doubted again.
	b.see("cp1", 240, b.is("kube-apiserver", health.Starting, "", 239)).expectActive(t, "component-unhealthy/endpoint confirmed w1")
}

func TestALoadBalancerThatRestartsIsNotTakenForAWrongPort(t *testing.T) {
	b := newBench(t, map[string]string{"wrong-port": "stage: endpoint\nwhen: 'true'\nchecks: [{claim: it refuses, holds: 'true'}]"})
	balancer := b.is("load-balancer", health.Starting, "", 100)
	b.see("lb", 102, balancer).expectActive(t, "wrong-port possible lb")
	b.see("lb", 104, b.is("load-balancer", health.Healthy, "", 103)).expectActive(t, "wrong-port confirmed lb")
	// A node that is being provisioned excuses it for much longer.
	b.fresh().see("lb", 130, balancer).expectActive(t, "wrong-port confirmed lb")
}

func TestEtcdReachesItsPeerAgainOnceItStopsComplaining(t *testing.T) {
	var lines []string
	for seconds := 0; seconds <= 120; seconds += 5 {
		lines = append(lines, at(seconds, `etcd[9]: {"level":"warn","msg":"prober detected unhealthy status","error":"dial tcp 192.0.2.3:2380: connect: connection refused"}`))
	}
	for end, want := range map[int][]string{125: {"etcd-quorum-lost likely cp1"}, 160: nil} {
		newBench(t, nil).log("cp1", "journal", lines...).log("cp1", "journal", at(end, "etcd[9]: finished scheduled compaction")).expectActive(t, want...)
	}
}

func TestLinesDoNotOutweighACrashLoopThatIsExcused(t *testing.T) {
	const exited = "systemd[1]: kubelet.service: Main process exited, code=exited, status=1/FAILURE"
	for excused, want := range map[rules.Trouble]string{"": "likely", rules.Crashing: "possible"} {
		b := newBench(t, nil).log("w1", "journal", at(0, exited), at(30, exited), at(60, exited), at(71, exited))
		kubelet := b.is("kubelet", health.Starting, "", 71)
		kubelet.Excused = excused
		b.see("w1", 75, kubelet).expectActive(t, "component-crashing/kubelet "+want+" w1")
	}
}

func TestHalfALogProvesNothing(t *testing.T) {
	b := newBench(t, map[string]string{"no-profile": "match: [{decisive: no such profile}]"})
	b.log("w1", "journal", at(1, "kubelet[7]: no such profile")).see("w1", 5).node("w1").HalfRead = true
	b.expectActive(t, "no-profile possible w1")
	b.node("w1").HalfRead = false
	b.expectActive(t, "no-profile likely w1")
}

func TestTwoRestartsByHandAreNoCrashLoop(t *testing.T) {
	const exited = "systemd[1]: kubelet.service: Main process exited, code=exited, status=1/FAILURE"
	for restarts, want := range map[int][]string{0: nil, 2: {"component-crashing/kubelet likely w1"}} {
		b := newBench(t, nil).log("w1", "journal", at(0, exited), at(1, "kubelet[7]: starting"), at(60, exited), at(61, "kubelet[8]: starting"))
		kubelet := b.is("kubelet", health.Healthy, "", 61)
		kubelet.Restarts = restarts
		b.see("w1", 88, kubelet).expectActive(t, want...)
	}
}

func TestARefusalWaitsForTheAPIServerToStart(t *testing.T) {
	var lines []string
	for seconds := 0; seconds <= 80; seconds += 10 {
		lines = append(lines, at(seconds, "kube-scheduler[9]: error retrieving resource lock kube-system/kube-scheduler: EOF"))
	}
	for state, want := range map[health.State]string{health.Healthy: "likely", health.Starting: "possible"} {
		b := newBench(t, nil).log("cp1", schedulerLog, lines...)
		b.see("cp1", 85, b.is("kube-scheduler", health.Healthy, "", -900), b.is("kube-apiserver", state, "", -900))
		b.expectActive(t, "component-refused/kube-scheduler "+want+" cp1")
	}
}

func TestACuredFaultExplainsNoLaterTroubleThatNothingDates(t *testing.T) {
	b := newBench(t, nil).log("cp1", schedulerLog, at(10, "kube-scheduler[9]: Error: unknown flag: --port"))
	b.see("cp1", 20, b.is("kube-scheduler", health.Failing, rules.Crashing, 9))
	b.expectActive(t, "controller-start-failed likely cp1", "component-crashing/kube-scheduler confirmed cp1<controller-start-failed")
	b.see("cp1", 200, b.is("kube-scheduler", health.Healthy, "", 100)).expectActive(t)
	undated := b.is("kube-scheduler", health.Failing, rules.Crashing, 900)
	undated.From = time.Time{}
	b.see("cp1", 910, undated).expectActive(t, "component-crashing/kube-scheduler confirmed cp1")
}

func TestALastingRefusalBearsOutWhatItNeeds(t *testing.T) {
	var lines []string
	for seconds := 0; seconds <= 80; seconds += 10 {
		lines = append(lines, at(seconds, "kube-scheduler[9]: error retrieving resource lock kube-system/kube-scheduler: EOF"))
	}
	for state, want := range map[health.State]string{health.Failing: "component-crashing/etcd likely", health.Starting: "component-unhealthy/kube-apiserver possible"} {
		b := newBench(t, nil).log("cp1", schedulerLog, lines...)
		server, etcd := b.is("kube-apiserver", health.Failing, rules.Unhealthy, 0), b.is("etcd", state, rules.Crashing, 80)
		server.Doubtful, etcd.Doubtful = true, true
		b.see("cp1", 85, b.is("kube-scheduler", health.Healthy, "", -900), server, etcd)
		if first := b.diagnose().Findings[0]; first.ID+" "+string(first.Confidence) != want {
			t.Errorf("with etcd %s, the first finding is %s %s, want %s", state, first.ID, first.Confidence, want)
		}
	}
}
