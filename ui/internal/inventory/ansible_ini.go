package inventory

import (
	"cmp"
	"fmt"
	"net/netip"
	"regexp"
	"strings"

	"github.com/kbtui/kbtui/ui/internal/inventory/document"
)

var (
	sectionHeader = regexp.MustCompile(`^\[\s*([^:\[\]\s]+)\s*(?::\s*(\w+)\s*)?\]\s*(?:[#;].*)?$`)
	childLine     = regexp.MustCompile(`^([^:\[\]\s#=]+)\s*(?:[#;].*)?$`)
	quotedValue   = regexp.MustCompile(`^(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)')\s*(?:[#;].*)?$`)
	valueComment  = regexp.MustCompile(`\s+[#;].*$`)
	pythonEscapes = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`)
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

func (inv *ansible) readINI(lines []line) error {
	current, kind := inv.groups["ungrouped"], "hosts"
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
			return l.Errorf("%w", err)
		}
	}
	return nil
}

func (inv *ansible) readHeader(l line) (*group, string, error) {
	match := sectionHeader.FindStringSubmatch(l.text)
	if match == nil {
		return nil, "", fmt.Errorf("bad section header %.60q; write [group], [group:vars] or [group:children]", strings.Fields(l.text)[0])
	}
	g, kind := inv.group(match[1], l.Place), cmp.Or(match[2], "hosts")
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
	return inv.group(match[1], l.Place).addParent(parent)
}

func (g *group) readVariable(l line) error {
	name, value, ok := strings.Cut(l.text, "=")
	if name = strings.TrimSpace(name); !ok || name == "" {
		return fmt.Errorf("expected name=value under [%s:vars]", g.name)
	}
	return g.set(name, literal(valueOf(value), l.Place))
}

// valueOf drops the comment after a value. Ansible would keep one that follows
// a bare word, and then fail to connect with it.
func valueOf(text string) string {
	if trimmed := strings.TrimSpace(text); quotedValue.MatchString(trimmed) {
		return trimmed
	}
	return strings.TrimSpace(valueComment.ReplaceAllString(text, ""))
}

// literal stands in for Python's literal_eval, which Ansible applies to every value.
func literal(value string, at document.Place) document.Node {
	if value == "None" {
		return document.Node{Place: at}
	}
	if match := quotedValue.FindStringSubmatch(value); match != nil {
		value = pythonEscapes.Replace(match[1] + match[2])
	}
	return document.NewScalar(value, at)
}

func (inv *ansible) readHosts(g *group, l line) error {
	words, err := splitWords(l.text, true)
	if err != nil || len(words) == 0 {
		return err
	}
	if name, _, isVariable := strings.Cut(words[0], "="); isVariable {
		return fmt.Errorf("variable %.60q has no host; put it after a host or under [all:vars]", name)
	}
	vars := variables{}
	for i, word := range words[1:] {
		name, value, ok := strings.Cut(word, "=")
		if !ok || name == "" {
			// The word is not quoted, because it may be half of a password.
			return fmt.Errorf("expected name=value as word %d after %.60q; quote values that hold spaces", i+1, withoutPassword(words[0]))
		}
		vars[name] = literal(value, l.Place)
	}
	return inv.addHosts(words[0], g, vars, l.Place)
}
