package logs

import (
	"strings"
	"testing"
	"time"
)

func TestAClientsErrorIsNotTheDaemons(t *testing.T) {
	const fatal = "FATA[0010] failed to connect"
	for transcript, want := range map[string]string{
		"$ crictl ps\n":                     "crictl",
		"root@w1:~# sudo k3s ctr i ls\n":    "ctr",
		"[me@w1 ~]$ etcdctl member list\n":  "etcdctl",
		"me@laptop ~ % etcdctl get a\n":     "etcdctl",
		"$ crictl logs 0a1b\n":              "k3s",
		"$ crictl ps\n$ k3s server\n":       "k3s",
		"$ crictl ps\n\n":                   "k3s",
		"it costs 5$ crictl or no crictl\n": "k3s",
	} {
		p := NewParser("k3s", time.Time{})
		var last Line
		for raw := range strings.SplitSeq(transcript+fatal, "\n") {
			last, _ = p.Parse([]byte(raw))
		}
		if last.Program != want {
			t.Errorf("after %q, the program is %q, want %q", transcript, last.Program, want)
		}
	}
}
