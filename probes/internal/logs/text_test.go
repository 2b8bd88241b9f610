package logs

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"
)

func split(r io.Reader) (lines []string, err error) {
	err = Split(r, func(raw []byte) error {
		lines = append(lines, string(raw))
		return nil
	})
	return lines, err
}

func TestSplit(t *testing.T) {
	const text = "a\r\nb\rc\n\nd"
	for _, r := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
		if got, err := split(r); err != nil || !slices.Equal(got, []string{"a", "b", "c", "", "d"}) {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestSplitCutsALongLine(t *testing.T) {
	full := strings.Repeat("x", MaxLine)
	got, err := split(strings.NewReader(full + "\n" + full + full + "\nnext"))
	if err != nil || !slices.Equal(got, []string{full, full + cutMark, "next"}) {
		t.Errorf("got %.10q, %v", got, err)
	}
}

func TestSplitDeliversWhatCameBeforeAnError(t *testing.T) {
	got, err := split(io.MultiReader(strings.NewReader("a\nb"), iotest.ErrReader(io.ErrUnexpectedEOF)))
	if !errors.Is(err, io.ErrUnexpectedEOF) || !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

var cleanCases = map[string]string{
	"\x1b[1;31ma\x1b[0m\tb":          "a b",
	"a\x1b]52;c;Zm9v\ab":             "ab",
	"\x1b]8;;http://x\x1b\\a":        "a",
	"a\x1bPq#0\x1b\\b":               "ab",
	"a\u009b2Jb\u009dtitle\u009cc":   "abc",
	"a\x1b]never ends":               "anever ends",
	"\x1b(Ba\x1bcb\x1b":              "ab",
	"a\x00\x08\x7f\u202e\u2066b\x9b": "ab\ufffd",
	"日本語 é":                          "日本語 é",
}

func TestClean(t *testing.T) {
	for in, want := range cleanCases {
		if got := Clean(in); got != want {
			t.Errorf("Clean(%q) = %q, want %q", in, got, want)
		}
	}
}

var plainCases = map[string]string{
	`err="get \\\"a\\\": \'b\'"`:      `err="get "a": 'b'"`,
	`a\n\t  b\\nc`:                    "a b c",
	`a \u003e b \\u0026 c`:            "a > b & c",
	"&gt;= &quot;a&#34; &amp;lt; a&b": `>= "a" < a&b`,
	"“a” ‘b’\u00a0 \\“c…":             `"a" 'b' "c…`,
	"a#012#011b #0123":                "a b #0123",
	`\u001b \x2d \`:                   `\u001b \x2d \`,
}

func TestPlain(t *testing.T) {
	for in, want := range plainCases {
		if got := Plain(in); got != want {
			t.Errorf("Plain(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestUnchangedTextIsNotCopied(t *testing.T) {
	const text = `failed to get "café" & more #1`
	if n := testing.AllocsPerRun(10, func() { Plain(Clean(text)) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestLocate(t *testing.T) {
	const text = `a   &gt; node \\\"cp1\\\" not\n\tfound`
	for match, want := range map[string]string{`node "cp1"`: `node \\\"cp1\\\"`, ">": "&gt;", "not found": `not\n\tfound`, "a": "a"} {
		i := strings.Index(Plain(text), match)
		if start, end := Locate(text, i, i+len(match)); text[start:end] != want {
			t.Errorf("%q is at %q, want %q", match, text[start:end], want)
		}
	}
}

func TestTemplate(t *testing.T) {
	for in, want := range map[string]string{
		"dial tcp 10.0.0.1:6443: i/o timeout after 1.5s":          "dial tcp #: i/o timeout after #",
		"dial tcp [fd00::a:1]:6443":                               "dial tcp [#]:#",
		"pod coredns-5f559b579b-vfdxz on node12":                  "pod coredns-# on node#",
		"uid fa14f6e1-abcd-4b75-943d-13afa9e23855 gone":           "uid # gone",
		"x509: expired at 2026-12-25T12:00:00Z":                   "x509: expired at #",
		"since Fri, 25 Dec 2026 12:00:13 +0000":                   "since #",
		`Get \"https://api/v1/pods?limit=5&watch=true\": refused`: `Get "https://api/v1/pods": refused`,
		"link cali1a2b3c has ee:ff:0a:bb:cc:dd":                   "link cali# has #",
	} {
		if got := Template(in); got != want {
			t.Errorf("Template(%q) = %q, want %q", in, got, want)
		}
	}
	if got := Template(strings.Repeat("wrapped é: ", 999) + "the cause"); len(got) > maxTemplate || !strings.HasSuffix(got, "the cause") {
		t.Errorf("a long message gave %q", got)
	}
}

func TestPodSource(t *testing.T) {
	for path, want := range map[string]string{
		"/var/log/pods/kube-system_etcd-cp1_d4f3/etcd/0.log":                  "pod/kube-system/etcd-cp1/etcd",
		`pods\ns_a_1-2\etcd\12.log.20261225-120000.gz`:                        "pod/ns/a/etcd",
		"/var/log/containers/etcd-cp1_kube-system_etcd-0123456789abcdef0.log": "pod/kube-system/etcd-cp1/etcd",
		"/var/log/pods/ns_a_1/etcd/notes.log":                                 "",
		"my_kubelet_log-2.log":                                                "",
		"etcd/0.log":                                                          "",
	} {
		name, program, ok := PodSource(path)
		if name != want || ok != (want != "") || ok && program != "etcd" {
			t.Errorf("PodSource(%q) = %q, %q, %v", path, name, program, ok)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, cases := range []map[string]string{cleanCases, plainCases} {
		for in := range cases {
			f.Add(in, 1, 4)
		}
	}
	f.Fuzz(func(t *testing.T, raw string, from, to int) {
		text := Clean(raw)
		if !utf8.ValidString(text) || strings.ContainsFunc(text, unsafeRune) {
			t.Errorf("Clean gave %q", text)
		}
		if start, end := Locate(text, from, to); start < 0 || start > end || end > len(text) {
			t.Errorf("Locate gave %d, %d in %q", start, end, text)
		}
		if start, end := Locate(text, 0, len(Plain(text))); start != 0 || end != len(text) {
			t.Errorf("all of %q is at %d, %d", text, start, end)
		}
		if got := Template(text); len(got) > maxTemplate || Clean(got) != got {
			t.Errorf("Template gave %q", got)
		}
	})
}
