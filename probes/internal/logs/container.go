package logs

import "strings"

// dockerPiece is the size at which Docker splits a long line.
const dockerPiece = 16 << 10

// pieces holds the unfinished line of a container's stdout and of its stderr.
// They are joined before cleaning, because a split can fall inside a character.
type pieces [2][]byte

func (p *pieces) open() bool { return len(p[0])+len(p[1]) > 0 }

// join returns the line that a runtime's record completes, or "" if more is to come.
func (p *pieces) join(s string) string {
	r, _ := readRecord(s)
	open := p[r.stream]
	if len(open) == 0 {
		if !r.partial {
			return r.whole(s)
		}
		open = append(open, strings.Replace(r.head, " P ", " F ", 1)...)
	}
	open = appendCapped(open, []byte(r.text))
	if r.partial {
		p[r.stream] = open
		return ""
	}
	p[r.stream] = nil
	return string(open)
}

func (p *pieces) drain() []string {
	var lines []string
	for _, open := range p {
		if len(open) > 0 {
			lines = append(lines, string(open))
		}
	}
	*p = pieces{}
	return lines
}

// record is what a container runtime wrote for one line, or one piece of it.
type record struct {
	head, text string
	stream     int
	partial    bool
}

func mayBeRecord(s string) bool { return at(s, 0) == '{' || at(s, 4) == '-' }

func readRecord(s string) (record, bool) {
	if at(s, 0) == '{' {
		return readDocker(s)
	}
	return readCRI(s)
}

// whole returns the line of a record that was read from s. Docker's becomes its time and its text.
func (r record) whole(s string) string {
	if s[0] == '{' {
		return r.head + r.text
	}
	return s
}

func readCRI(s string) (record, bool) {
	if at(s, 4) != '-' || at(s, 10) != 'T' {
		return record{}, false
	}
	_, rest := word(s)
	r, ok := readStream(rest)
	r.head = s[:len(s)-len(r.text)]
	return r, ok
}

// readStream reads the "stderr F " that follows the time of a CRI line.
func readStream(s string) (r record, ok bool) {
	switch {
	case strings.HasPrefix(s, "stderr "):
		r.stream = 1
	case !strings.HasPrefix(s, "stdout "):
		return r, false
	}
	tags, text, _ := strings.Cut(s[len("stdout "):], " ")
	tag, _, _ := strings.Cut(tags, ":")
	r.text, r.partial = text, tag == "P"
	return r, tag == "P" || tag == "F"
}

func readDocker(s string) (r record, ok bool) {
	if !strings.HasPrefix(s, `{"log":`) {
		return r, false
	}
	for name, value := range members(s) {
		switch name {
		case "log":
			r.text = unquote(value)
		case "stream":
			if value == `"stderr"` {
				r.stream = 1
			}
		case "time":
			r.head, ok = unquote(value)+" ", true
		}
	}
	r.partial = len(r.text) >= dockerPiece && !strings.HasSuffix(r.text, "\n")
	return r, ok
}
