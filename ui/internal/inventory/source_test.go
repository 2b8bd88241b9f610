package inventory

import (
	"strings"
	"testing"
)

func TestAMarkdownFenceIsDroppedAndLinesKeepTheirNumbers(t *testing.T) {
	for pasted, want := range map[string]string{
		"```ini\r\n[cp]\r\ncp1\r\n```\r\n": "\n[cp]\ncp1\n",
		"\n```\nall:\n  hosts: cp1\n```":   "\n\nall:\n  hosts: cp1\n",
		"cp1\n```\ncp2\n```\n":             "cp1\n```\ncp2\n```\n",
	} {
		if src, err := readSource("f", strings.NewReader(pasted)); err != nil || src.text != want {
			t.Errorf("%q reads as %q, %v", pasted, src.text, err)
		}
	}
}
