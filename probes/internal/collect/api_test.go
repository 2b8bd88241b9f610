package collect

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestEventIsALineEachTimeItOccurs(t *testing.T) {
	event := func(last string) [][]byte {
		return [][]byte{[]byte(`{"metadata": {"name": "e"}, "involvedObject": {"kind": "Pod", "namespace": "ns", "name": "p"},
			"source": {"host": "w1"}, "reason": "Failed", "message": "no\n\u001b[2Jluck", "lastTimestamp": "` + last + `"}`)}
	}
	var events Events
	var sink recorder
	for _, last := range []string{"2025-06-03T09:00:00Z", "2025-06-03T09:00:00Z", "2025-06-03T09:00:30Z"} {
		events.Update(event(last), func(node string) Sink {
			if node != "w1" {
				t.Errorf("it is about %q", node)
			}
			return &sink
		})
	}
	want := []string{"events 2025-06-03T09:00:00Z Warning Failed pod/ns/p: no luck", "events 2025-06-03T09:00:30Z Warning Failed pod/ns/p: no luck"}
	if !slices.Equal(sink.lines, want) {
		t.Errorf("got %q", sink.lines)
	}
}

func TestPodLogsOfTroubledContainers(t *testing.T) {
	containers := Containers([][]byte{[]byte(`{"metadata": {"namespace": "ns", "name": "p"}, "status": {
		"initContainerStatuses": [
			{"name": "done", "state": {"terminated": {"exitCode": 0}}},
			{"name": "looping", "restartCount": 3, "state": {"waiting": {}}, "lastState": {"terminated": {"exitCode": 1}}}],
		"containerStatuses": [{"name": "unborn", "state": {"waiting": {}}}, {"name": "fine", "ready": true, "state": {"running": {}}}]}}`)}, true)
	if len(containers) != 1 || containers[0].Source() != "pod/ns/p/looping" {
		t.Fatalf("got %+v", containers)
	}

	current, failure := "2025-06-03T09:00:01.1Z one\n", error(nil)
	get := func(_ context.Context, path string) ([]byte, error) {
		if strings.Contains(path, "previous=true") {
			return []byte("2025-06-03T09:00:00Z before\n"), nil
		}
		return []byte(current), failure
	}
	var log PodLog
	var sink recorder
	log.Poll(t.Context(), get, containers[0], &sink)
	current += "2025-06-03T09:00:01.2Z two\n"
	log.Poll(t.Context(), get, containers[0], &sink)
	failure = errors.New("the kubelet is away")
	log.Poll(t.Context(), get, containers[0], &sink)

	var words []string
	for _, line := range sink.lines {
		words = append(words, line[strings.LastIndex(line, " ")+1:])
	}
	if !slices.Equal(words, []string{"before", "one", "two"}) || !slices.Equal(sink.problems, []string{"pod/ns/p/looping the kubelet is away"}) {
		t.Errorf("got %+v", sink)
	}
}
