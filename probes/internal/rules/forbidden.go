package rules

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// forbidden lists what no fix runs. Programs that run other programs are among
// them: a value would become shell there, and anything could hide behind them.
var forbidden = []struct {
	// programs matches the program's name, and words one of its arguments. Without words, every use is forbidden.
	programs, words *regexp.Regexp
	why             string
}{
	{whole(`kubeadm`), whole(`reset`), "it erases the node's etcd data, keys and manifests"},
	{whole(`etcdctl|etcdutl`), whole(`remove|del|restore|compact|compaction`), "it removes an etcd member or its data"},
	{whole(`k3s|rke2|etcd`), whole(`--cluster-reset.*|--force-new-cluster.*|delete|prune|kubectl|crictl|ctr`), "it can remove etcd members or data"},
	{whole(`rm|unlink|shred|dd|truncate|wipefs|blkdiscard|mkfs.*|mke2fs|mkswap|s?[fg]disk|parted|(lv|vg|pv)remove|.*-uninstall\.sh`), nil, "it deletes data"},
	{whole(`mv|cp|tee|install|rsync|tar|ln|sed`), nil, "it overwrites files with no backup, which the steps edit, write and move make"},
	{whole(`kubectl|oc|helm`), whole(`delete|uninstall|drain|replace|exec|run|debug|--prune.*`), "it deletes data or runs other programs"},
	{whole(`crictl|ctr|nerdctl|docker|podman`), whole(`rm|remove|delete|del|prune|exec|run`), "it deletes data or runs other programs"},
	{whole(`journalctl`), whole(`--vacuum.*`), "it deletes data"},
	{whole(`ip`), whole(`exec|-b|-batch`), "it runs other programs"},
	{whole(`(ba|da|a|z|k|c|tc|fi)?sh|busybox|toybox|env|sudo|su|doas|runuser|setpriv|xargs|find|[gm]?awk|perl.*|python.*|ruby|node|lua.*|` +
		`nsenter|unshare|chroot|timeout|nohup|nice|ionice|chrt|taskset|setsid|stdbuf|flock|watch|time|script|strace|systemd-run|at|ssh|` +
		`eval|exec|command|builtin|trap|source|\.`), nil, "it runs other programs"},
}

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) }

var programPattern = whole(`[\w./+-]+`)

// CheckCommand refuses a command that no fix may run.
func CheckCommand(words []string) error {
	if len(words) == 0 || !programPattern.MatchString(words[0]) {
		return fmt.Errorf("%q is not a program and its arguments, each an item of the list", words)
	}
	for _, f := range forbidden {
		if f.programs.MatchString(path.Base(words[0])) && (f.words == nil || slices.ContainsFunc(words[1:], f.words.MatchString)) {
			return fmt.Errorf("kbtui never runs %q: %s; give it as advice or a note", strings.Join(words, " "), f.why)
		}
	}
	return nil
}

var (
	kindPattern = whole(`[A-Z][A-Za-z0-9]*`)
	dataKinds   = whole(`(?i)Namespace|PersistentVolume(Claim)?|VolumeSnapshot(Content)?|CustomResourceDefinition|StatefulSet|Cluster`)
)

// checkKind refuses a change to a kind of object that no fix may make.
func checkKind(kind string, deleting bool) error {
	switch {
	case !kindPattern.MatchString(kind):
		return fmt.Errorf("%q is not a kind of object", kind)
	case strings.EqualFold(kind, "Secret"):
		return fmt.Errorf("kbtui never changes a %s, which it would have to write to its journal", kind)
	case deleting && dataKinds.MatchString(kind):
		return fmt.Errorf("kbtui never deletes a %s: that deletes data; give it as advice or a note", kind)
	}
	return nil
}

// dataPaths are where a cluster keeps data, and where kbtui keeps its backups.
var dataPaths = whole(`/var/lib/(etcd|kubelet/pods|rancher/[^/]+/(server/db|storage)|kbtui)(/.*)?|/dev/.*`)

// CheckPath refuses a file that no fix may change.
func CheckPath(file string) error {
	switch {
	case !path.IsAbs(file) || path.Clean(file) != file:
		return fmt.Errorf("%q is not a plain absolute path", file)
	case dataPaths.MatchString(file):
		return fmt.Errorf("kbtui never changes %s, which holds data", file)
	}
	return nil
}
