package fixes

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"strings"
	"testing"

	"github.com/kbtui/kbtui/ui/internal/demo/apiserver"
)

// servingRequest is cp2's request for a certificate for host, as an object holds it.
func servingRequest(t *testing.T, host string) string {
	t.Helper()
	_, key, err := ed25519.GenerateKey(nil)
	check(t, err)
	der, err := x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{
		Subject: pkix.Name{CommonName: "system:node:cp2", Organization: []string{"system:nodes"}}, DNSNames: []string{host},
	}, key)
	check(t, err)
	return base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: der}))
}

func TestApproveStepLeavesOutARequestForAnotherName(t *testing.T) {
	d := startDrill(t, "      - {each: \"['own', 'greedy']\", approve: {name: '{{ item }}'}}\n"+moveStep)
	for name, host := range map[string]string{"own": "cp2", "greedy": "kubernetes.default"} {
		d.Apply(fmt.Sprintf(`{apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, metadata: {name: %s},
  spec: {signerName: kubernetes.io/kubelet-serving, username: 'system:node:cp2', usages: [server auth], request: %q}}`, name, servingRequest(t, host)))
	}
	o := d.open()
	plan := o.plan(drill, "", "cp2")
	if plan.Confirm != "cp2" || !strings.Contains(preview(plan), "kubernetes.default is not an address of cp2") {
		t.Errorf("confirms %q, and shows\n%s", plan.Confirm, preview(plan))
	}
	o.ends(plan, "fixed", "")
	for name, want := range map[string]int{"own": 1, "greedy": 0} {
		if got := apiserver.Items(d.API().Get("CertificateSigningRequest", "", name), "status.conditions"); len(got) != want {
			t.Errorf("%s has the conditions %v", name, got)
		}
	}
	o.ends(o.planRecorded("undo", plan.ID), "undone", "cannot be taken back: approve CertificateSigningRequest own")
}
