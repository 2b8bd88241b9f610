package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/kbtui/kbtui/probes/internal/etcd"
)

const (
	// askLimit bounds a request that needs no quorum. A member answers those at once, or not at all.
	askLimit = 3 * time.Second
	// healthLimit is over the seven seconds that etcd gives its own health check by default.
	healthLimit = 10 * time.Second
	// maxResponse is about twenty times the size of a member's metrics.
	maxResponse = 4 << 20
)

var errSilent = errors.New("it takes the connection, and does not answer")

// Ask returns what the member says, without a request that needs a quorum. Its links are Connected or Disconnected,
// and its Syncs are left to be worked out from the histogram.
func (m Member) Ask(ctx context.Context) (etcd.Status, Histogram) {
	var status etcd.Status
	var measured *metrics
	var unmeasured error
	var both sync.WaitGroup
	both.Go(func() {
		unmeasured = m.get(ctx, m.metrics(), "/metrics", askLimit, func(answer *http.Response) (err error) {
			measured, err = parseMetrics(answer.Body)
			return err
		})
	})
	limited, cancel := context.WithTimeoutCause(ctx, askLimit+m.Node.Lag(), errSilent)
	defer cancel()
	var listed etcd.Status
	askPeerPort := sync.OnceFunc(func() { _ = m.readPeerPort(ctx, &listed) }) // problem says why the list is missing
	early := time.AfterFunc(askLimit/6+m.Node.Lag(), askPeerPort)
	problem := m.Use(limited, func(ctx context.Context, c *clientv3.Client) error { return readStatus(ctx, c, &status) })
	early.Stop()
	both.Wait()
	// A learner refuses the request, and a member serves no client between its start and its first quorum.
	if len(status.Members) == 0 && (status.Serves || unmeasured == nil || errors.Is(problem, errSilent)) {
		askPeerPort()
		status.Members, status.ClusterID = listed.Members, cmp.Or(listed.ClusterID, status.ClusterID)
	}
	if i := slices.IndexFunc(status.Members, func(l etcd.Listed) bool { return l.Name == m.Settings["name"] }); i >= 0 && status.ID == "" && status.Members[i].Name != "" {
		status.ID = status.Members[i].ID
	}
	if problem = cmp.Or(problem, unmeasured); problem != nil {
		status.Problem = problem.Error()
	}
	if unmeasured != nil {
		return status, nil
	}
	measured.complete(&status)
	return status, measured.syncs
}

// metrics returns the listener for /metrics and /health. The clients' has them too.
func (m Member) metrics() listener {
	if l := m.listener(m.Settings["listen-metrics-urls"]+","+m.Settings["listen-client-http-urls"], ""); l.url != nil {
		return l
	}
	return m.clients()
}

// Healthy reports whether the member can serve a read that needs a quorum.
func (m Member) Healthy(ctx context.Context) (healthy bool, err error) {
	// A full database refuses writes whichever member is down.
	err = m.get(ctx, m.metrics(), "/health?exclude=NOSPACE", healthLimit, func(answer *http.Response) error {
		healthy = answer.StatusCode == http.StatusOK
		return nil
	})
	return healthy, err
}

// ID writes a member's or a cluster's id as etcd does.
func ID(number uint64) string { return strconv.FormatUint(number, 16) }

// alarmText is how a status lists an alarm among its errors. Asking for the alarms themselves would need a quorum.
var alarmText = regexp.MustCompile(`(?i)^(?:memberID:\s*(\d+)\s+)?alarm:\s*(\w+)`)

func readStatus(ctx context.Context, c *clientv3.Client, status *etcd.Status) error {
	answer, err := c.Status(ctx, "")
	if err != nil {
		return err
	}
	self := answer.Header.GetMemberId()
	*status = etcd.Status{
		ID: ID(self), ClusterID: ID(answer.Header.GetClusterId()), Version: answer.Version, Serves: true,
		HasLeader: answer.Leader != 0, IsLeader: answer.Leader == self, IsLearner: answer.IsLearner,
		Term: int64(answer.RaftTerm), Index: int64(answer.RaftIndex), //nolint:gosec // counts, far below 2^63
		Size: answer.DbSize, InUse: answer.DbSizeInUse, Quota: answer.DbSizeQuota,
	}
	for _, text := range answer.Errors {
		if found := alarmText.FindStringSubmatch(text); found != nil {
			member, _ := strconv.ParseUint(found[1], 10, 64) // an alarm need not name a member
			status.Alarms = append(status.Alarms, etcd.Alarm{Member: ID(member), Kind: found[2]})
		}
	}
	if answer.IsLearner {
		return nil
	}
	list, err := c.MemberList(ctx, clientv3.WithSerializable())
	if err == nil {
		status.Members = Listed(list.Members)
	}
	return err
}

// Listed converts a member list.
func Listed(members []*etcdserverpb.Member) (list []etcd.Listed) {
	for _, m := range members {
		list = append(list, etcd.Listed{ID: ID(m.ID), Name: m.Name, PeerURL: append(slices.Clone(m.PeerURLs), "")[0], IsLearner: m.IsLearner})
	}
	return list
}

// readPeerPort takes the member list from where a joining member does.
func (m Member) readPeerPort(ctx context.Context, status *etcd.Status) error {
	return m.get(ctx, m.peers(), "/members", askLimit, func(answer *http.Response) error {
		var members []*etcdserverpb.Member
		if err := json.NewDecoder(answer.Body).Decode(&members); err != nil {
			return err
		}
		status.Members, status.ClusterID = Listed(members), answer.Header.Get("X-Etcd-Cluster-ID")
		return nil
	})
}

func (m Member) get(ctx context.Context, l listener, path string, limit time.Duration, read func(*http.Response) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit+m.Node.Lag(), errSilent)
	defer cancel()
	dial, err := m.dialer(ctx, l)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+l.url.Host+path, nil)
	if err != nil {
		return err
	}
	transport := http.Transport{
		DialContext: func(context.Context, string, string) (net.Conn, error) { return dial(ctx, "http/1.1") }, DisableKeepAlives: true,
	}
	answer, err := transport.RoundTrip(request)
	if err == nil {
		defer answer.Body.Close()
		limited := *answer
		limited.Body = io.NopCloser(io.LimitReader(answer.Body, maxResponse))
		err = read(&limited)
	}
	if err != nil {
		return fmt.Errorf("%s%s: %w", l.url, path, cmp.Or(context.Cause(ctx), err))
	}
	return nil
}
