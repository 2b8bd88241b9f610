//go:build e2e

package e2e

import "testing"

const etcdManifest = "/etc/kubernetes/manifests/etcd.yaml"

// bootControlPlanes starts a cluster of three control planes, each with an etcd member.
func bootControlPlanes(t *testing.T) *lab {
	t.Helper()
	l := boot(t, 3)
	l.init()
	for _, node := range l.nodes[1:] {
		l.script("lab.sh", "join-control-plane", node)
	}
	for _, node := range l.nodes {
		l.awaitOwnAPI(node)
	}
	return l
}

func (l *lab) awaitOwnAPI(node string) {
	l.t.Helper()
	l.eventually(node+"'s API server", func() bool { return l.sh(node, "curl -sk -m 3 https://127.0.0.1:6443/readyz || true") == "ok" })
}

func (l *lab) fixDrill(rules, node string, flags ...string) *change {
	return l.begin(append([]string{"fix", "drill", rules, "--node", node}, flags...)...)
}

func TestQuorumOfThreeControlPlanes(t *testing.T) {
	lab := bootControlPlanes(t)
	// No step says that it is disruptive.
	restart := lab.drill("{edit: {path: " + etcdManifest + ", set: metadata.annotations.drill, to: '{{ string(now) }}'}}")
	lab.fixDrill(restart, "node2", "--yes").exits(0, "holds: without node2, 2 of etcd's 3 members are healthy", "checking the API and etcd on node2", "node2: fixed")

	// The member does not come back, while the endpoint, which is node1, stays ready.
	lab.fixDrill(lab.drill("{move: ["+etcdManifest+"]}"), "node3", "--yes").exits(1, "still failing", "node3's etcd is")
	lab.fixDrill(restart, "node2", "--dry-run").exits(1, "1 of etcd's 3 members, and a quorum is 2", "node3's etcd is not running")
	lab.only("node2").begin("fix", "drill", restart, "--dry-run", "--no-kube").exits(1, "a quorum is 2", "is not connected")
	lab.only("node3", "node1", "node2").begin("undo", "--yes", "--node", "node3").exits(0, "holds: ", "node3: undone")
}

func TestQuorumWithoutAMetricsListener(t *testing.T) {
	lab := bootControlPlanes(t)
	// etcd's probes use the listener too, and must not end it.
	lab.sh("node2", "sed '/--listen-metrics-urls/d; s/failureThreshold: .*/failureThreshold: 999/' "+etcdManifest+" >/root/etcd.yaml; mv /root/etcd.yaml "+etcdManifest)
	lab.eventually("etcd to run without the listener", func() bool {
		return lab.sh("node2", "pgrep -ax etcd | grep -v -e --listen-metrics-urls || true") != ""
	})
	lab.awaitOwnAPI("node2")
	rules := lab.drill("{run: {command: [hostname], harmless: it is a test}, disruptive: true}")
	lab.fixDrill(rules, "node2", "--dry-run").exits(0, "holds: without node2, 2 of etcd's 3 members are healthy")

	// etcd reads its key at each handshake, so connections that are open go on.
	lab.sh("node2", "mv /etc/kubernetes/pki/etcd/server.key /root/")
	lab.fixDrill(rules, "node2", "--dry-run", "-o", "json").exits(0, `"answer": "unknown"`, "node2's etcd cannot be seen")
	t.Log(lab.fixDrill(rules, "node2", "--node", "node3", "--yes").exits(3, "UNKNOWN", "node2: applied, not verified", "node3: not applied", "by itself"))
}
