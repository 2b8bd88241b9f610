package bundle

import (
	"archive/tar"
	"bufio"
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/kbtui/kbtui/probes/internal/logs"
)

var moment = time.Date(2026, 3, 4, 3, 5, 6, 7, time.UTC)

func written(t *testing.T, lines ...logs.Line) []byte {
	t.Helper()
	var out bytes.Buffer
	w, err := NewWriter(&out, Manifest{Time: moment}, strings.NewReplacer("cp1", "host1").Replace)
	if err == nil {
		err = w.Lines(Log{Node: "cp1", Source: "journal"}, lines)
	}
	if err == nil {
		err = w.Finish(&Evidence{Nodes: []Node{{Name: "cp1"}}})
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func read(t *testing.T, data []byte) (lines []logs.Line, evidence *Evidence, err error) {
	t.Helper()
	r := bufio.NewReader(bytes.NewReader(data))
	if !Is(r) {
		t.Fatalf("%d bytes are not taken for a bundle", len(data))
	}
	_, evidence, err = Read(t.Context(), r, func(_ Log, line logs.Line) { lines = append(lines, line) })
	return lines, evidence, err
}

// packed makes an uncompressed bundle of entries, given as name and content in turn.
func packed(t *testing.T, entries ...string) []byte {
	t.Helper()
	var out bytes.Buffer
	w := &Writer{tar: tar.NewWriter(&out)}
	for i := 0; i < len(entries); i += 2 {
		if err := w.entry(entries[i], []byte(entries[i+1])); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.tar.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

const manifestV1 = `{"version": 1, "time": "2026-03-04T03:05:06Z", "added_later": true}`

func TestLinesComeBackFiltered(t *testing.T) {
	dated := logs.Line{Time: moment, Clock: logs.ExactClock, Level: logs.Fatal, Program: "etcd", Text: "cp1 etcd: died", Body: 10}
	garbled := logs.Line{Time: moment.AddDate(50000, 0, 0), Clock: logs.ExactClock, Text: "odd"}
	lines, evidence, err := read(t, written(t, dated, garbled))
	dated.Text, dated.Body = "host1 etcd: died", 12
	if err != nil || len(lines) != 2 || lines[0] != dated || lines[1] != (logs.Line{Text: "odd"}) || evidence.Nodes[0].Name != "host1" {
		t.Errorf("got %+v, %+v, %v", lines, evidence, err)
	}
}

func TestDamageIsNamed(t *testing.T) {
	whole := written(t, logs.Line{Text: "a line"})
	const header = 10 + len(comment) + 1
	for end := header; end < len(whole); end++ {
		if _, _, err := read(t, whole[:end]); err == nil || !strings.Contains(err.Error(), "damaged (it is cut short)") {
			t.Fatalf("cut at %d of %d: %v", end, len(whole), err)
		}
	}
	whole[len(whole)-6] ^= 1
	if _, _, err := read(t, whole); err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("with a wrong checksum: %v", err)
	}
}

func TestWhatCannotBeReadIsRefused(t *testing.T) {
	var huge bytes.Buffer
	if err := tar.NewWriter(&huge).WriteHeader(&tar.Header{Name: manifestName, Size: maxEntry + 1}); err != nil {
		t.Fatal(err)
	}
	for want, data := range map[string][]byte{
		"format 2, and this kbtui reads up to 1": packed(t, manifestName, `{"version": 2, "name": []}`),
		"lacks a version":                        packed(t, manifestName, `{}`),
		"cut short":                              packed(t, manifestName, manifestV1),
		"invalid character":                      packed(t, manifestName, manifestV1, evidenceName, "nonsense"),
		"too large":                              huge.Bytes(),
	} {
		if _, _, err := read(t, data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnEditedBundleStaysText(t *testing.T) {
	lines, evidence, err := read(t, packed(t, manifestName, manifestV1, "kbtui-bundle/added-later", "?",
		logsFolder+"1", `{"node": "a"} {"text": "\u001b[2Jhello", "body": 99, "level": "new"}`,
		evidenceName, `{"gaps": [{"reason": "\u001b]0;title\u0007gone"}]}`))
	if err != nil || lines[0] != (logs.Line{Text: "hello"}) || evidence.Gaps[0].Reason != "gone" {
		t.Errorf("got %+v, %+v, %v", lines, evidence, err)
	}
}
