package probes_test

import (
	"strings"
	"testing"
)

var fails = strings.Replace(runs, "active (running)", "failed (Result: exit-code)", 1)

func prefixed(prefix, text string) (all string) {
	for line := range strings.Lines(text) {
		all += prefix + line
	}
	return all
}

func TestOneFileHidesNoFaultOfAnother(t *testing.T) {
	const nodes, pods = "NAME   STATUS     ROLES    AGE   VERSION\n", "NAME   READY   STATUS    RESTARTS   AGE\n"
	dump := tree{"nodes.json": twoNodes, "kube-system/pods.json": crashing, "kube-system/kube-apiserver-cp2/logs.txt": cp2Log}.in("dump")
	nameless := func(text string) string {
		return tree{"journal.txt": journal("09:00:00", "localhost", text), "version": "24"}.in("cloud-init-logs-2026-06-03").zip(t)
	}
	clone := func(id, text string) tree {
		return tree{"sos_commands/host/hostname": "vm", "etc/machine-id": id, "var/log/syslog": journal("09:00:00", "vm", text)}
	}
	run(t, []archiveCase{
		{"a table of other pods", dump.with(tree{"p": pods + "web-5f559b579b-8b7kk   1/1   Running   0   3h\n"}), "dump p",
			strings.Replace(badFlagOnCP2, " |", " local(p=2) |", 1)},
		{"two tables of one Node", tree{"a": nodes + "w1     NotReady   <none>   9d    v1.34.1\n", "b": nodes + "w1     Ready      <none>   9d    v1.34.1\n"},
			"a b", "w1(api/conditions=1) | node-not-ready@w1 |"},
		{"a later report of one Node", tree{"a": list("Node", node("w1", "False", "")), "b": strings.ReplaceAll(list("Node", node("w1", "True", "")), "T09:59", "T10:59")},
			"b a", "w1() |  |"},
		{"two files of one unit", tree{"a": fails, "b": runs}, "a b", "local(a=3 b=3) | kubelet-down@local |"},
		{"two prompts", tree{"f": "root@w1:~# systemctl status kubelet\n" + fails + "[me@w2 ~]$ systemctl status kubelet\n" + runs}, "f", "w1() w2() | kubelet-down@w1 |"},
		{"pdsh", tree{"f": prefixed("w1: ", fails) + prefixed("w2: ", runs)}, "f", "w1() w2() | kubelet-down@w1 |"},
		{"units with their lines", tree{"a": fails + "\n" + journal("08:00:00", "w1", routine), "b": runs + "\n" + journal("08:00:00", "w2", routine)},
			"a b", "w1(a=4) w2(b=4) | kubelet-down@w1 |"},
		{"machines with no name", tree{"w1.zip": nameless(noCRI), "w2.zip": nameless(ready)}, "", "w1(journal.txt=1) w2(journal.txt=1) | cri-plugin-disabled@w1 |"},
		{"clones with one name", clone("1", noCRI).in("a").with(clone("2", ready).in("b")), "", "b(var/log/syslog=1) vm(var/log/syslog=1) | cri-plugin-disabled@vm |"},
		{"another domain", tree{"n": list("Node", node("w1.example.com", "True", "")), "f": journal("09:00:00", "w1.example.org", noCRI)},
			"n f", "w1.example.com() w1.example.org(f=1) | cri-plugin-disabled@w1.example.org |"},
	})
}

func TestWhatStandsAroundAPaste(t *testing.T) {
	const nodes = "NAME   STATUS   ROLES    AGE   VERSION\nw1     Ready    <none>   9d    v1.34.1\n"
	run(t, []archiveCase{
		{"no-break spaces", tree{"f": strings.ReplaceAll(journal("09:00:00", "w1", routine)+journal("09:00:00", "w2", noCRI), " ", "\u00a0")},
			"f", "w1(f=1) w2(f=1) | cri-plugin-disabled@w2 |"},
		{"a heading is no machine", tree{"f": "My nodes today:\n" + nodes}, "f", "w1() |  |"},
		{"an error may be another machine's", tree{"f": nodes + "\n" + noCRI}, "f", "local(f=3) w1() | cri-plugin-disabled@local |"},
		{"folders of one node", tree{"journals/kubelet.log": journal("09:00:00", "localhost", noCRI), "containers/etcd.log": "ready"}.in("m1"),
			"m1", "m1(containers/etcd.log=1 journals/kubelet.log=1) | cri-plugin-disabled@m1 |"},
	})
}

func TestAStaticPodInATableWithNoNodes(t *testing.T) {
	const table = "NAMESPACE NAME READY STATUS RESTARTS AGE\nkube-system coredns-5f559b579b-8b7kk 0/1 Pending 0 3h\n" +
		"kube-system kube-scheduler-cp1 1/1 Running 0 3h\nkube-system kube-scheduler-cp2 0/1 CrashLoopBackOff 9 3h\n"
	session, err := tree{"f": table}.open(t, "f")
	must(t, err)
	if found := session.Snapshot().Findings; len(found) == 0 || found[0].Title != "kube-scheduler keeps crashing" {
		t.Errorf("the scheduler is not the first cause: %+v", found)
	}
}

func TestEventsOfAPodThatIsGone(t *testing.T) {
	dump := func(pod string) tree {
		return tree{"nodes.json": twoNodes, "kube-system/pods.json": list("Pod", apiServer("cp1", false)), "kube-system/events.json": list("Event", `{
			"metadata": {"name": "e"}, "involvedObject": {"kind": "Pod", "namespace": "kube-system", "name": "`+pod+`", "uid": "1"}, "source": {"host": "cp1"},
			"type": "Warning", "reason": "FailedCreatePodSandBox", "lastTimestamp": "2026-06-03T09:57:30Z",
			"message": "plugin type=\"bridge\" failed (add): failed to find plugin \"bridge\" in path [/opt/cni/bin]"}`)}
	}
	run(t, []archiveCase{
		{"gone", dump("web"), "", "cp1() cp2() |  |"},
		{"still there", dump("kube-apiserver-cp1"), "", "cp1(api/events=1) cp2() | cni-binary-missing@cp1 |"},
	})
}

func TestNoFileIsPassedOver(t *testing.T) {
	dump := tree{"nodes.json": twoNodes, "kube-system/pods.json": list("Pod")}
	sos := tree{"sos_commands/host/hostname": "w1"}
	broken := journal("09:00:00", "w1", noCRI)
	run(t, []archiveCase{
		{"the tail of a long journal", sos.with(tree{"sos_strings/logs/journalctl_--no-pager.tailed": broken}), "", "w1(journal=1) | cri-plugin-disabled@w1 |"},
		{"and of a pod's log", sos.with(tree{"sos_strings/kubernetes/var.log.pods.kube-system_kube-apiserver-w1_0a.kube-apiserver.0.log.tailed": badFlag}),
			"", "w1(pod/kube-system/kube-apiserver-w1/kube-apiserver=1) | apiserver-bad-flag@w1 |"},
		{"sos collect", sosOfW1.in("w1").with(tree{"sos_logs/sos.log": "x", "w1.tar.xz.sha256": "0a"}), "", "w1(journal=2) | cri-plugin-disabled@w1 |"},
		{"a journal put into a dump", dump.with(tree{"notes.txt": broken}), "", "cp1() cp2() w1(notes.txt=1) | cri-plugin-disabled@w1 |"},
		{"a journal that the user has named", tree{"system/hostos_info.json": `{"name": "w1"}`, "run-host/mine.txt": broken}.in("host-collectors"),
			"", "w1(host-collectors/run-host/mine.txt=1) | cri-plugin-disabled@w1 |"},
		{"no pods", dump.with(tree{"kube-system/pods.json": ""}), "", "cp1() cp2() |  | :kube-system/pods.json"},
		{"forbidden pods", dump.with(tree{"kube-system/pods.json": "Error from server (Forbidden): pods is forbidden"}), "", "cp1() cp2() |  | :kube-system/pods.json"},
		{"a kubelet with no log", tree{"kubelet/kubelet.log": "-- No entries --\n", "var_log/messages": journal("09:00:00", "w1", routine)},
			"", "w1(var_log/messages=1) |  | w1:kubelet/kubelet.log"},
		{"a table in a CI log", tree{"f": prefixed("2026-06-03T10:00:00.1234567Z ", "NAME   STATUS     ROLES    AGE   VERSION\nw2     NotReady   <none>   9d    v1.34.1\n")},
			"f", "w2(api/conditions=1) | node-not-ready@w2 |"},
		{"a list on one line", tree{"f": strings.NewReplacer("\n  ", "", "\n", "").Replace(list("Node", node("w1", "Unknown", "")))}, "f", "w1() | node-not-ready@w1 |"},
		{"a list in Markdown", tree{"f": "```json\n" + list("Node", node("w1", "Unknown", "")) + "```\n"}, "f", "w1() | node-not-ready@w1 |"},
		{"pods that wait for a Node", tree{"f": "NAMESPACE   NAME   READY   STATUS   RESTARTS   AGE\nkube-system   coredns-5f559b579b-8b7kk   0/1   Pending   0   3h\n"},
			"f", "local(api/conditions=1 f=2) | component-not-starting/coredns@local |"},
	})
}

func TestATerminalSessionIsItsNodes(t *testing.T) {
	const (
		nodes = "me@cp1:~$ kubectl get nodes\nNAME   STATUS   ROLES    AGE   VERSION\ncp1    Ready    <none>   9d    v1.34.1\nw1     Ready    <none>   9d    v1.34.1\n"
		death = " journalctl -o cat -u kubelet\n\"command failed\" err=\"failed to run Kubelet: unknown service runtime.v1.RuntimeService\"\n"
	)
	run(t, []archiveCase{
		{"a fault, and then Ready", tree{"f": "me@cp1:~$" + death + nodes}, "f", "cp1(f=6) w1() |  |"},
		{"Ready, and then a fault", tree{"f": nodes + "me@cp1:~$" + death}, "f", "cp1(f=6) w1() | cri-plugin-disabled@cp1 |"},
		{"on another Node", tree{"f": nodes + "[root@w1 ~]#" + death}, "f", "cp1(f=4) w1(f=2) | cri-plugin-disabled@w1 |"},
		{"on a machine that is no Node", tree{"f": nodes + "[root@w2 ~]#" + death}, "f", "cp1(f=4) local(f=2) w1() | cri-plugin-disabled@local |"},
		{"beside a dump", tree{"n": twoNodes, "f": "me@cp2:~$" + death}, "n f", "cp1() cp2(f=2) | cri-plugin-disabled@cp2 |"},
		{"a command's error is no machine's", tree{"f": nodes + "$ kubectl get pod web\nerror: the server doesn't have a resource type\n"}, "f", "cp1() w1() |  |"},
	})
}

func TestAPodsRowOrEventIsQuoted(t *testing.T) {
	const (
		row       = "NAMESPACE NAME READY STATUS RESTARTS AGE\nkube-system coredns-5f559b579b-8b7kk 0/1 Pending 0 3h\n"
		described = "$ kubectl -n kube-system describe pod coredns-5f559b579b-8b7kk\nEvents:\n  Type     Reason            Age                From               Message\n" +
			"  Warning  FailedScheduling  2m (x30 over 3h)   default-scheduler  0/1 nodes are available: no room for it\n"
	)
	for text, want := range map[string]string{
		row: "0/1 Pending 0 3h",
		row + "\nNAME STATUS ROLES AGE VERSION\ncp1 Ready <none> 9d v1.34.1\n": "0/1 Pending 0 3h",
		row + described: "no room for it",
	} {
		session, err := tree{"f": text}.open(t, "f")
		must(t, err)
		if found := session.Snapshot().Findings; len(found) == 0 || len(found[0].Evidence) == 0 || !strings.Contains(found[0].Evidence[0].Text, want) {
			t.Errorf("%s\ndoes not quote %q: %+v", text, want, found)
		}
	}
}

func TestWhoseDatabaseItIs(t *testing.T) {
	const panics = "panic: freepages: failed to get all reachable pages\n"
	run(t, []archiveCase{
		{"nothing says", tree{"f": panics}, "f", "local(f=1) | component-failed/f@local |"},
		{"containerd's, by its name", tree{"containerd.log": panics}, "containerd.log", "local(containerd.log=1) | runtime-state-corrupt@local |"},
		{"by its first line", tree{"f": "INFO[0000] starting containerd\n" + panics}, "f", "local(f=2) | runtime-state-corrupt@local |"},
		{"etcd's", tree{"f": `{"level":"info","caller":"etcdmain/etcd.go:73","msg":"Running: "}` + "\n" + panics}, "f", "local(f=2) | etcd-data-corrupt@local |"},
	})
}

func TestWhatCollectorsWrite(t *testing.T) {
	host := func(name, sysctl string) tree {
		return tree{
			"system/hostos_info.json": `{"name": "` + name + `"}`, "system/sysctl.json": `{"net.ipv4.ip_forward":"` + sysctl + `"}`,
			"run-host/systemctl-kubelet-status.txt": runs, "journald/kubelet.txt": journal("09:00:00", name, routine),
		}
	}
	w1 := tree{"system/hostos_info.json": `{"name": "w1"}`}
	run(t, []archiveCase{
		{"troubleshoot of several hosts", host("n1", "1").in("n1").with(host("n2", "0").in("n2")).with(tree{"system/node_list.json": `{"nodes": ["n1", "n2", "n3"]}`}).in("host-collectors"),
			"", "n1(journald/kubelet.txt=1) n2(journald/kubelet.txt=1) n3() | ip-forward-disabled@n2 | n3:logs"},
		{"its containers' logs", w1.with(tree{"run-host/crictl-logs-apiserver-previous.txt": badFlag, "apiserver-audit-logs/k8s-audit.log": noCRI}).in("host-collectors"),
			"", "w1(pod/kube-system/kube-apiserver-w1/kube-apiserver=1) | apiserver-bad-flag@w1 |"},
		{"its list of services", w1.with(tree{"syslog/syslog": journal("09:00:00", "w1", routine), "system/systemctl_services.json": `[
			{"Unit":"containerd.service","Load":"loaded","Active":"active","Sub":"running"},{"Unit":"●","Load":"kubelet.service","Active":"loaded","Sub":"failed"}]`}).in("host-collectors"),
			"", "w1(host-collectors/syslog/syslog=1) | kubelet-down@w1 |"},
		{"a master that the bootstrap machine did not reach", tree{"gather.log": "Collecting info from 192.0.2.1\n", "bootstrap/journals/kubelet.log": journal("09:00:00", "localhost", routine)},
			"", "192.0.2.1() bootstrap(journals/kubelet.log=1) |  | 192.0.2.1:logs"},
		{"AKS's log of logins", tree{"etc/hostname": "w1", "collect/dpkg.txt": "x", "var/log/auth.log": journal("09:00:00", "w1", "sshd[3]: error: closed")},
			"", "w1(other/var/log/auth.log=1) |  |"},
		{"EKS's user data", tree{"kubelet/kubelet.log": journal("09:00:00", "w1", routine), "var_log/user-data.log": "+ bootstrap.sh\n"},
			"", "w1(kubelet/kubelet.log=1 var_log/user-data.log=1) |  |"},
		{"a fault of cloud-init's previous boot", tree{
			"version": "24", "journal-previous.txt": journal("08:00:00", "w1", noCRI), "journal.txt": journal("09:00:00", "w1", routine) + journal("09:05:00", "w1", routine),
		}, "", "w1(journal.txt=3) |  |"},
	})
}

func TestEachLineOfALongLogGoesToItsMachineOnce(t *testing.T) {
	const pairs = 5000 // of lines, which make 10 MB
	long := routine + strings.Repeat(" and so on", 100)
	start := strings.Repeat(journal("09:00:00", "w1", long)+journal("09:00:00", "w2", long), pairs)
	run(t, []archiveCase{
		{"all are in its start", tree{"f": start + journal("09:00:01", "w2", noCRI)}, "f", "w1(f=5000) w2(f=5001) | cri-plugin-disabled@w2 |"},
		{"one comes late", tree{"f": start + journal("09:00:01", "w3", noCRI)}, "f", "w1(f=5000) w2(f=5000) w3(f=1) | cri-plugin-disabled@w3 |"},
	})
}
