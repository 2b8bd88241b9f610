//go:build e2e

package e2e

import (
	"testing"
	"time"
)

// vm is the node that has a kernel of its own.
const vm = "node9"

// rebootVM has the VM shut down and start again.
func (l *lab) rebootVM() {
	l.t.Helper()
	l.script("lab.sh", "restart-vm")
}

// awaitSettled waits until the VM has run for long enough that any rule may speak of it.
func (l *lab) awaitSettled() {
	l.t.Helper()
	l.sh(vm, `timeout 180 bash -c 'until (($(cut -d. -f1 /proc/uptime) > 95 && $(ps -o etimes= -C kubelet || echo 0) > 35)); do sleep 3; done'`)
	l.awaitHeard(vm)
}

// isWell wants a scan that reads everything, and finds nothing.
func (l *lab) isWell(flags ...string) {
	l.t.Helper()
	began := time.Now()
	d := l.scan(flags...)
	l.t.Logf("scan %q took %s", flags, time.Since(began).Round(time.Second))
	if d.exitStatus != 0 || d.alarms() || len(d.Gaps) > 0 {
		l.t.Errorf("scan %q:\n%s", flags, d)
	}
}

func TestVMIsQuiet(t *testing.T) {
	lab := withVM(t)
	lab.sh(vm, `test -e /sys/fs/cgroup/cgroup.controllers; containerd --version | grep -E ' v?2\.'`)
	lab.awaitSettled()
	lab.isWell()
	lab.isWell("--no-kube")

	lab.sh(vm, "for i in 1 2 3; do systemd-run -q --collect --unit=busy$i sh -c 'while :; do :; done'; done")
	defer lab.sh(vm, "systemctl stop 'busy*'")
	lab.isWell()
}

func TestVMWhoseRuntimeStartsSlowly(t *testing.T) {
	cluster := withVM(t)
	lab := cluster.only(vm)
	lab.with([]string{"slow-runtime"}, func() {
		lab.rebootVM()
		lab.eventually("the kubelet to stay up", func() bool {
			if d := lab.scan("--no-kube"); d.alarms() {
				t.Errorf("an alarm during the boot:\n%s", d)
			}
			return lab.sh(vm, "echo $(($(ps -o etimes= -C kubelet || echo 0) > 35))") == "1"
		})
		lab.sh(vm, "journalctl -b -u kubelet | grep 'validate service connection'")
	})
}
