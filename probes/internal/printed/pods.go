package printed

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	core "k8s.io/api/core/v1"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type pod struct {
	core.Pod
	// described says that its status is from kubectl describe.
	described bool
	// ownerShown and nodeShown say that the text settles these, if only by showing that there is none.
	ownerShown, nodeShown bool
}

// Listed is the reason of a pod's Ready condition whose message is its row in a table.
const Listed = "Listed"

var podTable = layout{
	header: columns(`(NAMESPACE )?NAME READY STATUS RESTARTS AGE( IP)?( NODE)?( NOMINATED)?( GATES)?`),
	cells: map[string]string{
		"NAMESPACE": objectName, "NAME": `(?:pods?/|po/)?` + objectName, "READY": `(?P<ready>\d+)/(?P<total>\d+)`, "STATUS": `[A-Z][\w:/.-]*`,
		"RESTARTS": `(?P<restarts>\d+)(?: \((?P<restarted>` + kubectlAge + `) ago\))?`, "AGE": kubectlAge,
		"IP": address, "NODE": objectName + `|<none>`, "NOMINATED": `\S+`, "GATES": `(?P<passed>\d+)/(?P<gates>\d+)|<none>`,
	},
	add: (*table).addPod,
}

func (t *table) addPod(r row) bool {
	name, namespace := r.cell("NAME"), cmp.Or(r.cell("NAMESPACE"), t.subject.namespace)
	if name = name[strings.IndexByte(name, '/')+1:]; len(name) > maxName {
		return false
	}
	p, _ := t.pods.slot(namespace, name)
	p.Name, p.Namespace, p.CreationTimestamp = name, cmp.Or(namespace, p.Namespace), cmp.Or(t.ago(r.cell("AGE")), p.CreationTimestamp)
	if r.has("NODE") {
		p.Spec.NodeName, p.nodeShown = r.cell("NODE"), true
	} else if p.Spec.NodeName == "" {
		p.nodeShown = false // it may have been scheduled since
	}
	if r.cell("STATUS") != "Terminating" {
		p.DeletionTimestamp = nil
	} else if p.DeletionTimestamp == nil {
		p.DeletionTimestamp = new(meta.NewTime(t.now)) // a zero time would be encoded as none
	}
	if status := t.podStatus(r); !p.described || !agrees(&p.Pod, status) {
		p.Status, p.described = status, false
	}
	return true
}

var (
	// failedPod matches the reasons for which the kubelet refuses or ends a whole pod.
	failedPod = regexp.MustCompile(`^(Failed|Evicted|OutOf.+|\w*AdmissionError|NodeAffinity|MatchNodeSelector|NodePorts|TaintToleration|NodeShutdown|Shutdown|` +
		`Terminated|DeadlineExceeded|Preempting|SysctlForbidden|AppArmor|TopologyAffinityError|SMTAlignmentError|PodOS\w+|(Init:)?ContainerStatusUnknown)$`)
	endedContainer = regexp.MustCompile(`^(?:Error|OOMKilled|StartError|ContainerCannotRun|Unknown|ExitCode:(\d+)|Signal:(\d+))$`)
)

// podStatus works back from a STATUS, which is the pod's phase or reason, or else the reason of its first container that does not run.
func (t *table) podStatus(r row) core.PodStatus {
	reason, isInit := strings.CutPrefix(r.cell("STATUS"), "Init:")
	c := core.ContainerStatus{RestartCount: number(r.cell("restarts"))}
	c.Ready = r.cell("ready") == r.cell("total") && (reason == "Running" || reason == "Terminating")
	restarted := t.ago(r.cell("restarted"))
	if !restarted.IsZero() {
		c.LastTerminationState.Terminated = &core.ContainerStateTerminated{FinishedAt: restarted}
	}
	status := core.PodStatus{
		Phase: core.PodRunning, PodIP: validIP(r.cell("IP")),
		Conditions: []core.PodCondition{{Type: core.PodReady, Status: conditionStatus(c.Ready && r.cell("passed") == r.cell("gates"))}},
	}
	if !c.Ready {
		status.Conditions[0].Reason, status.Conditions[0].Message = Listed, r.words()
	}
	if isInit {
		status.Phase = core.PodPending
	}
	switch ended := endedContainer.FindStringSubmatch(reason); {
	case reason == "Pending" || reason == "SchedulingGated":
		status.Phase = core.PodPending
	case reason == "Terminating":
		status.Phase = ""
	case reason == "NodeLost":
		status.Phase, status.Reason = core.PodUnknown, reason
	case failedPod.MatchString(r.cell("STATUS")):
		status.Phase, status.Reason = core.PodFailed, reason
	case reason == "Running" || reason == "NotReady":
		c.State.Running = &core.ContainerStateRunning{StartedAt: cmp.Or(restarted, t.ago(r.cell("AGE")))}
	case reason == "Completed" || reason == "Succeeded":
		status.Phase, c.State.Terminated = core.PodSucceeded, &core.ContainerStateTerminated{Reason: "Completed"}
	case ended != nil:
		c.State.Terminated = &core.ContainerStateTerminated{Reason: reason, ExitCode: number(ended[1]), Signal: number(ended[2])}
		// The kubelet restarts a container at once the first time, so this one is not meant to be restarted.
		if c.RestartCount == 0 && reason != "Unknown" && r.cell("ready") == "0" {
			status.Phase = core.PodFailed
		}
	case strings.Contains(reason, "/"): // Init:0/2
		c.State.Waiting = &core.ContainerStateWaiting{Reason: "PodInitializing"}
	default:
		if c.State.Waiting = (&core.ContainerStateWaiting{Reason: reason}); c.RestartCount == 0 && reason != "CrashLoopBackOff" {
			status.Phase = core.PodPending
		}
	}
	switch {
	case c.State == core.ContainerState{}:
	case isInit:
		status.InitContainerStatuses = []core.ContainerStatus{c}
	default:
		status.ContainerStatuses = []core.ContainerStatus{c}
	}
	return status
}

func podReadiness(p *core.Pod) core.ConditionStatus {
	if i := slices.IndexFunc(p.Status.Conditions, func(c core.PodCondition) bool { return c.Type == core.PodReady }); i >= 0 {
		return p.Status.Conditions[i].Status
	}
	return ""
}

// agrees reports whether a row shows the state that was described.
func agrees(described *core.Pod, status core.PodStatus) bool {
	if (podReadiness(described) == core.ConditionTrue) != (status.Conditions[0].Status == core.ConditionTrue) {
		return false
	}
	shown := slices.Concat(status.InitContainerStatuses, status.ContainerStatuses)
	if len(shown) == 0 {
		return status.Phase == "" || status.Phase == described.Status.Phase
	}
	same := func(c core.ContainerStatus) bool { return stateName(c.State) == stateName(shown[0].State) }
	return slices.ContainsFunc(described.Status.InitContainerStatuses, same) && len(status.InitContainerStatuses) > 0 ||
		slices.ContainsFunc(described.Status.ContainerStatuses, same)
}

// stateName is one for a container that has just died and one that waits to be restarted, between which a crash loop alternates.
func stateName(state core.ContainerState) string {
	switch {
	case state.Waiting != nil:
		return strings.Replace(state.Waiting.Reason, "ErrImagePull", "ImagePullBackOff", 1)
	case state.Terminated == nil:
		return "Running"
	case state.Terminated.Reason == "Completed":
		return "Completed"
	}
	return "CrashLoopBackOff"
}
