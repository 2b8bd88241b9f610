//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"
)

// An incident is a fault of the cluster of "lab.sh ha", and what the first finding must say of it.
type incident struct {
	// fault holds the arguments of faults.sh.
	fault string
	// nodes are those that may be blamed. With none, any may be, or the cluster as a whole.
	nodes string
	// component is the one that fails, if any does.
	component string
	// rule is the specific rule that knows the fault. With none, any rule that names the component will do.
	rule string
	// line is a piece of the deciding line, if one is logged.
	line string
}

const controlPlanes = "node1 node2 node3"

var incidents = []incident{
	{"kubelet-masked node4", "node4", "kubelet", "kubelet-down", ""},
	{"removed-kubeadm-flag node4", "node4", "kubelet", "kubelet-flag-removed", "unknown flag: --container-runtime"},
	{"kubelet-pre-start node4", "node4", "kubelet", "", "fetch-node-labels: command not found"},
	{"kubelet-condition node4", "node4", "kubelet", "", "ConditionPathExists=/etc/site/provisioned"},
	{"runtime-stopped node4", "node4", "containerd", "runtime-down", ""},
	{"runtime-mount node4", "node4", "var-lib-containerd.mount", "", "by-label/containerd"},
	{"ip-forward node4", "node4", "", "ip-forward-disabled", ""},
	{"cgroupfs node4", "node4", "", "cgroup-driver-mismatch", ""},
	{"balancer-stopped", "node4", "haproxy", "", ""},
	{"node-deleted node4", "node4", "", "node-not-registered", ""},
	{"cni-binary-missing node4", "node4", "", "cni-binary-missing", `failed to find plugin "bridge"`},
	{"dead-webhook node4", "node4 " + wholeCluster, "kube-proxy", "admission-webhook-down", "validate.policy.lab.test"},
	{"bad-corefile", "", "coredns", "coredns-config-invalid", "Unknown directive 'foward'"},
	{"kube-proxy-config", "", "kube-proxy", "", "ProxyMode: Invalid value"},
	{"kube-proxy-deleted", "", "kube-proxy", "", ""},
	{"scheduler-flag", controlPlanes, "kube-scheduler", "controller-start-failed", "unknown flag: --port"},
	{"scheduler-refused", controlPlanes + " " + wholeCluster, "kube-scheduler", "", "is forbidden"},
	{"scheduler-manifest-moved node2", "node2", "kube-scheduler", "", ""},
	{"manifest-typo node2", "node2", "kube-apiserver", "static-pod-manifest-invalid", "couldn't parse as pod"},
	{"manifest-backup node3", "node3", "kube-apiserver", "", ""},
	{"etcd-client-expired node2", "node2", "kube-apiserver", "certificate-expired", "context deadline exceeded"},
	{"sa-key-missing node3", "node3", "kube-apiserver", "pki-files-missing", "sa.key: no such file"},
	{"upgrade-image-missing node2", "node2", "kube-apiserver", "image-registry-unreachable", "kube-apiserver:v1.34.4"},
	{"etcd-manifest-moved node3", "node3", "etcd", "", ""},
	{"address-changed node3", "node3", "etcd", "advertise-address-wrong", "cannot assign requested address"},
	{"runtime-memory-limit node4", "node4", "containerd", "", "fatal error"},
	{"kubelet-truncated node4", "node4", "kubelet", "", "SEGV"},
	{"balancer-typo", "node4", "haproxy", "", "balance only supports"},
	{"coredns-unschedulable", "", "coredns", "", "didn't match Pod's node affinity"},
	{"kube-proxy-unselected", "", "kube-proxy", "", ""},
	{"controllers-bad-duration node2", "node2", "kube-controller-manager", "", "missing unit in duration"},
	{"etcd-timing node3", "node3", "etcd", "", "should be at least as 5 times"},
	{"audit-policy node2", "node2", "kube-apiserver", "", "Unsupported value"},
	{"scheduler-wrong-port node3", "node3", "kube-scheduler", "", ":6444"},
	{"static-pod-path node2", "node2", "etcd", "", ""},
	{"powered-off node3", "node3", "machine", "", ""},
	{"powered-off node2 node3", "node2 node3", "machine", "", ""},
}

// wholeCluster, among an incident's nodes, accepts a finding that names no node.
const wholeCluster = "cluster"

const (
	// toShow is the time from a fault to its finding. A kubelet whose API server hangs may take two minutes to start an edited pod.
	toShow = 150 * time.Second
	// toGo is the time from a whole cluster to a console with no alarm, with some slack for a busy machine.
	toGo = 40 * time.Second
	// toScan is how long scans are repeated once the console has had its turn. A rule knows the first crash, and a crash loop takes three.
	toScan = 60 * time.Second
)

// TestIncidents causes and cures every incident under one console. The general rules alone, and real support archives, must find them too.
func TestIncidents(t *testing.T) {
	var console openConsole
	cluster := shared(t, threeControlPlanes, 4, func(cluster *lab) {
		cluster.script("lab.sh", "ha", "1")
		console = cluster.openConsole()
		for _, node := range []string{"node2", "node3"} {
			cluster.staysQuiet(console, "lab.sh", "join-control-plane", node)
		}
		cluster.staysQuiet(console, "lab.sh", "settle")
	})
	if console.Terminal == nil {
		cluster.settle()
		console = cluster.openConsole()
	}

	// step stops the test at a cluster that is no longer whole, since later steps would say nothing.
	step := func(name string, test func(lab *lab)) {
		whole := true
		cluster.run(name, func(_ *testing.T, lab *lab) {
			whole = false
			test(lab)
			whole = true
		})
		if !whole {
			t.FailNow()
		}
	}
	for _, harmless := range []string{"rolling-restart", "half-written-manifest node3"} {
		step(harmless, func(lab *lab) {
			lab.staysQuiet(console, "faults.sh", strings.Fields("cause "+harmless)...)
			lab.staysQuiet(console, "lab.sh", "settle")
		})
	}

	step("archives before", (*lab).archivesAreQuiet)

	general := cluster.withoutSpecificRules()
	var tried int
	var missed []string
	for _, in := range incidents {
		step(in.fault, func(lab *lab) {
			lab.with(strings.Fields(in.fault), func() {
				caused := time.Now()
				lab.awaitConsole(console, "first", toShow, in.isFirst)
				if in.component != "" {
					tried++
					if !lab.generalRulesName(in, general) {
						missed = append(missed, in.fault)
					}
				}
				lab.archiveNames(in, caused)
			})
			lab.settle()
			lab.awaitConsole(console, "gone", toGo, in.isGone)
		})
	}
	step("archives after", (*lab).archivesAreQuiet)
	t.Logf("the general rules alone named %d of %d", tried-len(missed), tried)
	if len(missed)*10 > tried {
		t.Errorf("the general rules missed more than a tenth: %q", missed)
	}
}

func (l *lab) settle() {
	l.t.Helper()
	l.script("lab.sh", "settle")
}

// generalRulesName reports whether a scan with these flags puts the component first, with its deciding line.
func (l *lab) generalRulesName(in incident, flags []string) bool {
	l.t.Helper()
	in.rule = ""
	for began := time.Now(); ; time.Sleep(time.Second) {
		d := l.scan(flags...)
		if in.isFirst(d) && in.isQuoted(d.Findings[0]) {
			l.t.Logf("general rules: %s", d.Findings[0].Rule)
			return true
		}
		if time.Since(began) > toScan {
			l.t.Logf("general rules: MISSED %s on %q, saying %q:\n%s", in.component, in.nodes, in.line, d)
			return false
		}
	}
}

func (in incident) isFirst(d diagnosis) bool {
	return len(d.Findings) > 0 && d.Findings[0].alarms() && in.isNamed(d.Findings[0]) && in.isPlaced(d.Findings[0])
}

func (in incident) isGone(d diagnosis) bool {
	return !d.alarms() && !slices.ContainsFunc(d.Findings, func(f finding) bool { return f.Status == "active" && in.isNamed(f) })
}

func (in incident) isNamed(f finding) bool {
	if in.rule != "" {
		return f.Rule == in.rule
	}
	return slices.Contains(f.Subjects, "component "+in.component)
}

func (in incident) isPlaced(f finding) bool {
	allowed, blamed := strings.Fields(in.nodes), f.Nodes
	if len(blamed) == 0 {
		blamed = []string{wholeCluster}
	}
	return len(allowed) == 0 || !slices.ContainsFunc(blamed, func(node string) bool { return !slices.Contains(allowed, node) })
}

func (in incident) isQuoted(f finding) bool {
	return in.line == "" || len(f.Evidence) > 0 && strings.Contains(f.Evidence[0].Text, in.line)
}
