// Package inventory reads the list of nodes from an Ansible INI inventory, a
// plain list or the command line. It connects to nothing and executes nothing.
package inventory

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// maxHosts is twice the largest cluster that Kubernetes supports.
	maxHosts = 10000
	maxBytes = 16 << 20
)

var errTooManyHosts = fmt.Errorf("more than %d hosts, which is the limit", maxHosts)

// Host is one node. Zero connection values defer to the ssh config.
type Host struct {
	Name         string // unique within an inventory
	Address      string // what one would give to ssh
	Port         int
	User         string
	IdentityFile string
	// SSHArgs are words for ssh's command line, such as "-o", "ProxyJump=bastion".
	SSHArgs []string
	// JumpIdentityFile is the key of the jump host in SSHArgs, where it has its own.
	JumpIdentityFile string
	Role             Role
	Groups           []string // sorted, with parent groups, without "all" and "ungrouped"
}

// line is a line of the file that is neither blank nor a comment.
type line struct {
	number int
	text   string
}

// lineError is a mistake on one line. Load adds the file's name.
type lineError struct {
	number int
	err    error
}

func (e *lineError) Error() string { return fmt.Sprintf("%d: %v", e.number, e.err) }

func errorAt(number int, format string, args ...any) error {
	return &lineError{number, fmt.Errorf(format, args...)}
}

// Load reads the inventory at path, or from stdin when path is "-", and
// recognises its format by content. Hosts come in order of first appearance,
// and there is at least one. Errors about content read "FILE:LINE: cause".
func Load(path string, stdin io.Reader) ([]Host, error) {
	name := path
	if path == "-" {
		name = "stdin"
	}
	text, err := read(path, stdin)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: cannot read the inventory: %w", name, err)
	}
	hosts, err := parse(text, path)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", name, err)
	}
	return hosts, nil
}

func read(path string, source io.Reader) (string, error) {
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return "", err
		}
		defer func() { _ = f.Close() }()
		source = f
	}
	decoded := transform.NewReader(source, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	data, err := io.ReadAll(io.LimitReader(decoded, maxBytes+1))
	if len(data) > maxBytes {
		return "", fmt.Errorf("larger than %d MiB, which is the limit", maxBytes>>20)
	}
	return string(data), err
}

var (
	lineEnd = regexp.MustCompile(`\r*\n|\r`)
	// structured matches how a YAML or JSON document begins.
	structured = regexp.MustCompile(`^(---|%YAML|- |\{|\[\s*($|[{"\]])|["']?[\w.-]+["']?:(\s|$))`)
)

// parse returns only lineErrors.
func parse(text, path string) ([]Host, error) {
	var lines []line
	for i, raw := range lineEnd.Split(text, -1) {
		if raw = strings.TrimSpace(raw); raw != "" && raw[0] != '#' && raw[0] != ';' {
			lines = append(lines, line{i + 1, raw})
		}
	}
	var hosts []Host
	var err error
	switch {
	case len(lines) == 0:
	case strings.HasPrefix(text, "#!/"):
		err = errorAt(1, "this is a script, and inventories are never executed; give an Ansible INI file or a list of hosts")
	case strings.HasPrefix(lines[0].text, "$ANSIBLE_VAULT"):
		err = errorAt(lines[0].number, "the file is encrypted; pipe `ansible-vault view` into -i -")
	case structured.MatchString(lines[0].text):
		err = errorAt(lines[0].number, "YAML and JSON inventories are not supported; give an Ansible INI file or a list of hosts")
	case slices.ContainsFunc(lines, isINI):
		hosts, err = parseINI(lines, path)
	default:
		hosts, err = parseList(lines)
	}
	if err == nil && len(hosts) == 0 {
		return nil, errorAt(1, "the inventory has no hosts; list one per line, and check that they are not commented out")
	}
	return hosts, err
}
