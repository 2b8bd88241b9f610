package collect

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"time"

	core "k8s.io/api/core/v1"

	"github.com/kbtui/kbtui/probes/internal/logs"
)

// The sources that objects are worded in, for the rules to match. All begin with ReportPrefix.
const (
	ReportPrefix    = "api/"
	SavedEventsName = ReportPrefix + EventsName
	ConditionsName  = ReportPrefix + "conditions"
	// RelayedJournalName is the journal as a kubelet gives it through the API.
	RelayedJournalName = ReportPrefix + JournalName
)

// SavedEvents yields the warnings, the oldest first, each with its count and the name of its Node or "". One with no time is dated now.
func SavedEvents(events []core.Event, now time.Time) iter.Seq2[string, logs.Line] {
	warnings := slices.DeleteFunc(slices.Clone(events), func(e core.Event) bool { return e.Type != core.EventTypeWarning })
	slices.SortStableFunc(warnings, func(a, b core.Event) int { return Occurred(&a).Compare(Occurred(&b)) })
	return func(yield func(string, logs.Line) bool) {
		for _, event := range warnings {
			event.LastTimestamp.Time = cmp.Or(Occurred(&event), now)
			count, first := event.Count, cmp.Or(event.FirstTimestamp.Time, event.EventTime.Time)
			if event.Series != nil {
				count = event.Series.Count
			}
			if count > 1 && !first.IsZero() {
				event.Message += fmt.Sprintf(" (x%d over %s)", count, event.LastTimestamp.Sub(first).Round(time.Second))
			}
			if !yield(nodeOf(&event), eventLine(&event)) {
				return
			}
		}
	}
}

// lasting words a state that holds now, and has since a time that may be zero.
func lasting(now, since time.Time, program, reason, about, message string) logs.Line {
	if !since.IsZero() && now.After(since) {
		message += fmt.Sprintf(" (for %s)", now.Sub(since).Round(time.Second))
	}
	return warning(now, program, reason, about, message)
}

// NodeConditions words what a Node says is wrong with it.
func NodeConditions(node *core.Node, now time.Time) (lines []logs.Line) {
	for _, c := range node.Status.Conditions {
		wrong := c.Status == core.ConditionTrue
		if c.Type == core.NodeReady {
			wrong = !wrong
		} else if !slices.Contains([]core.NodeConditionType{core.NodeMemoryPressure, core.NodeDiskPressure, core.NodePIDPressure, core.NodeNetworkUnavailable}, c.Type) {
			continue // others, such as k3s's EtcdIsVoter, may be good news
		}
		if wrong && c.Message != "" {
			lines = append(lines, lasting(now, c.LastTransitionTime.Time, "kubelet", c.Reason, "node/"+node.Name, c.Message))
		}
	}
	return lines
}

// PodCondition words one condition of a pod.
func PodCondition(pod *core.Pod, c core.PodCondition, now time.Time) logs.Line {
	return lasting(now, c.LastTransitionTime.Time, "kubectl", c.Reason, "pod/"+pod.Namespace+"/"+pod.Name, c.Message)
}

// PodConditions words why a pod is not scheduled, or its containers wait.
func PodConditions(pod *core.Pod, now time.Time) (lines []logs.Line) {
	about, since := "pod/"+pod.Namespace+"/"+pod.Name, time.Time{}
	for _, c := range pod.Status.Conditions {
		if c.Type == core.PodScheduled && c.Status == core.ConditionFalse && c.Message != "" {
			lines = append(lines, lasting(now, c.LastTransitionTime.Time, "default-scheduler", "FailedScheduling", about, c.Message))
		} else if c.Type == core.PodReady {
			since = c.LastTransitionTime.Time
		}
	}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if waiting := status.State.Waiting; waiting != nil && waiting.Message != "" && pod.DeletionTimestamp == nil {
			lines = append(lines, lasting(now, since, "kubelet", waiting.Reason, about, waiting.Message))
		}
	}
	return lines
}
