//go:build e2e

package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func (l *lab) check(flags ...string) diagnosis {
	l.t.Helper()
	return l.diagnose("check", flags...)
}

// foresees fails the test unless check finds these and no more, each as "RULE SEVERITY NODE...", and leaves no gap.
func (l *lab) foresees(flags []string, want ...string) diagnosis {
	l.t.Helper()
	d, status := l.check(flags...), 0
	var got []string
	for _, f := range d.Findings {
		if f.alarms() {
			got = append(got, strings.Join(append([]string{f.Rule, f.Severity}, f.Nodes...), " "))
		}
	}
	if strings.Contains(fmt.Sprint(want), " critical") {
		status = 1
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) || d.exitStatus != status || len(d.Gaps) > 0 {
		l.t.Errorf("check %q found %q, want %q:\n%s", flags, got, want, d)
	}
	return d
}

const labConfig = `apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
localAPIEndpoint: {advertiseAddress: 10.77.0.11}
nodeRegistration: {imagePullSerial: false}
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v1.34.3
imageRepository: images.lab.test
controlPlaneEndpoint: 10.77.0.11:6443
networking: {podSubnet: 10.244.0.0/16}
etcd: {local: {imageTag: 3.5.16-0}}
dns: {imageTag: v1.8.4}
`

// With no runtime to connect to, kubeadm leaves that check out and fails after the others.
var preflightError = regexp.MustCompile(`\[ERROR ([\w.-]+)\]|errors occurred:\nfailed to create new (CRI) runtime service`)

func TestCheckBeforeAnInstall(t *testing.T) {
	cluster := boot(t, 4)
	inventory := cluster.file("hosts.ini", "[control_plane]\nnode[1:3]\n[workers]\nnode4\n")
	roles, configured := []string{"-i", inventory}, []string{"--kubeadm-config", cluster.file("kubeadm.yaml", labConfig)}
	all, first := cluster.only(), cluster.only("node1")
	cluster.sh("node1", "cat >/root/check.yaml <<'END'\n"+labConfig+"END")
	refusedFor := func(l *lab, node, command string) (checks []string) {
		for _, found := range preflightError.FindAllStringSubmatch(l.sh(node, command+" 2>&1 || true"), -1) {
			checks = append(checks, found[1]+found[2])
		}
		return slices.Compact(checks)
	}
	const initPreflight = "kubeadm init phase preflight --config /root/check.yaml"

	first.run("no images", func(t *testing.T, lab *lab) {
		lab.foresees(configured, "image-registry-unreachable warning node1")
		if got := refusedFor(lab, "node1", initPreflight); !slices.Equal(got, []string{"ImagePull"}) {
			t.Errorf("kubeadm refuses for %q", got)
		}
	})
	for _, node := range cluster.nodes {
		cluster.script("lab.sh", "images", node)
	}
	cluster.run("clean machines, which stay as they are", func(_ *testing.T, lab *lab) {
		state := func() string { return lab.sh("node2", nodeState+"\nss -Hltn") }
		before := state()
		lab.only().foresees(append(roles, configured...))
		lab.foresees(configured)
		if lab.awaitNoSessions(); state() != before {
			t.Errorf("check changed:\n%s", difference(slices.Sorted(strings.Lines(before)), slices.Sorted(strings.Lines(state()))))
		}
	})
	all.run("seven problems", func(_ *testing.T, lab *lab) {
		lab.with([]string{"dirty-hosts"}, func() {
			lab.foresees(append(roles, configured...),
				"port-in-use critical node1", "ip-forward-disabled critical node2", "leftover-state critical node2", "etcd-peer-blocked critical node3",
				"machine-identity-duplicate warning node2 node3", "node-name-duplicate critical node3 node4", "kubelet-port-blocked critical node4")
			lab.begin("fix", "ip-forward-disabled", "--yes", "-i", inventory).exits(0, "node2: fixed")
		})
	})

	hide := func(program string) string { return "mv $(command -v " + program + ") /root/hidden" }
	listen := func(port string) string {
		return "systemd-run -q --collect --unit squatter busybox httpd -f -p " + port + "; sleep 1"
	}
	const stop, manifest = "systemctl stop squatter", "/etc/kubernetes/manifests/etcd.yaml"
	for _, c := range []struct{ kubeadm, rule, cause, cure string }{
		{"Port-6443", "port-in-use", listen("6443"), stop},
		{"Port-10250", "port-in-use", listen("10250"), stop},
		{"Port-10257", "port-in-use", listen("10257"), stop},
		{"Port-10259", "port-in-use", listen("10259"), stop},
		{"Port-2379", "port-in-use", listen("2379"), stop},
		{"Port-2380", "port-in-use", listen("2380"), stop},
		{"DirAvailable--var-lib-etcd", "leftover-state", "mkdir -p /var/lib/etcd/lost+found", "rm -r /var/lib/etcd"},
		{"FileAvailable--etc-kubernetes-manifests-etcd.yaml", "leftover-state", "touch " + manifest, "rm " + manifest},
		{"FileContent--proc-sys-net-ipv4-ip_forward", "ip-forward-disabled", "echo 0 >/proc/sys/net/ipv4/ip_forward", "echo 1 >/proc/sys/net/ipv4/ip_forward"},
		{"FileExisting-losetup", "binary-missing", hide("losetup"), "mv /root/hidden /usr/sbin/losetup"},
		{"KubeletVersion", "binary-missing", "systemctl stop kubelet; " + hide("kubelet"), "mv /root/hidden /usr/bin/kubelet; systemctl start kubelet"},
		{"CRI", "runtime-down", "systemctl stop containerd", "systemctl start containerd"},
	} {
		first.run(c.kubeadm, func(t *testing.T, lab *lab) {
			lab.sh("node1", c.cause)
			defer lab.sh("node1", c.cure)
			lab.foresees(configured, c.rule+" critical node1")
			if got := refusedFor(lab, "node1", initPreflight); !slices.Equal(got, []string{c.kubeadm}) {
				t.Errorf("kubeadm refuses for %q", got)
			}
		})
	}
	for fault, want := range map[string]string{"cri-disabled": "cri-plugin-disabled", "cgroupfs": "cgroup-driver-mismatch"} {
		first.run(fault, func(_ *testing.T, lab *lab) {
			lab.with([]string{fault, "node1"}, func() { lab.foresees(configured, want+" critical node1") })
		})
	}
	cluster.only("node1", "node3").run("a balancer that ends TLS", func(_ *testing.T, lab *lab) {
		behind := []string{"--kubeadm-config", lab.file("kubeadm.yaml", strings.Replace(labConfig, "Endpoint: 10.77.0.11", "Endpoint: 10.77.0.13", 1))}
		lab.with([]string{"tls-balancer"}, func() { lab.only("node1").foresees(behind, "lb-terminates-tls critical node1") })
		lab.only("node1").foresees(behind)
		lab.sh("node3", "systemctl stop haproxy; systemctl enable -q --now containerd kubelet")
	})

	cluster.init()
	joining := cluster.only("node1", "node2")
	const joinPreflight = "kubeadm join phase preflight 10.77.0.11:6443 --token abcdef.0123456789abcdef --discovery-token-unsafe-skip-ca-verification"
	joining.foresees(nil)
	workers := []string{"-i", cluster.file("hosts.ini", "[control_plane]\nnode1\n[workers]\nnode2\n")}
	for _, file := range []string{"/etc/kubernetes/kubelet.conf", "/etc/kubernetes/bootstrap-kubelet.conf", "/etc/kubernetes/pki/ca.crt"} {
		all.run(file, func(t *testing.T, lab *lab) {
			lab.sh("node2", "install -D /dev/null "+file)
			defer lab.sh("node2", "rm "+file)
			lab.foresees(workers, "leftover-state critical node2")
			if got := refusedFor(lab, "node2", joinPreflight); !slices.Equal(got, []string{"FileAvailable-" + strings.ReplaceAll(file, "/", "-")}) {
				t.Errorf("kubeadm refuses for %q", got)
			}
		})
	}
	cluster.join()
	cluster.foresees(nil)
}
