package logs

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var prompt = regexp.MustCompile(`^(?:\([\w.-]+\)\s+)?(?:` +
	`(?:\[[\w.-]+@([\w.-]+)[^\]]*\]|[\w.-]+@([\w.-]+):[~/][^ $#]*)\s*[$#]|` + // bash, as Red Hat and Debian set it up
	`(?:[\w.-]+@([\w.-]+)\s+\S+\s*|(?:[\w.-]+:)?[~/]\S*\s*|-?(?:ba)?sh-[\d.]+|\S+ \[ \S+ \])?[$#%❯➜](?:\s|$)|` +
	`(?:PS )?[A-Z]:\\[^>]*>)`)

// Prompt reads a line of a terminal's transcript. If it starts with a shell's prompt, host is the machine that this names, or "".
func Prompt(text string) (host, command string, isPrompt bool) {
	// These tests spare the lines of a log the pattern.
	const longestPrompt, arrowsFirstByte = 120, 0xe2
	start, _, _ := strings.Cut(text[:min(len(text), longestPrompt)], ": ")
	if !strings.ContainsAny(start, "$#%>") && strings.IndexByte(start, arrowsFirstByte) < 0 || start[0] >= '0' && start[0] <= '9' {
		return "", "", false
	}
	found := prompt.FindStringSubmatch(start)
	if found == nil {
		return "", "", false
	}
	return cmp.Or(found[1:]...), text[len(found[0]):], true
}

// clients are the commands whose errors look like those of the daemons that they talk to.
var clients = []string{"crictl", "ctr", "nerdctl", "etcdctl"}

// clientOf returns the client that a command line runs, or "". One that prints a container's log is none, since the lines are not its own.
func clientOf(command string) string {
	words := slices.DeleteFunc(strings.Fields(command), func(word string) bool { return word == "sudo" || word == "k3s" })
	if len(words) == 0 || !slices.Contains(clients, words[0]) || slices.Contains(words, "logs") {
		return ""
	}
	return strings.Clone(words[0])
}
