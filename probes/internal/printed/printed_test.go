package printed

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const logLines = `Mar 02 11:59:50 cp1 kubelet[921]: E0302 11:59:50.100000     921 run.go:72] "command failed" err="failed to load kubelet config file"
I0302 11:59:51.100000       1 server.go:40] Name: cp1 Loaded: NAME READY STATUS RESTARTS AGE
2026-03-02T11:59:52Z WARN kubectl get pods failed
[  12.000000] systemd[1]: kubelet.service: Failed with result 'exit-code'.
{"level":"warn","ts":"2026-03-02T11:59:53Z","msg":"prober detected unhealthy status"}
ERROR CONNECTION REFUSED
kubectl get nodes failed: connection refused
`

func TestMessyPastesReadLikeCleanOnes(t *testing.T) {
	replace := func(pattern, with string) func(string) string {
		return func(text string) string { return regexp.MustCompile(pattern).ReplaceAllString(text, with) }
	}
	for name, mess := range map[string]struct {
		change func(string) string
		whole  bool
	}{
		"clean":           {strings.Clone, true},
		"CRLF":            {replace(`\n`, "\r\n"), true},
		"CR":              {replace(`\n`, "\r"), true},
		"BOM":             {replace(`\A`, "\ufeff"), true},
		"trailing blanks": {replace(`\n`, " \t\n"), true},
		"quoted":          {replace(`(?m)^`, "> > "), true},
		"indented":        {replace(`\n`, "\n    "), true},
		"fenced":          {replace(`(?s)\A.*\z`, "```console\n$0```\n"), true},
		"fence on a line": {replace(`(?s)\A(.*)\n\z`, "```$1```"), true},
		"coloured":        {replace(`\S+`, "\x1b[1;31m$0\x1b[0m"), true},
		"no-break spaces": {replace(` `, "\u00a0"), true},
		"collapsed":       {replace(` +`, " "), true},
		"tabs":            {replace(`  +`, "\t"), true},
		"one bullet":      {replace(`\A`, "* \n* "), true},
		"all bullets":     {replace(`(?m)^`, "* "), true},
		"unindented":      {replace(`(?m)^ +`, ""), false},
		"double-spaced":   {replace(`\n`, "\n\n"), false},
		"among logs":      {func(text string) string { return logLines + text + logLines }, false},
	} {
		for _, file := range fixtures {
			text := fixture(t, file)
			got, want := Read(mess.change(text), now), Read(text, now)
			if mess.whole && !whole(got) {
				t.Errorf("%s, %s: not whole", file, name)
			}
			got.Unread, got.Rest, got.BeforeNodes = want.Unread, want.Rest, want.BeforeNodes
			equal(t, file+", "+name, got, want)
		}
	}
}

func TestLogsHoldNothing(t *testing.T) {
	for _, text := range []string{"", "\n\n", "# a remark\n", logLines} {
		equal(t, text, Read(text, now), Output{})
	}
}

func TestALogLineIsNeverPartOfAnOutput(t *testing.T) {
	for _, file := range fixtures {
		all := strings.SplitAfter(fixture(t, file), "\n")
		for i := range all {
			for log := range strings.Lines(logLines) {
				if text := strings.Join(all[:i], "") + log; whole(Read(text, now)) {
					t.Errorf("whole:\n%s", text)
				}
			}
		}
	}
}

func TestACutPasteDoesNotMakeAHealthyObjectLookBroken(t *testing.T) {
	heal := strings.NewReplacer("Ready            False", "Ready            True", "Ready             False", "Ready             True",
		"Ready:          False", "Ready:          True", "Waiting", "Running")
	text := heal.Replace(fixture(t, "describe-node") + fixture(t, "describe-pod"))
	if all := Read(text, now); len(all.Nodes) != 1 || len(all.Pods) != 1 {
		t.Fatalf("read %+v", all)
	}
	for end := range len(text) {
		got := Read(text[:end], now)
		if len(got.Nodes) > 0 && nodeReadiness(&got.Nodes[0]) != "True" || len(got.Pods) > 0 && podReadiness(&got.Pods[0]) != "True" {
			t.Fatalf("not ready:\n%s", text[:end])
		}
	}
}

func TestMutatedPastesGiveNamedObjects(t *testing.T) {
	var all []string
	for _, file := range fixtures {
		all = append(all, strings.Split(fixture(t, file), "\n")...)
	}
	random := rand.New(rand.NewPCG(1, 2))
	scraps := []string{"", " ", "\n", ":", "/", "-", "99999999999999999999", "9999y", "\xff", "\x1b[", "(", "<none>", "* ", "```"}
	for range 500 {
		mutated := slices.Clone(all)
		for range 30 {
			i, other := random.IntN(len(all)), all[random.IntN(len(all))]
			from := random.IntN(len(mutated[i]) + 1)
			to := min(from+random.IntN(8), len(mutated[i]))
			mutated[i] = []string{other, mutated[i][:from], mutated[i][:from] + scraps[random.IntN(len(scraps))] + mutated[i][to:]}[random.IntN(3)]
		}
		text := strings.Join(mutated, "\n")
		got := Read(text, now)
		for _, p := range got.Pods {
			if p.Name == "" {
				t.Fatalf("read %+v from:\n%s", p, text)
			}
		}
		for _, e := range got.Events {
			if e.Name == "" || e.LastTimestamp.After(now) || e.FirstTimestamp.After(now) {
				t.Fatalf("read %+v from:\n%s", e, text)
			}
		}
		for _, u := range got.Units {
			if u.Name == "" || u.Active == "" || u.Age < 0 {
				t.Fatalf("read %+v from:\n%s", u, text)
			}
		}
	}
}

func BenchmarkRead(b *testing.B) {
	repeat := func(text string) func(int) string { return func(int) string { return text } }
	for _, c := range []struct {
		name, head string
		part       func(int) string
	}{
		{"logs", "", repeat(logLines)},
		{"pods", podHeader, func(i int) string {
			return fmt.Sprintf("web-%d-66bff467f8-zx9q2   1/1   Running   5 (2m ago)   1h\n", i)
		}},
		{"descriptions", "", repeat(fixture(b, "describe-pod"))},
		{"headers", "", func(i int) string { return "NAME READY STATUS RESTARTS AGE " + strings.Repeat("X", i%50) + "\n" }},
		{"one line", "Type Reason Age From Message\nWarning ", repeat("5m ")},
	} {
		for _, size := range []int{1 << 20, 4 << 20} {
			b.Run(fmt.Sprintf("%s/%dMiB", c.name, size>>20), func(b *testing.B) {
				text := []byte(c.head)
				for i := 0; len(text) < size; i++ {
					text = append(text, c.part(i)...)
				}
				b.SetBytes(int64(len(text)))
				for input := string(text); b.Loop(); {
					Read(input, now)
				}
			})
		}
	}
}
