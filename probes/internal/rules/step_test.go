package rules

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestBadAndForbiddenStepsAreRefusedAtLoad(t *testing.T) {
	run := func(words string) string { return "run: {command: [" + words + "], irreversible: it is}" }
	for text, want := range map[string]string{
		run("kubeadm, --v=5, reset, -f"):                                  "never runs",
		run("/usr/bin/kubeadm, reset, phase, remove-etcd-member"):         "never runs",
		run("etcdctl, --endpoints, x, member, remove, '1'"):               "never runs",
		run("rm, -rf, /var/lib/etcd"):                                     "never runs",
		run("sh, -c, 'kubeadm reset'"):                                    "never runs",
		run("env, kubeadm, version"):                                      "never runs",
		run("k3s, server, --cluster-reset"):                               "never runs",
		run("kubectl, delete, pvc, data"):                                 "never runs",
		run("'kubeadm reset'"):                                            "not a program",
		run("A=b, kubeadm, reset"):                                        "not a program",
		run("'{{ subject.program }}'"):                                    "cannot come from a value",
		"run: {command: [sync], afterUndo: [kubeadm, reset]}":             "never runs",
		"run: {command: [sync], harmless: it is, timeout: -1s}":           "negative",
		"run: {command: [sync]}":                                          "one of undo",
		"run: {command: [sync], undo: [systemctl, restart, x]}":           "belongs in afterUndo",
		"delete: {apiVersion: v1, kind: Namespace, name: a}":              "never deletes",
		"patch: {apiVersion: v1, kind: Secret, name: a, merge: {}}":       "never changes",
		"edit: {path: /a, replace: '('}":                                  "missing closing",
		"edit: {path: /a, set: b}":                                        "goes with to",
		"write: {path: /a, mode: rw}":                                     "octal",
		"{move: [/a], keep: [/b]}":                                        "exactly one",
		run("kubeadm, certs, renew, all"):                                 "",
		run("ip, link, delete, cni0"):                                     "",
		"delete: {apiVersion: karpenter.sh/v1, kind: NodeClaim, name: a}": "",
	} {
		var step Step
		if err := yaml.Unmarshal([]byte(text), &step); err != nil {
			t.Fatal(err)
		}
		if err := step.validate(); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
