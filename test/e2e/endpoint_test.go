//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"
)

const balancerEndpoint = "10.77.0.13:6443"

func TestFaultsBehindABalancer(t *testing.T) {
	cluster := boot(t, 4).only("node1", "node2") // node3 is the balancer, and node4 another cluster
	cluster.env = append(cluster.env, "LAB_ENDPOINT="+balancerEndpoint)

	cluster.cause("tls-balancer")
	initialising := cluster.start("lab.sh", "init")
	cluster.only("node1").run("TLS ends at the balancer during init", func(t *testing.T, lab *lab) {
		d := lab.scanUntil("an alarm", diagnosis.alarms)
		if first := d.Findings[0]; first.Rule != "lb-terminates-tls" || first.Confidence != "confirmed" || len(first.Evidence) > 0 {
			t.Errorf("want lb-terminates-tls confirmed with no log line to go by:\n%s", d)
		}
	})
	cluster.cure("tls-balancer")
	initialising.wait()
	cluster.script("lab.sh", "join", "node2")
	cluster.clears("lb-terminates-tls")

	for _, fault := range []struct {
		name  string
		cause []string
		rule  string
		check func(*lab, finding)
	}{
		// First, as no check can refute an earlier fault's x509 lines while the endpoint is out of reach.
		{"a worker's firewall rejects the port", []string{"firewall", "node2", "REJECT"}, "api-endpoint-unreachable", func(lab *lab, f finding) {
			lab.shows(f, "Internal", node1Endpoint+": connection refused")
		}},
		{"TLS ends at the balancer", []string{"tls-balancer"}, "lb-terminates-tls", func(lab *lab, f finding) {
			lab.shows(f, "Address", balancerEndpoint, node1Endpoint)
			lab.shows(f, "Issuer", "Example Corp CA", "CN=kubernetes")
			lab.showsTwoCertificates(f)
		}},
		{"the pool has the wrong port", []string{"pool-port"}, "lb-port-mismatch", func(lab *lab, f finding) {
			lab.shows(f, "API server", node1Endpoint+": answers")
		}},
		{"stale CA in a worker's kubelet.conf", []string{"stale-kubelet-ca", "node2"}, "kubelet-credentials-stale", (*lab).showsTwoCertificates},
		{"stale CA in a control plane's kubelet.conf", []string{"stale-kubelet-ca", "node1"}, "kubelet-credentials-stale", (*lab).showsTwoCertificates},
		{"stale client certificate", []string{"stale-client-cert", "node2"}, "kubelet-credentials-stale", func(lab *lab, f finding) {
			lab.shows(f, "Subject", "system:node:node2", "CN=kubernetes")
			lab.showsTwoCertificates(f)
		}},
		{"another cluster is in the pool", []string{"foreign-pool"}, "api-ca-mismatch", func(lab *lab, f finding) {
			lab.shows(f, "Seen", "another cluster")
			lab.shows(f, "Names", "node4", "node1")
			lab.showsTwoCertificates(f)
		}},
	} {
		cluster.run(fault.name, func(_ *testing.T, lab *lab) {
			lab.with(fault.cause, func() { fault.check(lab, lab.confirms(fault.rule)) })
			lab.clears(fault.rule)
		})
	}

	cluster.run("a kubeconfig for another cluster", func(t *testing.T, lab *lab) {
		d := lab.scan("--kubeconfig", lab.kubeconfig("node4", "cat /etc/kubernetes/admin.conf"))
		if !d.hasGap("", "another cluster") || d.alarms() || d.memberships() != "node1=Ready node2=Ready" {
			t.Errorf("want the kubeconfig named as another cluster's, and the nodes judged by their own:\n%s", d)
		}
	})
}

func TestBindPortMismatch(t *testing.T) {
	const rule = "lb-port-mismatch"
	lab := boot(t, 1)
	lab.with([]string{"bind-port"}, func() {
		found := lab.confirms(rule)
		lab.shows(found, "Endpoint", node1Endpoint+": connection refused")
		lab.shows(found, "API server", ":8443: answers")
	})
	lab.clears(rule)
}

func (l *lab) showsTwoCertificates(f finding) {
	l.t.Helper()
	if sums := f.detail("SHA-256"); len(sums) != 2 || sums[0] == sums[1] || slices.Contains(sums, "") {
		l.t.Errorf("%s sets no two certificates side by side: %s", f.Rule, strings.Join(sums, " | "))
	}
}
