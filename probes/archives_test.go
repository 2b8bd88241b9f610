package probes_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ulikunitz/xz"

	"github.com/kbtui/kbtui/probes"
)

// tree maps paths to contents.
type tree map[string]string

var savedAt = time.Date(2026, 6, 3, 12, 0, 0, 0, time.UTC)

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func (files tree) with(more tree) tree {
	all := maps.Clone(files)
	maps.Copy(all, more)
	return all
}

func (files tree) in(folder string) tree {
	moved := tree{}
	for name, text := range files {
		moved[folder+"/"+name] = text
	}
	return moved
}

func (files tree) zip(t testing.TB) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := w.CreateHeader(&zip.FileHeader{Name: name, Modified: savedAt})
		must(t, err)
		_, err = io.WriteString(entry, files[name])
		must(t, err)
	}
	must(t, w.Close())
	return b.String()
}

func (files tree) tarXZ(t testing.TB) string {
	var b bytes.Buffer
	packer, err := xz.NewWriter(&b)
	must(t, err)
	w := tar.NewWriter(packer)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		must(t, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(files[name])), ModTime: savedAt.Add(-24 * time.Hour)}))
		_, err = io.WriteString(w, files[name])
		must(t, err)
	}
	must(t, w.Close(), packer.Close())
	return b.String()
}

// open reads the tree as the folder "given", or else some paths below that.
func (files tree) open(t testing.TB, paths ...string) (*probes.Session, error) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "given")
	for name, text := range files {
		name = filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600), os.Chtimes(name, savedAt, savedAt))
	}
	given := []string{dir}
	for i, path := range paths {
		given = append(given[:i], filepath.Join(dir, path))
	}
	session, err := probes.Open(t.Context(), given, nil, probes.Options{})
	if err == nil {
		t.Cleanup(session.Close)
	}
	return session, err
}

// outline gives each node's logs and their lines, then the sure findings, then the gaps.
func outline(s *probes.Snapshot) string {
	var nodes, findings, gaps []string
	for _, n := range s.Nodes {
		var logs []string
		for _, log := range n.Sources {
			logs = append(logs, fmt.Sprint(log.Name, "=", log.End))
		}
		nodes = append(nodes, n.Name+"("+strings.Join(logs, " ")+")")
	}
	for _, f := range s.Findings {
		if f.Sure() {
			findings = append(findings, f.ID+"@"+strings.Join(f.Nodes, ","))
		}
	}
	for _, g := range s.Gaps {
		gaps = append(gaps, g.Node+":"+g.Source)
	}
	slices.Sort(nodes)
	return strings.TrimSpace(strings.Join(nodes, " ") + " | " + strings.Join(findings, " ") + " | " + strings.Join(gaps, " "))
}

func journal(clock, host, text string) string {
	return "Jun 03 " + clock + " " + host + " " + text + "\n"
}

const (
	noCRI = `kubelet[9]: E0603 09:00:00.000001 9 run.go:72] "command failed" err="failed to run Kubelet: rpc error: code = Unimplemented desc = unknown service runtime.v1.RuntimeService"`
	ready = `kubelet[9]: I0603 09:00:00.000001 9 kubelet_node_status.go:439] "Fast updating node status as it just became ready"`
	// routine is no news, and badFlag is an API server's death.
	routine = `kubelet[9]: I0603 09:00:00.000001 9 kubelet.go:1] "SyncLoop ADD"`
	badFlag = "Error: unknown flag: --insecure-port\n"
	noCNI   = "container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady message:cni plugin not initialized"
	forward = "net.ipv4.ip_forward = 0\n"
	runs    = "● kubelet.service - kubelet\n     Loaded: loaded (/lib/systemd/system/kubelet.service; enabled)\n     Active: active (running) since Wed 2026-06-03 08:00:00 UTC; 2h ago\n"
)

func node(name, status, message string) string {
	return fmt.Sprintf(`{"metadata": {"name": %q, "creationTimestamp": "2026-06-01T00:00:00Z"}, "status": {"nodeInfo": {}, "conditions": [{"type": "Ready", "status": %q,
		"reason": "KubeletNotReady", "message": %q, "lastHeartbeatTime": "2026-06-03T09:59:00Z", "lastTransitionTime": "2026-06-03T09:30:00Z"}]}}`, name, status, message)
}

// apiServer is the mirror pod on a node, running or in a crash loop.
func apiServer(on string, crashes bool) string {
	ready, state := "True", `"ready": true, "state": {"running": {"startedAt": "2026-06-03T09:30:00Z"}}`
	if crashes {
		ready, state = "False", `"restartCount": 7, "state": {"waiting": {"reason": "CrashLoopBackOff"}},
			"lastState": {"terminated": {"exitCode": 1, "startedAt": "2026-06-03T09:57:59Z", "finishedAt": "2026-06-03T09:58:00Z"}}`
	}
	return fmt.Sprintf(`{"metadata": {"name": "kube-apiserver-%s", "namespace": "kube-system", "ownerReferences": [{"kind": "Node", "name": %[1]q}]},
		"spec": {"nodeName": %[1]q, "containers": [{"name": "kube-apiserver"}]}, "status": {"phase": "Running",
		"conditions": [{"type": "Ready", "status": %q, "lastTransitionTime": "2026-06-03T09:30:00Z"}], "containerStatuses": [{"name": "kube-apiserver", %s}]}}`, on, ready, state)
}

func list(kind string, items ...string) string {
	return fmt.Sprintf("{\n  \"kind\": \"%sList\",\n  \"items\": [%s]\n}\n", kind, strings.Join(items, ",\n"))
}

var (
	twoNodes = list("Node", node("cp1", "True", ""), node("cp2", "True", ""))
	crashing = list("Pod", apiServer("cp1", false), apiServer("cp2", true))
	cp2Log   = "==== START logs for container kube-apiserver of pod kube-system/kube-apiserver-cp2 ====\n" + badFlag +
		"==== END logs for container kube-apiserver of pod kube-system/kube-apiserver-cp2 ====\n"
	sosOfW1 = tree{
		"sos_commands/host/hostname": "w1\n", "sos_commands/date/date_--utc": "Wed Jun  3 10:00:00 UTC 2026\n",
		"sos_commands/logs/journalctl_--no-pager":                       journal("09:00:00", "w1", noCRI) + journal("09:00:01", "w1", "systemd[1]: Reloading."),
		"sos_commands/kubernetes/journalctl_--no-pager_--unit_kubelet":  journal("09:00:00", "w1", noCRI),
		"sos_commands/kubernetes/journalctl_--no-pager_--unit_kubelite": "-- No entries --\n",
		"etc/kubernetes/notes":                                          noCRI, "proc/1/cmdline": "\x01\x02\x03",
	}
)

const badFlagOnCP2 = "cp1() cp2(pod/kube-system/kube-apiserver-cp2/kube-apiserver=1) | apiserver-bad-flag@cp2 |"

type archiveCase struct {
	name  string
	files tree
	paths string
	want  string
}

// run also holds each case against its own bundle.
func run(t *testing.T, cases []archiveCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			session, err := c.files.open(t, strings.Fields(c.paths)...)
			must(t, err)
			if got := outline(session.Snapshot()); got != c.want {
				t.Fatalf("got  %s\nwant %s", got, c.want)
			}
			for _, f := range session.Snapshot().Findings {
				if f.First.After(f.Last) || f.Last.After(savedAt) || strings.Contains(c.name, "last year") && f.First.Year() != 2025 {
					t.Errorf("%s is dated from %s to %s", f.ID, f.First, f.Last)
				}
			}
			var bundle strings.Builder
			must(t, session.WriteBundle(t.Context(), &bundle))
			session, err = tree{"saved.zip": tree{"folder/bundle.tar.gz": bundle.String()}.zip(t)}.open(t)
			must(t, err)
			if got := outline(session.Snapshot()); got != c.want {
				t.Errorf("its bundle, in a zip file, gives %s", got)
			}
		})
	}
}

func TestLayoutsOfArchives(t *testing.T) {
	dump := tree{"nodes.json": twoNodes, "kube-system/pods.json": crashing, "kube-system/kube-apiserver-cp2/logs.txt": cp2Log}
	container := "2026-06-03T09:00:00Z stderr F I0603 09:00:00.000001 1 server.go:1] Serving\n"
	run(t, []archiveCase{
		{"sos", tree{"f": sosOfW1.in("sosreport-w1-2026").tarXZ(t)}, "f", "w1(journal=2) | cri-plugin-disabled@w1 |"},
		{"dump", dump, "", badFlagOnCP2},
		{"dump through a star", dump, "nodes.json kube-system", badFlagOnCP2},
		{"dump as a stream", tree{"f": twoNodes + crashing + cp2Log + list("Pod")}, "f", badFlagOnCP2},
		{"dump of 2018", tree{"f": "$ kubectl cluster-info dump\n{\n \"selfLink\": \"\", \"Items\": [{\"name\": \"cp1\", \"Status\": {\"NodeInfo\": {}, \"Conditions\": [{\"Type\": \"Ready\", \"Status\": \"Unknown\"}]}}]}"},
			"f", "cp1() | node-not-ready@cp1 |"},
		{"troubleshoot", tree{
			"nodes.json": twoNodes, "pods/kube-system.json": crashing, "pods/logs/kube-system/kube-apiserver-cp2/kube-apiserver-previous.log": badFlag,
		}.in("bundle/cluster-resources"), "", badFlagOnCP2},
		{"troubleshoot of a host", tree{"system/hostos_info.json": `{"name": "w1"}`, "journald/kubelet.txt": journal("09:00:00", "w1", noCRI)}.in("host-collectors"),
			"", "w1(host-collectors/journald/kubelet.txt=1) | cri-plugin-disabled@w1 |"},
		{"must-gather", tree{
			"event-filter.html": "<html>", "image/timestamp": "2026-06-03 10:00:00.1 +0000 UTC m=+1.5\n",
			"image/cluster-scoped-resources/core/nodes/m1.yaml":   "kind: Node\nmetadata: {name: m1.example.com}\nstatus: {conditions: [{type: Ready, status: 'True'}]}\n",
			"image/host_service_logs/masters/kubelet_service.log": journal("09:00:00", "m1", routine) + journal("09:00:01", "m2", noCRI) + journal("09:00:02", "m1", routine),
			"image/insights-data/old.log":                         noCRI,
		}, "", "m1.example.com(host_service_logs/masters/kubelet_service.log=2) m2(host_service_logs/masters/kubelet_service.log=1) | cri-plugin-disabled@m2 |"},
		{"bootstrap gather", tree{
			"bootstrap/journals/kubelet.log": journal("09:00:00", "boot", routine), "bootstrap/network/hostname.txt": "boot\n",
			"control-plane/192.0.2.1/journals/kubelet.log": journal("09:00:00", "m1", noCRI), "control-plane/192.0.2.1/network/hostname.txt": "m1\n",
		}, "", "boot(journals/kubelet.log=1) m1(journals/kubelet.log=1) | cri-plugin-disabled@m1 |"},
		{"kind", tree{
			"kind-version.txt": "kind v0.30", "a/journal.log": journal("09:00:00", "a", routine), "a/kubelet.log": journal("09:00:00", "a", routine),
			"a/pods/kube-system_etcd-a_1/etcd/0.log": container, "a/containers/etcd-a_kube-system_etcd-0123456789abcdef.log": container, "b/inspect.json": "[]",
		}, "", "a(journal.log=1 pod/kube-system/etcd-a/etcd=1) b() |  | b:logs"},
		{"minikube", tree{"f": "* \n* ==> Audit <==\n* | start |\n* ==> kube-apiserver [0a] <==\n" + badFlag + "\n==> kubelet <==\n" + journal("09:00:00", "minikube", routine)},
			"f", "minikube(kubelet=1 pod/kube-system/kube-apiserver-minikube/kube-apiserver=1) | apiserver-bad-flag@minikube |"},
		{"EKS", tree{
			"kubelet/kubelet.log": journal("09:00:00", "ip-192-0-2-1.ec2.internal", routine), "kubelet/kubeconfig.yaml": "server: https://api.example.com",
			"var_log/messages": "", "sysctls/sysctl_all.txt": forward,
		}, "", "ip-192-0-2-1.ec2.internal(kubelet/kubelet.log=1) | ip-forward-disabled@ip-192-0-2-1.ec2.internal |"},
		{"AKS", tree{"f": tree{
			"etc/hostname": "aks-1\n", "var/log/syslog.1": journal("08:00:00", "aks-1", routine), "var/log/syslog": journal("09:00:00", "aks-1", routine),
			"collect/sysctl.txt": forward, "collect/systemctl-status.txt": runs,
		}.zip(t)}, "f", "aks-1(var/log/syslog=2) | ip-forward-disabled@aks-1 |"},
		{"Rancher", tree{
			"systeminfo/hostname": "cp1\n", "journald/rke2-server": journal("09:00:00", "cp1", "rke2[1]: up"),
			"rke2/kubectl/nodes":                "NAME   STATUS   ROLES   AGE   VERSION\ncp1    Ready    etcd    9d    v1.32.7\ncp2    Ready    etcd    9d    v1.32.7\n",
			"rke2/podlogs/kube-system-etcd-cp2": container, "rke2/podlogs/kube-system-etcd-cp2-previous": "Error from server (BadRequest): previous terminated container not found\n",
		}, "", "cp1(journald/rke2-server=1) cp2(pod/kube-system/etcd-cp2/etcd=1) |  |"},
		{"support-bundle-kit", tree{
			"metadata.yaml": "", "yamls/cluster/v1/nodes.yaml": strings.Replace(twoNodes, ` "2026-06-01T00:00:00Z"`, `"null"`, 1), "yamls/namespaced/kube-system/v1/pods.yaml": crashing,
			"logs/kube-system/kube-apiserver-cp2/kube-apiserver.log": badFlag,
		}, "", badFlagOnCP2},
		{"Talos", tree{
			"kubernetesResources/nodes.yaml":   "items:\n- metadata: {name: cp1}\n  status: {addresses: [{type: InternalIP, address: 192.0.2.1}], conditions: [{type: Ready, status: 'True'}]}\n",
			"192.0.2.1/controller-runtime.log": "2026-06-03T09:00:00.346Z DEBUG serving\n", "192.0.2.1/kubernetes-logs/kube-system/etcd-exited.log": container,
		}, "", "cp1(controller-runtime.log=1 pod/kube-system/etcd-cp1/etcd=1) |  |"},
		{"kubectl's error in MicroK8s's report is read", tree{"snap.microk8s.daemon-kubelite/journal.log": journal("09:00:00", "vm", routine),
			"k8s/cluster-info": "The connection to the server 127.0.0.1:16443 was refused - did you specify the right host or port?"},
			"", "vm(k8s/cluster-info=1 snap.microk8s.daemon-kubelite/journal.log=1) |  |"},
		{"MicroK8s", tree{"snap.microk8s.daemon-kubelite/journal.log": journal("09:00:00", "vm", routine), "sys/vm_name": "kvm", "args/kubelet": noCRI},
			"", "vm(snap.microk8s.daemon-kubelite/journal.log=1) |  |"},
		{"k8s inspect", tree{"k8s.kubelet/journal.log": journal("09:00:00", "vm", routine), "k8s.k8sd/journal.log": "", "args/kubelet": noCRI},
			"", "vm(k8s.kubelet/journal.log=1) |  |"},
		{"cloud-init, from two machines", tree{
			"a.zip": tree{"journal.txt": journal("09:00:00", "w1", routine), "version": "24"}.in("cloud-init-logs-2026-06-03").zip(t),
			"b.zip": tree{"journal.txt": journal("09:00:00", "w2", noCRI), "version": "24"}.in("cloud-init-logs-2026-06-03").zip(t),
		}, "", "w1(journal.txt=1) w2(journal.txt=1) | cri-plugin-disabled@w2 |"},
	})
}

func TestCollectedStates(t *testing.T) {
	lostBackend := func(clock string) string {
		return journal(clock, "w1", `haproxy[329]: [WARNING]  (329) : Server api/cp3 is DOWN, reason: Layer4 connection problem, info: "Connection refused", check duration: 0ms.`)
	}
	sos := sosOfW1.in("sos")
	nodes := func(status string) tree { return tree{"nodes.json": list("Node", node("w1", status, ""))} }
	inIndia := tree{
		"sos/sos_commands/host/uptime":                " 15:30:02 up 3 days,  1:02,  1 user\n",
		"sos/sos_commands/logs/journalctl_--no-pager": journal("14:30:00", "w1", noCRI), "sos/sos_commands/kubernetes/journalctl_--no-pager_--unit_kubelet": "",
	}
	proxy := tree{
		"dump/nodes.json": list("Node", node("w1", "True", "")),
		"dump/kube-system/daemonsets.json": list("DaemonSet",
			`{"metadata": {"name": "kube-proxy", "namespace": "kube-system"}, "status": {"desiredNumberScheduled": 1, "currentNumberScheduled": 1}}`),
		"dump/kube-system/pods.json": list("Pod", `{"metadata": {"name": "kube-proxy-5gwkj", "namespace": "kube-system",
			"ownerReferences": [{"kind": "DaemonSet", "name": "kube-proxy"}]}, "spec": {"nodeName": "w1"}, "status": {"phase": "Running"}}`),
	}
	// listed is a later sos report, whose table of pods shows no Nodes.
	listed := func(row string) tree {
		return proxy.with(tree{
			"sos/sos_commands/host/hostname": "w1\n", "sos/sos_commands/date/date_--utc": "Wed Jun  3 12:00:00 UTC 2026\n",
			"sos/sos_commands/logs/journalctl_--no-pager":                        journal("09:00:00", "w1", ready),
			"sos/sos_commands/kubernetes/kubectl_get_--all-namespaces_true_pods": "NAMESPACE  NAME  READY  STATUS  RESTARTS  AGE\nkube-system  " + row + "  3h\n",
		})
	}
	// newDNS is a quiet cluster's dump, in which nothing is later than CoreDNS's pod.
	newDNS := func(conditions string) tree {
		return nodes("True").with(tree{
			"kube-system/deployments.json": list("Deployment", `{"metadata": {"name": "coredns", "namespace": "kube-system"}, "spec": {"replicas": 1}}`),
			"kube-system/pods.json": list("Pod", `{"metadata": {"name": "coredns-5f48bbb57f-2g4rr", "namespace": "kube-system", "creationTimestamp": "2026-06-03T09:59:00Z",
				"ownerReferences": [{"kind": "ReplicaSet", "name": "coredns-5f48bbb57f"}]}, "status": {"phase": "Pending", "conditions": [`+conditions+`]}}`),
		})
	}
	run(t, []archiveCase{
		{"a new pod", newDNS(""), "", "w1() |  |"},
		{"one that the scheduler refused", newDNS(`{"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}`), "", "w1() | component-not-starting/coredns@ |"},
		{"a pod that runs is scheduled", listed("kube-proxy-x7k2p  1/1  Running  0"), "dump sos", "w1(journal=1) |  |"},
		{"and one that is pending is not", listed("kube-proxy-x7k2p  0/1  Pending  0"), "dump sos", "w1(journal=1) | component-not-starting/kube-proxy@ |"},
		{"a pod keeps its Node", listed("kube-proxy-5gwkj  0/1  CrashLoopBackOff  9"), "dump sos", "w1(journal=1 api/conditions=1) | component-crashing/kube-proxy@w1 |"},
		{"a Ready Node clears what came before", sos.with(nodes("True")), "", "w1(journal=2) |  |"},
		{"in another zone too", sos.with(nodes("True")).with(inIndia), "", "w1(journal=1) |  |"},
		{"and one that is not Ready does not", sos.with(nodes("False")), "", "w1(journal=2) | cri-plugin-disabled@w1 node-not-ready@w1 |"},
		{"nor what came after it", nodes("True").with(tree{"w1/k.log": journal("11:00:00", "w1", noCRI)}), "", "w1(k.log=1) | cri-plugin-disabled@w1 |"},
		{"nor another machine's lines", nodes("True").with(tree{"k.log": noCRI}), "nodes.json k.log", "local(k.log=1) w1() | cri-plugin-disabled@local |"},
		{"a healthy pod's old death", tree{"f": twoNodes + list("Pod", apiServer("cp2", false)) + strings.Replace(cp2Log, "Error", "2026-06-03T09:00:00Z Error", 1)},
			"f", "cp1() cp2(pod/kube-system/kube-apiserver-cp2/kube-apiserver=1) |  |"},
		{"a condition's message", tree{"f": list("Node", node("w1", "False", noCNI))}, "f", "w1(api/conditions=1) | cni-not-installed@w1 node-not-ready@w1 |"},
		{"an application's log", tree{"f": twoNodes + "==== START logs for container c of pod shop/db ====\n" + noCRI}, "f", "cp1() cp2() |  |"},
		{"forwarding on a machine that is no node", tree{"sos_commands/host/hostname": "db\n", "sos_commands/kernel/sysctl_-a": forward, "var/log/syslog": "x"},
			"", "db(var/log/syslog=1) |  |"},
		{"a stopped kubelet", sos.with(tree{
			"sos/sos_commands/logs/journalctl_--no-pager": journal("09:00:00", "w1", ready), "sos/sos_commands/kubernetes/journalctl_--no-pager_--unit_kubelet": "",
			"sos/sos_commands/kubernetes/systemctl_status_kubelet": strings.Replace(runs, "active (running)", "inactive (dead)", 1),
		}), "", "w1(journal=1) | kubelet-down@w1 |"},
		{"a stopped kubelet beside a balancer's errors", sos.with(tree{
			"sos/sos_commands/logs/journalctl_--no-pager":                      journal("09:00:00", "w1", ready) + lostBackend("11:57:00") + lostBackend("11:58:00") + lostBackend("11:59:30"),
			"sos/sos_commands/kubernetes/journalctl_--no-pager_--unit_kubelet": "", "sos/sos_commands/date/date_--utc": "Wed Jun  3 12:00:00 UTC 2026\n",
			"sos/sos_commands/kubernetes/systemctl_status_kubelet": strings.Replace(runs, "active (running)", "inactive (dead)", 1),
		}), "", "w1(journal=4) | kubelet-down@w1 |"},
		{"an API that was down", tree{"systeminfo/hostname": "cp1", "journald/k3s": "x", "k3s/kubectl/nodes": "The connection to the server was refused"},
			"", "cp1(journald/k3s=1) |  | :k3s/kubectl/nodes"},
		{"a dump that is cut short", tree{"f": twoNodes + crashing[:200]}, "f", "cp1() cp2() local(f=11) |  | local:f"},
		{"objects and then a log", tree{"f": list("Node", node("w2", "True", "")) + noCRI}, "f", "local(f=6) w2() | cri-plugin-disabled@local | local:f"},
	})
}

func TestPastes(t *testing.T) {
	const pods = "NAMESPACE     NAME                       READY   STATUS              RESTARTS      AGE\n"
	event := func(age string) tree {
		return tree{"f": "Events:\n  Type     Reason           Age   From     Message\n  Warning  NetworkNotReady  " + age + "  kubelet  network is not ready: " + noCNI + "\n"}
	}
	run(t, []archiveCase{
		{"nodes", tree{"f": "$ kubectl get nodes\nNAME   STATUS     ROLES    AGE   VERSION\nw1     Ready      <none>   9d    v1.34.1\nw2     NotReady   <none>   9d    v1.34.1\n"},
			"f", "w1() w2(api/conditions=1) | node-not-ready@w2 |"},
		{"a node that is new", tree{"f": "NAME   STATUS     ROLES    AGE   VERSION\nw2     NotReady   <none>   20s   v1.34.1\n"}, "f", "w2(api/conditions=1) |  |"},
		{"a pod that does not start", tree{"f": pods + "kube-system   coredns-5f559b579b-8b7kk   0/1     ContainerCreating   0             40m\n"},
			"f", "local(api/conditions=1 f=2) | component-not-starting/coredns@local |"},
		{"a pod that is starting", tree{"f": pods + "kube-system   coredns-5f559b579b-8b7kk   0/1     ContainerCreating   0             9s\n"}, "f", "local(api/conditions=1 f=2) |  |"},
		{"an add-on", tree{"f": pods + "kube-system   metrics-5f559b579b-8b7kk   0/1     CrashLoopBackOff    9 (1m ago)    40m\n"}, "f", "local(api/conditions=1 f=2) |  |"},
		{"an application's pod", tree{"f": pods + "shop          nginx-5f559b579b-8b7kk     0/1     ImagePullBackOff    0             40m\n"}, "f", "local(f=2) |  |"},
		{"an event that goes on", event("3s (x310 over 10m)"), "f", "local(f=3) | cni-not-installed@local |"},
		{"an event of a start", event("3s (x4 over 9s)"), "f", "local(f=3) |  |"},
		{"a unit that has run since", tree{"f": runs + "\n" + journal("07:59:00", "w1", noCRI)}, "f", "local(f=4) |  |"},
	})
}

func TestManyHosts(t *testing.T) {
	broken, well := journal("09:00:00", "w1", noCRI), journal("09:00:30", "w2", ready)
	run(t, []archiveCase{
		{"one host", tree{"f": broken}, "f", "local(f=1) | cri-plugin-disabled@local |"},
		{"a central syslog", tree{"f": "-- Logs begin --\n" + broken + well + "  and more\n"}, "f", "w1(f=2) w2(f=2) | cri-plugin-disabled@w1 |"},
		{"a file a host", tree{"a": broken, "b": well, "c": ""}, "a b c", "w1(a=1) w2(b=1) | cri-plugin-disabled@w1 | local:c"},
		{"renamed as it boots", tree{"f": journal("09:00:00", "localhost", noCRI) + well}, "f", "local(f=2) |  |"},
		{"a log of an archive's machine", sosOfW1.in("sos").with(tree{"later.log": journal("10:30:00", "w1", ready)}), "sos later.log", "w1(journal=2 later.log=1) |  |"},
		{"a node with only empty files", tree{"w1/a": broken, "w2/a": "", "w3/.gitkeep": ""}, "", "w1(a=1) w2() | cri-plugin-disabled@w1 | w2:logs"},
		{"a log that began last year", tree{"f": journal("09:00:00", "w1", noCRI) + "Jun 20 09:00:00 w1 " + ready}, "f", "local(f=2) |  |"},
		{"no entries", tree{"w1/a": "-- No entries --\n"}, "", "w1() |  | w1:a"},
	})
}

func TestWhatIsNotReadIsSaid(t *testing.T) {
	session, err := tree{"f": routine}.open(t)
	must(t, err)
	var bundle strings.Builder
	must(t, session.WriteBundle(t.Context(), &bundle))
	if session, err = (tree{"b.tar.gz": bundle.String(), "notes": "x"}).open(t); err != nil || outline(session.Snapshot()) != "given(f=1) |  | :notes" {
		t.Errorf("a bundle beside a file: %v", err)
	}
	for want, files := range map[string]tree{
		"give it alone":          {"a": bundle.String(), "b": bundle.String()},
		"unpacked bundle":        {"x/manifest.json": `{"anonymized": false}`},
		"there is no log in it,": {"kind-version.txt": "kind v0.30"},
	} {
		if _, err := files.open(t); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// BenchmarkManyFiles shows that the time for a file stays the same as their number grows.
func BenchmarkManyFiles(b *testing.B) {
	for _, perHost := range []int{5, 100_000} {
		for _, n := range []int{5_000, 95_000} {
			b.Run(fmt.Sprintf("%d files, up to %d a host", n, perHost), func(b *testing.B) {
				dir := b.TempDir()
				for i := range n {
					line := journal("09:00:00", fmt.Sprint("w", i/perHost), []string{noCRI, routine, ready}[i%3])
					must(b, os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".log")), []byte(line), 0o600))
				}
				for b.Loop() {
					session, err := probes.Open(b.Context(), []string{dir}, nil, probes.Options{})
					must(b, err)
					session.Close()
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/file")
			})
		}
	}
}
