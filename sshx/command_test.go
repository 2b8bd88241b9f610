package sshx

import (
	"strings"
	"testing"
)

func TestShellArgs(t *testing.T) {
	const guards = "-o ClearAllForwardings=yes -o PermitLocalCommand=no -F conf "
	for want, target := range map[string]Target{
		"-- cp1":                            {Address: "cp1"},
		"-l ops -p 2222 -i /k -- 192.0.2.1": {Address: "192.0.2.1", User: "ops", Port: 2222, IdentityFile: "/k"},
		"-o proxyjump=gate -- cp1":          {Address: "cp1", Args: []string{"-o", "ProxyJump=gate", "-L", "80:x:80"}},
		`-o proxycommand='ssh' '-F' 'conf' '-l' 'me' '-i' '/it'\''s' -W '[%h]:%p' -- 'gate' -- cp1`: {
			Address: "cp1", Args: []string{"-J", "me@gate"}, JumpIdentityFile: "/it's",
		},
	} {
		if args, err := shellArgs(target, "ssh", "conf"); err != nil || strings.Join(args, " ") != guards+want {
			t.Errorf("got %q, %v; want %s", args, err, want)
		}
	}
	if _, err := shellArgs(Target{Address: "-oProxyCommand=x"}, "ssh", ""); err == nil {
		t.Error("an option passed for a host name")
	}
}
