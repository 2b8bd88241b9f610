package inventory

import (
	"cmp"
	"fmt"
	"net"
	"strconv"
	"strings"
	"unicode"

	"github.com/kbtui/kbtui/ui/internal/inventory/document"
)

// setting is one value as an inventory gives it: text, or the reason why it
// cannot be worked out. The zero setting is one that is not given.
type setting struct {
	name string
	at   document.Place
	text string
	err  error
}

func (s setting) given() bool { return s.text != "" || s.err != nil }

func (s setting) or(fallback setting) setting {
	if s.given() {
		return s
	}
	return fallback
}

// login is how to reach a node or a bastion.
type login struct{ address, port, user, key setting }

// setLogin fails only where the wrong machine might be reached. For other
// values that cannot be worked out it warns, and the ssh config applies.
func (e *entry) setLogin(l login) {
	if at := strings.LastIndexByte(l.address.text, '@'); at > 0 { // ssh takes user@host, so people write it
		l.user = l.user.or(setting{name: "the user", at: l.address.at, text: l.address.text[:at]})
		l.address.text = l.address.text[at+1:]
	}
	if l.address.given() {
		address, err := parseHost(l.address.text)
		if l.address.err != nil {
			err = fmt.Errorf("%w; write the address out, or leave the host out with --limit", l.address.err)
		}
		if err != nil {
			e.fail(l.address, err)
		} else {
			e.Address, e.Name = address, cmp.Or(e.Name, address)
		}
	}
	if text := e.optional(l.port); text != "" {
		var err error
		if e.Port, err = parsePort(text); err != nil {
			e.fail(l.port, err)
		}
	}
	if l.user.text != "" {
		l.user.err = checkUser(l.user.text)
	}
	e.User, e.IdentityFile = e.optional(l.user), e.optional(l.key)
}

func (e *entry) fail(s setting, cause error) {
	subject := s.name
	if e.Name != "" {
		subject += " of " + e.Name
	}
	e.err = cmp.Or(e.err, s.at.Errorf("%s: %w", subject, cause))
}

func (e *entry) optional(s setting) string {
	if s.err != nil {
		e.warn(s.at, "%s is left to the ssh config: %v", s.name, s.err)
		return ""
	}
	return s.text
}

func (e *entry) setOption(name, value string) {
	if value == "" {
		return
	}
	e.SSHArgs = append(e.SSHArgs, "-o", name+"="+value)
}

// setBastions takes the jump hosts in the order in which they are passed.
func (e *entry) setBastions(logins ...login) {
	var hops []string
	for _, l := range logins {
		if !l.address.given() {
			continue
		}
		bastion := entry{Host: Host{Name: "the bastion"}}
		bastion.setLogin(l)
		e.err, e.warnings = cmp.Or(e.err, bastion.err), append(e.warnings, bastion.warnings...)
		e.JumpIdentityFile = cmp.Or(bastion.IdentityFile, e.JumpIdentityFile)
		hops = append(hops, bastion.jumpSpec())
	}
	e.setOption("ProxyJump", strings.Join(hops, ","))
}

// jumpSpec writes the host as ProxyJump takes it.
func (h Host) jumpSpec() string {
	spec := h.Address
	if h.Port != 0 {
		spec = net.JoinHostPort(spec, strconv.Itoa(h.Port))
	} else if strings.Contains(spec, ":") {
		spec = "[" + spec + "]"
	}
	if h.User != "" {
		spec = h.User + "@" + spec
	}
	return spec
}

// printable reports whether a name can be drawn on a terminal as it is.
func printable(name string) bool { return name != "" && !strings.ContainsFunc(name, unicode.IsControl) }
