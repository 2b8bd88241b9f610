package scenario

import (
	"fmt"
	"strings"
	"time"

	"github.com/kbtui/kbtui/ui/internal/demo/apiserver"
	"github.com/kbtui/kbtui/ui/internal/demo/pki"
)

// faultAge is how long ago most faults began: past every start-up grace, and short of Karpenter's 15 minutes for a launch.
const faultAge = 12 * time.Minute

// breakCluster builds the healthy base and lets it run until the moment of the fault.
func (w *World) breakCluster() {
	w.buildCluster()
	w.until(faultAge)
}

func (w *World) editBalancer(from, to string) {
	w.gateway.Write(balancerFile, strings.ReplaceAll(w.gateway.Read(balancerFile), from, to), 0o644)
}

// foreignServerInPool gives every second connection to a cluster whose CA is also named "kubernetes".
func foreignServerInPool(w *World) {
	w.breakCluster()
	ca := pki.NewCA("kubernetes", w.now().AddDate(0, -3, 0))
	for i := 1; i <= 3; i++ {
		n := w.addNode(fmt.Sprint("staging", i), fmt.Sprint("192.168.1.6", i), "")
		cert := ca.Server(ca.Cert.NotBefore, "kube-apiserver", n.Name, "kubernetes", n.ip.String(), gatewayIP)
		n.apiPort, n.serving = 6443, &backend{api: apiserver.New(ca.Cert, w.now), cert: cert}
		own := fmt.Sprintf("192.168.1.1%d:6443 check\n", i)
		w.editBalancer(own, fmt.Sprintf("%s    server %s %s:6443 check\n", own, n.Name, n.ip))
	}
}

func balancerTerminatesTLS(w *World) {
	w.breakCluster()
	ca := pki.NewCA("Example Corp Issuing CA", w.now().AddDate(-2, 0, 0))
	w.gateway.serving = &backend{cert: ca.Server(w.now(), "lb.example.com", "lb.example.com", gatewayIP)}
	w.editBalancer("bind :6443", "bind :6443 ssl crt /etc/haproxy/site.pem")
}

func balancerPortMismatch(w *World) {
	w.breakCluster()
	w.editBalancer(":6443 check", ":8443 check")
}

// staleKubeletCredentials restores a backup from before the cluster was last initialised.
func staleKubeletCredentials(w *World) {
	w.breakCluster()
	n, issued := w.node("cp2"), w.now().AddDate(0, -2, 0)
	earlier := pki.NewCA("kubernetes", issued)
	n.writeKubeletCert(earlier, issued)
	n.writeKubeconfig(kubeletConf, kubeconfig{Server: w.endpoint, CA: earlier, ClientFile: kubeletCert})
	n.Restart("kubelet")
}
