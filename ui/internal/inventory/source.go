package inventory

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/kbtui/kbtui/ui/internal/inventory/document"
)

const maxBytes = 16 << 20

var (
	lineEnd = regexp.MustCompile(`\r+\n?`)
	// fenced is a whole file as one Markdown code block. Its groups keep every line in its place.
	fenced = regexp.MustCompile("(?s)^(\\s*)```[\\w-]* *(\n.*\n) *```\\s*$")
)

// source is the text of one file, with lines that end in "\n".
type source struct{ name, text string }

// line is a line of a file that is neither blank nor a comment.
type line struct {
	document.Place
	text string
}

func readFile(path string) (source, error) {
	f, err := os.Open(path)
	if err != nil {
		return source{}, unreadable(path, err)
	}
	defer func() { _ = f.Close() }()
	return readSource(path, f)
}

func readSource(name string, r io.Reader) (source, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	data, err := io.ReadAll(io.LimitReader(decoded, maxBytes+1))
	if len(data) > maxBytes {
		err = fmt.Errorf("larger than %d MiB, which is the limit", maxBytes>>20)
	}
	if err != nil {
		return source{}, unreadable(name, err)
	}
	// No-break spaces and fences come with text that is pasted from a web page.
	text := strings.ReplaceAll(string(data), "\u00a0", " ")
	return source{name, fenced.ReplaceAllString(lineEnd.ReplaceAllString(text, "\n"), "$1$2")}, nil
}

func unreadable(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: cannot be read: %w", name, err)
}

func (s source) lines() []line {
	var lines []line
	for i, text := range strings.Split(s.text, "\n") {
		if text = strings.TrimSpace(text); text != "" && text[0] != '#' && text[0] != ';' {
			lines = append(lines, line{document.Place{File: s.name, Line: i + 1}, text})
		}
	}
	return lines
}

func (s source) encrypted() bool {
	return strings.HasPrefix(strings.TrimSpace(s.text), "$ANSIBLE_VAULT")
}
