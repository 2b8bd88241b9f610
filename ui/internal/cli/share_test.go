package cli

import (
	"compress/gzip"
	"encoding/base64"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kbtui/kbtui/ui/internal/demo"
)

// Every planted secret holds one of these. They are made up.
var planted = regexp.MustCompile(`(?i)planted|5ec2e75ec2e7`)

// leaksIn returns the first matches, each with what leads up to it. Asking the pattern for that would take seconds.
func leaksIn(text string, pattern *regexp.Regexp) (leaks []string) {
	for _, at := range pattern.FindAllStringIndex(text, 5) {
		leaks = append(leaks, text[max(0, at[0]-60):at[1]])
	}
	return leaks
}

var secretLines = []string{
	"kubeadm join --token abcdef.planted012345678",
	"Authorization: Bearer planted0bearer",
	"presented eyJhbGciOiJSUzI1NiJ9.plantedclaims.signature",
	"k3s says K10" + strings.Repeat("ab", 32) + "::server:planted0k3s",
	"key id AKIAPLANTED012345678",
	"IBMCLOUD_API_KEY=planted0ibm",
	"--certificate-key " + strings.Repeat("5ec2e7ab", 2) + strings.Repeat("5ec2e7", 8),
	`-----BEGIN RSA PRIVATE KEY-----\nMIIEplantedAAAAAAAAAAAAAAAAAAAAA\n-----END RSA PRIVATE KEY-----`,
	"client-key-data: planted0KUBECONFIG0data",
	"proxy http://bob:planted0url@proxy.corp.example:3128",
}

const secretObjects = `apiVersion: v1
kind: Pod
metadata:
  name: leaky
  namespace: kube-system
  annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"a": "planted"}'}
spec:
  containers:
    - {name: c, args: [planted, --dsn=planted, -p, planted], env: [{name: ANYTHING, value: planted}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: leaky-dns, namespace: kube-system, labels: {k8s-app: kube-dns}}
spec: {template: {spec: {containers: [{name: c, command: [sh, -c, echo planted], env: [{name: DB, value: planted}]}]}}}
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: leaky-csr}
spec: {request: planted0, signerName: example.com/other}
---
apiVersion: karpenter-ibm.sh/v1alpha1
kind: IBMNodeClass
metadata: {name: leaky-class}
spec: {userData: "echo planted; kubeadm join", userDataAppend: echo planted}`

func plant(cluster *demo.Cluster) {
	n := cluster.Node("cp1")
	for i, line := range secretLines {
		n.Log("kubelet", "E0304 03:05:06.000000 1 leak.go:1] leak"+strings.Repeat("y", i)+" failed: "+line)
	}
	n.Log("kubelet", "E0304 03:05:06.000000 1 leak.go:1] failed for jsmith on i-0123456789abcdef0")
	n.Log("kubelet", "E0304 03:05:06.000000 1 leak.go:1] cannot open /home/jsmith/x on gce://shop-prod/us-east1-b/cp1")
	n.Write("/var/log/cloud-init-output.log", strings.Join(secretLines, "\n")+"\n")
	n.Write("/etc/environment", "https_proxy=http://bob:planted@proxy.corp.example:3128\n")
	n.Write("/etc/kubernetes/scheduler.conf", "server: https://bob:planted@cp1:6443\ntoken: planted\n")
	n.Replace("/etc/kubernetes/manifests/kube-vip.yaml", "    env:\n", `    env:
    - name: bgp_peerpass
      value: planted
    - name: bgp_peers
      value: 10.9.9.1:65000:planted:false
`)
	n.Replace("/etc/kubernetes/manifests/kube-apiserver.yaml", "    - kube-apiserver\n", "    - kube-apiserver\n    - --oidc-client-secret\n    - planted\n")
	cluster.Apply(secretObjects)
}

func unzipped(t *testing.T, path string) string {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	r, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// certificatesIn decodes what may be DER, in which names stand as plain text.
func certificatesIn(text string) string {
	var plain []byte
	for _, encoded := range regexp.MustCompile(`MII[\w+/]{100,}=*`).FindAllString(text, -1) {
		der, _ := base64.StdEncoding.DecodeString(encoded) // what decodes is enough
		plain = append(plain, der...)
	}
	return string(plain)
}

func TestSecretsAndNamesAppearInNoOutput(t *testing.T) {
	t.Parallel()
	cluster := simulate(t, "kube-vip")
	plant(cluster)
	machineID := strings.TrimSpace(cluster.Node("cp1").Read("/etc/machine-id"))
	names := regexp.MustCompile(`cp[123]\b|192\.168\.|corp\.example|A8C0\b|jsmith|bob:|i-0123|shop-prod|` + machineID)
	for _, flags := range [][]string{{}, {"--anonymize"}} {
		for _, format := range []string{"text", "json", "markdown", "html"} {
			path := filepath.Join(t.TempDir(), "bundle")
			got := run(t, "", append([]string{"scan", "-F", cluster.SSHConfig, "-o", format, "--bundle", path, "cp1", "cp2", "cp3"}, flags...)...)
			report, bundle := got.stdout+got.stderr, unzipped(t, path)
			for what, text := range map[string]string{format: report, "the bundle": bundle} {
				if leaks := leaksIn(text, planted); leaks != nil {
					t.Errorf("%s %v holds secrets: %q", what, flags, leaks)
				}
				text += certificatesIn(text)
				if leaks := leaksIn(text, names); (leaks != nil) != (len(flags) == 0) {
					t.Errorf("%s %v holds the names %q", what, flags, leaks)
				}
			}
			// What held the secrets was read, or their absence would prove nothing.
			for _, want := range []string{`"leaky"`, "leaky-dns", "leaky-csr", "leaky-class", "bgp_peerpass", "oidc-client-secret", "https_proxy", "client-key-data"} {
				if !strings.Contains(bundle, want) {
					t.Errorf("the bundle lacks %s", want)
				}
			}
			if !strings.Contains(report, "redacted") {
				t.Errorf("%s quotes no planted line", format)
			}
		}
	}
}
