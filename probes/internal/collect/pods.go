package collect

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"time"

	core "k8s.io/api/core/v1"

	"github.com/kbtui/kbtui/probes/internal/logs"
)

const (
	// podHistory is how many lines of a container's log are read at the start.
	podHistory = 500
	// podLimit bounds one request: the API server gets the log from the kubelet, which may be the broken thing.
	podLimit = 5 * time.Second
)

// Container is one container whose log can be asked of the API.
type Container struct {
	Node, Namespace, Pod, Name string
	Restarts                   int32
}

// Source is the container's name as a source, the same as when it is read over SSH.
func (c Container) Source() string { return "pod/" + c.Namespace + "/" + c.Pod + "/" + c.Name }

// Containers lists those of the pods that have a log; with troubledOnly, those that are not ready or have restarted.
func Containers(pods [][]byte, troubledOnly bool) []Container {
	var containers []Container
	for _, item := range pods {
		var pod core.Pod
		if json.Unmarshal(item, &pod) != nil {
			continue // the API's own encoder wrote it
		}
		for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			done := status.State.Terminated != nil && status.State.Terminated.ExitCode == 0
			troubled := status.RestartCount > 0 || !status.Ready && !done
			ran := status.State.Waiting == nil || status.LastTerminationState.Terminated != nil
			if ran && (troubled || !troubledOnly) {
				containers = append(containers, Container{
					Node: pod.Spec.NodeName, Namespace: pod.Namespace, Pod: pod.Name, Name: status.Name, Restarts: status.RestartCount,
				})
			}
		}
	}
	return containers
}

// OnDisk reports whether a container's log is among the files that are read from its node.
func (s Sources) OnDisk(c Container) bool {
	_, found := s.find(fmt.Sprintf("/var/log/pods/%s_%s_uid/%s/0.log", c.Namespace, c.Pod, c.Name))
	return found
}

// PodLog reads one container's log through the API.
type PodLog struct {
	// last is the time of the last line handed over.
	last     time.Time
	restarts int32
}

// Poll reads what the container has written since the last call, in its previous run too.
func (p *PodLog) Poll(ctx context.Context, get func(ctx context.Context, path string) ([]byte, error), c Container, sink Sink) {
	if c.Restarts > p.restarts {
		p.restarts = c.Restarts
		_ = p.read(ctx, get, c, true, sink) // the kubelet may have removed it by now
	}
	if err := p.read(ctx, get, c, false, sink); ctx.Err() == nil {
		sink.Problem(c.Source(), err)
	}
}

func (p *PodLog) read(ctx context.Context, get func(context.Context, string) ([]byte, error), c Container, previous bool, sink Sink) error {
	ctx, cancel := context.WithTimeout(ctx, podLimit)
	defer cancel()
	query := url.Values{"container": {c.Name}, "timestamps": {"true"}, "previous": {fmt.Sprint(previous)}, "limitBytes": {fmt.Sprint(fileChunk)}}
	if p.last.IsZero() {
		query.Set("tailLines", fmt.Sprint(podHistory))
	} else {
		query.Set("sinceTime", p.last.Format(time.RFC3339))
	}
	body, err := get(ctx, fmt.Sprintf("/api/v1/namespaces/%s/pods/%s/log?%s", url.PathEscape(c.Namespace), url.PathEscape(c.Pod), query.Encode()))
	if err != nil {
		return err
	}
	parser, before := logs.NewParser(c.Name, time.Now()), p.last
	return logs.Split(bytes.NewReader(body), func(raw []byte) error {
		stamp, _, _ := bytes.Cut(raw, []byte(" "))
		// sinceTime is in whole seconds, so the lines of that second come again.
		if at, err := time.Parse(time.RFC3339Nano, string(stamp)); err == nil && at.After(before) {
			if line, ok := parser.Parse(raw); ok {
				p.last = at
				sink.Line(c.Source(), line)
			}
		}
		return nil
	})
}
