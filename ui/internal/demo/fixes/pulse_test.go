package fixes

import (
	"io/fs"
	"testing"

	"github.com/kbtui/kbtui/assets"
)

func TestThePulseChangesOnlyWithTheNode(t *testing.T) {
	const config = "/var/lib/kubelet/config.yaml"
	script, err := fs.ReadFile(assets.FS, "probes/pulse.sh")
	check(t, err)
	n := start(t, "healthy", nil).Node("cp1")
	pids := n.Sh(`for f in $(grep -s -x -E 'kube-apiserver|containerd' /proc/[0-9]*/comm); do f=${f#/proc/}; printf '%s ' "${f%%/*}"; done`)
	take := func() string { return n.Sh("set -- '" + pids + "' " + config + "\n" + string(script)) }
	for what, change := range map[string]func(){
		"a frozen process": n.FreezeAPIServer,
		"a dead process":   func() { n.Kill("containerd") },
		"a kernel setting": func() { n.Write("/proc/sys/net/ipv4/ip_forward", "0\n") },
		"swap":             func() { n.Write("/proc/swaps", n.Read("/proc/swaps")+"/swap.img file 1024 0 -2\n") },
		"an edited file":   func() { n.Write(config, n.Read(config)+"maxPods: 50\n") },
	} {
		before := take()
		if change(); take() == before {
			t.Errorf("%s does not show in\n%s", what, before)
		}
	}
	n.Log("kubelet", "a line")
	if before := take(); take() != before {
		t.Errorf("it is restless:\n%s", take())
	}
}
