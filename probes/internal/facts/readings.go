package facts

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

// Reading is a fact of a node, laid out for a person. Its text is safe to show.
type Reading struct {
	ID, About string
	// Absent says that the thing does not exist, and Unknown why it could not be measured.
	Absent  bool
	Unknown string
	Values  []Value
}

// Value is one line of a Reading: an item of a list, a field with its name, or a line of a file.
type Value struct {
	Text string
	// Common is what a node that is set up alike has too: Text, with the node's own
	// name and addresses blanked. It is empty for what differs between any two nodes.
	Common string
}

// individual matches "ID TEXT" for the values that say nothing by differing.
var individual = regexp.MustCompile(`^node\.(` +
	`(hostname|machineID|bootID|cloudID|uptime|unchangedFor|podLeases|tokenID|cniSubnets|bridgeSubnets|clockOffset) ` +
	`|(cloudInitBoots|kubeletPair|servedPair) |internalAPI (address|ips):` +
	`|(endpoint|localAPI|internalAPI|direct) certificates\.(names|fingerprint):` +
	`|(memory|conntrack) .*(?i:free|available|cached|count)|dmi .*(?i:uuid|serial)|flannelSubnet FLANNEL_SUBNET` +
	`|interfaces (veth|cali|lxc)|listening ([3-6]\d{4})$|disks .*free|units .*\.restarts:` +
	`|\w+ (\S*\.)?(notBefore|notAfter|tokenID|last_update|start|finished):` +
	`|(kubeletClientCert|kubeletIdentity|certificates) .*fingerprint:|\w+Conf client\.fingerprint:)`)

// aged matches the facts whose names matter, and whose values are ages.
var aged = regexp.MustCompile(`^node\.(files|processes)$`)

// Readings lists the node's facts, less the cluster's objects: those that were
// measured, and then those that are worked out from them.
func (s *Scope) Readings() []Reading {
	blank := s.ownNames()
	var measured, derived []Reading
	for _, d := range s.catalogue.Definitions {
		if !strings.HasPrefix(d.ID, "node.") || d.Type == "objects" {
			continue
		}
		r, fact := Reading{ID: d.ID, About: d.About}, s.fact(d.ID)
		switch {
		case fact.Problem() != nil:
			r.Unknown = safe(fact.Problem().Error())
		case fact.missing != nil:
			r.Absent = true
		default:
			for _, text := range flatten("", fact.value) {
				v := Value{Text: safe(text)}
				if !individual.MatchString(d.ID + " " + v.Text) {
					v.Common = blank(v.Text)
				}
				if aged.MatchString(d.ID) {
					v.Common, _, _ = strings.Cut(v.Common, ": ")
				}
				r.Values = append(r.Values, v)
			}
		}
		if len(d.First) > 0 {
			derived = append(derived, r)
		} else {
			measured = append(measured, r)
		}
	}
	return append(measured, derived...)
}

var word = regexp.MustCompile(`[[:xdigit:]]*:[[:xdigit:]]*:[[:xdigit:]:]+|[[:alnum:]][[:alnum:].-]*`)

// ownNames returns a function that blanks the node's name and addresses, where they stand as whole words.
func (s *Scope) ownNames() func(string) string {
	// What is unknown is empty, and blanks nothing.
	hostname, _ := s.Text("node.hostname")
	addresses, _ := s.List("node.addresses.filter(a, a.interface != 'lo').map(a, a.ip)")
	return func(text string) string {
		return word.ReplaceAllStringFunc(text, func(w string) string {
			if w == hostname || slices.Contains(addresses, w) {
				return "<own>"
			}
			return w
		})
	}
}

// flatten gives a line for each plain value within a value, after the names that lead to it.
func flatten(path string, value ref.Val) (lines []string) {
	after := func(separator, text string) string {
		if path == "" {
			return text
		}
		return path + separator + text
	}
	if a, ok := value.Value().(Address); ok {
		return []string{after(": ", fmt.Sprintf("%s/%d on %s", a.IP, a.Prefix, a.Interface))}
	}
	switch v := value.(type) {
	case traits.Mapper:
		for next := v.Iterator(); next.HasNext() == types.True; {
			key := next.Next()
			lines = append(lines, flatten(after(".", fmt.Sprint(key.Value())), v.Get(key))...)
		}
		slices.Sort(lines)
		return lines
	case traits.Lister:
		for next := v.Iterator(); next.HasNext() == types.True; {
			lines = append(lines, flatten(path, next.Next())...)
		}
		return lines
	case traits.Indexer:
		if t := reflect.Indirect(reflect.ValueOf(value.Value())).Type(); t.Kind() == reflect.Struct {
			for _, field := range reflect.VisibleFields(t) {
				if name := field.Tag.Get("cel"); name != "" {
					lines = append(lines, flatten(after(".", name), v.Get(types.String(name)))...)
				}
			}
			return lines
		}
	}
	for line := range strings.Lines(plainText(value)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, after(": ", line))
		}
	}
	return lines
}

func plainText(value ref.Val) string {
	switch v := value.Value().(type) {
	case time.Time:
		if v.IsZero() {
			return ""
		}
		return v.UTC().Format(time.DateTime)
	case float64:
		return fmt.Sprintf("%.6g", v)
	default:
		return fmt.Sprint(v)
	}
}
