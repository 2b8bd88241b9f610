package fixes

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kbtui/kbtui/probes"
	"github.com/kbtui/kbtui/ui/internal/demo"
)

func resetsCP3(asLearner bool) func(*demo.Cluster) {
	return func(c *demo.Cluster) {
		c.Node("cp3").KeepEtcdMember(asLearner)
		c.Node("cp3").Sh("systemctl stop kubelet; rm -r /var/lib/etcd/member /etc/kubernetes/manifests/* /etc/kubernetes/*.conf")
		c.Node("cp3").Kill("etcd")
		c.Node("cp3").Kill("kube-apiserver")
		c.API().Delete("Node", "", "cp3")
	}
}

func wipesCP3(c *demo.Cluster) {
	c.Node("cp3").Sh("rm -r /var/lib/etcd/member")
	c.Node("cp3").Kill("etcd")
}

// restartsCP3Empty leaves a member that was wiped, and has begun a new log.
func restartsCP3Empty(c *demo.Cluster) {
	c.Node("cp3").Kill("etcd")
	c.Node("cp3").Log("etcd", "panic: tocommit(1965) is out of range [lastIndex(0)]. Was the raft log corrupted, truncated, or lost?")
}

func corruptsCP3(c *demo.Cluster) {
	c.Node("cp3").Kill("etcd")
	c.Node("cp3").Log("etcd", "panic: freepages: failed to get all reachable pages (page 812: multiple references)")
}

func dropsPeerPort(c *demo.Cluster, ips ...string) {
	c.Node("gateway").Write("/etc/firewall.rules", "drop "+strings.Join(ips, " 2380\ndrop ")+" 2380\n")
}

func (o operator) firstIs(rule string, details ...string) probes.Finding {
	o.t.Helper()
	o.eventually(rule+" comes first", func() bool {
		findings := o.Snapshot().Findings
		return len(findings) > 0 && findings[0].Rule == rule && findings[0].Confidence == probes.Confirmed
	})
	first := o.Snapshot().Findings[0]
	for _, text := range details {
		if !strings.Contains(fmt.Sprint(first.Details), text) {
			o.t.Errorf("the details lack %q: %v", text, first.Details)
		}
	}
	return first
}

func TestEtcdIsAskedOnEachDistribution(t *testing.T) {
	t.Parallel()
	for _, layout := range []string{"", "k3s server", "RKE2 server", "k0s controller"} {
		t.Run(layout, func(t *testing.T) {
			s := start(t, "healthy", func(c *demo.Cluster) {
				if layout != "" {
					c.Install("cp2", demo.Setup{Layout: layout})
				}
			})
			e := s.open().Snapshot().Etcd
			if m := e.On("cp2"); e.Summary != "3 of 3 members are up, and 1 more may fail" || !m.Serves || m.Quota == 0 || len(m.Links) != 2 {
				t.Errorf("%+v", e)
			}
		})
	}
}

func TestMemberOutsideTheInventoryIsMissedByItsPeers(t *testing.T) {
	s := start(t, "healthy", nil)
	s.hosts, s.noAPI = []string{"cp1"}, true
	o := s.open()
	if e := o.Snapshot().Etcd; e.Up != 3 {
		t.Fatalf("%+v", e)
	}
	s.Node("cp3").Kill("etcd")
	o.firstIs("etcd-member-down", "2 of 3 members are up, and no more may fail", "cp3 is reached by no member (refused)")
}

func TestBlockedPeerPortNamesTheMemberAndGoesWithItsCure(t *testing.T) {
	s := start(t, "healthy", func(c *demo.Cluster) { dropsPeerPort(c, "192.168.1.13") })
	o := s.open()
	if f := o.firstIs("etcd-peer-blocked", "cp1 to cp3 (192.168.1.13:2380): timed out"); !slices.Equal(f.Nodes, []string{"cp3"}) {
		t.Errorf("it is on %v", f.Nodes)
	}
	s.Node("gateway").Write("/etc/firewall.rules", "")
	o.eventually("the cluster is healthy", func() bool { return o.Snapshot().Verdict().Health == probes.Healthy })
}

func TestLostQuorumNamesItsLinksAndReplays(t *testing.T) {
	o := start(t, "etcd-quorum-lost", nil).open()
	live := o.firstIs("etcd-quorum-lost", "cp1 to cp2 (192.168.1.12:2380): timed out", "a quorum is 2 of 3")
	if _, err := o.Plan(t.Context(), live.Rule, "", "cp1"); err == nil || !strings.Contains(err.Error(), "merely cut off") {
		t.Errorf("a recovery is offered for members that only a firewall parts: %v", err)
	}
	var bundle bytes.Buffer
	check(t, o.WriteBundle(t.Context(), &bundle))
	replay, err := probes.Open(t.Context(), []string{"-"}, &bundle, probes.Options{})
	check(t, err)
	defer replay.Close()
	got := replay.Settle(t.Context())
	if f := got.Findings[0]; f.ID != live.ID || f.Confidence != live.Confidence || !reflect.DeepEqual(f.Details, live.Details) || got.Etcd.Quorum != probes.QuorumLost {
		t.Errorf("the bundle gives %+v", f)
	}
}

func TestRecoveryIsWrittenAndNothingIsChanged(t *testing.T) {
	s := start(t, "healthy", func(c *demo.Cluster) {
		c.Node("cp1").Kill("etcd")
		c.Node("cp3").Kill("etcd")
	})
	o, before := s.open(), s.state()
	plan := o.plan("etcd-quorum-lost", "", "cp2")
	for _, text := range []string{"cannot come back with their disks: cp1, cp3", "# on cp2", "cp -a /var/lib/etcd $saved", "--force-new-cluster"} {
		if !strings.Contains(preview(plan), text) {
			t.Errorf("the text lacks %q:\n%s", text, preview(plan))
		}
	}
	o.ends(plan, "noted", "")
	s.unchanged("the note", before)
}

// etcdRepairs are the repairs, and what each asks of etcd.
var etcdRepairs = map[string]struct {
	rule, node, confirm string
	cause               func(*demo.Cluster)
	changes             string
}{
	"full":    {"etcd-no-space", "cp1", "cp1", (*demo.Cluster).FillEtcd, "snapshot,compact,defragment cp2,defragment cp3,defragment cp1,disarm"},
	"stale":   {"etcd-stale-member", "cp3", "cp3", resetsCP3(false), "snapshot,remove cp3"},
	"learner": {"etcd-learner-stuck", "cp3", "cp3", resetsCP3(true), "snapshot,remove cp3"},
	"empty":   {"etcd-data-lost", "cp3", "cp3", wipesCP3, "snapshot,remove cp3,add cp3,promote cp3"},
	"new log": {"etcd-data-lost", "cp3", "cp3", restartsCP3Empty, "snapshot,remove cp3,add cp3,promote cp3"},
	"corrupt": {"etcd-data-corrupt", "cp3", "cp3", corruptsCP3, "snapshot,remove cp3,add cp3,promote cp3"},
}

func TestEtcdRepairs(t *testing.T) {
	t.Parallel()
	for name, c := range etcdRepairs {
		t.Run(name, func(t *testing.T) {
			s := start(t, "healthy", c.cause)
			o := s.open()
			o.eventually("the fault is confirmed", func() bool { return o.confirms(c.rule, c.node) })
			plan := o.plan(c.rule, "", c.node)
			untyped := plan
			untyped.Typed = ""
			if o.ends(untyped, "not applied", "name"); plan.Confirm != c.confirm || len(s.EtcdChanges()) > 0 {
				t.Fatalf("it asks for the name %q, and without it did %q", plan.Confirm, s.EtcdChanges())
			}
			o.ends(plan, "fixed", "")
			if got := strings.Join(s.EtcdChanges(), ","); got != c.changes {
				t.Errorf("etcd was asked for %s, want %s", got, c.changes)
			}
			snapshot := "/var/lib/kbtui/backups/" + plan.ID + "/etcd-snapshot.db"
			if info := s.Node("cp1").Files("/var/lib/kbtui")[snapshot]; info == nil || info.Size() == 0 || info.Mode().Perm() != 0o600 {
				t.Errorf("the snapshot is %v", info)
			}
			if kept := s.Node("cp3").Files("/var/lib/etcd")["/var/lib/etcd/member.kbtui-"+plan.ID+"/snap/db"]; (kept != nil) != (name == "corrupt" || name == "new log") {
				t.Errorf("the old data is %v", kept)
			}
			o.eventually("the finding ends", func() bool { return !o.confirms(c.rule, c.node) })
		})
	}
}

func TestEtcdRepairsAreFinishedAfterAnInterruptionAtEachStep(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"full", "stale", "corrupt"} {
		t.Run(name, func(t *testing.T) {
			c := etcdRepairs[name]
			s := start(t, "healthy", c.cause)
			o := s.open()
			first := o.plan(c.rule, "", c.node)
			plan := first
			for _, step := range first.Steps[1:] {
				o.interruptAt(plan, step.Summary)
				plan = o.planRecorded(probes.Finish, first.ID)
			}
			o.ends(plan, "fixed", "")
			if got := strings.Join(s.EtcdChanges(), ","); got != c.changes {
				t.Errorf("etcd was asked for %s, want %s", got, c.changes)
			}
		})
	}
}

func TestEtcdRepairsRefuseToCostTheQuorum(t *testing.T) {
	t.Parallel()
	for name, c := range etcdRepairs {
		if name == "learner" {
			continue // it has no vote
		}
		t.Run(name, func(t *testing.T) {
			s := start(t, "healthy", c.cause)
			o := s.open()
			plan := o.plan(c.rule, "", c.node)
			s.Node("cp2").Kill("etcd")
			if o.ends(plan, "not applied", "quorum"); len(s.EtcdChanges()) > 0 {
				t.Errorf("etcd was asked for %q", s.EtcdChanges())
			}
		})
	}
}

func TestMemberThatMayRunIsNeverRemoved(t *testing.T) {
	s := start(t, "healthy", func(c *demo.Cluster) { dropsPeerPort(c, "192.168.1.13") })
	s.hosts = []string{"cp1", "cp2"}
	s.addRule(`{version: 1, id: eager, title: a member is missing, stage: control-plane, severity: warning, why: w, advice: a,
  when: "node.name == 'cp1'", checks: [{claim: c, holds: "cluster.etcd.up == 2"}],
  fixes: [{id: remove, title: t, risk: r, unverifiable: u,
    steps: [{etcd: {repair: remove-member, member: "{{ cluster.etcd.members.filter(m, m.name == 'cp3')[0].id }}"}}]}]}`)
	if _, err := s.open().Plan(t.Context(), "eager", "", "cp1"); err == nil || !strings.Contains(err.Error(), "may only be cut off") {
		t.Errorf("got %v", err)
	}
}

func TestNoRepairWithoutRoomForTheSnapshot(t *testing.T) {
	s := start(t, "healthy", (*demo.Cluster).FillEtcd)
	o := s.open()
	plan := o.plan("etcd-no-space", "", "cp1")
	s.Node("cp1").FillDisk("/var/lib")
	if o.ends(plan, "not applied", "free"); slices.Contains(s.EtcdChanges(), "compact") {
		t.Errorf("etcd was asked for %q", s.EtcdChanges())
	}
}

func TestWithoutItsKeyAMemberIsAskedOnlyForItsMetrics(t *testing.T) {
	s := start(t, "healthy", func(c *demo.Cluster) {
		c.Node("cp1").Install("head", func(args []string) (string, error) {
			if slices.Contains(args, "65536") {
				t.Error("a certificate or a key was read")
			}
			return "", errors.ErrUnsupported
		})
	})
	s.options.NoEtcdKey = true
	if e := s.open().Snapshot().Etcd; e.Up != 3 || e.Listed {
		t.Errorf("%+v", e)
	}
}

// interruptAt ends a task as it begins the step whose summary starts so.
func (o operator) interruptAt(plan probes.Plan, step string) {
	o.t.Helper()
	ctx, interrupt := context.WithTimeout(o.t.Context(), time.Minute)
	defer interrupt()
	result := o.Apply(ctx, []probes.Plan{plan}, func(line string) {
		if strings.HasPrefix(line, step) {
			interrupt()
		}
	})[0]
	if result.Outcome != probes.OutcomeUnknown {
		o.t.Fatalf("an interruption at %q gave %s: %s", step, result.Outcome, result.Reason)
	}
}

func TestRebuildIsUndoneOnlyBeforeTheRemoval(t *testing.T) {
	s := start(t, "healthy", corruptsCP3)
	o, manifest := s.open(), s.Node("cp3").Read(etcdManifest)
	s.Node("cp3").Write("/var/lib/kubelet/pods/1/containers/etcd", "") // the kubelet is slow to end the pod
	plan := o.plan("etcd-data-corrupt", "", "cp3")
	o.interruptAt(plan, "waiting for the kubelet")
	o.Apply(t.Context(), []probes.Plan{o.planRecorded(probes.Undo, plan.ID)}, func(string) {})
	if got := s.Node("cp3").Read(etcdManifest); got != manifest {
		t.Fatalf("after the undo, the manifest is\n%s", got)
	}
}

func TestRebuildThatHasRemovedItsMemberCanOnlyBeFinished(t *testing.T) {
	s := start(t, "healthy", corruptsCP3)
	o := s.open()
	plan := o.plan("etcd-data-corrupt", "", "cp3")
	o.interruptAt(plan, "move the member's data")
	o.cannotPlan(probes.Undo, plan.ID, "journal finish")

	s.Node("cp3").AddUnit("etcd")
	s.Node("cp3").Sh("systemctl start etcd")
	o.ends(o.planRecorded(probes.Finish, plan.ID), "outcome unknown", "started again")
	if s.Node("cp3").Files("/var/lib/etcd")["/var/lib/etcd/member/snap/db"] == nil {
		t.Error("the data was moved from under a running etcd")
	}
}

func TestMemberIsNotRebuiltFromOthersThatDisagree(t *testing.T) {
	s := start(t, "healthy", func(c *demo.Cluster) { c.Node("cp1").Write("/var/lib/etcd/member/snap/db", "damaged") })
	s.addRule(`{version: 1, id: blamed, title: a member is blamed, stage: control-plane, severity: warning, why: w, advice: a,
  when: "node.name == 'cp3'", checks: [{claim: c, holds: "true"}],
  fixes: [{id: rebuild, title: t, risk: r, unverifiable: u, steps: [{etcd: {repair: rebuild-member, manifest: ` + etcdManifest + `}}]}]}`)
	if _, err := s.open().Plan(t.Context(), "blamed", "", "cp3"); err == nil || !strings.Contains(err.Error(), "may not be the damaged one") {
		t.Errorf("got %v", err)
	}
}

func TestRebuildRestartsAKubeletThatKeepsThePod(t *testing.T) {
	s := start(t, "healthy", corruptsCP3)
	restarts := 0
	s.Node("cp3").Write("/var/lib/kubelet/pods/1/containers/etcd", "")
	s.Node("cp3").Install("systemctl", func(args []string) (string, error) {
		if slices.Contains(args, "restart") && slices.Contains(args, "kubelet") {
			restarts++
		}
		return "", errors.ErrUnsupported
	})
	o := s.open()
	if o.ends(o.plan("etcd-data-corrupt", "", "cp3"), "fixed", ""); restarts != 1 {
		t.Errorf("the kubelet was restarted %d times", restarts)
	}
}

func TestAMemberThatIsJoiningHasLostNoData(t *testing.T) {
	s := start(t, "healthy", func(c *demo.Cluster) {
		wipesCP3(c)
		kubeadmRuns(c.Node("cp3"))
	})
	o := s.open()
	if plan, err := o.Plan(t.Context(), "etcd-data-lost", "", "cp3"); err == nil {
		t.Errorf("while kubeadm runs, there is a fix:\n%s", preview(plan))
	}
	s.Node("cp3").Kill("kubeadm")
	o.eventually("the fault is confirmed", func() bool { return o.confirms("etcd-data-lost", "cp3") })
}
