package fixes

import (
	"strings"
	"testing"

	"github.com/kbtui/kbtui/probes"
	"github.com/kbtui/kbtui/ui/internal/demo"
)

const (
	azureLoop    = "azure-datasource-lost"
	vmwareReboot = "vmware-tools-reboot"
)

func TestAzureScriptIsPatched(t *testing.T) {
	var script, bearer string
	var worker *demo.Node
	roundTrip(t, entry{
		rule: azureLoop, node: "worker1", scenario: azureLoop, staysCured: true,
		cause: func(c *demo.Cluster) {
			worker = c.Node("worker1")
			script = worker.Read("/opt/bin/bootstrap")
			_, bearer, _ = strings.Cut(script, "Bearer ")
		},
		shows: []string{" cloud-init clean\n+cloud-init init --local\n", "new SSH host keys"},
		fixed: func(t *testing.T, _ *demo.Cluster, result probes.Result) {
			if strings.Contains(preview(result.Plan), bearer[:20]) {
				t.Error("the preview shows the script's token")
			}
		},
		lasts: []string{"worker1:/etc", "worker1:/var", "worker1:/usr", "worker1:/opt/cni", "Node /worker1", "Secret ", "CertificateSigningRequest "},
	})
	if worker.Read("/opt/bin/bootstrap") != script {
		t.Error("the script is not as before")
	}
}

func runsOSM(version string) func(*demo.Cluster) {
	return func(c *demo.Cluster) {
		c.Apply(`{apiVersion: kubermatic.k8c.io/v1, kind: KubermaticConfiguration, metadata: {name: kubermatic, namespace: kubermatic}, spec: {}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: operating-system-manager, namespace: cluster-a, labels: {app: operating-system-manager}},
  spec: {template: {spec: {containers: [{image: "quay.io/kubermatic/operating-system-manager:` + version + `"}]}}}}`)
	}
}

func TestOSMIsPinnedWithinItsMinorVersion(t *testing.T) {
	roundTrip(t, entry{
		rule: azureLoop, fix: "pin-osm", node: "worker1", scenario: azureLoop, cause: runsOSM("v1.3.2"),
		shows: []string{"imageTag: v1.3.6", "from v1.3.2 to v1.3.6", "every user cluster"}, outcome: "applied, not verified",
	})
}

func TestOSMIsNotPinnedBackwardsOrAcrossMinorVersions(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"v1.4.5", "v1.1.3", "v1.6.0"} {
		t.Run(version, func(t *testing.T) {
			refused(t, refusal{rule: azureLoop, fix: "pin-osm", node: "worker1", cause: runsOSM(version), says: "older than the mended release"})
		})
	}
}

func TestToolsConfIsSetAndOnlyHelpsInTheTemplate(t *testing.T) {
	roundTrip(t, entry{
		rule: vmwareReboot, node: "worker1", scenario: vmwareReboot, outcome: "applied, not verified",
		shows: []string{" [deployPkg]\n+wait-cloudinit-timeout=0\n", "only helps in the image template"},
	})
}

func TestToolsConfOfTheFixCuresTheTemplate(t *testing.T) {
	s := start(t, vmwareReboot, nil)
	s.hosts = []string{"cp1", "worker1"}
	o := s.open()
	o.ends(o.plan(vmwareReboot, "", "worker1"), "applied, not verified", "template")
	s.Node("gateway").Write("/srv/template/etc/vmware-tools/tools.conf", s.Node("worker1").Read("/etc/vmware-tools/tools.conf"))
	s.API().Delete("Machine", "kube-system", "worker1")
	o.eventually("the new machine joins", func() bool { return s.API().Get("Node", "", "worker1") != nil })
}
