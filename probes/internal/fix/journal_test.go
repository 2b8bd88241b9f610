package fix

import (
	"os"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

// The fixture is what version 1 wrote. It is never edited: every later release must read it.
const fixtureID = "20260101-030000-abcd"

func fixture(t *testing.T) (Journal, []byte) {
	t.Helper()
	j := Journal(t.TempDir())
	if err := os.CopyFS(string(j), os.DirFS("testdata/journal-v1")); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(j.file(fixtureID, ".json"))
	if err != nil {
		t.Fatal(err)
	}
	return j, data
}

func TestVersionOneLosesNothingAndIsWrittenPrivately(t *testing.T) {
	j, original := fixture(t)
	e, err := j.read(fixtureID)
	if err == nil {
		err = j.write(e)
	}
	if err != nil {
		t.Fatal(err)
	}
	written, _ := os.ReadFile(j.file(fixtureID, ".json"))
	if document(original) == nil || !reflect.DeepEqual(document(original), document(written)) {
		t.Errorf("it came back as\n%s", written)
	}
	if info, _ := os.Stat(j.file(fixtureID, ".json")); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("its mode is %v", info.Mode())
	}
}

func TestAnEntryWithoutAttemptsStillHasAHistory(t *testing.T) {
	j, _ := fixture(t)
	records, err := j.Records()
	if err != nil {
		t.Fatal(err)
	}
	r := records[0]
	r.Outcome, r.Attempts = Undone, []Attempt{{Task: Undo, Who: "oncall", Outcome: Undone}}
	if got, want := r.History(), []Attempt{{Task: Apply, Began: r.Began}, r.Attempts[0]}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAFixIsHalfDoneOnlyWhileNobodyIsAtWorkOnIt(t *testing.T) {
	j, _ := fixture(t)
	expect := func(halfDone bool) {
		t.Helper()
		if records, err := j.Records(); err != nil || len(records) != 1 || records[0].HalfDone() != halfDone {
			t.Fatalf("got %+v, %v", records, err)
		}
	}
	release, err := j.claim(fixtureID)
	if err != nil {
		t.Fatal(err)
	}
	if expect(false); j.Dismiss(fixtureID) == nil {
		t.Error("a running fix was dismissed")
	}
	release()
	if expect(true); j.Dismiss(fixtureID) != nil {
		t.Error("it cannot be dismissed")
	}
	expect(false)
}

func TestABadEntryIsNamedAndHidesNoOther(t *testing.T) {
	for text, want := range map[string]string{
		`{"version": 2, "steps": 5}`: "needs a newer kbtui", `{"version": 1, "steps": [{}]}`: "damaged", `{"vers`: "damaged", ``: "damaged",
	} {
		j, _ := fixture(t)
		if err := os.WriteFile(j.file("20260102-030000-abcd", ".json"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if records, err := j.Records(); len(records) != 1 || err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "20260102") {
			t.Errorf("%q: got %d records, %v", text, len(records), err)
		}
	}
}
