package fixes

import (
	"testing"

	"github.com/kbtui/kbtui/ui/internal/demo"
)

func criOff(config string) func(*demo.Node) {
	return func(n *demo.Node) {
		n.Write(containerdTOML, config)
		var loaded string
		n.OnStart("containerd", func() string { loaded = n.Read(containerdTOML); return "" })
		kubeletDies(n, "failed to run Kubelet: validate service connection: rpc error: code = Unimplemented desc = unknown service runtime.v1.RuntimeService",
			func() bool { return loaded == config })
	}
}

func TestCRIIsEnabled(t *testing.T) {
	t.Parallel()
	const table = "[plugins.\"io.containerd.grpc.v1.cri\".containerd.runtimes.runc.options]\n  SystemdCgroup = true\n"
	for name, c := range map[string]struct{ before, after string }{
		"Docker's package": {"#disabled_plugins = [\"cri\"]\ndisabled_plugins = [\"cri\"]\n", "#disabled_plugins = [\"cri\"]\ndisabled_plugins = []\n"},
		"among others": {
			"disabled_plugins = [\n  'io.containerd.grpc.v1.cri', 'aufs', # why\n  'io.containerd.cri.v1.images'\n]\n" + table,
			"disabled_plugins = [\n  'aufs', # why\n  \n]\n" + table,
		},
	} {
		t.Run(name, func(t *testing.T) {
			roundTrip(t, entry{rule: "cri-plugin-disabled", node: "cp2", cause: onCP2(criOff(c.before)), fixed: leaves(map[string]string{containerdTOML: c.after})})
		})
	}
}

func TestContainerdGetsTheSystemdDriver(t *testing.T) {
	t.Parallel()
	const (
		v2      = "[plugins.\"io.containerd.grpc.v1.cri\".containerd.runtimes.runc"
		v3      = "[plugins.'io.containerd.cri.v1.runtime'.containerd.runtimes.runc"
		runc    = "]\n  runtime_type = \"io.containerd.runc.v2\"\n"
		options = ".options]\n  SystemdCgroup = true\n"
		dropIn  = "/etc/containerd/conf.d/runc.toml"
	)
	for name, c := range map[string]struct{ file, before, after string }{
		"set to false": {containerdTOML, "version = 2\n" + v2 + ".options]\n  SystemdCgroup = false # why\n", "version = 2\n" + v2 + ".options]\n  SystemdCgroup = true # why\n"},
		"in a drop-in": {dropIn, v3 + ".options]\n  SystemdCgroup = false\n", v3 + options},
		"version 3":    {containerdTOML, "version = 3\n" + v3 + runc + v3 + ".options]\n  Root = ''\n", "version = 3\n" + v3 + runc + v3 + options + "  Root = ''\n"},
		"no options":   {containerdTOML, "version = 2\n" + v2 + runc, "version = 2\n" + v2 + runc + "\n" + v2 + options},
		"no version":   {containerdTOML, "disabled_plugins = []", "version = 2\ndisabled_plugins = []\n\n" + v2 + runc + "\n" + v2 + options},
		"no file":      {containerdTOML, "", "version = 2\n\n" + v2 + runc + "\n" + v2 + options},
	} {
		t.Run(name, func(t *testing.T) {
			roundTrip(t, entry{rule: "cgroup-driver-mismatch", node: "cp2", fixed: leaves(map[string]string{c.file: c.after}), cause: onCP2(func(n *demo.Node) {
				if n.Sh("rm " + containerdTOML); c.before != "" {
					n.Write(c.file, c.before)
				}
			})})
		})
	}
}

func usesCRIO(n *demo.Node) {
	n.AddUnit("crio")
	n.Sh("systemctl start crio")
	n.Replace(kubeletEnv, "containerd/containerd.sock", "crio/crio.sock")
	n.Write("/etc/crio/crio.conf.d/10-site.conf", "[crio.runtime]\ncgroup_manager = \"cgroupfs\"\n")
}

func TestOthersGetTheSystemdDriver(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		cause func(*demo.Node)
		shows string
	}{
		"the kubelet's file": {func(n *demo.Node) { n.Replace(kubeletYAML, "systemd", "cgroupfs") }, "+cgroupDriver: systemd"},
		"a drop-in's flag":   {writes(kubeletDropIn, "[Service]\nEnvironment=\"ARGS=--cgroup-driver=cgroupfs\"\n"), `+Environment="ARGS=--cgroup-driver=systemd"`},
		"CRI-O":              {usesCRIO, "systemctl restart crio"},
	} {
		t.Run(name, func(t *testing.T) {
			roundTrip(t, entry{rule: "cgroup-driver-mismatch", node: "cp2", cause: onCP2(c.cause), shows: []string{c.shows}})
		})
	}
}

func runs(script string) func(*demo.Node) { return func(n *demo.Node) { n.Sh(script) } }

func TestStoppedRuntimeIsStarted(t *testing.T) {
	roundTrip(t, entry{rule: "runtime-down", node: "cp2", cause: onCP2(runs("systemctl stop containerd")), shows: []string{"systemctl start containerd"}})
}

func TestStoppedKubeletIsStarted(t *testing.T) {
	roundTrip(t, entry{rule: "kubelet-down", node: "cp2", cause: onCP2(runs("systemctl stop kubelet")), shows: []string{"on purpose"}})
}

// rejects has the kubelet refuse to start while the file matches the pattern.
func rejects(file, pattern, reason string) func(*demo.Node) {
	return func(n *demo.Node) { kubeletDies(n, reason, func() bool { return fileMatches(n, file, pattern) }) }
}

const (
	unknownFlag = "failed to parse kubelet flag: unknown flag: --container-runtime"
	unknownGate = "failed to set feature gates from initial flags-based config: unrecognized feature gate: CSIMigration"
)

func TestRemovedSettingGoes(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ file, before, after, reason string }{
		"several flags": {
			kubeletExtra, "# --container-runtime=docker\nARGS=\"--v=2 --container-runtime=remote --container-runtime-endpoint=unix:///run/containerd/containerd.sock --network-plugin=cni\"\n",
			"# --container-runtime=docker\nARGS=\"--v=2 --container-runtime-endpoint=unix:///run/containerd/containerd.sock\"\n", unknownFlag,
		},
		"a drop-in":     {kubeletDropIn, "ExecStart=/usr/bin/kubelet \\\n  --container-runtime remote \\\n  --v=2\n", "ExecStart=/usr/bin/kubelet \\\n \\\n  --v=2\n", unknownFlag},
		"a gate's flag": {kubeletExtra, "ARGS=--feature-gates=A=true,CSIMigration=true,CSIMigrationAWS=true\n", "ARGS=--feature-gates=A=true,CSIMigrationAWS=true\n", unknownGate},
		"a gate":        {kubeletYAML, "featureGates:\n  CSIMigration: true\n  CSIMigrationAWS: true\n", "featureGates:\n  CSIMigrationAWS: true\n", unknownGate},
	} {
		t.Run(name, func(t *testing.T) {
			roundTrip(t, entry{
				rule: "kubelet-flag-removed", node: "cp2", fixed: leaves(map[string]string{c.file: c.after}),
				cause: onCP2(writes(c.file, c.before), rejects(c.file, `(?m)^[^#\n]*(--container-runtime[= ]|--network-plugin|CSIMigration\b)`, c.reason)),
			})
		})
	}
}

func resolvedIsGone(n *demo.Node) {
	n.Write(kubeletYAML, n.Read(kubeletYAML)+"resolvConf: /run/systemd/resolve/resolv.conf\n")
}

func TestResolvConfIsReplaced(t *testing.T) {
	t.Parallel()
	for shows, cause := range map[string]func(*demo.Node){
		"+resolvConf: /etc/resolv.conf":        resolvedIsGone,
		"+ARGS=--resolv-conf=/etc/resolv.conf": writes(kubeletExtra, "ARGS=--resolv-conf=/etc/gone.conf\n"),
	} {
		t.Run(shows, func(t *testing.T) {
			roundTrip(t, entry{rule: "resolv-conf-missing", node: "cp2", cause: onCP2(cause), shows: []string{shows}})
		})
	}
}

const (
	cpuState    = "/var/lib/kubelet/cpu_manager_state"
	memoryState = "/var/lib/kubelet/memory_manager_state"
)

func staleCheckpoint(named string) func(*demo.Node) {
	return func(n *demo.Node) {
		n.Write(cpuState, `{"policyName":"static"}`)
		n.Write(memoryState, "{}")
		rejects(cpuState, "static", "could not restore state from checkpoint, please drain this node and delete the CPU manager checkpoint file "+named+" before restarting Kubelet")(n)
	}
}

func TestOnlyTheStaleCheckpointIsSetAside(t *testing.T) {
	roundTrip(t, entry{
		rule: "kubelet-checkpoint-stale", node: "cp2", cause: onCP2(staleCheckpoint(cpuState)),
		fixed: leaves(map[string]string{cpuState: "", memoryState: "{}"}),
	})
}

func TestKubeletFixesDeclineWhereTheyCouldDoHarm(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		rule, words string
		cause       func(*demo.Cluster)
	}{
		{"cgroup-driver-mismatch", "version 2 or later", onCP2(writes(containerdTOML, "[plugins.cri]\n  sandbox_image = 'pause'\n"))},
		{"cgroup-driver-mismatch", "is one file", onCP2(writes(containerdTOML, "version = 2\nimports = ['/etc/containerd/gpu.toml']\n"))},
		{"cgroup-driver-mismatch", "runs runc", onCP2(writes(containerdTOML, "version = 2\n  default_runtime_name = \"nvidia\"\n"))},
		{"kubelet-down", "runtime is running", onCP2(runs("systemctl stop kubelet containerd"))},
		{"kubelet-flag-removed", "has it", onCP2(rejects(kubeletEnv, "", unknownFlag))},
		{"resolv-conf-missing", "real name servers", onCP2(resolvedIsGone, writes("/etc/resolv.conf", "nameserver 127.0.0.53\n"))},
		{"kubelet-checkpoint-stale", "manager's checkpoint", onCP2(staleCheckpoint("/etc/fstab"))},
	} {
		t.Run(c.rule+": "+c.words, func(t *testing.T) { declines(t, c.rule, c.words, c.cause) })
	}
}
