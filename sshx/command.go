package sshx

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

// Command returns the user's ssh, set to log in to t as Dial does and to start
// a shell there. It is not started. It asks its own questions on the terminal.
func (d *Dialer) Command(ctx context.Context, t Target) (*exec.Cmd, error) {
	if d.config.program == "" {
		return nil, errors.New("there is no ssh program; install OpenSSH")
	}
	args, err := shellArgs(t, d.config.program, d.config.ConfigFile)
	if err != nil {
		return nil, err
	}
	command := exec.CommandContext(ctx, d.config.program, args...)
	// Killed outright, ssh would leave the terminal raw.
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	return command, nil
}

func shellArgs(t Target, program, configFile string) ([]string, error) {
	if err := checkTarget(t); err != nil {
		return nil, err
	}
	options, ownConfig, err := parseArgs(t.Args)
	if err != nil {
		return nil, err
	}
	configFile = cmp.Or(configFile, ownConfig)
	// Dial acts on no forwarding or local command, so an inventory must not bring any in here either.
	args := []string{"-o", "ClearAllForwardings=yes", "-o", "PermitLocalCommand=no"}
	args = append(args, loginArgs(t, configFile)...)
	for _, o := range direct(options, t) {
		// ssh gives a jump host no key from its command line.
		if o.keyword == "proxyjump" && t.JumpIdentityFile != "" && o.value != "none" {
			command, err := jumpCommand(program, configFile, strings.Trim(o.value, `"`), t.JumpIdentityFile)
			if err != nil {
				return nil, err
			}
			o = option{"proxycommand", command}
		}
		args = append(args, "-o", o.keyword+"="+o.value)
	}
	return append(args, "--", t.Address), nil
}

func loginArgs(t Target, configFile string) (args []string) {
	if configFile != "" {
		args = append(args, "-F", configFile)
	}
	if t.User != "" {
		args = append(args, "-l", t.User)
	}
	if t.Port != 0 {
		args = append(args, "-p", strconv.Itoa(t.Port))
	}
	if t.IdentityFile != "" {
		args = append(args, "-i", expandHome(t.IdentityFile))
	}
	return args
}

// jumpCommand is a ProxyCommand that logs in to the last of some jump hosts with a key.
func jumpCommand(program, configFile, jumps, key string) (string, error) {
	comma := strings.LastIndexByte(jumps, ',')
	hop, err := parseHop(jumps[comma+1:])
	if err != nil {
		return "", err
	}
	hop.IdentityFile = key
	words := append([]string{program}, loginArgs(hop, configFile)...)
	if comma >= 0 {
		words = append(words, "-J", jumps[:comma])
	}
	quote := func(word string) string { return "'" + strings.NewReplacer("'", `'\''`, "%", "%%").Replace(word) + "'" }
	for i, word := range words {
		words[i] = quote(word)
	}
	return strings.Join(words, " ") + " -W '[%h]:%p' -- " + quote(hop.Address), nil
}
