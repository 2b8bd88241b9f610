package bundle

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kbtui/kbtui/probes/internal/logs"
)

// versionOne returns a bundle's entries, as name and content in turn. They have
// every field of version 1, and are never edited: every later release must read them.
func versionOne(t *testing.T) (entries []string) {
	t.Helper()
	for _, name := range []string{manifestName, logsFolder + "000001.jsonl", evidenceName} {
		content, err := os.ReadFile("testdata/version-1/" + name)
		must(t, err)
		entries = append(entries, name, string(content))
	}
	return entries
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func documents(t *testing.T, r io.Reader) (all []any) {
	t.Helper()
	for decoder := json.NewDecoder(r); decoder.More(); {
		var document any
		must(t, decoder.Decode(&document))
		all = append(all, document)
	}
	return all
}

func TestVersionOneLosesNothing(t *testing.T) {
	entries := versionOne(t)
	var log Log
	var lines []logs.Line
	manifest, evidence, err := Read(t.Context(), bufio.NewReader(bytes.NewReader(packed(t, entries...))), func(of Log, line logs.Line) {
		log, lines = of, append(lines, line)
	})
	must(t, err)
	if first := lines[0]; first.Level != logs.Fatal || first.Clock != logs.ExactClock || first.Message() != "died" {
		t.Errorf("the first line is %+v", first)
	}

	var out bytes.Buffer
	w, err := NewWriter(&out, manifest, func(text string) string { return text })
	must(t, err)
	must(t, w.Lines(log, lines))
	must(t, w.Finish(evidence))
	plain, err := gzip.NewReader(&out)
	must(t, err)
	archive := tar.NewReader(plain)
	for entry := range slices.Chunk(entries, 2) {
		header, err := archive.Next()
		must(t, err)
		if got, want := documents(t, archive), documents(t, strings.NewReader(entry[1])); header.Name != entry[0] || !reflect.DeepEqual(got, want) {
			t.Errorf("%s came back as %s:\n%v\nwant\n%v", entry[0], header.Name, got, want)
		}
	}
}

func TestEveryTextOfTheEvidenceIsCleaned(t *testing.T) {
	entries := versionOne(t)
	// Times start with a digit.
	text := &entries[len(entries)-1]
	*text = regexp.MustCompile(`(: \[?")(\D|\d+\.|\d{8})`).ReplaceAllString(*text, `${1}\u001b[2J${2}`)
	_, evidence, err := read(t, packed(t, entries...))
	must(t, err)
	// Facts are cleaned as they are shown.
	evidence.Cluster, evidence.Nodes[0].Facts, evidence.Nodes[0].Paths = nil, nil, nil
	if got, _ := json.Marshal(evidence); bytes.Contains(got, []byte(`\u001b`)) || !strings.Contains(*text, `\u001b[2Japplied`) {
		t.Errorf("got %s", got)
	}
}
