package jinja

import (
	"errors"
	"fmt"
	"os"
	"strings"
)

var textFilters = map[string]func(string) string{
	"lower":      strings.ToLower,
	"upper":      strings.ToUpper,
	"trim":       strings.TrimSpace,
	"int":        strings.TrimSpace,
	"string":     func(text string) string { return text },
	"expanduser": func(path string) string { return path }, // ssh expands ~ itself
}

func filter(name string, v Value, args []Value) Value {
	switch {
	case (name == "default" || name == "d") && len(args) > 0:
		if v.undefined || len(args) > 1 && args[1].text == "true" && v.falsy() {
			return args[0]
		}
		return v
	case name == "first":
		return v.index(Text("0"))
	case name == "last":
		return v.index(Text("-1"))
	case name == "split" && len(args) == 1 && args[0].text != "":
		return v.mapText(func(text string) Value {
			parts := strings.Split(text, args[0].text)
			return List(len(parts), func(i int) Value { return Text(parts[i]) })
		})
	case textFilters[name] != nil && len(args) == 0:
		return v.mapText(func(text string) Value { return Text(textFilters[name](text)) })
	}
	return Unknown(fmt.Errorf("kbtui does not evaluate the filter %.40s", name))
}

// lookup knows the environment alone: other lookups run commands or read files.
func lookup(args []Value) Value {
	if len(args) != 2 || strings.TrimPrefix(args[0].text, "ansible.builtin.") != "env" {
		return Unknown(errors.New("kbtui runs no lookup but env"))
	}
	return args[1].mapText(func(name string) Value {
		if text := os.Getenv(name); text != "" {
			return Text(text)
		}
		return Undefined(fmt.Errorf("environment variable %.60q is not set", name))
	})
}
