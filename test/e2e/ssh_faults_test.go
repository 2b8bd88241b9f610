//go:build e2e

package e2e

import (
	"slices"
	"strconv"
	"testing"
	"time"
)

const numbersLog = "/var/log/kubeadm-numbers.log"

// The writer and the rotations take turns, since copying and truncating would itself lose lines otherwise.
const (
	startWriter = `rm -f /root/stop; systemd-run -q --unit numbers bash -c '
		until [ -e /root/stop ]; do
			n=$(( $(cat /root/count 2>/dev/null) + 1 )); logger "numbered $n"; echo $n >/root/count
			echo "numbered $n" | flock /root/turn sh -c "cat >>` + numbersLog + `"; sleep 0.03
		done'`
	stopWriter = `touch /root/stop; while systemctl -q is-active numbers; do sleep 0.1; done; journalctl --sync`

	shift = `f=` + numbersLog + `; sleep 0.2; exec 9>/root/turn; flock 9
		for n in $(seq 30 -1 1); do for z in "" .gz; do [ ! -e $f.$n$z ] || mv $f.$n$z $f.$((n+1))$z; done; done; `
	byRename       = shift + `mv $f $f.1; touch $f`
	byCopyTruncate = shift + `cp $f $f.1; : >$f`
	compress       = `; gzip $f.1`
	rotateJournal  = `journalctl --rotate`

	reset     = `iptables -I INPUT -p tcp --dport 22 -j REJECT --reject-with tcp-reset`
	partition = `iptables -I INPUT -p tcp --dport 22 -j DROP; iptables -I OUTPUT -p tcp --sport 22 -j DROP`
	heal      = `iptables -F INPUT; iptables -F OUTPUT`
)

func TestSSHFaults(t *testing.T) { testEachLineOnce(t, boot(t, 2).only("node1")) }

func testEachLineOnce(t *testing.T, node *lab) {
	session := node.watch("")
	on := func(scripts ...string) func() {
		return func() {
			for _, script := range scripts {
				node.sh("node1", script)
			}
		}
	}
	// during cuts the link, and mends it after the scripts.
	during := func(cut string, scripts ...string) func() {
		return func() {
			on(cut)()
			began := time.Now()
			session.awaitLink(false)
			if took := time.Since(began); took > 15*time.Second {
				t.Errorf("the dead link was noticed after %s", took)
			} else if cut == partition {
				t.Logf("the partition was noticed after %s", took.Round(100*time.Millisecond))
			}
			on(append(scripts, heal)...)()
		}
	}
	reboot := func() {
		on(stopWriter)()
		node.script("lab.sh", "reboot", "node1")
		on(startWriter)()
	}
	const endSessions = "loginctl kill-user ops"
	restartSSH := on("systemctl stop ssh", endSessions, "sleep 1; systemctl start ssh")
	faults := []func(){
		on(byRename), during(reset), on(byCopyTruncate), restartSSH, on(rotateJournal), reboot,
		during(partition, byRename+compress, rotateJournal, byCopyTruncate+compress, byRename),
		on(byRename + compress), on(endSessions), on(byCopyTruncate + compress), on("systemctl restart systemd-journald"),
		during(reset, byCopyTruncate, rotateJournal), reboot, on(rotateJournal), restartSSH,
		during(reset, byRename+compress, byRename+compress), on(byCopyTruncate),
		during(partition, byCopyTruncate+compress), on(endSessions, byRename), reboot, during(reset, rotateJournal), on(byRename + compress),
	}

	// Each fault strikes while lines are flowing.
	flowing := func() {
		count, _ := strconv.Atoi(node.sh("node1", "until n=$(cat /root/count) && [ $n ]; do :; done 2>/dev/null; echo $n"))
		node.eventually("new lines", func() bool {
			later := strconv.Itoa(count + 1)
			return slices.Contains(session.after("journal", "numbered "), later) && slices.Contains(session.after(numbersLog, "numbered "), later)
		})
	}
	on(startWriter)()
	for i, fault := range faults {
		flowing()
		t.Log("fault", i+1)
		fault()
	}
	flowing()
	on(stopWriter)()

	last := node.sh("node1", "cat /root/count")
	for _, source := range []string{"journal", numbersLog} {
		node.eventually("the last line of "+source, func() bool { return slices.Contains(session.after(source, "numbered "), last) })
		got := session.after(source, "numbered ")
		for i, number := range got {
			if number != strconv.Itoa(i+1) {
				t.Fatalf("line %d of %s is number %s: %v", i+1, source, number, got[max(0, i-3):min(len(got), i+4)])
			}
		}
		if marks := session.after(source, "-- kbtui: "); len(marks) > 0 || got[len(got)-1] != last {
			t.Errorf("%s ends at %s of %s, with the marks %q", source, got[len(got)-1], last, marks)
		}
	}
	t.Logf("%s lines of each source were held once, in order, through %d faults", last, len(faults))

	during(reset, "logger lost; echo lost >>"+numbersLog, "journalctl --rotate --vacuum-time=1us; rm "+numbersLog+"*",
		"logger found; echo found >"+numbersLog)()
	for _, source := range []string{"journal", numbersLog} {
		node.eventually("the gap in "+source+" to be marked", func() bool {
			return len(session.after(source, "may be missing here")) == 1 && len(session.after(source, "found")) > 0
		})
	}
	session.Close()
	node.awaitNoCommands()
}

func TestSSHFloodStarvesNoOtherNode(t *testing.T) {
	nodes := boot(t, 3).only("node1", "node3")
	session := nodes.watch("")
	nodes.sh("node3", `systemd-run -q --property RuntimeMaxSec=60 bash -c '
		while :; do yes "E0603 09:00:00.000000 1 flood.go:1] connection refused" | head -n 100000 >>/var/log/kubeadm.log; sleep 0.5; done'`)
	flooded := func() int { return session.Snapshot().Nodes[1].Lines }
	nodes.eventually("the flood", func() bool { return flooded() > 100_000 })
	before, began := flooded(), time.Now()
	var slowest time.Duration
	for range 20 {
		sent := time.Now()
		session.follows("journal")
		slowest = max(slowest, time.Since(sent))
	}
	t.Logf("beside %.0f lines a second, the slowest line took %s", float64(flooded()-before)/time.Since(began).Seconds(), slowest)
	if gaps := session.Snapshot().Gaps; flooded() == before || len(gaps) > 0 {
		t.Errorf("the flood ended first, or there are gaps: %v", gaps)
	}
}
