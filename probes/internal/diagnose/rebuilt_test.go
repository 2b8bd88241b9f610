package diagnose

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestSavedLogsShowBrokenComponents(t *testing.T) {
	t.Parallel()
	type files = map[string][]string
	exited := func(unit string) string {
		return "systemd[1]: " + unit + ".service: Main process exited, code=exited, status=1/FAILURE"
	}
	klog := func(seconds int, program, level, text string) string {
		return at(seconds, program+"[9]: "+level+"0603 09:00:00.000000 9 x.go:1] "+text)
	}
	const ready, died = `"Fast updating node status as it just became ready"`, "containerd[5]: containerd: the pool cannot grow"
	repeating := func(program, level, text string) []string {
		return []string{klog(0, program, level, text), klog(60, program, level, text), klog(120, program, level, text)}
	}
	base := newBench(t, nil)
	for name, c := range map[string]struct {
		logs files
		// want is the first active finding's rule, confidence and component, or nothing. quote is a piece of its first line.
		want, quote string
	}{
		"a unit's exit": {files{"journal": {at(5, died), at(5, exited("containerd"))}}, "component-failed likely containerd", "cannot grow"},
		"one start-up line is no recovery": {
			files{"journal": {at(5, died), at(5, exited("containerd")), at(10, `containerd[6]: level=info msg="starting containerd"`)}},
			"component-failed likely containerd", "cannot grow",
		},
		"systemd's count of restarts": {
			files{"journal": {at(5, died), at(5, exited("containerd")), at(10, "systemd[1]: containerd.service: Scheduled restart job, restart counter is at 105.")}},
			"component-crashing likely containerd", "cannot grow",
		},
		"OpenShift's bootstrap script": {
			files{"journal": {at(5, "bootkube.sh[5]: Error: the pool is closed"), at(5, exited("bootkube"))}}, "component-failed likely bootkube", "pool is closed",
		},
		"etcd's warning at every start": {files{"etcd.log": {"2026-06-03 09:00:00.000000 W | auth: simple token is not cryptographically signed"}}, "", ""},
		"staying up is": {files{"journal": {
			at(5, died), at(5, exited("containerd")), at(10, `containerd[6]: level=info msg="starting"`), at(90, `containerd[6]: level=info msg="serving"`),
		}}, "", ""},
		"a failure while stopping": {files{"journal": {at(4, "systemd[1]: Stopping etcd.service - etcd..."), at(5, "systemd[1]: etcd.service: Failed with result 'timeout'.")}}, "", ""},
		"the runtime before the kubelet": {
			files{"journal": {at(5, died), at(5, exited("containerd")), klog(6, "kubelet", "F", "the world is gone"), at(6, exited("kubelet"))}},
			"component-failed likely containerd", "cannot grow",
		},
		"a required mount": {files{"journal": {
			at(5, "mount[4]: mount: /srv: can't find LABEL=pool."), at(5, "systemd[1]: srv.mount: Mount process exited, code=exited, status=1/FAILURE"),
			at(5, "systemd[1]: Dependency failed for containerd container runtime."),
		}}, "component-failed likely srv.mount", "LABEL=pool"},
		"systemctl status": {files{
			"status.txt": {"× crio.service - CRI-O", "     Active: failed (Result: exit-code)"}, "crio.log": {at(5, `crio[5]: level=error msg="pool is unset"`)},
		}, "component-failed likely crio", "pool is unset"},
		"journalctl's explanations": {
			files{"k3s.log": {at(5, "k3s[5]: the pool is closed"), at(5, exited("k3s")), "░░ The unit has failed.", "-- The result is failed."}},
			"component-failed likely k3s", "pool is closed",
		},
		"a table of pods": {files{
			"pods.txt": {"kube-system   kube-proxy-x7k2p   0/1   CrashLoopBackOff   6   9m"}, "kube-proxy.log": {"E0603 09:00:00.1 1 x.go:1] the pool is odd"},
		}, "component-crashing likely kube-proxy", "pool is odd"},
		"a table of containers": {
			files{"ps.txt": {"0123456789abc  0123456789abc  2 minutes ago  Exited  kube-scheduler  7  0123456789abc"}}, "component-crashing likely kube-scheduler", "Exited",
		},
		"an earlier try of a container that runs": {files{"ps.txt": {
			"0123456789abd  0123456789abc  1 hour ago  Running  etcd  8  0123456789abc", "0123456789abc  0123456789abc  2 hours ago  Exited  etcd  7  0123456789abc",
		}}, "", ""},
		"a reason at the end of a symptom": {files{"journal": {
			klog(0, "kubelet", "E", `"Unable to register node with API server" err="the pool is odd"`), klog(1, "kubelet", "E", "a cache is stale"),
		}}, "node-not-registered possible kubelet", "pool is odd"},
		"the reason in Ansible's result": {
			files{"ansible.log": {`fatal: [w1]: FAILED! => {"msg": "non-zero return code"}`, "the pool is invalid"}}, "component-failed likely ansible", "pool is invalid",
		},
		"what a command said before its exit status": {files{"cilium.log": {
			`level=warning msg="RTNETLINK answers: File exists"`, `level=fatal msg="Error while creating daemon" error="exit status 2"`,
		}}, "component-failed likely cilium", "File exists"},
		"a status is no reason": {
			files{"paste": {"   Active: failed (Result: exit-code)", at(5, "bash[4]: /opt/wipe: No such file or directory")}}, "component-complaining possible bash", "/opt/wipe",
		},
		"a failure at no graver level": {files{"k0s.log": {"2026-06-03 09:00:00.000000 I | pool sync failed: it is odd"}}, "component-complaining possible k0s", "is odd"},
		"Ansible's result on several lines": {
			files{"ansible.log": {"fatal: [w1]: FAILED! => {", `  "msg": "the pool is invalid"`, "}"}}, "component-failed likely ansible", "pool is invalid",
		},
		"last words that a rule knows, said twice": {files{"kubeadm.log": {
			"[ERROR CoreDNSMigration]: start version '1.99' not supported", "unable to migrate CoreDNS ConfigMap: start version '1.99' not supported",
		}}, "coredns-version-unsupported likely kubeadm", "1.99"},
		"a reason for waiting":         {files{"k3s.log": {`level=info msg="Waiting for the pool: it is not there"`}}, "component-complaining possible k3s", "not there"},
		"an error before a usage text": {files{"agent.log": {"Error: too many pools", "Usage:", "  agent [flags]"}}, "component-failed likely agent", "too many pools"},
		"kubeadm in a script": {files{"cloud-init-output.log": {
			"[preflight] Some fatal errors occurred:", "\t[ERROR Pool]: it is odd", "2025-06-03 09:00:05,000 - util.py[WARNING]: Failed to run module scripts-user",
		}}, "component-failed likely kubeadm", "[ERROR Pool]"},
		"a second try of kubeadm":      {files{"kubeadm.log": {"error execution phase pool: it is odd", "This node has joined the cluster:"}}, "", ""},
		"a rule knows the last words":  {files{"journal": {klog(5, "kubelet", "F", "running with swap on is not supported"), at(5, exited("kubelet"))}}, "swap-enabled likely kubelet", "swap"},
		"another program's fatal line": {files{"syslog": {at(4, "systemd[1]: Reloading."), at(5, "backup[5]: FATAL: no tape")}}, "", ""},
		"a line quoted in an object":   {files{"operator.yaml": {"  message: |", "    F0603 09:00:00.1 1 x.go:1] an old failure"}}, "", ""},
		"a lasting warning":            {files{"journal": repeating("kubelet", "W", "unable to size the pool")}, "component-complaining possible kubelet", "size the pool"},
		"a lasting warning on a stuck node": {
			files{"journal": repeating("kubelet", "W", "unable to size the pool"), "kubeadm.log": {"error execution phase wait-control-plane: couldn't initialize a Kubernetes cluster"}},
			"component-complaining likely kubelet", "size the pool",
		},
		"a lasting event": {
			files{"events.txt": {"2m  Warning  PoolFailed  pod/coredns-5d78c9869d-x7k2p  (x40 over 20m) cannot join the pool"}}, "component-complaining likely coredns", "join the pool",
		},
		"an error on the way to Ready": {files{"journal": {klog(0, "kubelet", "E", "no pool yet"), klog(5, "kubelet", "I", ready)}}, "", ""},
	} {
		b := base.fresh()
		for source, lines := range c.logs {
			b.log("w1", source, lines...)
		}
		var got, quote string
		findings := slices.DeleteFunc(b.diagnose().Findings, func(f Finding) bool { return f.Status != Active })
		if len(findings) > 0 {
			f := findings[0]
			got, quote = fmt.Sprint(f.Rule, " ", f.Confidence, " ", strings.TrimPrefix(f.Subjects[0], "component ")), f.Evidence[0].Text
		}
		if got != c.want || !strings.Contains(quote, c.quote) {
			t.Errorf("%s: got %q quoting %q, want %q quoting %q", name, got, quote, c.want, c.quote)
		}
		if len(findings) > 1 && findings[1].Evidence[0].Text == quote && strings.HasPrefix(findings[1].Rule, "component-") {
			t.Errorf("%s: %s repeats the first finding", name, findings[1].Rule)
		}
	}
}

func TestKubeadmsStandardOutputAloneShowsThatItFailed(t *testing.T) {
	t.Parallel()
	b := newBench(t, nil)
	b.log("w1", "init.txt", "[kubelet-check] Initial timeout of 40s passed.", "  Unfortunately, an error has occurred:", "    timed out waiting for the condition",
		"  If you are on a systemd-powered system, you can try to troubleshoot the error with the following commands:")
	f := b.diagnose().Findings[0]
	if f.Rule != "kubeadm-gave-up" || f.Confidence != Likely || !strings.Contains(f.Evidence[1].Text, "timed out waiting") {
		t.Errorf("got %s, %s, with %v", f.Rule, f.Confidence, f.Evidence)
	}
}
