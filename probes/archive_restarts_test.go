package probes_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/kbtui/kbtui/probes"
)

// A table dates a restart by the end of the run before, and rounds it. So the last words of that run may seem to be the next one's.
func TestACollectedPodThatRanAgain(t *testing.T) {
	const (
		logs     = "var/log/pods/kube-system_kube-apiserver-cp1_6c1b8c95752ffc1e74f1173561470bef/kube-apiserver/"
		manifest = "apiVersion: v1\nkind: Pod\nmetadata: {name: kube-apiserver, namespace: kube-system}\nspec:\n  containers:\n  - {name: kube-apiserver, command: [kube-apiserver%s]}\n"
	)
	sos := func(ready, again string) tree {
		return tree{
			"sos_commands/host/hostname": "cp1\n", "sos_commands/date/date_--utc": "Wed Jun  3 12:00:00 UTC 2026\n",
			"sos_commands/kubernetes/kubectl_get_-o_json_nodes": list("Node", node("cp1", "True", "")),
			"sos_commands/kubernetes/kubectl_get_--all-namespaces_true_pods": "NAMESPACE  NAME  READY  STATUS  RESTARTS  AGE\n" +
				"kube-system  kube-apiserver-cp1  " + ready + "  Running  2 (61s ago)  3h\n",
			"etc/kubernetes/kubelet.conf": "server: https://cp1:6443\n", "etc/kubernetes/manifests/kube-apiserver.yaml": fmt.Sprintf(manifest, ", --v=2"),
			logs + "1.log": `2026-06-03T11:59:00.7Z stderr F E0603 11:59:00.700000 1 run.go:72] "command failed" err="failed to create listener: ` +
				`failed to listen on 0.0.0.0:6443: listen tcp 0.0.0.0:6443: bind: address already in use"` + "\n",
			logs + "2.log": "2026-06-03T" + again + "Z stderr F I0603 " + again + ".000000 1 server.go:150] Version: v1.34.3\n",
		}
	}
	stray := tree{"etc/kubernetes/manifests/kube-apiserver.yaml.bak": fmt.Sprintf(manifest, "")}
	for name, c := range map[string]struct {
		files  tree
		active bool
	}{
		"and is ready":                   {sos("1/1", "11:59:17"), false},
		"from a stray copy":              {sos("1/1", "11:59:17").with(stray), false},
		"for a moment":                   {sos("1/1", "11:59:55"), true},
		"and is not ready":               {sos("0/1", "11:59:17"), true},
		"from a stray copy, and unready": {sos("0/1", "11:59:17").with(stray), true},
	} {
		t.Run(name, func(t *testing.T) {
			session, err := tree{"sos.tar.xz": c.files.in("sos").tarXZ(t)}.open(t)
			must(t, err)
			s := session.Snapshot()
			has := func(rule string) bool {
				return slices.ContainsFunc(s.Findings, func(f probes.Finding) bool { return f.Sure() && f.Rule == rule })
			}
			if _, copied := c.files["etc/kubernetes/manifests/kube-apiserver.yaml.bak"]; has("port-in-use") != c.active || has("manifest-shadowed") != copied {
				t.Errorf("got %s", outline(s))
			}
		})
	}
}

// uptime leaves out the seconds, by which a unit's start would be dated late.
func TestAUnitsStartInASosReport(t *testing.T) {
	for status, want := range map[string]time.Duration{
		"since Wed 2026-06-03 11:58:59 UTC; 1min 1s ago": 61 * time.Second,
		"since Wed 2026-06-03 09:00:00 UTC; 3h ago":      2 * time.Second, // at odds with the uptime, which stands
	} {
		session, err := tree{
			"sos_commands/host/hostname": "w1\n", "sos_commands/date/date_--utc": "Wed Jun  3 12:00:00 UTC 2026\n",
			"sos_commands/host/uptime":                " 12:00:00 up 40 min,  1 user\n",
			"sos_commands/logs/journalctl_--no-pager": journal("11:59:00", "w1", routine),
			"sos_commands/kubernetes/systemctl_status_kubelet": "● kubelet.service - kubelet\n     Loaded: loaded (/lib/systemd/system/kubelet.service; enabled)\n" +
				"     Active: active (running) " + status + "\n",
			"sos_commands/systemd/systemctl_show_service_--all": "Id=kubelet.service\nLoadState=loaded\nActiveState=active\nSubState=running\n" +
				"StateChangeTimestampMonotonic=2398047238\nInactiveExitTimestampMonotonic=2398047238\n",
		}.in("sos").open(t)
		must(t, err)
		components := session.Snapshot().Nodes[0].Components
		i := slices.IndexFunc(components, func(c probes.Component) bool { return c.Name == "kubelet" })
		if i < 0 || savedAt.Sub(components[i].Since) != want {
			t.Errorf("%s: got %+v, want a kubelet that started %s before", status, components, want)
		}
	}
}
