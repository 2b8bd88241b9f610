package kube

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func pod(namespace, name, version string) string {
	return fmt.Sprintf(`{"kind": "Pod", "apiVersion": "v1", "metadata": {"namespace": %q, "name": %q, "resourceVersion": %q, "managedFields": [{"manager": "kubelet"}]}}`,
		namespace, name, version)
}

func podList(next string, pods ...string) string {
	return fmt.Sprintf(`{"kind": "PodList", "apiVersion": "v1", "metadata": {"resourceVersion": "10", "continue": %q}, "items": [%s]}`,
		next, strings.Join(pods, ","))
}

func event(kind, object string) string {
	return fmt.Sprintf(`{"type": %q, "object": %s}`, kind, object)
}

// collection serves lists with list, and watches with whatever arrives on
// events. An empty event ends the watch.
func collection(list http.HandlerFunc, events <-chan string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch query := r.URL.Query(); {
		case query.Get("labelSelector") != "a=b":
			http.Error(w, "lost the selector", http.StatusBadRequest)
		case !query.Has("watch"):
			list(w, r)
		case query.Get("resourceVersion") != "10":
			http.Error(w, "not where the list ended", http.StatusBadRequest)
		default:
			relay(w, r, events)
		}
	}
}

func relay(w http.ResponseWriter, r *http.Request, events <-chan string) {
	for {
		select {
		case <-r.Context().Done():
			return
		case e := <-events:
			if e == "" {
				return
			}
			send(w, e)
		}
	}
}

// watching runs Watch until the test ends. Each update arrives as its error,
// or as "namespace/name@version" for every item.
func watching(t *testing.T, c *Client) <-chan string {
	t.Helper()
	updates := make(chan string, 1000)
	var watcher sync.WaitGroup
	t.Cleanup(watcher.Wait)
	watcher.Go(func() {
		c.Watch(t.Context(), "/api/v1/pods?labelSelector=a%3Db", func(items [][]byte, err error) {
			if err != nil {
				updates <- "error: " + err.Error()
				return
			}
			var names []string
			for _, item := range items {
				var p struct {
					Metadata struct{ Namespace, Name, ResourceVersion string }
				}
				if err := json.Unmarshal(item, &p); err != nil || strings.Contains(string(item), "managedFields") {
					t.Errorf("bad item %s: %v", item, err)
				}
				names = append(names, p.Metadata.Namespace+"/"+p.Metadata.Name+"@"+p.Metadata.ResourceVersion)
			}
			updates <- strings.Join(names, " ")
		})
	})
	return updates
}

func expect(t *testing.T, updates <-chan string, want string) {
	t.Helper()
	if got := receive(t, updates); got != want {
		t.Fatalf("update is %q, want %q", got, want)
	}
}

func TestWatchFollowsChanges(t *testing.T) {
	t.Parallel()
	events := make(chan string, 1)
	updates := watching(t, clientOf(t, collection(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("continue") == "" {
			send(w, podList("more", pod("a-b", "x", "1"), pod("a", "z", "2")))
		} else {
			send(w, podList("", pod("a", "y", "3")))
		}
	}, events)))

	expect(t, updates, "a/y@3 a/z@2 a-b/x@1")
	events <- event("ADDED", pod("a", "w", "11"))
	expect(t, updates, "a/w@11 a/y@3 a/z@2 a-b/x@1")
	events <- event("MODIFIED", pod("a", "y", "12"))
	expect(t, updates, "a/w@11 a/y@12 a/z@2 a-b/x@1")
	events <- event("BOOKMARK", pod("", "", "13"))
	events <- event("DELETED", pod("a", "z", "14"))
	expect(t, updates, "a/w@11 a/y@12 a-b/x@1")
}

func TestWatchCoalescesABurst(t *testing.T) {
	t.Parallel()
	const changes = 500
	events := make(chan string, changes)
	for i := range changes {
		events <- event("MODIFIED", pod("a", "x", fmt.Sprint(11+i)))
	}
	updates := watching(t, clientOf(t, collection(func(w http.ResponseWriter, _ *http.Request) { send(w, podList("")) }, events)))
	calls := 1
	for receive(t, updates) != fmt.Sprint("a/x@", 10+changes) {
		calls++
	}
	if calls > changes/10 {
		t.Errorf("%d changes made %d updates", changes, calls)
	}
}

func TestWatchReportsAFailedListAndRecovers(t *testing.T) {
	t.Parallel()
	for want, fail := range map[string]http.HandlerFunc{
		"timed out": hang,
		"pods is forbidden": func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, `{"message": "pods is forbidden"}`, http.StatusForbidden)
		},
		`the answer is not a Kubernetes list: "{}\n"`: func(w http.ResponseWriter, _ *http.Request) { send(w, "{}") },
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			var cured atomic.Bool
			c := clientOf(t, collection(func(w http.ResponseWriter, r *http.Request) {
				if cured.Load() {
					send(w, podList(""))
				} else {
					fail(w, r)
				}
			}, nil))
			c.listTimeout = time.Second
			updates := watching(t, c)
			await(t, updates, "error: "+want)
			cured.Store(true)
			await(t, updates, "")
		})
	}
}

// await skips updates, since a busy machine may add a time-out of its own.
func await(t *testing.T, updates <-chan string, want string) {
	t.Helper()
	for range 5 {
		got := receive(t, updates)
		if got == want {
			return
		}
		t.Logf("skipped %q", got)
	}
	t.Fatalf("no update was %q", want)
}

func TestWatchListsAgainWhenItsVersionExpires(t *testing.T) {
	t.Parallel()
	var lists atomic.Int32
	events := make(chan string, 1)
	updates := watching(t, clientOf(t, collection(func(w http.ResponseWriter, _ *http.Request) {
		send(w, podList("", pod("a", fmt.Sprint("from-list-", lists.Add(1)), "1")))
	}, events)))
	expect(t, updates, "a/from-list-1@1")
	events <- event("ERROR", `{"kind": "Status", "apiVersion": "v1", "status": "Failure", "reason": "Expired", "code": 410}`)
	expect(t, updates, "a/from-list-2@1")
}

func TestWatchNoticesThatTheServerHasGone(t *testing.T) {
	t.Parallel()
	events := make(chan string, 1)
	server := httptest.NewServer(collection(func(w http.ResponseWriter, _ *http.Request) { send(w, podList("")) }, events))
	t.Cleanup(server.Close)
	server.Config.SetKeepAlivesEnabled(false)
	updates := watching(t, load(t, kubeconfig(server.URL, "", "")))
	expect(t, updates, "")
	events <- event("ADDED", pod("a", "x", "11"))
	expect(t, updates, "a/x@11")

	// The watch ends cleanly, so the next thing to be refused is a watch, not a list.
	server.Listener.Close()
	events <- ""
	if got := receive(t, updates); !strings.Contains(got, "refused") {
		t.Errorf("update is %q, want a refused connection", got)
	}
}
