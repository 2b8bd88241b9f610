package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

var (
	sectionHeader = regexp.MustCompile(`^\[\s*([^:\[\]\s]+)\s*(?::\s*(\w+)\s*)?\]\s*(?:[#;].*)?$`)
	childLine     = regexp.MustCompile(`^([^:\[\]\s#=]+)\s*(?:[#;].*)?$`)
	quotedValue   = regexp.MustCompile(`^(?:"(.*?)"|'(.*?)')\s*(?:[#;].*)?$`)
	valueComment  = regexp.MustCompile(`\s+[#;].*$`)
)

// isINI reports whether l has something that a plain list cannot: a section or a variable.
func isINI(l line) bool {
	text, _, _ := strings.Cut(l.text, "#")
	return isHeader(l.text) || strings.Contains(text, "=")
}

// isHeader tells a section header, even a mistyped one, from a host that begins
// with a range or a bracketed address.
func isHeader(text string) bool {
	inside, bracketed := strings.CutPrefix(text, "[")
	inside, _, _ = strings.Cut(inside, "]")
	_, notIP := netip.ParseAddr(inside)
	return bracketed && notIP != nil && !hostRange.MatchString("["+inside+"]")
}

func parseINI(lines []line, path string) ([]Host, error) {
	inv := newAnsible(path)
	current, kind := inv.group("ungrouped", 0), "hosts"
	for _, l := range lines {
		var err error
		switch {
		case isHeader(l.text):
			current, kind, err = inv.readHeader(l)
		case kind == "vars":
			err = current.readVariable(l)
		case kind == "children":
			err = inv.readChild(current, l)
		default:
			err = inv.readHosts(current, l)
		}
		if err != nil {
			return nil, &lineError{l.number, err}
		}
	}
	return inv.resolve()
}

func (inv *ansible) readHeader(l line) (*group, string, error) {
	match := sectionHeader.FindStringSubmatch(l.text)
	if match == nil {
		return nil, "", fmt.Errorf("bad section header %.60q; write [group], [group:vars] or [group:children]", l.text)
	}
	g, kind := inv.group(match[1], l.number), cmp.Or(match[2], "hosts")
	switch kind {
	case "hosts", "children":
		g.defined = true
	case "vars":
	default:
		return nil, "", fmt.Errorf("unknown section type %.60q; write [group], [group:vars] or [group:children]", kind)
	}
	return g, kind, nil
}

func (inv *ansible) readChild(parent *group, l line) error {
	match := childLine.FindStringSubmatch(l.text)
	if match == nil {
		return fmt.Errorf("expected one group name under [%s:children]", parent.name)
	}
	return inv.group(match[1], l.number).addParent(parent)
}

func (g *group) readVariable(l line) error {
	name, value, ok := strings.Cut(l.text, "=")
	if name = strings.TrimSpace(name); !ok || name == "" {
		return fmt.Errorf("expected name=value under [%s:vars]", g.name)
	}
	value = unquote(valueOf(value))
	if name == "ansible_group_priority" {
		priority, err := strconv.Atoi(value)
		if err != nil {
			return fmt.Errorf("ansible_group_priority %.20q is not a number", value)
		}
		g.priority = priority
	}
	g.vars[name] = variable{value, l.number}
	return nil
}

// valueOf drops the comment after a value. Ansible would keep one that follows
// a bare word, and then fail to connect with it.
func valueOf(text string) string {
	if trimmed := strings.TrimSpace(text); quotedValue.MatchString(trimmed) {
		return trimmed
	}
	return strings.TrimSpace(valueComment.ReplaceAllString(text, ""))
}

// unquote stands in for Python's literal_eval, which Ansible applies to every value.
func unquote(value string) string {
	if match := quotedValue.FindStringSubmatch(value); match != nil {
		return match[1] + match[2]
	}
	return value
}

func (inv *ansible) readHosts(g *group, l line) error {
	words, err := splitWords(l.text)
	if err != nil || len(words) == 0 {
		return err
	}
	if name, _, isVariable := strings.Cut(words[0], "="); isVariable {
		return fmt.Errorf("variable %.60q has no host; put it after a host or under [all:vars]", name)
	}
	hosts, err := parsePattern(words[0])
	if err != nil {
		return err
	}
	vars := variables{}
	for i, word := range words[1:] {
		name, value, ok := strings.Cut(word, "=")
		if !ok || name == "" {
			// The word is not quoted, because it may be half of a password.
			return fmt.Errorf("expected name=value as word %d after %s; quote values that hold spaces", i+1, words[0])
		}
		vars[name] = variable{unquote(value), l.number}
	}
	for _, h := range hosts {
		if err := inv.addHost(h, g, vars, l.number); err != nil {
			return err
		}
	}
	return nil
}

// splitWords splits a line as Python's shlex does for Ansible. It differs from
// a shell, and from the Go ports, in that # starts a comment inside a word too.
func splitWords(text string) ([]string, error) {
	var words []string
	var word strings.Builder
	var quote rune
	escaped := false
	flush := func() {
		if word.Len() > 0 {
			words = append(words, word.String())
			word.Reset()
		}
	}
	for _, r := range text {
		switch {
		case escaped:
			if quote == '"' && r != '"' && r != '\\' {
				word.WriteByte('\\')
			}
			word.WriteRune(r)
			escaped = false
		case r == '\\' && quote != '\'':
			escaped = true
		case quote != 0 && r == quote:
			quote = 0
		case quote != 0:
			word.WriteRune(r)
		case r == '"' || r == '\'':
			quote = r
		case r == '#', r == ';' && word.Len() == 0:
			flush()
			return words, nil
		case unicode.IsSpace(r):
			flush()
		default:
			word.WriteRune(r)
		}
	}
	if quote != 0 {
		return nil, fmt.Errorf("no closing %c", quote)
	}
	if escaped {
		return nil, errors.New("the line ends with a backslash; keep each host on one line")
	}
	flush()
	return words, nil
}
