package inventory

import (
	"fmt"
	"net"
	"strconv"
	"strings"
)

// FromArgs reads hosts given as [ssh://][user@]host[:port]. An IPv6 address
// needs brackets only before a port. Ranges and commas work as in a plain list.
func FromArgs(args []string) ([]Host, error) {
	var l list
	for _, arg := range args {
		if strings.Trim(arg, ", \t") == "" {
			return nil, fmt.Errorf("%q is not a host; write [user@]host[:port]", arg)
		}
		if err := l.add(arg); err != nil {
			return nil, err
		}
	}
	return l.named(), nil
}

func parseList(lines []line) ([]Host, error) {
	var l list
	for _, line := range lines {
		words, err := splitWords(line.text)
		if err == nil {
			err = l.add(strings.Join(words, " "))
		}
		if err != nil {
			return nil, &lineError{line.number, err}
		}
	}
	return l.named(), nil
}

// list collects hosts that have no name but their address.
type list struct {
	hosts []Host
	seen  map[endpoint]bool
}

type endpoint struct {
	address string
	port    int
}

// add takes comma-separated patterns. Of two entries for one endpoint, the first wins.
func (l *list) add(text string) error {
	if l.seen == nil {
		l.seen = map[endpoint]bool{}
	}
	for pattern := range strings.SplitSeq(text, ",") {
		words := strings.Fields(pattern)
		if len(words) == 0 {
			continue
		}
		if len(words) > 1 { // "10.0.0.1 cp1" may be one host or two
			return fmt.Errorf("unexpected %.60q after %.60q; write one host per line, or NAME ansible_host=ADDRESS", words[1], words[0])
		}
		hosts, err := parsePattern(words[0])
		if err != nil {
			return err
		}
		for _, h := range hosts {
			if key := (endpoint{h.Address, h.Port}); !l.seen[key] {
				l.seen[key] = true
				l.hosts = append(l.hosts, h)
			}
		}
		if len(l.hosts) > maxHosts {
			return errTooManyHosts
		}
	}
	return nil
}

// named adds the port to the names of hosts that share an address, as nodes
// behind forwarded ports do.
func (l *list) named() []Host {
	uses := map[string]int{}
	for _, h := range l.hosts {
		uses[h.Address]++
	}
	for i, h := range l.hosts {
		if uses[h.Address] > 1 && h.Port != 0 {
			l.hosts[i].Name = net.JoinHostPort(h.Address, strconv.Itoa(h.Port))
		}
	}
	return l.hosts
}
