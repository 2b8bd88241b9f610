package fixes

import (
	"strings"
	"testing"

	"github.com/kbtui/kbtui/probes"
	"github.com/kbtui/kbtui/ui/internal/demo"
)

const (
	ciliumBlocks = "cilium-blocks-apiserver"
	userCluster  = "cluster-x7k2p9qh4d"
	dnsDigest    = "coredns-image-digest"
	optOut       = "securesystemsengineering.connaisseur/webhook"
)

func applies(documents string) func(*demo.Cluster) {
	return func(c *demo.Cluster) { c.Apply(documents) }
}

// An init container that has completed does not run again, so the fault stays away.
func TestCiliumLetsTheAPIServerThrough(t *testing.T) {
	t.Parallel()
	for fix, shows := range map[string]string{"": "- kube-apiserver", "drop-network-policies": "may connect to anything"} {
		t.Run(fix, func(t *testing.T) {
			roundTrip(t, entry{rule: ciliumBlocks, fix: fix, node: "cp2", scenario: ciliumBlocks, shows: []string{shows}, staysCured: true})
		})
	}
}

func TestCiliumFixesCutNobodyOff(t *testing.T) {
	t.Parallel()
	const bystander = `{apiVersion: v1, kind: Pod, metadata: {name: shop, namespace: default, labels: {app: apiserver}}, spec: {containers: []}}`
	policy := func(namespace, spec string) string {
		return `{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: ours, namespace: ` + namespace + `}, spec: ` + spec + `}`
	}
	for name, c := range map[string]struct{ fix, objects, says string }{
		"a pod with no policy":       {"", bystander, "has an egress policy already"},
		"and no weaker fix unasked":  {"", bystander, "must be asked for, as with --fix drop-network-policies"},
		"a policy for ingress":       {"", bystander + "\n---\n" + policy("default", "{podSelector: {}, policyTypes: [Ingress]}"), "has an egress policy already"},
		"a policy for other pods":    {"", bystander + "\n---\n" + policy("default", "{podSelector: {matchLabels: {app: db}}, policyTypes: [Egress]}"), "has an egress policy already"},
		"a policy of the site's own": {"drop-network-policies", policy(userCluster, "{podSelector: {}, policyTypes: [Egress]}"), "KKP's own"},
		"policies are off elsewhere": {"", `{apiVersion: kubermatic.k8c.io/v1, kind: Cluster, metadata: {name: b}, spec: {features: {apiserverNetworkPolicy: false}}}`, "turned off"},
		"a Cilium policy is there": {"drop-network-policies", `{apiVersion: cilium.io/v2, kind: CiliumClusterwideNetworkPolicy, metadata: {name: p},
  spec: {endpointSelector: {matchLabels: {app: apiserver}}, egress: [{toEntities: [world]}]}}`, "no cluster-wide Cilium policy"},
	} {
		t.Run(name, func(t *testing.T) {
			refused(t, refusal{rule: ciliumBlocks, fix: c.fix, node: "cp2", cause: applies(c.objects), says: c.says})
		})
	}
}

func connaisseurSelects(selector string) string {
	return `{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: connaisseur-webhook},
  webhooks: [{name: connaisseur-svc.connaisseur.svc, namespaceSelector: ` + selector + `}]}`
}

func TestCoreDNSGetsItsTagBack(t *testing.T) {
	t.Parallel()
	onlyLabelled := connaisseurSelects(`{matchExpressions: [{key: ` + optOut + `, operator: In, values: [validate]}]}`)
	labelled := func(value string) string {
		return `{apiVersion: v1, kind: Namespace, metadata: {name: kube-system, labels: {` + optOut + `: ` + value + `}}}`
	}
	for name, c := range map[string]struct{ objects, fix string }{
		"all but those labelled ignore": {labelled("null"), "exempt-and-restore-tag"},
		"only those labelled validate":  {onlyLabelled + "\n---\n" + labelled("validate"), "exempt-and-restore-tag"},
		"labelled already":              {labelled("ignore"), "restore-tag"},
	} {
		t.Run(name, func(t *testing.T) {
			roundTrip(t, entry{
				rule: dnsDigest, node: "cp1", scenario: dnsDigest, cause: applies(c.objects), shows: []string{"no longer pinned"},
				fixed: func(t *testing.T, cluster *demo.Cluster, result probes.Result) {
					if said := cluster.Node("cp1").Sh("kubeadm init phase addon coredns"); result.Plan.Fix != c.fix || !strings.Contains(said, "Applied") {
						t.Errorf("after %s, kubeadm says %s", result.Plan.Fix, said)
					}
				},
			})
		})
	}
}

func TestCoreDNSIsLeftWhereTheFixCannotWork(t *testing.T) {
	t.Parallel()
	for says, objects := range map[string]string{
		"has a namespaceSelector": connaisseurSelects("{}"),
		"has a version before the digest": `{apiVersion: apps/v1, kind: Deployment, metadata: {name: coredns, namespace: kube-system},
  spec: {template: {spec: {containers: [{name: coredns, image: "mirror:5000/coredns@sha256:` + strings.Repeat("0f", 32) + `"}]}}}}`,
	} {
		t.Run(says, func(t *testing.T) {
			refused(t, refusal{rule: dnsDigest, node: "cp1", cause: applies(objects), says: says})
		})
	}
}

func TestAnObjectThatThreeNodesBlameIsChangedOnce(t *testing.T) {
	o := start(t, dnsDigest, nil).open()
	var plans []probes.Plan
	for _, node := range []string{"cp1", "cp2", "cp3"} {
		plans = append(plans, o.plan(dnsDigest, "", node))
	}
	for _, result := range o.Apply(t.Context(), plans, func(string) {}) {
		if result.Outcome != probes.Fixed {
			t.Errorf("%s: %s: %s", result.Plan.Node, result.Outcome, result.Reason)
		}
	}
	if records := o.Snapshot().InForce; len(records) != 1 {
		t.Errorf("there is not one fix to undo: %+v", records)
	}
}
