//go:build e2e

package e2e

import (
	"strings"
	"testing"
)

// The nodes and the API server are real. The clouds and the operators are not there: docs/lab.md says what stands in for them.
func TestReconstructions(t *testing.T) {
	cluster := boot(t, 4)
	cluster.init()

	cluster.only("node1").run("CoreDNS digest", func(t *testing.T, lab *lab) {
		const rule = "coredns-image-digest"
		lab.awaitPods()
		lab.with([]string{"coredns-digest"}, func() {
			lab.refutes(rule) // the lab's own kubeadm is 1.30 or later
			lab.cause("old-kubeadm")
			lab.shows(lab.confirms(rule), "Webhooks that may change it", "connaisseur-webhook")

			lab.sh("node1", "! kubeadm init phase addon coredns --kubernetes-version 1.29.4 &>/var/log/kubeadm.log")
			if found := lab.confirms(rule); len(found.Evidence) == 0 || !strings.Contains(found.Evidence[0].Text, "start version") {
				t.Errorf("kubeadm's own error is not quoted; it was:\n%s", lab.exec("node1", "cat", "/var/log/kubeadm.log"))
			}
		})
		lab.clears(rule)
		lab.cure("old-kubeadm")
	})

	cluster.only("node1", "node2").run("Azure bootstrap loop", func(_ *testing.T, lab *lab) {
		const rule = "azure-datasource-lost"
		lab.cause("azure-loop", "node2", "openstack")
		lab.scanUntil("the same loop on another cloud refuted", func(d diagnosis) bool { return d.finding(rule).Status == "resolved" })
		lab.with([]string{"azure-loop", "node2"}, func() { lab.confirms(rule) })
		lab.clears(rule)
	})

	cluster.only("node1", "node3").run("open-vm-tools reboot", func(_ *testing.T, lab *lab) {
		const rule = "vmware-tools-reboot"
		lab.cause("vmware-reboot", "node3", "in-time")
		lab.refutes(rule)
		lab.with([]string{"vmware-reboot", "node3"}, func() { lab.shows(lab.confirms(rule), "open-vm-tools", "12.3.5") })
		lab.clears(rule)
	})

	cluster.only("node1", "node4").run("Karpenter's script", func(_ *testing.T, lab *lab) {
		const rule = "karpenter-bootstrap-failed"
		lab.with([]string{"karpenter-script", "node4"}, func() {
			lab.shows(lab.confirms(rule), "Last line", "Getting instance identity token")
		})
		lab.clears(rule)
	})

	for _, class := range []struct{ fault, rule, mode string }{
		{"nodeclass", "karpenter-nodeclass-invalid", "auto, so cloud-init"},
		{"iks-cluster-id", "iks-pool-mismatch", "iks-api"},
	} {
		cluster.only("node1").run(class.fault, func(_ *testing.T, lab *lab) {
			lab.with([]string{class.fault}, func() { lab.shows(lab.confirms(class.rule), "Bootstrap mode", class.mode) })
			lab.clears(class.rule)
		})
	}

	cluster.only("node1").run("Cilium on KKP", func(_ *testing.T, lab *lab) {
		const rule = "cilium-blocks-apiserver"
		lab.with([]string{"cilium-kkp", "node1"}, func() { lab.shows(lab.confirms(rule), "Stuck pods", "cluster-x7k2p/apiserver-") })
		lab.clears(rule)
		// The same time-out where Cilium is not installed.
		lab.kubectl("delete", "crd", "ciliumclusterwidenetworkpolicies.cilium.io")
		lab.refutes(rule)
	})
}

// refutes fails the test unless a scan exits 0 without an active finding of rule.
func (l *lab) refutes(rule string) {
	l.t.Helper()
	if d := l.scan(); d.exitStatus != 0 || d.finding(rule).Status == "active" {
		l.t.Errorf("a look-alike of %s raises an alarm:\n%s", rule, d)
	}
}
