package scenario

import (
	"slices"
	"strings"
	"time"

	"github.com/kbtui/kbtui/ui/internal/demo/apiserver"
)

// coreDNSDigest has Connaisseur, which appends a digest to the images of a Deployment that is written.
func coreDNSDigest(w *World) {
	w.clocks = map[string]time.Duration{"cp3": 40 * time.Second} // which harms nothing, and must not be blamed
	const optOut = "securesystemsengineering.connaisseur/webhook"
	w.version = "v1.28.15"
	w.breakCluster()
	n := w.node(firstNode)
	n.play("connaisseur", optOut)
	w.API.Admit = func(object *apiserver.Object) {
		namespace := w.API.Get("Namespace", "", object.GetNamespace())
		if namespace == nil || namespace.GetLabels()[optOut] == "ignore" || len(w.API.List("MutatingWebhookConfiguration")) == 0 {
			return
		}
		for _, container := range apiserver.Items(object, "spec.template.spec.containers") {
			if image := apiserver.Text(container, "image"); !strings.Contains(image, "@") {
				container.Object["image"] = image + "@sha256:" + hash(64, image)
			}
		}
	}
	dns := w.API.Get("Deployment", "kube-system", "coredns").DeepCopy()
	w.API.Admit(dns)
	w.API.Apply(dns)
	w.until(4 * time.Minute)
	_, err := n.ensureCoreDNS()
	n.play("kubeadm/upgrade-failed", err)
}

// hostedAPIServer is the argument of the scene kkp/pod.
type hostedAPIServer struct {
	apiserver.Container
	Restarts int
	Running  bool
}

// ciliumBlocksAPIServer has a KKP user cluster whose init container needs the seed's API.
// Once that has finished it does not run again, so the fault returns only with a new pod.
func ciliumBlocksAPIServer(w *World) {
	w.cni = "cilium"
	w.API.Define("cilium.io/v2", "CiliumClusterwideNetworkPolicy")
	w.breakCluster()
	n := w.node("cp2")
	initial := hostedAPIServer{Container: apiserver.Container{Namespace: "cluster-x7k2p9qh4d", Pod: "apiserver-6c9d7f8b54-r2vkx", Name: "etcd-running"}}
	pod := initial
	n.play("kkp/cluster", pod)
	w.controllers = append(w.controllers, func() {
		if w.API.Get("Pod", pod.Namespace, pod.Pod) == nil {
			pod = initial
			n.play("kkp/pod", pod)
		}
		switch {
		case pod.Running:
		case w.mayReachSeedAPI(pod.Namespace):
			pod.Running = true
			n.play("kkp/pod", pod)
		case n.due("etcd-running", 45*time.Second):
			pod.Restarts++
			line := n.render("kkp/timeout", nil)
			w.API.Log(pod.Container, pod.Restarts-1, line)
			n.play("kkp/crash", struct {
				hostedAPIServer
				Line string
			}{pod, line})
			n.play("kkp/pod", pod)
		}
	})
}

// mayReachSeedAPI applies Cilium's rule that an ipBlock never matches a node:
// under any NetworkPolicy, only the entity kube-apiserver opens the way.
func (w *World) mayReachSeedAPI(namespace string) bool {
	if !slices.ContainsFunc(w.API.List("NetworkPolicy"), func(p *apiserver.Object) bool { return p.GetNamespace() == namespace }) {
		return true
	}
	return slices.ContainsFunc(w.API.List("CiliumClusterwideNetworkPolicy"), func(policy *apiserver.Object) bool {
		return apiserver.Text(policy, "spec.endpointSelector.matchLabels.app") == "apiserver" &&
			slices.ContainsFunc(apiserver.Items(policy, "spec.egress"), func(rule *apiserver.Object) bool {
				entities, _ := rule.Object["toEntities"].([]any)
				return slices.Contains(entities, "kube-apiserver")
			})
	})
}
