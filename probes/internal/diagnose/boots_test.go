package diagnose

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kbtui/kbtui/probes/internal/health"
)

func TestABootSaysHowTheMachineWentDown(t *testing.T) {
	const banner, marker = "kernel: Linux version 6.8.0", "-- Boot 0a1b --"
	running := []string{at(-900, "systemd[1]: Started kubelet.service."), at(-600, "kubelet[7]: busy")}
	booted := []string{at(-1, "systemd-modules-load[3]: Inserted module 'overlay'"), at(0, banner), at(9, "kubelet[7]: busy")}
	ending := func(lines ...string) []string { return slices.Concat(running, lines, booted) }
	base := newBench(t, nil)
	for name, test := range map[string]struct {
		lines []string
		want  string
	}{
		"a power cut":                {ending(), "abrupt -10m0s -1s"},
		"a reboot":                   {ending(at(-60, "systemd[1]: Reached target shutdown.target - System Shutdown.")), "clean -1m0s -1s"},
		"a logout, then a power cut": {ending(at(-60, "systemd[1480]: Reached target shutdown.target - Shutdown.")), "abrupt -1m0s -1s"},
		"a shutdown that is cut off": {ending(at(-60, "systemd[1]: Stopping kubelet.service...")), "-1m0s -1s"},
		"a restart, then a cut":      {ending(at(-90, "systemd[1]: Stopping kubelet.service..."), at(-60, "kubelet[8]: busy")), "abrupt -1m0s -1s"},
		"a reboot, then a cut": {
			ending(at(-200, "systemd-shutdown[1]: Syncing filesystems"), marker, at(-170, banner), at(-100, "kubelet[8]: busy")),
			"clean -3m20s -2m50s; abrupt -1m40s -1s",
		},
		"many shutdowns later": {
			append(ending(at(-60, "systemd-shutdown[1]: Syncing")), slices.Repeat([]string{at(500, "systemd-shutdown[1]: Unmounting")}, 20)...), "clean -1m0s -1s",
		},
		"one unit's journal":     {append(slices.Clone(running), marker, at(0, "kubelet[7]: busy")), "-10m0s 0s"},
		"the kernel's alone":     {[]string{at(-60, "kernel: eth0: up"), "-- Reboot --", at(0, banner)}, "-1m0s 0s"},
		"a log that begins here": {booted, "-1s"},
		"a clock that was lost":  {[]string{at(600, "kubelet[7]: busy"), marker, at(0, banner)}, "0s"},
		"merged journals":        {[]string{running[0], marker, running[1], "-- Boot 2c --", at(-9, "kubelet[7]: a"), marker, at(0, "kubelet[7]: b")}, ""},
	} {
		var got []string
		for _, b := range base.fresh().log("w1", "syslog", test.lines...).diagnose().Standings["w1"].Boots {
			told := fmt.Sprint(b.Time.Sub(start))
			if !b.Down.IsZero() {
				told = fmt.Sprint(b.Down.Sub(start), " ", told)
			}
			got = append(got, map[bool]string{true: "clean "}[b.Clean]+map[bool]string{true: "abrupt "}[b.Abrupt]+told)
		}
		if strings.Join(got, "; ") != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}

	twice := base.fresh().log("w1", "kern.log", at(-800, "kernel: eth0: up"), at(0, banner)).log("w1", "syslog", ending()...)
	if got, want := twice.diagnose().Standings["w1"].Boots, []Boot{{Time: stamp(-1), Down: stamp(-600), Abrupt: true}}; !slices.Equal(got, want) {
		t.Errorf("a boot in two logs: got %v", got)
	}
	live := base.fresh().measure("w1", map[string]string{"node.uptime": "300.52 90.1"})
	live.node("w1").Measured = start
	if got := live.diagnose().Standings["w1"].Boots; !slices.Equal(got, []Boot{{Time: stamp(-300)}}) {
		t.Errorf("a boot that no log shows: got %v", got)
	}
}

func TestAPodThatHasNotRunSinceTheBootOnlyMayStillFail(t *testing.T) {
	base := newBench(t, nil)
	for uptime, want := range map[string]string{"30": "possible", "3000": "likely"} {
		b := base.fresh().log("w1", "pod/kube-system/coredns-x7k2p/coredns",
			stamp(0).Format(time.RFC3339)+" stderr F /etc/coredns/Corefile:13 - Error during parsing: Unknown directive 'foward'")
		n := b.measure("w1", map[string]string{"node.uptime": uptime}).node("w1")
		n.Measured, n.Now, n.Present = stamp(60), stamp(60), stamp(60)
		b.expectActive(t, "coredns-config-invalid "+want+" w1")
	}
}

// bootedAt makes w1 live, with its last boot and its measurement some seconds after the start.
func (b *bench) bootedAt(boot, seconds int, components ...health.Observation) *bench {
	return b.see("w1", seconds, components...).measure("w1", map[string]string{"node.uptime": strconv.Itoa(seconds - boot)})
}

func TestACrashAtBootDoesNotContinueALoopFromBefore(t *testing.T) {
	const exited = "systemd[1]: kubelet.service: Main process exited, code=exited, status=1/FAILURE"
	base := newBench(t, nil)
	for boot, want := range map[int]string{127: "possible", -900: "likely"} {
		b := base.fresh().log("w1", "journal", at(0, exited), at(11, exited), at(22, exited), at(33, exited), at(49, "kubelet[7]: started"), at(134, exited))
		b.bootedAt(boot, 140, b.is("kubelet", health.Starting, "", 134)).expectActive(t, "component-crashing/kubelet "+want+" w1")
	}
}

func TestAGraceStartsAgainAtABoot(t *testing.T) {
	base := newBench(t, map[string]string{"no-route": "match: [{transient: no route yet, grace: 60s, quiet: 5m}]"})
	line := func(seconds int) string { return at(seconds, "kubelet[7]: no route yet") }
	before := func() *bench { return base.fresh().log("w1", "journal", line(0), line(70)) }

	b := before().log("w1", "journal", line(110))
	b.bootedAt(100, 115).expectActive(t, "no-route possible w1")
	b.log("w1", "journal", line(160)).bootedAt(100, 165).expectActive(t, "no-route likely w1")

	// What is known is not doubted again.
	b = before()
	b.bootedAt(-900, 75).expectActive(t, "no-route likely w1")
	b.log("w1", "journal", line(110)).bootedAt(100, 115).expectActive(t, "no-route likely w1")

	// What is over stays on record.
	b = before().log("w1", "journal", line(110), at(500, "kubelet[7]: busy")).bootedAt(100, 505)
	if got := b.summary(); got != "no-route resolved likely w1" {
		t.Errorf("got %q", got)
	}
}
