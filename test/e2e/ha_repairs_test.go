//go:build e2e

package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

const etcdctl = "etcdctl --cacert /etc/kubernetes/pki/etcd/ca.crt --cert /etc/kubernetes/pki/etcd/server.crt --key /etc/kubernetes/pki/etcd/server.key "

// keepWriting has node1 write keys until the result is called, which checks that etcd still has each one that it acknowledged.
func (l *lab) keepWriting() (noneLost func()) {
	l.sh("node1", `: >/root/acknowledged; systemd-run -q --collect --unit writer sh -c 'while sleep 0.2; do key=/written/$(date +%%s%%N); `+
		etcdctl+`--command-timeout 2s put $key x >/dev/null 2>&1 && echo $key >>/root/acknowledged; done'`)
	stop := func() { l.sh("node1", "systemctl stop writer 2>/dev/null || true") }
	l.t.Cleanup(stop)
	return func() {
		l.t.Helper()
		l.eventually("an acknowledged write", func() bool { return l.sh("node1", "head -n 1 /root/acknowledged") != "" })
		stop()
		acknowledged := strings.Fields(l.sh("node1", "cat /root/acknowledged"))
		for _, node := range []string{"node1", "node2", "node3"} {
			kept := l.sh(node, "! pidof etcd >/dev/null || "+etcdctl+"get --prefix --keys-only /written/")
			for _, key := range acknowledged {
				if kept != "" && !strings.Contains(kept, key) || kept == "" && node == "node1" {
					l.t.Fatalf("%s has lost %s", node, key)
				}
			}
		}
		l.t.Logf("%d writes were acknowledged, and none is lost", len(acknowledged))
	}
}

// fixInPieces kills kbtui as it begins each of these steps, and has another finish the fix.
func (l *lab) fixInPieces(rule, node string, steps ...string) {
	l.t.Helper()
	c := l.fix(rule, "--node", node)
	for _, step := range steps {
		c.await("· " + step)
		c.kill()
		id := regexp.MustCompile(`\d{8}-\d{6}-\w+`).FindString(l.only().begin("journal").exits(0))
		if strings.HasPrefix(step, "run ") {
			l.eventually("the command to end", func() bool { return l.sh(node, "pidof kubeadm systemctl || true") == "" })
		}
		c = l.begin("journal", "finish", id, "--yes", "--node", node)
	}
	l.t.Log(c.exits(0, "fixed"))
}

// repairInPieces is the same for a repair of etcd, which must lose no write, and leave a snapshot that etcd can read.
func (l *lab) repairInPieces(rule, node string, steps ...string) {
	l.t.Helper()
	noneLost := l.keepWriting()
	l.fixInPieces(rule, node, steps...)
	noneLost()
	l.sh("node1", "for f in /var/lib/kbtui/backups/*/etcd-snapshot.db; do etcdutl snapshot status $f; rm $f; done")
}

func TestRepairsOfEtcd(t *testing.T) {
	cluster := highlyAvailable(t)
	cluster.spent = true // it is left with one control plane
	all := cluster.nodes

	cluster.part("a full database", all, func(_ *testing.T, lab *lab) {
		lab.cause("etcd-garbage")
		lab.repairInPieces("etcd-no-space", "node1", "compact", "defragment etcd", "defragmenting", "disarm")
		lab.settle()
	})
	cluster.part("a corrupt member", all, func(_ *testing.T, lab *lab) {
		// Without this flag, as kubeadm init writes it, the repair must edit the manifest.
		lab.cause("etcd-corrupt", "node3", "/initial-cluster-state/d")
		// First, as a new kubelet whose API server hangs starts no container for two minutes.
		lab.shown("etcd-data-corrupt")
		lab.sh("node3", "systemctl restart kubelet") // as after a power cut, it has never reached its API server
		lab.repairInPieces("etcd-data-corrupt", "node3", "edit", "stop the etcd member", "remove", "move the member's data", "add", "start", "give")
		lab.sh("node3", "ls /var/lib/etcd/member.kbtui-*/snap/db; rm -r /var/lib/etcd/member.kbtui-* /root/member")
		lab.settle()
	})
	cluster.part("a stale member", all, func(_ *testing.T, lab *lab) {
		lab.cause("etcd-stale-member", "node3")
		lab.shown("etcd-stale-member")
		lab.sh("node2", "kill -STOP $(pidof etcd)")
		lab.begin("fix", "etcd-stale-member", "--node", "node3", "--yes").exits(1, "quorum")
		lab.sh("node2", "kill -CONT $(pidof etcd)")
		lab.scanUntil("a quorum", func(d diagnosis) bool { return d.Etcd.Up == 2 })
		lab.repairInPieces("etcd-stale-member", "node3", "remove")
		lab.cure("etcd-stale-member", "node3")
		lab.settle()
	})
	cluster.part("a learner that never started", all, func(_ *testing.T, lab *lab) {
		lab.with([]string{"etcd-learner-left", "node3"}, func() { lab.repairInPieces("etcd-learner-stuck", "node3", "remove") })
		lab.settle()
	})
	cluster.part("certificates that have expired everywhere", all, func(_ *testing.T, lab *lab) {
		for _, node := range strings.Fields(controlPlanes) {
			lab.cause("expired-certs", node)
		}
		noneLost := lab.keepWriting()
		const manifest = "edit /etc/kubernetes/manifests/kube-"
		lab.fixInPieces("certificate-expired", "node1", "run kubeadm certs", "move", "run kubeadm init",
			manifest+"apiserver", manifest+"controller-manager", manifest+"scheduler", "run systemctl restart")
		for _, node := range []string{"node2", "node3"} {
			lab.t.Log(lab.fix("certificate-expired", "--node", node).exits(0, node+": fixed"))
		}
		noneLost()
		lab.settle()
	})
	cluster.part("a quorum that is lost for good", all, func(t *testing.T, lab *lab) {
		noneLost := lab.keepWriting()
		noneLost()
		lab.cause("powered-off", "node2", "node3")
		text := lab.fix("etcd-quorum-lost", "--node", "node1").exits(3, "noted", "node2, node3")
		_, commands, _ := strings.Cut(text, "# on node1\n")
		commands, _, found := strings.Cut(commands, "systemctl restart kubelet\n")
		if !found {
			t.Fatalf("there are no commands in:\n%s", text)
		}
		lab.sh("node1", commands+"systemctl restart kubelet")
		lab.awaitOwnAPI("node1")
		last := lab.sh("node1", "tail -n 1 /root/acknowledged")
		if d := lab.only("node1").scan(); d.Etcd.Voters != 1 || d.Etcd.Up != 1 || lab.sh("node1", fmt.Sprint(etcdctl, "get --keys-only ", last)) != last {
			t.Errorf("want one member, which has %s:\n%s", last, d)
		}
	})
}
