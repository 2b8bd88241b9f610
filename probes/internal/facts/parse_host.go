package facts

import (
	"errors"
	"fmt"
	"math"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"
)

// parseClock reads the node's time, in whole seconds, as an offset from ours.
func parseClock(r reading) (int64, error) {
	seconds, err := parseNumber(r)
	// The node's fraction of a second was cut off: on average, a half.
	theirs := time.Unix(seconds, int64(time.Second/2))
	return int64(theirs.Sub(r.at).Seconds()), err
}

// parseAges reads the node's time and then lines of "MTIME PATH". Ages so need no common clock.
func parseAges(r reading) (map[string]int64, error) {
	now, err := parseNumber(r)
	if err != nil {
		return nil, err
	}
	ages := map[string]int64{}
	for _, line := range r.lines()[1:] {
		stamp, path, _ := strings.Cut(line, " ")
		modified, err := strconv.ParseInt(stamp, 10, 64)
		if err != nil {
			return nil, err
		}
		ages[path] = now - modified
	}
	return ages, nil
}

// parsePorts reads the local ports from lines of /proc/net/tcp.
func parsePorts(r reading) ([]int64, error) {
	ports := []int64{}
	for _, line := range r.lines() {
		fields := strings.Fields(line)
		if len(fields) < 2 {
			return nil, fmt.Errorf("short line %q", line)
		}
		_, hex, _ := strings.Cut(fields[1], ":")
		port, err := strconv.ParseInt(hex, 16, 32)
		if err != nil {
			return nil, err
		}
		ports = append(ports, port)
	}
	slices.Sort(ports)
	return slices.Compact(ports), nil
}

// Address is an IP address on an interface.
type Address struct {
	IP        string `cel:"ip"`
	Prefix    int64  `cel:"prefix"`
	Interface string `cel:"interface"`
}

// parseAddresses reads `ip -o addr`: "2: eth0    inet 10.0.0.5/24 brd ...".
func parseAddresses(r reading) ([]Address, error) {
	addresses := []Address{}
	for _, line := range r.lines() {
		fields := strings.Fields(line)
		if len(fields) < 4 || !strings.HasPrefix(fields[2], "inet") {
			continue
		}
		text, bits, hasPrefix := strings.Cut(fields[3], "/")
		ip, err := netip.ParseAddr(text)
		if err != nil {
			return nil, err
		}
		prefix := ip.BitLen() // a point-to-point address is printed without one
		if hasPrefix {
			if prefix, err = strconv.Atoi(bits); err != nil {
				return nil, err
			}
		}
		addresses = append(addresses, Address{IP: ip.String(), Prefix: int64(prefix), Interface: fields[1]})
	}
	return addresses, nil
}

// inNetwork reports whether an address, which may have a prefix length, lies in a network. A name lies in none.
func inNetwork(address, network string) (bool, error) {
	address, _, _ = strings.Cut(address, "/")
	ip, noAddress := netip.ParseAddr(address)
	prefix, noNetwork := netip.ParsePrefix(network)
	return noAddress == nil && noNetwork == nil && prefix.Contains(ip), nil
}

// Disk is the filesystem that holds a folder.
type Disk struct {
	Path      string `cel:"path"`
	FreeBytes int64  `cel:"freeBytes"`
	// FreePercent and FreeInodesPercent are 100 where the filesystem keeps no such count.
	FreePercent       float64 `cel:"freePercent"`
	FreeInodesPercent float64 `cel:"freeInodesPercent"`
}

// parseDisks reads lines of "BLOCKSIZE BLOCKS FREE INODES FREE PATH".
func parseDisks(r reading) ([]Disk, error) {
	percent := func(free, total float64) float64 {
		if total == 0 {
			return 100
		}
		return 100 * free / total
	}
	disks := []Disk{}
	for _, line := range r.lines() {
		var size, blocks, freeBlocks, inodes, freeInodes float64
		var path string
		if _, err := fmt.Sscan(line, &size, &blocks, &freeBlocks, &inodes, &freeInodes, &path); err != nil {
			return nil, err
		}
		disks = append(disks, Disk{
			Path: path, FreeBytes: int64(min(size*freeBlocks, math.MaxInt64/2)),
			FreePercent: percent(freeBlocks, blocks), FreeInodesPercent: percent(freeInodes, inodes),
		})
	}
	return disks, nil
}

// Process is a running program.
type Process struct {
	// Age is the seconds since it started.
	Age int64 `cel:"age"`
	// Started is when, by the clock of the machine that runs kbtui.
	Started time.Time `cel:"started"`
	// Frozen is true if a signal such as SIGSTOP has stopped it.
	Frozen bool `cel:"frozen"`
	// PID is that of the oldest of its processes.
	PID int64 `cel:"pid"`
}

// parseProcesses reads /proc/uptime and then lines of /proc/PID/stat.
func parseProcesses(r reading) (map[string]Process, error) {
	const (
		startField     = 19 // counted from the state, which follows the name
		ticksPerSecond = 100
	)
	uptime, err := parseNumber(r)
	if err != nil {
		return nil, err
	}
	processes := map[string]Process{}
	for _, line := range r.lines()[1:] {
		number, rest, _ := strings.Cut(line, " (")
		name, rest, _ := strings.Cut(rest, ") ")
		fields := strings.Fields(rest)
		if len(fields) <= startField {
			return nil, errors.New("a line of /proc/PID/stat is too short")
		}
		ticks, err := strconv.ParseInt(fields[startField], 10, 64)
		pid, unnumbered := strconv.ParseInt(number, 10, 64)
		if err != nil || unnumbered != nil {
			return nil, errors.Join(err, unnumbered)
		}
		p := processes[name]
		if age := max(uptime-ticks/ticksPerSecond, 0); age >= p.Age {
			p.Age, p.Started, p.PID = age, r.at.Add(-time.Duration(age)*time.Second), pid
		}
		p.Frozen = p.Frozen || fields[0] == "T"
		processes[name] = p
	}
	return processes, nil
}
