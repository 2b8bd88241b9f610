package scenario

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/kbtui/kbtui/ui/internal/demo/pki"
)

const (
	// etcdMetrics is where kubeadm, k3s and RKE2 have etcd serve /health and /metrics in plain HTTP.
	etcdMetrics = "127.0.0.1:2381"
	etcdClients = "127.0.0.1:2379"
	etcdData    = "/var/lib/etcd"
	// A database has etcdSize bytes without its garbage.
	etcdSize, etcdQuota = 6 << 20, 2 << 30
)

// member is what the cluster knows of a node's etcd member.
type member struct {
	cert pki.Pair
	// generation counts the times that it was added again, each of which gave it a new id.
	generation int
	// A member is listed while its node has a data folder, or while it is kept.
	founded, kept, removed, learner bool
	// garbage is the bytes that a compaction frees, and free those that a defragmentation then gives back.
	garbage, free int64
	noSpace       bool
}

// runs reports whether the node has a process of a program.
func (n *node) runs(program string) bool { return len(n.Processes(program)) > 0 }

func (n *node) isEtcdMember() bool {
	return !n.member.removed && (n.member.kept || slices.ContainsFunc([]string{etcdData, k3sEtcd, rke2Data + "/server/db/etcd", k0sEtcd}, n.FS.Exists))
}

func (n *node) etcdRuns() bool { return n.runs("etcd") || n.runs("k3s-server") }

func (n *node) memberID() uint64 {
	id, _ := strconv.ParseUint("e"+hash(15, n.Name, "etcd", strconv.Itoa(n.member.generation)), 16, 64) // it is hexadecimal
	return id
}

func (w *World) etcdMembers() []*node {
	return slices.DeleteFunc(slices.Clone(w.nodes), func(n *node) bool { return !n.isEtcdMember() })
}

func (n *node) etcdReaches(peer *node) bool {
	return n.etcdRuns() && peer.etcdRuns() && (n == peer || !n.dropped("2380") && !peer.dropped("2380"))
}

// etcdHealthy reports whether the node's member runs, among a majority.
func (n *node) etcdHealthy() bool {
	voters, reached := 0, 0
	for _, peer := range n.world.etcdMembers() {
		if !peer.member.learner {
			if voters++; n.etcdReaches(peer) {
				reached++
			}
		}
	}
	return 2*reached > voters
}

// etcdLeader is the first member that has a quorum, or nil.
func (w *World) etcdLeader() *node {
	for _, n := range w.etcdMembers() {
		if !n.member.learner && n.etcdHealthy() {
			return n
		}
	}
	return nil
}

// startEtcd has a new member write its data, and one that has lost it die.
func (n *node) startEtcd(p *pod) {
	switch {
	case n.FS.Exists(etcdData + "/member"):
	case n.member.founded && !n.member.learner:
		n.Kill(p.pid)
	default:
		n.Write(etcdData+"/member/wal/0000000000000000-0000000000000000.wal", "", 0o600)
		n.Write(etcdData+"/member/snap/db", "", 0o600)
	}
	n.member.founded = true
}

// etcdMetricsText is as etcd 3.5 writes it.
func (n *node) etcdMetricsText() string {
	gauge := map[bool]int{true: 1}
	text := fmt.Sprintf("etcd_server_has_leader %d\netcd_server_id{server_id=\"%x\"} 1\netcd_server_is_learner %d\netcd_server_quota_backend_bytes %g\n",
		gauge[n.etcdHealthy()], n.memberID(), gauge[n.member.learner], float64(etcdQuota))
	for _, bucket := range []string{`0.002"} 310`, `0.004"} 900`, `+Inf"} 900`} {
		text += `etcd_disk_wal_fsync_duration_seconds_bucket{le="` + bucket + "\n"
	}
	for _, peer := range n.world.etcdMembers() {
		if peer != n {
			text += fmt.Sprintf("etcd_network_active_peers{Local=\"%x\",Remote=\"%x\"} %d\n"+
				"etcd_network_peer_round_trip_time_seconds_sum{To=\"%[2]x\"} 0.012\netcd_network_peer_round_trip_time_seconds_count{To=\"%[2]x\"} 12\n",
				n.memberID(), peer.memberID(), gauge[n.etcdReaches(peer)])
		}
	}
	return text
}

// FillEtcd takes every member to its quota, with revisions that a compaction drops.
func (w *World) FillEtcd() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for i, n := range w.etcdMembers() {
		n.member.garbage, n.member.noSpace = etcdQuota, i == 0
	}
}

// KeepEtcdMember has etcd go on listing a node's member, whatever becomes of the node.
func (w *World) KeepEtcdMember(name string, asLearner bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.node(name).member.kept, w.node(name).member.learner = true, asLearner
}

// EtcdChanges lists the requests that changed etcd, or took a snapshot of it.
func (w *World) EtcdChanges() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.etcdChanges)
}

// lostQuorum has the firewall cut two members off. Each API server then ends, as it does without etcd, until there is a quorum again.
func lostQuorum(w *World) {
	healthy(w)
	w.until(6 * time.Minute)
	for _, n := range w.etcdMembers()[1:] {
		w.gateway.Append(firewallFile, "drop "+n.ip.String()+" 2380\n")
	}
	waiting := map[*node]*backend{}
	w.controllers = append(w.controllers, func() {
		for _, n := range w.etcdMembers() {
			if n.etcdHealthy() {
				if waiting[n] != nil {
					n.serving, waiting[n] = waiting[n], nil
				}
				continue
			}
			if n.pods["etcd"] != nil {
				n.repeat("etcd/election", 10*time.Second, fmt.Sprintf("%x", n.memberID()))
			}
			if n.serving != nil {
				n.serving, waiting[n] = nil, n.serving
			}
		}
	})
}
