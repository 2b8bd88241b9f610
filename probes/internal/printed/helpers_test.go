package printed

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	core "k8s.io/api/core/v1"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var now = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

var fixtures = []string{"describe-node", "describe-pod", "get", "systemctl", "containers"}

func fixture(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// whole reports whether an output was understood, and the text had nothing besides.
func whole(o Output) bool {
	return len(o.Nodes)+len(o.Pods)+len(o.Events)+len(o.Units)+len(o.Containers) > 0 && !o.Unread && o.Rest == nil
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func each[T any](items []T, show func(T) string) string {
	var shown []string
	for _, item := range items {
		shown = append(shown, show(item))
	}
	return strings.Join(shown, "\n")
}

// age is "-" for a time that is not set.
func age(at meta.Time) string {
	if at.IsZero() {
		return "-"
	}
	return now.Sub(at.Time).String()
}

func showState(s core.ContainerState) string {
	switch {
	case s.Waiting != nil:
		return "waiting(" + s.Waiting.Reason + ")"
	case s.Running != nil:
		return "running(" + age(s.Running.StartedAt) + ")"
	case s.Terminated != nil:
		return fmt.Sprintf("ended(%s,%d,%s)", s.Terminated.Reason, s.Terminated.ExitCode, age(s.Terminated.FinishedAt))
	}
	return "-"
}

func showStatus(p core.Pod) string {
	text := fmt.Sprintf("%s ready=%s", p.Status.Phase, podReadiness(&p))
	for i, statuses := range [][]core.ContainerStatus{p.Status.InitContainerStatuses, p.Status.ContainerStatuses} {
		for _, c := range statuses {
			text += fmt.Sprintf(" %s[%s %s x%d]", []string{"init", ""}[i], showState(c.State), showState(c.LastTerminationState), c.RestartCount)
		}
	}
	if p.DeletionTimestamp != nil {
		text += " deleted " + age(*p.DeletionTimestamp)
	}
	return text
}

func showOwner(p core.Pod) string {
	return each(p.OwnerReferences, func(o meta.OwnerReference) string { return o.Kind + "/" + o.Name }) + "@" + p.Spec.NodeName
}

func showEvent(e core.Event) string {
	o := e.InvolvedObject
	return fmt.Sprintf("%s %s %s/%s/%s x%d %s..%s %s@%s: %s", e.Type, e.Reason, o.Kind, o.Namespace, o.Name, e.Count,
		age(e.FirstTimestamp), age(e.LastTimestamp), e.Source.Component, e.Source.Host, e.Message)
}
