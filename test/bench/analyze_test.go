//go:build bench

package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const journalSize = 256 << 20

// diagnosis is what the benchmarks check of kbtui's output, so that no speed is won by leaving lines out.
type diagnosis struct {
	Nodes    []struct{ Lines int }
	Findings []struct{ Count int }
}

func checkRead(b *testing.B, c cost, lines int) {
	b.Helper()
	var d diagnosis
	err, read := json.Unmarshal(c.output, &d), 0
	for _, n := range d.Nodes {
		read += n.Lines
	}
	if err != nil || read != lines {
		b.Fatalf("of %d lines, kbtui read %v: %v", lines, d.Nodes, err)
	}
	hits := 0
	for _, f := range d.Findings {
		hits += f.Count
	}
	b.ReportMetric(100*float64(hits)/float64(lines), "%-in-findings")
}

// patternWords returns runs of plain words from the built-in patterns.
func patternWords(b *testing.B) (words []string) {
	b.Helper()
	var listed struct{ Rules []struct{ Patterns []string } }
	if err := json.Unmarshal(measure(b, kbtui(b, "rules", "list", "-o", "json")).output, &listed); err != nil {
		b.Fatal(err)
	}
	phrase := regexp.MustCompile(`[A-Za-z]{2,}( [A-Za-z]+){2,}`)
	for _, rule := range listed.Rules {
		words = append(words, phrase.FindAllString(strings.Join(rule.Patterns, "|"), -1)...)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// literalsFile returns the file that LITERALS names, or else one of 100 phrases from the rules.
func literalsFile(b *testing.B) string {
	b.Helper()
	if name := os.Getenv("LITERALS"); name != "" {
		return name
	}
	var chosen strings.Builder
	for words, i := patternWords(b), 0; i < 100; i++ {
		chosen.WriteString(words[i*len(words)/100] + "\n")
	}
	return writeFile(b, filepath.Join(b.TempDir(), "literals"), chosen.String())
}

func writeFile(b *testing.B, name, text string) string {
	b.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		b.Fatal(err)
	}
	return name
}

// moreRules makes rules up to a thousand in all. Their patterns are of the real ones' words, so they are as hard to tell from a log.
func moreRules(b *testing.B, builtIn int) string {
	b.Helper()
	dir, words := b.TempDir(), patternWords(b)
	for i := builtIn; i < 1000; i++ {
		var rule strings.Builder
		fmt.Fprintf(&rule, "id: made-%d\ntitle: made up\nstage: host\nseverity: warning\nwhy: It is a benchmark.\nmatch:\n", i)
		for j := range 3 {
			first, second := strings.Fields(words[(i*3+j)%len(words)]), strings.Fields(words[(i*7+j*131)%len(words)])
			fmt.Fprintf(&rule, "  - decisive: '%s %s \\S+ .*(%s|code %d)'\n", strings.Join(first[:2], " "), strings.Join(second[1:], " "), first[2], i)
		}
		writeFile(b, filepath.Join(dir, fmt.Sprint(i, ".yaml")), rule.String())
	}
	return dir
}

func BenchmarkAnalyze(b *testing.B) {
	analyzeWith := func(k build, args ...string) func() *exec.Cmd {
		return func() *exec.Cmd { return k.command(b, append([]string{"analyze", "-o", "json"}, args...)...) }
	}
	analyze := func(args ...string) func() *exec.Cmd { return analyzeWith(current, args...) }
	literals, incident := literalsFile(b), filepath.Join(b.TempDir(), "journal.log")
	lines := writeJournal(b, incident, journalSize, oneHost)
	// beside runs both builds and ripgrep by turns. The first release takes any file for one machine's.
	beside := func(b *testing.B, log string, lines int) {
		costs := race(b, 7, analyze(log), analyzeWith(released, log), func() *exec.Cmd { return peer(b, "ripgrep", "rg", "-c", "-F", "-f", literals, log) })
		checkRead(b, costs[0], lines)
		b.ReportMetric(costs[2].wall.Seconds(), "rg-s")
		for i, k := range []build{current, released} {
			costs[i].report(b, k.name)
			b.ReportMetric(costs[i].wall.Seconds()/costs[2].wall.Seconds(), k.name+"-x-rg")
		}
	}
	besideNew := func(b *testing.B, size int, as func(record) form) {
		log := filepath.Join(b.TempDir(), "journal.log")
		beside(b, log, writeJournal(b, log, size, as))
	}
	// against reports a run's time for each byte, as a multiple of that for the incident's journal.
	against := func(b *testing.B, lines, size int, args ...string) {
		costs := race(b, 3, analyze(args...), analyze(incident))
		checkRead(b, costs[0], lines)
		costs[0].report(b, "kbtui")
		b.ReportMetric(costs[0].wall.Seconds()/costs[1].wall.Seconds()*journalSize/float64(size), "x-text")
	}

	b.Run("one-host", func(b *testing.B) { beside(b, incident, lines) })
	b.Run("three-hosts", func(b *testing.B) { besideNew(b, journalSize, short) })
	b.Run("mostly-healthy", func(b *testing.B) { besideNew(b, journalSize, mostlyHealthy()) })
	b.Run("one-line", func(b *testing.B) { besideNew(b, 1, oneHost) })
	b.Run("lnav", func(b *testing.B) {
		race(b, 3, func() *exec.Cmd { return peer(b, "lnav", "lnav", "-n", "-q", incident) })[0].report(b, "lnav")
	})
	b.Run("json", func(b *testing.B) {
		log := filepath.Join(b.TempDir(), "journal.json")
		against(b, writeJournal(b, log, journalSize, asJSON), journalSize, log)
	})
	b.Run("tenfold", func(b *testing.B) {
		log := filepath.Join(b.TempDir(), "journal.log")
		against(b, writeJournal(b, log, 10*journalSize, oneHost), 10*journalSize, log)
	})
	b.Run("thousand-rules", func(b *testing.B) {
		builtIn, _ := filepath.Glob("../../assets/rules/*/*.yaml")
		against(b, lines, journalSize, "--rules", moreRules(b, len(builtIn)), incident)
	})
}
