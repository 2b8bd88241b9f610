package inventory

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
)

type variable struct {
	value string
	line  int
}

type variables map[string]variable

// connectionVariables lists each setting's names, strongest first. Ansible's
// ssh plugin prefers the ansible_ssh_ form, wherever either is defined.
var connectionVariables = []struct {
	names []string
	set   func(h *Host, value string) error
}{
	{[]string{"ansible_ssh_host", "ansible_host"}, func(h *Host, value string) (err error) {
		h.Address, err = parseHost(value)
		return err
	}},
	{[]string{"ansible_ssh_port", "ansible_port"}, func(h *Host, value string) (err error) {
		h.Port, err = parsePort(value)
		return err
	}},
	{[]string{"ansible_ssh_user", "ansible_user"}, func(h *Host, value string) error {
		h.User = value
		return checkUser(value)
	}},
	{[]string{"ansible_ssh_private_key_file", "ansible_private_key_file"}, func(h *Host, value string) error {
		h.IdentityFile = value
		return nil
	}},
}

// apply sets h's connection settings. No other variable is evaluated, so one
// that cannot be resolved does no harm.
func (vars variables) apply(h *Host) error {
	for _, setting := range connectionVariables {
		for _, name := range setting.names {
			v := vars[name]
			if v.value == "" || v.value == "None" {
				continue
			}
			budget := maxSubstitutions
			value, err := vars.render(v.value, &budget)
			if err == nil {
				err = setting.set(h, value)
			}
			if err != nil {
				return errorAt(v.line, "%s of %s: %w", name, h.Name, err)
			}
			break
		}
	}
	return nil
}

// maxSubstitutions stops variables that refer to themselves or multiply.
const maxSubstitutions = 64

var (
	template  = regexp.MustCompile(`\{\{.*?\}\}|\{[{%].*`)
	reference = regexp.MustCompile(`^\{\{\s*(\w+)\s*\}\}$`)
	envLookup = regexp.MustCompile(`^\{\{\s*lookup\(\s*['"](?:ansible\.builtin\.)?env['"]\s*,\s*['"](\w+)['"]\s*\)\s*\}\}$`)
)

// render evaluates the two Jinja forms that need no interpreter: {{ name }}
// and {{ lookup('env', 'NAME') }}.
func (vars variables) render(text string, budget *int) (string, error) {
	var out strings.Builder
	for {
		at := template.FindStringIndex(text)
		if at == nil {
			return out.String() + text, nil
		}
		value, err := vars.evaluate(text[at[0]:at[1]], budget)
		if err != nil {
			return "", err
		}
		out.WriteString(text[:at[0]] + value)
		text = text[at[1]:]
	}
}

func (vars variables) evaluate(expression string, budget *int) (string, error) {
	if *budget--; *budget < 0 {
		return "", errors.New("its variables refer to each other in a loop; write the value out")
	}
	if match := envLookup.FindStringSubmatch(expression); match != nil {
		if value := os.Getenv(match[1]); value != "" {
			return value, nil
		}
		return "", fmt.Errorf("environment variable %s is not set", match[1])
	}
	if match := reference.FindStringSubmatch(expression); match != nil {
		if v, ok := vars[match[1]]; ok {
			return vars.render(v.value, budget)
		}
	}
	return "", fmt.Errorf("cannot resolve %.80q from this file; write the value out", expression)
}
