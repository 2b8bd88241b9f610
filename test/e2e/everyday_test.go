//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

// An everyday fault is one of faults.sh, with the rule whose first fix cures it.
type everyday struct {
	fault, rule string
	// cured, if set, is a script that succeeds on the node once the fix has worked.
	cured string
	// staysCured says that the fault does not come back with the undo.
	staysCured bool
}

// Each worker takes its faults one after another, beside the other workers.
func TestEverydayFixesOnWorkers(t *testing.T) {
	const enabled = "systemctl is-enabled kubelet; systemctl is-enabled containerd"
	const startsAPod = `manifest=/etc/kubernetes/manifests/trial.yaml
		image=$(sed -n 's/ *sandbox_image = //p' /etc/containerd/config.toml)
		printf '%s\n' 'apiVersion: v1' 'kind: Pod' 'metadata: {name: trial}' "spec: {hostNetwork: true, containers: [{name: c, image: $image}]}" >$manifest
		until ls /var/log/pods/default_trial*/c/0.log 2>/dev/null; do sleep 1; done
		rm $manifest`
	workers := [][]everyday{{
		{fault: "cgroupfs", rule: "cgroup-driver-mismatch", cured: "containerd config dump | grep 'SystemdCgroup = true'"},
		{fault: "kubelet-stopped", rule: "kubelet-down", cured: enabled},
		{fault: "runtime-stopped", rule: "runtime-down", cured: enabled},
	}, {
		{fault: "removed-flag", rule: "kubelet-flag-removed", cured: "pgrep -f '^/usr/bin/kubelet .* --v=1$'"},
		{fault: "resolv-conf", rule: "resolv-conf-missing", cured: startsAPod},
		{fault: "removed-gate", rule: "kubelet-flag-removed"},
		{fault: "cpu-policy", rule: "kubelet-checkpoint-stale", cured: "grep static /var/lib/kubelet/cpu_manager_state"},
	}, {
		{fault: "serving-csr", rule: "csr-pending", cured: "until test -e /var/lib/kubelet/pki/kubelet-server-current.pem; do sleep 1; done", staysCured: true},
		{fault: "cri-disabled", rule: "cri-plugin-disabled", cured: "grep -q aufs /etc/containerd/config.toml"},
		{fault: "proxy", rule: "api-behind-proxy"},
	}, {
		{fault: "old-bridge", rule: "cni-bridge-conflict", staysCured: true}, // no pod waits any more
		{fault: "dns-loop", rule: "coredns-loop", staysCured: true},          // the new pods keep their name servers
		{fault: "ip-forward", rule: "ip-forward-disabled", cured: "cat /etc/sysctl.d/*.conf | grep ip_forward | tail -n 1 | grep =1"},
	}}
	cluster := boot(t, 1+len(workers))
	cluster.init()
	admin := cluster.kubeconfig("node1", "cat /etc/kubernetes/admin.conf")
	var running sync.WaitGroup
	for i, faults := range workers {
		node := "node" + strconv.Itoa(i+2)
		running.Go(func() {
			cluster.run(node, func(_ *testing.T, lab *lab) {
				lab.script("lab.sh", "join", node)
				for _, e := range faults {
					lab.run(e.fault, e.roundTrip(node, "--kubeconfig", admin))
				}
			})
		})
	}
	running.Wait()
}

func TestEverydayFixesOnAControlPlane(t *testing.T) {
	cluster := boot(t, 1)
	cluster.cause("vip-deadlock")
	cluster.cure("vip-deadlock")
	cluster.eventually("the network to be installed", func() bool { return cluster.sh("node1", "ls /etc/cni/net.d") != "" })
	for _, e := range []everyday{
		{fault: "vip-interface", rule: "kube-vip-wrong-interface"},
		{fault: "expired-certs", rule: "certificate-expired", cured: "kubectl --kubeconfig /etc/kubernetes/kubelet.conf get node node1"},
	} {
		cluster.run(e.fault, e.roundTrip("node1"))
	}
}

// roundTrip breaks the node, fixes it, undoes the fix, and finds the node as it was. kbtui is told of
// that node alone, and gets more flags.
func (e everyday) roundTrip(node string, more ...string) func(*testing.T, *lab) {
	return func(t *testing.T, lab *lab) {
		dir := t.TempDir()
		inventory := filepath.Join(dir, "hosts")
		if err := os.WriteFile(inventory, []byte(node+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		flags := append([]string{"-i", inventory}, more...)
		lab = lab.only()
		change := func(args ...string) {
			t.Helper()
			cmd := lab.kbtui(slices.Concat(args, flags, []string{"--yes", "--node", node})...)
			cmd.Env = append(cmd.Env, "XDG_STATE_HOME="+dir)
			out, err := cmd.CombinedOutput()
			if t.Logf("%s", out); err != nil {
				t.Fatalf("kbtui %s: %v", args[0], err)
			}
		}
		confirmed := func(d diagnosis) bool {
			return slices.ContainsFunc(d.Findings, func(f finding) bool {
				return f.Rule == e.rule && f.Status == "active" && f.Confidence == "confirmed" && slices.Contains(f.Nodes, node)
			})
		}
		lab.with([]string{e.fault, node}, func() {
			lab.scanUntil(e.rule+" confirmed", confirmed, flags...)
			before := lab.settingsOf(node)
			change("fix", e.rule)
			if e.cured != "" {
				lab.exec(node, "timeout", "60", "bash", "-ec", e.cured)
			}
			if d := lab.scan(flags...); confirmed(d) {
				t.Errorf("the fix is verified, and its fault is still confirmed:\n%s", d)
			}
			change("undo")
			if after := lab.settingsOf(node); after != before {
				t.Errorf("the fix and its undo changed %s:\n%s", node, udiff.Unified("before", "after", before, after))
			}
			if !e.staysCured {
				lab.scanUntil(e.rule+" back", confirmed, flags...)
			}
		})
	}
}

// settingsOf describes all that an everyday fix may change on a node.
func (l *lab) settingsOf(node string) string {
	l.t.Helper()
	return l.sh(node, strings.Join([]string{
		`shopt -s nullglob; files=(/etc /var/lib/kubelet/{*.yaml,*.env,*_manager_state,pki/kubelet-client*})`,
		`find "${files[@]}" -printf '%p %M %u:%g %l\n' | sort`,
		`find "${files[@]}" -type f -exec cksum {} + | sort -k 3`,
		// The lab's own pod network appears whenever a pod lands on the node.
		`ip -4 -o addr show cni0 2>/dev/null | awk '$4 !~ /^10.244/ {print $4}'`,
		`cat /proc/sys/net/ipv4/ip_forward`,
	}, "\n")) + "\n"
}
