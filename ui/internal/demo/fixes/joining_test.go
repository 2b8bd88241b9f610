package fixes

import (
	"encoding/base64"
	"regexp"
	"strings"
	"testing"

	"github.com/kbtui/kbtui/probes"
	"github.com/kbtui/kbtui/ui/internal/demo"
)

const (
	externalEndpoint = "api-endpoint-external"
	missingBindings  = "bootstrap-rbac-missing"
	invalidToken     = "bootstrap-token-invalid"
	claimed          = "default-x7k2p"
)

// joining is what a machine's launch and joining leave behind.
var joining = []string{claimed + ":", "Node /" + claimed, "NodeClaim ", "Secret ", "CertificateSigningRequest "}

const workingClaim = `{apiVersion: karpenter.sh/v1, kind: NodeClaim, metadata: {name: busy},
  spec: {nodeClassRef: {kind: IBMNodeClass, name: default}}, status: {nodeName: cp3}}`

func TestNodeClassGetsTheInternalEndpoint(t *testing.T) {
	roundTrip(t, entry{
		rule: externalEndpoint, node: claimed, scenario: externalEndpoint, cause: applies(workingClaim), lasts: joining,
		shows: []string{"apiServerEndpoint: https://192.168.1.11:6443", "replace the 1 node(s) of the class default, of which 1 are Ready"},
		// The undo replaces the machine again, and a new one is given minutes before it is judged.
		staysCured: true,
	})
}

func TestExpiredTokensNodeClaimIsReplaced(t *testing.T) {
	roundTrip(t, entry{
		rule: invalidToken, node: claimed, scenario: invalidToken, lasts: joining, staysCured: true,
		shows: []string{"delete NodeClaim " + claimed, "cannot be taken back"},
	})
}

func TestAClaimThatHasANodeIsNeverDeleted(t *testing.T) {
	t.Parallel()
	for _, rule := range []string{externalEndpoint, invalidToken} {
		t.Run(rule, func(t *testing.T) {
			refused(t, refusal{rule: rule, node: claimed, says: "has never been a Node", cause: applies(
				`{apiVersion: karpenter.sh/v1, kind: NodeClaim, metadata: {name: ` + claimed + `}, status: {nodeName: cp3}}`)})
		})
	}
}

func TestAKubeadmNodeGetsAFreshToken(t *testing.T) {
	roundTrip(t, entry{
		rule: invalidToken, node: claimed, scenario: invalidToken, outcome: "applied, not verified", lasts: []string{"Secret "},
		cause: func(c *demo.Cluster) {
			c.API().Delete("IBMNodeClass", "", "default")
			c.API().Delete("NodeClaim", "", claimed)
			c.Node(claimed).Sh("rm /var/log/karpenter-*")
		},
		shows: []string{"kubeadm token create --print-join-command", "can join a node"},
		fixed: func(t *testing.T, c *demo.Cluster, result probes.Result) {
			token := regexp.MustCompile(`\w{6}\.\w{16}`).FindString(result.Secret)
			if _, valid := c.API().TokenUser(token); !valid || result.Plan.Target != "cp1" {
				t.Errorf("%s printed %q", result.Plan.Target, result.Secret)
			}
		},
	})
}

func TestOnlyMissingBindingsAreCreated(t *testing.T) {
	t.Parallel()
	for want, cause := range map[string]func(*demo.Cluster){
		"karpenter-ibm-bootstrap-nodes karpenter-ibm-auto-approve-csrs": nil,
		"karpenter-ibm-bootstrap-nodes": applies(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: ours},
  subjects: [{kind: Group, name: 'system:bootstrappers'}], roleRef: {name: 'system:certificates.k8s.io:certificatesigningrequests:nodeclient'}}`),
		"kubeadm:kubelet-bootstrap": func(c *demo.Cluster) {
			c.API().Delete("ClusterRoleBinding", "", "kubeadm:kubelet-bootstrap")
			for _, secret := range c.API().List("Secret") {
				c.Apply(`{apiVersion: v1, kind: Secret, metadata: {namespace: kube-system, name: ` + secret.GetName() + `}, data: {auth-extra-groups: ` +
					base64.StdEncoding.EncodeToString([]byte("system:bootstrappers:kubeadm:default-node-token")) + `}}`)
			}
		},
	} {
		t.Run(want, func(t *testing.T) {
			roundTrip(t, entry{
				rule: missingBindings, node: claimed, scenario: missingBindings, cause: cause, lasts: joining, staysCured: true,
				shows: []string{"can get a node's certificate"},
				fixed: func(t *testing.T, _ *demo.Cluster, result probes.Result) {
					var made []string
					for _, step := range result.Plan.Steps {
						made = append(made, strings.TrimPrefix(step.Summary, "create ClusterRoleBinding "))
					}
					if strings.Join(made, " ") != want {
						t.Errorf("the steps are %q", made)
					}
				},
			})
		})
	}
}

func TestAnAlteredBindingIsLeftAlone(t *testing.T) {
	refused(t, refusal{rule: missingBindings, node: claimed, says: "exists, and differs", cause: applies(
		`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: karpenter-ibm-bootstrap-nodes},
  subjects: [{kind: Group, name: others}], roleRef: {name: 'system:node-bootstrapper'}}`)})
}
