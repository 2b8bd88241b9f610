package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// betweenColons splits at the colons that are outside brackets.
	betweenColons = regexp.MustCompile(`(?:[^\s:\[\]]|\[[^\]]*\])+`)
	subscript     = regexp.MustCompile(`^(.+)\[(?:(-?\d+)|(\d*):(\d*))\]$`)
)

// limit returns the entries that match an Ansible host pattern, and the terms
// that match nothing. As in Ansible, unions come first whatever the order, then
// &intersections and !exclusions.
func (inv *Inventory) limit(pattern string) (entries []*entry, unmatched []string, err error) {
	terms, err := inv.termsOf(pattern)
	if err != nil {
		return nil, nil, err
	}
	groups := inv.groups()
	included, excluded := map[string]bool{}, map[string]bool{}
	hasUnion := false
	for _, term := range terms {
		names, err := inv.match(strings.TrimLeft(term, "!&"), groups)
		if err != nil {
			return nil, nil, fmt.Errorf("%.60q: %w", term, err)
		}
		if len(names) == 0 {
			unmatched = append(unmatched, term)
		}
		matched := map[string]bool{}
		for _, name := range names {
			matched[name] = true
		}
		for _, e := range inv.entries {
			switch term[0] {
			case '!':
				excluded[e.Name] = excluded[e.Name] || matched[e.Name]
			case '&':
				excluded[e.Name] = excluded[e.Name] || !matched[e.Name]
			default:
				hasUnion = true
				included[e.Name] = included[e.Name] || matched[e.Name]
			}
		}
	}
	for _, e := range inv.entries {
		if (included[e.Name] || !hasUnion) && !excluded[e.Name] {
			entries = append(entries, e)
		}
	}
	if len(entries) == 0 {
		return nil, nil, fmt.Errorf("%.60q leaves no hosts; `kbtui inventory` lists the hosts and groups", pattern)
	}
	return entries, unmatched, nil
}

func (inv *Inventory) termsOf(pattern string) ([]string, error) {
	var terms []string
	for part := range strings.SplitSeq(pattern, ",") {
		part = strings.TrimSpace(part)
		bare := strings.TrimLeft(part, "!&")
		_, notIP := netip.ParseAddr(bare)
		switch {
		case strings.HasPrefix(part, "@"):
			src, err := readFile(part[1:])
			if err != nil {
				return nil, err
			}
			for _, l := range src.lines() {
				terms = append(terms, l.text)
			}
		case notIP == nil, strings.HasPrefix(bare, "~"), slices.ContainsFunc(inv.entries, func(e *entry) bool { return e.Name == bare }):
			terms = append(terms, part)
		case strings.Count(part, "[") != strings.Count(part, "]"):
			return nil, fmt.Errorf("%.60q has an unpaired bracket", part)
		default:
			terms = append(terms, betweenColons.FindAllString(part, -1)...)
		}
	}
	if len(terms) == 0 {
		return nil, errors.New("it names no host or group")
	}
	return terms, nil
}

// groups lists the hosts of each group.
func (inv *Inventory) groups() map[string][]string {
	groups := map[string][]string{}
	for _, e := range inv.entries {
		for _, name := range e.Groups {
			groups[name] = append(groups[name], e.Name)
		}
		if len(e.Groups) == 0 {
			groups["ungrouped"] = append(groups["ungrouped"], e.Name)
		}
		groups["all"] = append(groups["all"], e.Name)
	}
	for name := range groups {
		if inv.members != nil && name != "all" && name != "ungrouped" {
			groups[name] = inv.members(name)
		}
	}
	return groups
}

// match returns the names that one term stands for. A term that is the name of
// no host or group may be an address or a role.
func (inv *Inventory) match(term string, groups map[string][]string) ([]string, error) {
	if parts := subscript.FindStringSubmatch(term); parts != nil && term[0] != '~' {
		names, err := inv.match(parts[1], groups)
		return slice(names, cmp.Or(parts[2], parts[3], "0"), cmp.Or(parts[2], parts[4], "-1")), err
	}
	matches, err := matcher(term)
	if err != nil {
		return nil, err
	}
	var names, otherwise []string
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		if matches(group) {
			names = append(names, groups[group]...)
		}
	}
	// A plain name that a group has does not also mean the host of that name.
	if len(names) > 0 && !strings.ContainsAny(term, "~.?*[") {
		return names, nil
	}
	for _, e := range inv.entries {
		if matches(e.Name) {
			names = append(names, e.Name)
		} else if matches(e.Address) || term == string(e.Role) && term != "" {
			otherwise = append(otherwise, e.Name)
		}
	}
	if len(names) == 0 {
		return otherwise, nil
	}
	return names, nil
}

func matcher(term string) (func(string) bool, error) {
	if expression, ok := strings.CutPrefix(term, "~"); ok {
		anchored, err := regexp.Compile(`^(?:` + expression + `)`)
		return anchored.MatchString, err
	}
	glob := strings.ReplaceAll(term, "[!", "[^")
	_, err := path.Match(glob, "")
	return func(name string) bool {
		matched, _ := path.Match(glob, name) // the pattern is checked above
		return matched || name == term
	}, err
}

// slice includes both ends, and counts a negative one from the back.
func slice(names []string, first, last string) []string {
	position := func(text string) int {
		i, _ := strconv.Atoi(text) // out of range gives the nearest int
		if i < 0 {
			return i + len(names)
		}
		return i
	}
	from, to := position(first), min(position(last), len(names)-1)
	if from < 0 || from > to {
		return nil
	}
	return names[from : to+1]
}
