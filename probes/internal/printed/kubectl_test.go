package printed

import (
	"strings"
	"testing"
	"time"

	core "k8s.io/api/core/v1"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/duration"
)

const (
	podHeader  = "NAME READY STATUS RESTARTS AGE\n"
	nodeHeader = "NAME STATUS ROLES AGE VERSION\n"
)

func before(d time.Duration) meta.Time { return meta.NewTime(now.Add(-d)) }

func TestDescribedNode(t *testing.T) {
	got := Read(fixture(t, "describe-node"), now)
	equal(t, "nodes", got.Nodes, []core.Node{{
		ObjectMeta: meta.ObjectMeta{
			Name: "cp1", CreationTimestamp: before(3 * time.Hour),
			Labels: map[string]string{"kubernetes.io/hostname": "cp1", "node-role.kubernetes.io/control-plane": ""},
		},
		Spec: core.NodeSpec{
			Unschedulable: true, PodCIDR: "10.244.0.0/24", PodCIDRs: []string{"10.244.0.0/24", "fd00::/64"},
			Taints: []core.Taint{{Key: core.TaintNodeNotReady, Effect: "NoSchedule"}, {Key: "dedicated", Value: "infra", Effect: "NoExecute"}},
		},
		Status: core.NodeStatus{
			Conditions: []core.NodeCondition{
				{Type: "DiskPressure", Status: "False", LastHeartbeatTime: before(2 * time.Minute), Reason: "KubeletHasNoDiskPressure", Message: "kubelet has no disk pressure"},
				{Type: "Ready", Status: "False", LastHeartbeatTime: before(2 * time.Minute), LastTransitionTime: before(time.Hour), Reason: "KubeletNotReady", Message: "container runtime is down"},
			},
			Addresses: []core.NodeAddress{{Type: "InternalIP", Address: "192.0.2.11"}, {Type: "Hostname", Address: "cp1"}},
			NodeInfo:  core.NodeSystemInfo{OSImage: "Debian GNU/Linux 12 (bookworm)", ContainerRuntimeVersion: "containerd://2.0.5", KubeletVersion: "v1.33.1"},
		},
	}})
	equal(t, "events", each(got.Events, showEvent), `Normal Starting Node//cp1 x1 3h0m0s..3h0m0s kube-proxy@cp1: 
Normal Starting Node//cp1 x1 2h0m0s..2h0m0s kube-proxy@cp1: 
Warning ContainerGCFailed Node//cp1 x12 1h0m0s..5m0s kubelet@cp1: rpc error: code = Unavailable`)
	equal(t, "names of events", each(got.Events, func(e core.Event) string { return e.Name }), "cp1.1\ncp1.2\ncp1.3")
	equal(t, "latest", got.Latest, now.Add(-2*time.Second))
}

const describedStatus = "Running ready=False init[ended(Completed,0,59m54s) - x0] [waiting(CrashLoopBackOff) ended(Error,1,2m58s) x15] [running(59m51s) - x0]"

func TestDescribedPod(t *testing.T) {
	got := Read(fixture(t, "describe-pod"), now)
	equal(t, "status", each(got.Pods, showStatus), describedStatus)
	p := got.Pods[0]
	c := p.Status.ContainerStatuses[0]
	equal(t, "pod", []string{p.Namespace, p.Name, showOwner(p), age(p.CreationTimestamp), p.Labels["k8s-app"], c.Name, c.Image, c.LastTerminationState.Terminated.Message},
		[]string{"kube-system", "calico-node-x7k2p", "DaemonSet/calico-node@w1", "1h0m0s", "calico-node", "calico-node", "example.com/node:v1", "no route"})
	equal(t, "ready", []bool{c.Ready, p.Status.ContainerStatuses[1].Ready}, []bool{false, true})
	equal(t, "events", each(got.Events, showEvent),
		"Warning BackOff Pod/kube-system/calico-node-x7k2p x240 59m0s..2m3s kubelet@w1: Back-off restarting failed container")
}

func TestTerminationMessageIsAlsoALog(t *testing.T) {
	got := Read(strings.Replace(fixture(t, "describe-pod"), "no route\n", "no route\n\nStatus: Failed\npanic: boom\n\n", 1), now)
	equal(t, "status", each(got.Pods, showStatus), describedStatus)
	equal(t, "message", got.Pods[0].Status.ContainerStatuses[0].LastTerminationState.Terminated.Message, "no route\nStatus: Failed\npanic: boom")
	equal(t, "whole", whole(got), false)
}

func TestDescriptionsThatAreCutOrOfAnotherKind(t *testing.T) {
	const head = "Name: web\nNamespace: shop\nNode: w1/192.0.2.21\n"
	const container = head + "Status: Running\nContainers:\n  web:\n    Image: web\n"
	for text, want := range map[string]string{
		head:                                         "",
		container + "    State: Running\n":           "",
		container + "    State: Waiting\n":           "Running ready=False [waiting() - x0]",
		head + "Status: Pending\n":                   "Pending ready=",
		head + "Status: Terminating (lasts 5m)\n":    " ready= deleted 5m0s",
		"Name: cp1\nRoles: <none>\nTaints: <none>\n": "",
		"Name: data\nNamespace: shop\nStorageClass: fast\nStatus: Pending\n":                                  "",
		"Name: web\nNamespace: shop\nPod Template:\nContainers:\nConditions:\n  Type Status\n  Ready False\n": "",
	} {
		got := Read(text, now)
		equal(t, text, each(got.Pods, showStatus), want)
		equal(t, text+"nodes", len(got.Nodes), 0)
		equal(t, text+"whole", whole(got), want != "")
	}
}

func TestTablesInARow(t *testing.T) {
	got := Read(fixture(t, "get"), now)
	equal(t, "nodes", got.Nodes, []core.Node{{
		ObjectMeta: meta.ObjectMeta{
			Name: "cp1", CreationTimestamp: before(51 * time.Hour),
			Labels: map[string]string{"node-role.kubernetes.io/control-plane": "", "node-role.kubernetes.io/etcd": ""},
		},
		Status: core.NodeStatus{
			Conditions: []core.NodeCondition{{Type: "Ready", Status: "True"}}, Addresses: []core.NodeAddress{{Type: "InternalIP", Address: "192.0.2.11"}},
			NodeInfo: core.NodeSystemInfo{KubeletVersion: "v1.33.1", OSImage: "Ubuntu 24.04.2 LTS", KernelVersion: "6.8.0-60-generic", ContainerRuntimeVersion: "containerd://2.0.5"},
		},
	}, {
		ObjectMeta: meta.ObjectMeta{Name: "w1", CreationTimestamp: before(90 * time.Second)},
		Spec:       core.NodeSpec{Unschedulable: true},
		Status: core.NodeStatus{
			Conditions: []core.NodeCondition{{
				Type: "Ready", Status: "False", Reason: "NotReady",
				Message: "w1 NotReady,SchedulingDisabled <none> 90s v1.32.4 10.x.x.21 <none> Talos (v1.10.0) 6.12.25 (amd64) containerd://2.0.5",
			}},
			NodeInfo: core.NodeSystemInfo{KubeletVersion: "v1.32.4", OSImage: "Talos (v1.10.0)", KernelVersion: "6.12.25", ContainerRuntimeVersion: "containerd://2.0.5"},
		},
	}})
	equal(t, "pods", each(got.Pods, func(p core.Pod) string { return p.Namespace + " " + age(p.CreationTimestamp) + " " + showOwner(p) }),
		"kube-system 51h0m0s ReplicaSet/coredns-674b8bbfcf@\nkube-system 51h0m0s Node/cp1@cp1\nkube-system 23m0s DaemonSet/kube-flannel-ds@")
	equal(t, "events", each(got.Events, showEvent),
		"Normal NodeNotReady Node//w1 x0 -..58s @: Node w1 status is now: NodeNotReady\nWarning Failed Pod/shop/web x0 -..3m4s @: Error: ErrImagePull # 2")
	equal(t, "latest", got.Latest, time.Time{})
}

func TestPodRows(t *testing.T) {
	for row, want := range map[string]string{
		"1/1 Running 0 1h":                         "Running ready=True [running(1h0m0s) - x0]",
		"1/2 Running 5 (2m ago) 1h":                "Running ready=False [running(2m0s) ended(,0,2m0s) x5]",
		"1/1 Running 1 (<invalid> ago) <invalid>":  "Running ready=True [running(-) - x1]",
		"0/1 CrashLoopBackOff 13 18m  <-- this":    "Running ready=False [waiting(CrashLoopBackOff) - x13]",
		"0/1 ImagePullBackOff 0 5m":                "Pending ready=False [waiting(ImagePullBackOff) - x0]",
		"0/1 Init:CrashLoopBackOff 9 (44s ago) 1h": "Pending ready=False init[waiting(CrashLoopBackOff) ended(,0,44s) x9]",
		"0/1 Init:1/3 0 5m":                        "Pending ready=False init[waiting(PodInitializing) - x0]",
		"0/1 Init:ExitCode:2 1 5m":                 "Pending ready=False init[ended(ExitCode:2,2,-) - x1]",
		"0/1 Error 4 5m":                           "Running ready=False [ended(Error,0,-) - x4]",
		"0/1 Error 0 5m":                           "Failed ready=False [ended(Error,0,-) - x0]",
		"0/1 Completed 0 5m":                       "Succeeded ready=False [ended(Completed,0,-) - x0]",
		"0/1 Pending 0 5m":                         "Pending ready=False",
		"0/1 Evicted 0 5m":                         "Failed ready=False",
		"0/1 OutOfcpu 0 5m":                        "Failed ready=False",
		"1/1 Terminating 0 5m":                     " ready=True deleted 0s",
		"0/1 CrashLoopB":                           "",
		"0/1 Running 3":                            "",
		"0/1 rpc error: code = 2 0 5m":             "",
	} {
		got := Read(podHeader+"pod/web "+row, now)
		equal(t, row, each(got.Pods, showStatus), want)
		equal(t, row+": whole", whole(got), want != "")
	}
}

func TestOtherColumnSets(t *testing.T) {
	for text, want := range map[string]string{
		"NAME READY STATUS RESTARTS AGE IP NODE\nweb 1/1 Running 0 1h 10.0.0.1 w1":                                       "@w1 True",
		"NAME READY STATUS RESTARTS AGE LABELS\nweb 1/1 Running 0 1h app=web":                                            "@ True",
		"NAME READY STATUS RESTARTS AGE IP NODE NOMINATED NODE READINESS GATES\nweb 1/1 Running 0 1h <ip> w1 <none> 0/1": "@w1 False",
		"NAME READY STATUS RESTARTS AGE IP NODE NOMINATED NODE READINESS GATES\nweb 1/1 Running 0 1h 10.0.0.1 wor":       "",
		"NAME STATUS AGE VERSION\nw1 Ready 3d v1.7.3":                                                                    "w1 True",
		nodeHeader + "w1 Unknown <none> 3d":                                                                              "w1 False",
		"NAME STATUS AGE\ndefault Active 3d":                                                                             "",
		"NAME READY UP-TO-DATE AVAILABLE AGE\nweb 1/1 1 1 3d":                                                            "",
		"web 0/1 CrashLoopBackOff 9 1h":                                                                                  "@ False",
		podHeader + "NAME READY STATE COUNT AGE\nweb 0/1 Broken 9 1h":                                                    "",
	} {
		got := Read(text, now)
		equal(t, text, each(got.Pods, func(p core.Pod) string { return showOwner(p) + " " + string(podReadiness(&p)) })+
			each(got.Nodes, func(n core.Node) string { return n.Name + " " + string(nodeReadiness(&n)) }), want)
		equal(t, text+": whole", whole(got), want != "")
	}
}

func TestOwnersFromNames(t *testing.T) {
	for names, want := range map[string]string{
		"coredns-66bff467f8-zx9q2":              "ReplicaSet/coredns-66bff467f8@",
		"kube-proxy-24567":                      "DaemonSet/kube-proxy@",
		"backup-29012345-zx9q2":                 "Job/backup-29012345@",
		"helm-install-traefik-zx9q2":            "Job/helm-install-traefik@",
		"storage-provisioner":                   "@",
		"etcd-master-0":                         "Node/master-0@master-0",
		"kube-vip-cp1.example.com":              "Node/cp1.example.com@cp1.example.com",
		"kube-apiserver-cp-zx9q2":               "Node/cp-zx9q2@cp-zx9q2",
		"etcd-cp-zx9q2 kube-scheduler-cp-zx9q2": "Node/cp-zx9q2@cp-zx9q2",
		"haproxy-cp1 etcd-cp1":                  "Node/cp1@cp1",
		"etcd-0":                                "StatefulSet/etcd@",
		"etcd-operator-66bff467f8-zx9q2":        "ReplicaSet/etcd-operator-66bff467f8@",
		"kube-vip-ds-zx9q2":                     "DaemonSet/kube-vip-ds@",
		"kube-vip-cloud-provider-0":             "StatefulSet/kube-vip-cloud-provider@",
	} {
		got := Read(podHeader+strings.ReplaceAll(names+" ", " ", " 1/1 Running 0 1h\n"), now)
		equal(t, names, showOwner(got.Pods[0]), want)
	}
	elsewhere := Read("NAMESPACE "+podHeader+"shop etcd-backup 1/1 Running 0 1h", now)
	equal(t, "outside kube-system", each(elsewhere.Pods, showOwner), "@")
	bare := Read("Name: debug-zx9q2\nNamespace: shop\nNode: <none>\nStatus: Pending\nIP:\nContainers:\n", now)
	equal(t, "described with no owner", each(bare.Pods, showOwner), "@")
}

func TestNamespaceFromThePrompt(t *testing.T) {
	for prompt, want := range map[string]string{
		"$ kubectl get po -n shop":                           "shop",
		"root@cp1:/etc# k get pods --namespace=shop -o wide": "shop",
		"sudo k3s kubectl get pods -nshop":                   "shop",
		`PS C:\Users\ops> oc -n "shop" get pods`:             "shop",
		"➜  ~ kubectl get pods -n shop\n```\n```text":        "shop",
		"$ watch -n 2 kubectl get pods":                      "",
		"$ kubectl get pods | grep -n web":                   "",
		"$ kubectl get pods -n shop\n$ kubectl get pods":     "",
		"$ kubectl get pods -n shop\n" + podHeader:           "",
	} {
		got := Read(prompt+"\n"+podHeader+"web 1/1 Running 0 1h", now)
		equal(t, prompt, got.Pods[0].Namespace, want)
		equal(t, prompt+": whole", whole(got), true)
	}
	got := Read("$ kubectl get svc -n shop\n\nAnd elsewhere:\n"+podHeader+"web 1/1 Running 0 1h", now)
	equal(t, "after prose", got.Pods[0].Namespace, "")
}

func TestEventTables(t *testing.T) {
	const described = "Events:\n  Type     Reason  Age   From     Message\n  ----     ------  ----  ----     -------\n"
	for text, want := range map[string]string{
		"LAST SEEN TYPE REASON OBJECT MESSAGE\n5m (x12 over 1h) Warning BackOff Pod/web Back-off": "Warning BackOff Pod//web x12 1h0m0s..5m0s @: Back-off",
		"LAST SEEN TYPE REASON KIND MESSAGE\n5m Warning BackOff Pod Back-off":                     "Warning BackOff Pod// x0 -..5m0s @: Back-off",
		"LAST SEEN TYPE REASON OBJECT SUBOBJECT SOURCE MESSAGE FIRST SEEN COUNT NAME\n" +
			"5m Warning Failed pod/web spec.containers{web} kubelet, w1 no luck in 3s 1h 9 web.0123456789abcdef": "Warning Failed Pod//web x9 1h0m0s..5m0s kubelet@w1: no luck in 3s",
		"LAST SEEN FIRST SEEN COUNT NAME KIND SUBOBJECT TYPE REASON SOURCE MESSAGE\n" +
			"5m 1h 9 w1.example.0123456789abcdef Node Normal Starting kubelet, w1 Starting kubelet.": "Normal Starting Node//w1.example x9 1h0m0s..5m0s kubelet@w1: Starting kubelet.",
		"FirstSeen\tLastSeen\tCount\tFrom\tSubObjectPath\tType\tReason\tMessage\n" +
			"1h\t\t5m\t\t9\t{kubelet w1}\t\t\tWarning\t\tFailedSync\tError syncing": "Warning FailedSync // x9 1h0m0s..5m0s kubelet@w1: Error syncing",
		"$ kubectl describe -n shop pod web\n...\n" + described +
			"  Warning  FailedScheduling  <unknown>       no nodes available": "Warning FailedScheduling Pod/shop/web x1 -..- @: no nodes available",
		"$ kubectl describe node w1 | tail\n" + described +
			"  Warning  port in use  5m  kube-proxy  skipping it": "Warning port in use Node//w1 x1 5m0s..5m0s kube-proxy@w1: skipping it",
		described + "  Normal  Scheduled  5m  default-scheduler, default-scheduler-cp1  done": "Normal Scheduled // x1 5m0s..5m0s default-scheduler@: done",
	} {
		got := Read(text, now)
		equal(t, text, each(got.Events, showEvent), want)
		equal(t, text+": whole", whole(got), true)
	}
}

func TestTheLaterPrintWins(t *testing.T) {
	pod, node := fixture(t, "describe-pod"), fixture(t, "describe-node")
	const crashing, running = podHeader + "calico-node-x7k2p 1/2 Error 15 1h\n", podHeader + "calico-node-x7k2p 2/2 Running 16 (1m ago) 1h\n"
	for name, c := range map[string]struct{ text, want string }{
		"row of the same state":  {pod + crashing, describedStatus},
		"description after row":  {running + pod, describedStatus},
		"row of a later state":   {pod + running, "Running ready=True [running(1m0s) ended(,0,1m0s) x16]"},
		"the same output, twice": {pod + pod, describedStatus},
	} {
		got := Read(c.text, now)
		equal(t, name, each(got.Pods, func(p core.Pod) string { return p.Namespace + " " + showOwner(p) + " " + showStatus(p) }),
			"kube-system DaemonSet/calico-node@w1 "+c.want)
		equal(t, name+": events", len(got.Events), 1)
	}
	twins := Read("NAMESPACE "+podHeader+"a web 1/1 Running 0 1h\nb web 0/1 Pending 0 1h", now)
	equal(t, "one name in two namespaces", len(twins.Pods), 2)

	equal(t, "node in the same state", Read(node+nodeHeader+"cp1 NotReady,SchedulingDisabled control-plane 3h v1.33.1", now).Nodes, Read(node, now).Nodes)
	healed := Read(node+nodeHeader+"cp1 Ready control-plane 3h v1.33.1", now).Nodes[0]
	equal(t, "healed node", healed.Status.Conditions, []core.NodeCondition{{Type: "Ready", Status: "True"}})
	equal(t, "healed node's spec", healed.Spec, core.NodeSpec{PodCIDR: "10.244.0.0/24", PodCIDRs: []string{"10.244.0.0/24", "fd00::/64"}})

	again := Read(pod+"LAST SEEN TYPE REASON OBJECT MESSAGE\n9s Warning BackOff pod/calico-node-x7k2p Back-off restarting failed container", now)
	equal(t, "event", each(again.Events, showEvent), "Warning BackOff Pod/kube-system/calico-node-x7k2p x240 59m0s..9s kubelet@w1: Back-off restarting failed container")
}

func TestEveryAgeThatKubectlPrintsIsRead(t *testing.T) {
	for d := time.Second; d < 20*365*day; d += d/7 + time.Second {
		printed := duration.HumanDuration(d)
		got := now.Sub(Read(podHeader+"web 1/1 Running 0 "+printed, now).Pods[0].CreationTimestamp.Time)
		if got > d || duration.HumanDuration(got) != printed {
			t.Errorf("%s is read as %s", printed, got)
		}
	}
}

func TestRowsThatLostTheirHeader(t *testing.T) {
	got := Read(`$ kubectl get pods -A -o wide | grep w1
kube-system   cilium-x7k2p   0/1   CrashLoopBackOff   4 (2m ago)   40d   192.0.2.21   w1   <none>   <none>
kube-system   kube-proxy-b6jkc   1/1   Running   0   40d   192.0.2.21   w
$ kubectl -n kube-flannel get pods --no-headers
kube-flannel-ds-p4fzm   0/1   Init:Error   3   5m
$ kubectl get nodes | grep w1
w1   NotReady   <none>   40d   v1.33.1
`, now)
	equal(t, "pods", each(got.Pods, func(p core.Pod) string { return p.Namespace + " " + showOwner(p) + " " + string(podReadiness(&p)) }),
		"kube-system DaemonSet/cilium@w1 False\nkube-system DaemonSet/kube-proxy@ True\nkube-flannel DaemonSet/kube-flannel-ds@ False")
	equal(t, "nodes", each(got.Nodes, func(n core.Node) string { return n.Name + " " + string(nodeReadiness(&n)) }), "w1 False")
	equal(t, "whole", whole(got), true)
	equal(t, "other rows", Read("coredns 2/2 2 2 40d\nstep 1/3 Running the tests\nw1 Ready to join\n", now), Output{})
}
