//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"
)

func testScanChangesNothing(t *testing.T, lab *lab) {
	lab.awaitNoSessions()
	var before []string
	lab.eventually("the cluster to come to rest", func() bool {
		earlier := before
		before = lab.state()
		return slices.Equal(earlier, before)
	})
	if d := lab.scan(); d.exitStatus != 0 || d.API.Via == "" {
		t.Fatalf("scan did not read everything:\n%s", d)
	}
	lab.awaitNoSessions()
	if changed := difference(before, lab.state()); len(changed) > 0 {
		t.Errorf("scan changed:\n%s", strings.Join(changed, "\n"))
	}

	lab.exec("node2", "touch", "/tmp/left-behind")
	lab.kubectl("label", "namespace", "default", "left=behind")
	changed := strings.Join(difference(before, lab.state()), "\n")
	if !strings.Contains(changed, "/tmp/left-behind") || !strings.Contains(changed, "Namespace") {
		t.Errorf("this test overlooks a new file or a new label; it saw:\n%s", changed)
	}
}

// nodeState lists files, processes, mounts and network settings, less what a login or Kubernetes itself writes.
const nodeState = `
find / /run /dev/shm /var/lib/kubelet -xdev \( -path /var/log -o -path /var/lib/etcd -o -path /var/lib/wtmpdb -o -path /var/lib/lastlog \
	-o -path /var/lib/kubelet/pods -o -path /run/containerd -o -path /run/systemd -o -path /run/user -o -path /run/utmp -o -path /run/sshd \
	-o -path /run/sudo -o -path /run/mount -o -path '/run/motd.dynamic*' \) -prune \
	-o -type d -printf '%p %m %u\n' -o -printf '%p %m %u %s %C@\n'
systemctl list-units --type=service --state=active --plain --no-legend | cut -d' ' -f1
pgrep -lx 'kubelet|containerd|etcd|kube-.*|sshd'
ip -o addr | cut -d'\' -f1; ip route; iptables -S; findmnt -rn -o TARGET`

// state lists what a scan must leave as it is, on every node and in the cluster.
func (l *lab) state() []string {
	l.t.Helper()
	// Leases, events and the Nodes' status change by themselves.
	state := strings.Split(l.sh("node1", `export KUBECONFIG=/etc/kubernetes/admin.conf KUBECACHEDIR=/var/log/kubectl-cache
		kinds=$(kubectl api-resources --verbs=list -o name | grep -vE '^(leases|events|nodes|componentstatuses)\b' | paste -sd,)
		kubectl get -A --no-headers -o custom-columns=:kind,:metadata.namespace,:metadata.name,:metadata.resourceVersion "$kinds" 2>/dev/null | tr -s ' '
		kubectl get nodes --no-headers -o custom-columns=:metadata.name,:metadata.labels,:metadata.annotations,:spec`), "\n")
	for _, node := range l.nodes {
		for line := range strings.Lines(l.sh(node, nodeState)) {
			state = append(state, node+": "+strings.TrimSpace(line))
		}
	}
	slices.Sort(state)
	return state
}

// awaitNoSessions waits until no process that came in through SSH is left on any node.
func (l *lab) awaitNoSessions() {
	l.t.Helper()
	for _, node := range l.nodes {
		l.eventually("kbtui's processes on "+node+" to end", func() bool {
			return l.sh(node, `grep -ls :/user.slice /proc/[0-9]*/cgroup || true; pgrep sshd-session || true
				systemctl list-units --plain --no-legend 'user*@*'`) == ""
		})
	}
}

// difference returns the lines that only one of two sorted lists has.
func difference(before, after []string) []string {
	only := func(sign string, these, others []string) (lines []string) {
		for _, line := range these {
			if _, found := slices.BinarySearch(others, line); !found {
				lines = append(lines, sign+line)
			}
		}
		return lines
	}
	return append(only("- ", before, after), only("+ ", after, before)...)
}
