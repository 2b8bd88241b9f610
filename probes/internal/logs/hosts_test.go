package logs

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestHostOfALine(t *testing.T) {
	for raw, want := range map[string]string{
		"Dec 25 12:01:37 n1 kubelet[5]: x":                                            "n1",
		"Dec  5 12:01:37 master kubelet: x":                                           "master",
		"Dec 25 12:01:37 Master kubelet[5]: x":                                        "Master",
		"Dec 25 12:01:37 10.0.0.1 kernel: [ 1.000000] a b[2]: x":                      "10.0.0.1",
		"Dec 25 12:01:37 n1 a[5]: Dec 25 12:01:37 n2 b[6]: x":                         "n1",
		"2026-12-25T13:01:37.000001+01:00 n1.example.org kubelet: x":                  "n1.example.org",
		"Fri 2026-12-25 12:01:37 CET n1 k3s[5]: x":                                    "n1",
		"1798200097.000000 n1 kubelet[5]: x":                                          "n1",
		"[   12.345678] n1 kubelet[5]: x":                                             "n1",
		"<28>1 2026-12-25T12:01:37Z fd00::1 kubelet 5 - - x":                          "fd00::1",
		"27:Dec 25 12:01:37 n1 a[5]: x":                                               "n1",
		`{"__REALTIME_TIMESTAMP":"1798200097000000","_HOSTNAME":"n1","MESSAGE":"x"}`:  "n1",
		`{"__REALTIME_TIMESTAMP":"1798200097000000","MESSAGE":"May 1 01:01:01 a b:"}`: "",
		"<28>1 2026-12-25T12:01:37Z - kubelet 5 - - x":                                "",
		"Dec 25 12:01:37 kubelet[5]: dial tcp: x":                                     "",
		"Dec 25 12:01:37 kernel: usb hub[1]: x":                                       "",
		"Dec 25 12:01:37 Starting containerd: x":                                      "",
		"2026-12-25T13:01:37+01:00 dial tcp: x":                                       "",
		"2026/12/25 12:01:37 starting worker[1]: x":                                   "",
		"[   12.345678] usb 1-1: x":                                                   "",
		"error execution phase preflight: x":                                          "",
		"n1: x":                                                                       "",
	} {
		if l, _ := NewParser("", near).Parse([]byte(raw)); l.Host != want || l.Clone() != l {
			t.Errorf("%s: host %q, want %q", raw, l.Host, want)
		}
	}
}

func TestMachines(t *testing.T) {
	const boot = " kernel: Linux version 6.1"
	busy := strings.Repeat("00:01 a k[7]: x;", 40)
	// Files are parted by "|" and lines by ";". The answer lists each file's machines, as they take turns.
	for _, c := range []struct{ name, files, want string }{
		{"default name", "00:00 localhost" + boot + ";00:05 a k[7]: x", "a"},
		{"image's name", "00:00 golden" + boot + ";00:05 a k[7]: x", "a"},
		{"twice renamed", "00:00 localhost" + boot + ";00:02 ubuntu s[1]: x;00:05 a k[7]: x", "a"},
		{"same process", "00:00 old k[7]: x;00:05 new s[1]: x;00:06 new k[7]: x", "new"},
		{"two of one image", "00:00 a kubelet[7]: x;00:05 b kubelet[7]: x", "a b"},
		{"a kubelet that runs on", strings.Repeat("00:00 a kubelet[7]: x;", 40) + strings.Repeat("00:05 b kubelet[7]: x;", 40), "b"},
		{"a process that waits long", busy + "20:00 b k[7]: x;20:00 b k[7]: x;20:00 b k[7]: x;20:00 b k[7]: x", "b"},
		{"another process, after a wait", busy + "20:00 b k[8]: x;20:00 b k[8]: x;20:00 b k[8]: x;20:00 b k[8]: x", "a b"},
		{"a name that comes and goes", busy + strings.Repeat("01:00 b k[7]: x;", 40) + strings.Repeat("20:00 a k[7]: x;", 40), "a"},
		{"bursts in a central syslog", busy + strings.Repeat("01:00 b k[7]: x;", 40) + "01:01 a k[7]: x;01:02 b k[7]: x;01:03 a k[7]: x", "a b a b a"},
		{"stated", "00:00 old systemd-hostnamed[9]: Hostname set to <new> (static);40:00 new k[7]: x", "new"},
		{"stated under the new name", "00:00 old s[1]: x;00:01 new systemd-hostnamed[9]: Changed host name to 'new'", "new"},
		{"renamed between boots", "00:00 old k[7]: x;-- Reboot --;30:00 new k[8]: x", "new"},
		{"several boots", "00:00 golden" + boot + ";00:05 a k[7]: x;20:00 golden" + boot + ";20:05 a k[8]: x;40:00 golden" + boot, "a"},
		{"domain", "00:00 a.example.org k[7]: x|00:00 a k[8]: x", "a|a"},
		{"two domains", "00:00 a.east k[7]: x|00:00 a.west k[8]: x", "a.east|a.west"},
		{"across files", "00:00 ubuntu" + boot + ";00:05 a k[7]: x|00:01 ubuntu kernel: x", "a|a"},
		{"one keeps the default", "00:00 ubuntu" + boot + ";00:05 a k[7]: x|00:01 ubuntu k[7]: x;30:00 ubuntu k[7]: x", "a|ubuntu"},
		{"two from one image", "00:00 ubuntu" + boot + ";00:05 a k[7]: x|00:00 ubuntu" + boot + ";00:05 b k[7]: x", "a|b"},
		{"two from one image, in one file", "00:00 ubuntu" + boot + ";00:05 a k[7]: x;00:00 ubuntu" + boot + ";00:05 b k[7]: x", "a b"},
		{"concatenated", "00:00 a" + boot + ";00:30 a k[7]: x;00:00 b k[7]: x", "a b"},
		{"one after the other", "00:00 a k[7]: x;00:30 b k[8]: x", "a b"},
		{"central", "00:00 a" + boot + ";00:01 b k[7]: x;00:02 a k[7]: x;00:03 b k[7]: x", "a b a b"},
		{"central, with a default name", "00:00 ubuntu k[7]: x;00:01 b k[7]: x;00:02 ubuntu k[7]: x;00:03 b k[7]: x", "ubuntu b ubuntu b"},
		{"a boot that rsyslog shows late", "00:00 golden" + boot + ";00:05 a k[7]: x;00:30 golden s[1]: x;00:30 golden" + boot + ";00:35 a k[8]: x", "a"},
		{"out of order", "09:00 a s[1]: x;00:00 ubuntu s[1]: x;00:20 a s[1]: x;00:01 ubuntu s[1]: x;00:30 a s[1]: x;00:00 ubuntu s[1]: x", "a"},
		{"one boot after another's", "00:00 a" + boot + ";00:05 b s[1]: x;00:05 b" + boot, "a b"},
		{"merged journals", "00:00 a s[1]: x;-- Boot 1 --;00:20 b s[1]: x;00:40 a s[1]: x;-- Boot 2 --;01:00 b s[1]: x;-- Boot 3 --;01:20 a s[1]: x", "a b a b a"},
		{"the old name goes on elsewhere", "00:00 a s[1]: x;-- Boot 1 --;00:20 b s[1]: x|30:00 a s[1]: x", "a b|a"},
		{"stray", busy + "00:01 gnome shell[8]: x;" + busy, "a"},
		{"stray without host names", strings.Repeat("00:01 k[7]: x;", 30) + "00:01 gnome shell[8]: x", ""},
		{"one error of another host", busy + "00:01 b k[8]: error: x;" + busy, "a b a"},
	} {
		var hosts Hosts
		var files [][]Line
		for i, file := range strings.Split(c.files, "|") {
			var raws []string
			for raw := range strings.SplitSeq(strings.TrimSuffix(file, ";"), ";") {
				if isDigit(raw[0]) {
					raw = fmt.Sprint("Dec 25 12:", raw)
				}
				raws = append(raws, raw)
			}
			files = append(files, parseAll(near, raws...))
			for _, line := range files[i] {
				hosts.Add(i, &line)
			}
		}
		var got []string
		for i, lines := range files {
			var machines []string
			route := hosts.Router(i)
			for _, line := range lines {
				machines = append(machines, route(&line))
			}
			if first := hosts.Machine(i, lines[0].Host); first != machines[0] {
				t.Errorf("%s: Machine says %q, and Router %q", c.name, first, machines[0])
			}
			got = append(got, strings.Join(slices.Compact(machines), " "))
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
