package inventory

import (
	"fmt"
	"strings"
	"testing"
)

func TestInstallers(t *testing.T) {
	t.Setenv("NODE_USER", "ops")
	for name, want := range map[string]string{
		"k0sctl.yaml": `
cp1=ops@192.0.2.1:0 control-plane ~/.ssh/nodes -o ProxyJump=ops@outer,root@[2001:db8::1]:2222 ~/.ssh/gate
192.0.2.2=ops@192.0.2.2:0 worker ~/.ssh/nodes
192.0.2.3:9022=root@192.0.2.3:9022 worker
192.0.2.3:9023=@192.0.2.3:9023 worker
alias=@alias:0 -F ssh/config -o ForwardAgent=no
stdin:28: 192.0.2.3:9023: user is left to the ssh config: environment variable "KBTUI_TEST_UNSET" is not set
stdin:29: alias: unknown role "storage" is ignored
stdin:34: 192.0.2.5: skipped, because it is reached by WinRM and not SSH
stdin:36: localhost: skipped, because it is the machine that k0sctl runs on`,
		"kubeone.yaml": `
cp1=root@192.0.2.1:2222 control-plane
10.0.0.2=ubuntu@10.0.0.2:0 worker keys/nodes -o ProxyJump=ubuntu@192.0.2.254 -o CertificateFile="keys/node cert.pub" keys/nodes`,
		"rke.yml": `
cp1=rancher@192.0.2.1:22 control-plane ~/.ssh/own -o ProxyJump=ops@gate:2222 ~/.ssh/gate
192.0.2.2=rancher@192.0.2.2:0 etcd ~/.ssh/shared -o ProxyJump=ops@gate:2222 ~/.ssh/gate
stdin:14: 192.0.2.2: unknown role "ingress" is ignored`,
		"kubeone.json": `
cp1=ubuntu@10.0.0.1:22 control-plane -o ProxyJump=ops@192.0.2.254 -o IdentityAgent=$OTHER_AGENT
cp2=ubuntu@10.0.0.2:22 control-plane -o ProxyJump=ops@192.0.2.254 -o IdentityAgent=$OTHER_AGENT
192.0.2.3=root@192.0.2.3:0 worker`,
		"terraform.json": `
192.0.2.1=ubuntu@192.0.2.1:0 control-plane
w1=ubuntu@192.0.2.2:0 worker
192.0.2.6=ubuntu@192.0.2.6:0 worker
store=ubuntu@192.0.2.4:0 etcd
192.0.2.7=ubuntu@192.0.2.7:0 control-plane
192.0.2.8=ubuntu@192.0.2.8:0 control-plane
w2=ubuntu@10.0.0.3:0 worker
stdin:9: output "load_balancer_ip" is ignored: its name does not say that it holds nodes`,
		"terraform-bastion.json": `
10.0.0.1=@10.0.0.1:0 control-plane -o ProxyJump=192.0.2.254`,
	} {
		hosts, warnings, err := selected("-", contentOf(t, "testdata/installers/"+name), "")
		got := ""
		for _, h := range hosts {
			row := fmt.Sprintln(summary([]Host{h}), h.Role, h.IdentityFile, strings.Join(h.SSHArgs, " "), h.JumpIdentityFile)
			got += "\n" + strings.Join(strings.Fields(row), " ")
		}
		if got = strings.TrimRight(got+"\n"+warnings, "\n"); err != nil || got != want {
			t.Errorf("%s: %v\ngot%s\nwant%s", name, err, got, want)
		}
	}
}

func TestInstallerMistakes(t *testing.T) {
	const k0sctl = "apiVersion: k0sctl.k0sproject.io/v1beta1\nspec:\n  hosts:\n"
	for text, want := range map[string]string{
		k0sctl:                      "stdin:1: the inventory has no hosts",
		k0sctl + "  - role: worker": "stdin:4: a host has no address",
		k0sctl + "  - ssh:\n      address: $KBTUI_TEST_UNSET": `stdin:5: address: environment variable "KBTUI_TEST_UNSET" is not set`,
		k0sctl + "  - ssh: {address: a, port: ssh}":           `stdin:4: port of a: port "ssh" is not a number`,
		"nodes:\n- address: a\nbastion_host: {address: -oX}":  `stdin:3: address of the bastion: "-oX" is not a host`,
		"apiVersion: kubeone.k8c.io/v1beta2":                  "has no hosts; if Terraform makes them",
		`{"vpc_id": {"type": "string", "value": "vpc-1"}}`:    "the Terraform outputs have no hosts",
	} {
		if _, err := load(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
