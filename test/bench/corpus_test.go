//go:build bench

package bench

import (
	"archive/tar"
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
)

// labLogs are whole journals of real clusters: one healthy, five broken and two cured.
const labLogs = "../../probes/internal/diagnose/testdata/*.tar.zst"

// record is one entry of a lab journal, in both of journalctl's forms.
type record struct {
	short, json form
	// oneHost is short, under a host name that all records share.
	oneHost form
	failure bool
}

// failure tells the messages of klog's and logfmt's errors, and of failing units.
var failure = regexp.MustCompile(`^[EF]\d{4} |level=(error|fatal)|Failed with result|status=1/FAILURE`)

// form is a line, and the places in it that differ between two entries of one kind.
type form struct {
	text   []byte
	blanks []blank
}

type blank struct {
	start, end int
	// layout is a time's, and otherwise alphabet is what to fill the place from.
	layout, alphabet string
}

const (
	hex    = "0123456789abcdef"
	micros = "micros"
)

// varying has a group for each entry of fillings.
var (
	varying = regexp.MustCompile(`^(\w{3} \d\d \d\d:\d\d:\d\d)|\b[IWEF](\d{4} \d\d:\d\d:\d\d\.\d{6})|(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)|` +
		`__REALTIME_TIMESTAMP":"(\d{16})|\b\d+\.\d+\.\d+\.[1-9]?\d?(\d)\b|\.(\d{4,})|\b([0-9a-f]{8,})\b`)
	fillings = []blank{
		{layout: "Jan 02 15:04:05"}, {layout: "0102 15:04:05.000000"}, {layout: "2006-01-02T15:04:05"},
		{layout: micros}, {alphabet: hex[:10]}, {alphabet: hex[:10]}, {alphabet: hex},
	}
)

func newForm(text []byte) form {
	f := form{text: text}
	for _, found := range varying.FindAllSubmatchIndex(text, -1) {
		for i, b := range fillings {
			if b.start, b.end = found[2*i+2], found[2*i+3]; b.start >= 0 {
				f.blanks = append(f.blanks, b)
			}
		}
	}
	return f
}

// appendAt appends the line as it might be written at another time, with other ids and addresses.
func (f form) appendAt(out []byte, when time.Time, random *rand.Rand) []byte {
	base := len(out)
	out = append(out, f.text...)
	for _, b := range f.blanks {
		switch place := out[base+b.start : base+b.end]; b.layout {
		case micros:
			strconv.AppendInt(place[:0], when.UnixMicro(), 10)
		case "":
			for i := range place {
				place[i] = b.alphabet[random.IntN(len(b.alphabet))]
			}
		default:
			copy(place, when.Format(b.layout))
		}
	}
	return append(out, '\n')
}

var labRecords = sync.OnceValues(func() (records []record, err error) {
	archives, _ := filepath.Glob(labLogs)
	for _, name := range archives {
		if records, err = appendRecords(records, name); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	if len(records) == 0 {
		return nil, errors.New("there is no journal in " + labLogs)
	}
	return records, nil
})

func appendRecords(records []record, name string) ([]record, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unpacked, err := zstd.NewReader(file)
	if err != nil {
		return nil, err
	}
	defer unpacked.Close()
	for archive := tar.NewReader(unpacked); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return records, nil
		}
		if err != nil {
			return nil, err
		}
		if path.Base(header.Name) != "journal.json" {
			continue
		}
		for entries := json.NewDecoder(archive); entries.More(); {
			var raw json.RawMessage
			if err := entries.Decode(&raw); err != nil {
				return nil, err
			}
			var entry struct {
				Host    string `json:"_HOSTNAME"`
				Program string `json:"SYSLOG_IDENTIFIER"`
				PID     string `json:"_PID"`
				Message string `json:"MESSAGE"`
			}
			if json.Unmarshal(raw, &entry) != nil {
				continue // its message is not text
			}
			of := func(host string) form {
				return newForm(fmt.Appendf(nil, "Jan 01 00:00:00 %s %s[%s]: %s", host, entry.Program, entry.PID, entry.Message))
			}
			records = append(records, record{of(entry.Host), newForm(raw), of("cp1"), failure.MatchString(entry.Message)})
		}
	}
}

// journal makes an endless journal from stretches of the lab's, so that errors and hits keep their real share.
type journal struct {
	records  []record
	random   *rand.Rand
	at, left int
}

func newJournal(b *testing.B, seed uint64) *journal {
	b.Helper()
	records, err := labRecords()
	if err != nil {
		b.Fatal(err)
	}
	return &journal{records: records, random: rand.New(rand.NewPCG(seed, 0))}
}

func (j *journal) next() record {
	if j.left == 0 {
		j.at, j.left = j.random.IntN(len(j.records)), 1+j.random.IntN(40)
	}
	j.at, j.left = (j.at+1)%len(j.records), j.left-1
	return j.records[j.at]
}

func short(r record) form   { return r.short }
func asJSON(r record) form  { return r.json }
func oneHost(r record) form { return r.oneHost }

// mostlyHealthy is oneHost with one failure in twenty, which leaves about one line in a hundred. The others have no text.
func mostlyHealthy() func(record) form {
	failures := 0
	return func(r record) form {
		if r.failure {
			if failures++; failures%20 != 0 {
				return form{}
			}
		}
		return r.oneHost
	}
}

// writeJournal makes a file of at least size bytes, the same on every run, and returns how many lines it has.
func writeJournal(b *testing.B, name string, size int, as func(record) form) (lines int) {
	b.Helper()
	file, err := os.Create(name)
	if err != nil {
		b.Fatal(err)
	}
	out, j := bufio.NewWriterSize(file, 1<<20), newJournal(b, 1)
	when := time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	for line := []byte(nil); size > 0; size -= len(line) {
		when = when.Add(time.Duration(j.random.IntN(100_000)) * time.Microsecond)
		next := as(j.next())
		for next.text == nil {
			next = as(j.next())
		}
		line = next.appendAt(line[:0], when, j.random)
		_, _ = out.Write(line) // Flush reports a failure
		lines++
	}
	if err := errors.Join(out.Flush(), file.Sync(), file.Close()); err != nil {
		b.Fatal(err)
	}
	return lines
}
