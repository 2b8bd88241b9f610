package saved

import (
	"bytes"
	"regexp"
	"slices"
)

var (
	// outputField is a command's output in the result of an Ansible task. The
	// string may lack its end, since long results are often cut short.
	outputField = regexp.MustCompile(`"std(out|err)": ?"((?:[^"\\]|\\.)*)"?(?:, ?)?`)
	// outputCopy is the same output again, as a list.
	outputCopy = regexp.MustCompile(`"std(?:out|err)_lines": ?\[(?:\s*"(?:[^"\\]|\\.)*"?,?)*\]?(?:, ?)?`)
	lineEscape = regexp.MustCompile(`\\.`)
)

// unfolding gives each the lines of a command's output one by one, where Ansible
// folded them into one result. Left together, a warning would excuse the error
// beside it, and a pattern would match across two messages.
func unfolding(each func(raw []byte) error) func(raw []byte) error {
	return func(raw []byte) error {
		if !bytes.Contains(raw, []byte(`"stderr":`)) || !bytes.Contains(raw, []byte(`\n`)) {
			return each(raw)
		}
		for _, line := range unfold(raw) {
			if err := each(line); err != nil {
				return err
			}
		}
		return nil
	}
}

// unfold returns the result without its output, then stdout, then stderr: the error is what happened last.
func unfold(result []byte) [][]byte {
	var stdout, stderr [][]byte
	for _, field := range outputField.FindAllSubmatch(result, -1) {
		if string(field[1]) == "out" {
			stdout = append(stdout, escapedLines(field[2])...)
		} else {
			stderr = append(stderr, escapedLines(field[2])...)
		}
	}
	if len(stderr) == 0 {
		return [][]byte{result}
	}
	rest := outputCopy.ReplaceAll(outputField.ReplaceAll(result, nil), nil)
	return slices.Concat([][]byte{rest}, stdout, stderr)
}

// escapedLines cuts the text of a JSON string at its line ends, and restores its tabs.
func escapedLines(text []byte) [][]byte {
	return bytes.Split(lineEscape.ReplaceAllFunc(text, func(escape []byte) []byte {
		switch escape[1] {
		case 'n':
			return []byte("\n")
		case 't':
			return []byte("\t")
		case 'r':
			return nil
		}
		return escape
	}), []byte("\n"))
}
