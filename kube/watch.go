package kube

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
)

const (
	updateGap  = 250 * time.Millisecond
	firstRetry = 500 * time.Millisecond
	// Short, because someone is looking at the screen for the API to come back.
	longestRetry = 5 * time.Second
)

// Watch follows the collection at path, whose query may hold selectors, until
// ctx ends or the client is closed.
//
// After the first list, and a few times a second at most after changes, update
// gets the whole set: JSON without managedFields, sorted by namespace and name,
// which it may keep but not modify. Whenever listing fails or times out, update
// gets the error instead, and Watch tries again. Calls are never concurrent.
func (c *Client) Watch(ctx context.Context, path string, update func(items [][]byte, err error)) {
	ctx, cancel := c.bound(ctx)
	var follower sync.WaitGroup
	defer follower.Wait()
	defer cancel()

	objects := newObjectSet()
	follower.Go(func() { c.follow(ctx, path, objects) })
	for {
		select {
		case <-ctx.Done():
		case <-objects.changed:
		}
		if ctx.Err() != nil {
			return
		}
		update(objects.snapshot())
		pause(ctx, updateGap)
	}
}

// follow keeps objects current. A broken watch is not reported: the list that
// comes next says whether the API is gone, and a user who may list but not
// watch is served by polling.
func (c *Client) follow(ctx context.Context, path string, objects *objectSet) {
	delay := firstRetry
	for ctx.Err() == nil {
		start := time.Now()
		err := cache.NewReflector(c.source(ctx, path), nil, objects, 0).ListAndWatchWithContext(ctx)
		if failed, ok := errors.AsType[listError](err); ok {
			objects.fail(failed.error)
		} else if time.Since(start) > longestRetry {
			delay = firstRetry
		}
		pause(ctx, delay)
		delay = min(2*delay, longestRetry)
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// A listError marks an error as coming from a list and not from a watch.
type listError struct{ error }

func (e listError) Unwrap() error { return e.error }

// source lists and watches under ctx: the reflector does not pass its own to lists.
func (c *Client) source(ctx context.Context, path string) cache.ListerWatcher {
	return cache.ToListWatcherWithWatchListSemantics(&cache.ListWatch{
		ListWithContextFunc: func(_ context.Context, options metav1.ListOptions) (runtime.Object, error) {
			page, err := c.listPage(ctx, path, options)
			if err != nil {
				return nil, listError{err}
			}
			return page, nil
		},
		WatchFuncWithContext: func(_ context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return c.watchFrom(ctx, path, options)
		},
	}, plainLists{})
}

// plainLists turns off streaming lists, which have no end to time out on.
type plainLists struct{}

func (plainLists) IsWatchListSemanticsUnSupported() bool { return true }

// listPage leaves out the reflector's resourceVersion=0: with it, an API server
// that has lost etcd would answer from its cache as if all were well.
func (c *Client) listPage(ctx context.Context, path string, options metav1.ListOptions) (*unstructured.UnstructuredList, error) {
	ctx, cancel := context.WithTimeout(ctx, c.listTimeout)
	defer cancel()
	query := url.Values{"limit": {strconv.FormatInt(options.Limit, 10)}}
	if options.Continue != "" {
		query.Set("continue", options.Continue)
	}
	data, err := c.Do(ctx, http.MethodGet, withQuery(path, query), nil)
	if err != nil {
		return nil, err
	}
	page := &unstructured.UnstructuredList{}
	if page.UnmarshalJSON(data) != nil {
		return nil, fmt.Errorf("the answer is not a Kubernetes list: %.60q", data)
	}
	return page, nil
}

func (c *Client) watchFrom(ctx context.Context, path string, options metav1.ListOptions) (watch.Interface, error) {
	query := url.Values{"watch": {"true"}, "allowWatchBookmarks": {"true"}, "resourceVersion": {options.ResourceVersion}}
	if options.TimeoutSeconds != nil {
		query.Set("timeoutSeconds", strconv.FormatInt(*options.TimeoutSeconds, 10))
	}
	body, err := c.open(ctx, http.MethodGet, withQuery(path, query), nil)
	if err != nil {
		return nil, err
	}
	reporter := apierrors.NewClientErrorReporter(http.StatusInternalServerError, http.MethodGet, "ClientWatchDecoding")
	return watch.NewStreamWatcher(eventDecoder{body, json.NewDecoder(body)}, reporter), nil
}

func withQuery(path string, query url.Values) string {
	if strings.Contains(path, "?") {
		return path + "&" + query.Encode()
	}
	return path + "?" + query.Encode()
}

// An eventDecoder reads a watch's stream of JSON events, of any kind of object.
type eventDecoder struct {
	body   io.Closer
	events *json.Decoder
}

func (d eventDecoder) Decode() (watch.EventType, runtime.Object, error) {
	var event metav1.WatchEvent
	if err := d.events.Decode(&event); err != nil {
		return "", nil, err
	}
	object := &unstructured.Unstructured{}
	return watch.EventType(event.Type), object, utiljson.Unmarshal(event.Object.Raw, &object.Object)
}

func (d eventDecoder) Close() { d.body.Close() }
