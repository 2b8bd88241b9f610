package node

import (
	"cmp"
	"context"
	"crypto/tls"
	"strings"
	"sync"
	"time"

	"github.com/kbtui/kbtui/probes/internal/etcd"
	"github.com/kbtui/kbtui/probes/internal/etcd/client"
	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/remote"
)

// syncWindow is the least time over which syncs to disk are summed up, once the member has been watched that long.
const syncWindow = time.Minute

// etcdAsker asks one node's etcd member, round after round.
type etcdAsker struct {
	probes *probeSet
	node   *remote.Runner
	noKey  bool
	last   etcd.Status
	// Syncs are counted since older. newer, from the time renewed, takes its place in time.
	older, newer client.Histogram
	renewed      time.Time
}

// ask returns the fact facts.EtcdStatus, for a round that began at a time and has measured a set.
func (a *etcdAsker) ask(ctx context.Context, measured facts.Set, began time.Time) facts.Fact {
	settings, err := facts.Get[map[string]string](a.probes.own(measured), facts.Query.EtcdSettings)
	if err != nil {
		if a.last = (etcd.Status{}); facts.IsAbsent(err) {
			return facts.Absent("the node's etcd member")
		}
		return facts.Unknown(err)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, traceLimit, remote.ErrSlow)
	defer cancel()
	member := client.Member{Node: a.node, Settings: settings, NoKey: a.noKey}
	status, syncs := member.Ask(ctx)
	if status.Syncs = syncs.Since(a.older); syncs != nil && began.Sub(a.renewed) >= syncWindow {
		a.older, a.newer, a.renewed = a.newer, syncs, began
	}
	a.tryLinks(ctx, member, &status, began)
	a.last = status
	return facts.Asked(a.probes.catalogue, facts.EtcdStatus, status, time.Now())
}

// tryLinks connects to each peer, since a member goes on counting one as connected while its packets are dropped.
func (a *etcdAsker) tryLinks(ctx context.Context, member client.Member, status *etcd.Status, began time.Time) {
	urls := map[string]string{}
	for _, listed := range status.Members {
		urls[listed.ID] = listed.PeerURL
	}
	asPeer := sync.OnceValues(func() (*tls.Config, error) { return member.AsPeer(ctx) })
	var tries sync.WaitGroup
	for i := range status.Links[:min(len(status.Links), maxPeers)] {
		tries.Go(func() {
			link, url := &status.Links[i], urls[status.Links[i].To]
			var config *tls.Config
			var noKey error
			if strings.HasPrefix(url, "https:") {
				config, noKey = asPeer()
			}
			// etcd logs a connection that shows no certificate, so that is made only where something is wrong.
			if url != "" && (noKey == nil || link.State != etcd.Connected || !status.HasLeader) {
				link.State = a.tryPort(ctx, etcd.Address(url), config, link.State)
			}
			if link.State != etcd.Connected {
				link.Since = cmp.Or(a.last.Link(link.To).Since, began.UTC())
			}
		})
	}
	tries.Wait()
}

// maxPeers is more than any cluster has. It bounds the connections that a member's word can cause.
const maxPeers = 16

// tryPort returns the state of a link, given the one that the member claims. config may be nil.
func (a *etcdAsker) tryPort(parent context.Context, address string, config *tls.Config, claimed string) string {
	ctx, cancel := context.WithTimeout(parent, dialLimit+a.node.Lag())
	defer cancel()
	conn, err := a.node.DialContext(ctx, "tcp", address)
	if err != nil {
		state, _ := failedDial(parent, ctx, a.node, err) // a connection that could not be tried leaves the member's word
		states := map[string]string{facts.PathRefused: etcd.Refused, facts.PathTimeout: etcd.Timeout, facts.PathUnreachable: etcd.Unreachable}
		return cmp.Or(states[state], claimed)
	}
	defer func() { _ = conn.Close() }()
	hangs := config != nil && tls.Client(conn, config).HandshakeContext(ctx) != nil && ctx.Err() != nil && parent.Err() == nil
	if hangs || claimed != etcd.Connected {
		return etcd.Open
	}
	return claimed
}
