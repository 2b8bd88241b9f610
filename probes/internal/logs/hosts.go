package logs

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

const (
	// renameGap is the longest silence across which one name is taken to follow another.
	renameGap = 10 * time.Minute
	// waitGap is the same, where one process goes on under both.
	waitGap = time.Hour
	// rebootGap is the shortest silence in which a machine can have rebooted.
	rebootGap = 5 * time.Second
	// bootGap is the longest silence within a boot.
	bootGap = 30 * time.Second
	// jitter is how far the times of one machine's lines may run backwards.
	jitter = 2 * time.Second
	// A stray name has at most strayLines lines, and the busiest of its file has strayRatio times as many.
	strayLines, strayRatio = 2, 10
	// nearLines is how many lines on each side of a change of name are searched for signs of a rename.
	nearLines = 32
	// maxRenames bounds those of one name in one file. Only interleaved hosts seem to have more.
	maxRenames = 1000
)

// Hosts works out which host names are one machine's. Two names are two machines unless the lines show
// a rename, or one is the other with a domain. Add every line first, then ask. The zero value is ready to use.
type Hosts struct {
	files map[int]*hostFile
	// renames holds, for each old name, its credible renames in all files. It is nil until something is asked.
	renames map[string][]rename
	// qualified holds, for each first label, the names that add a domain to it. known holds the names that are no strays.
	qualified map[string][]string
	known     map[string]bool
}

// hostFile is the names of one file. A stretch is a run of lines under one name.
type hostFile struct {
	names map[string]*hostName
	// ordered holds the names as they first came.
	ordered           []*hostName
	current, previous *hostName
	stretch, lines    int // the current stretch's number, and its length so far
	// tags holds the processes of the current stretch's latest lines, and before those of the one before it.
	tags, before []string
	follows      bool      // the current stretch goes on where the one before it stopped
	resumes      bool      // it does, if only after a wait, and that one was too long to be a turn in a central syslog
	booted       time.Time // when the current stretch showed a boot, if it did
	returned     bool      // the current stretch has counted as interleaved
	marked       bool      // journalctl has marked a reboot since the last line
	hostless     int       // lines with a time and a program, but no host
	busiest      int
}

// hostName is one name in one file.
type hostName struct {
	name  string
	lines int
	// last is the time of its last line, and earliest and latest bound those of all.
	last, earliest, latest time.Time
	sure                   bool // one of its lines is an error, or has the name from elsewhere than a syslog header
	// returns counts the times that the name came back, and interleaved those at which no reboot explains it.
	returns, interleaved int
	renames              []rename
}

// rename is a machine taking another name.
type rename struct {
	from    *hostName
	to      string
	stretch int // the last one under the old name
	sign    sign
}

// sign is what shows a rename.
type sign uint8

const (
	continued sign = iota // the lines go on under the new name
	rebooted              // one journal has the new name after a reboot
	stated                // a line says so
)

// Add takes the next line of a file. It keeps none of the line's memory.
func (h *Hosts) Add(file int, line *Line) {
	f := h.files[file]
	if f == nil {
		if h.files == nil {
			h.files = map[int]*hostFile{}
		}
		f = &hostFile{names: map[string]*hostName{}}
		h.files[file] = f
	}
	h.renames = nil
	switch {
	case line.Host != "":
		f.add(line)
	case strings.HasPrefix(line.Text, "-- Boot "), strings.HasPrefix(line.Text, "-- Reboot "):
		f.marked = true
	case line.Clock >= LocalClock && line.tag() != "":
		f.hostless++
	}
}

func (f *hostFile) add(line *Line) {
	if f.current == nil || f.current.name != line.Host {
		f.startStretch(line)
	}
	n := f.current
	tag := line.tag()
	n.lines, n.last, n.sure = n.lines+1, line.Time, n.sure || line.Level >= Error || tag == ""
	f.busiest, f.marked = max(f.busiest, n.lines), false
	if n.lines == 1 || line.Time.Before(n.earliest) {
		n.earliest = line.Time
	}
	if line.Time.After(n.latest) {
		n.latest = line.Time
	}
	if line.startsBoot() {
		f.noteBoot(line.Time)
	}
	early := f.follows && f.lines < nearLines
	if to := line.newHostName(); to != "" && to != n.name {
		n.renamed(strings.Clone(to), f.stretch, stated)
	} else if to != "" && early && line.Program != "systemd" { // which says so at every boot
		f.previous.renamed(n.name, f.stretch-1, continued)
	}
	// Every machine has a process 1. Those of one image may give their daemons the same numbers, which in an excerpt proves nothing.
	if strings.HasSuffix(tag, "]") && !strings.HasSuffix(tag, "[1]") && !slices.Contains(f.tags, tag) {
		daemon := strings.HasPrefix(tag, "kube") || strings.HasPrefix(tag, "containerd")
		resumed := f.resumes && f.lines < nearLines && !daemon
		if (resumed || early && (!daemon || f.previous.lines > nearLines)) && slices.Contains(f.before, tag) {
			f.previous.renamed(n.name, f.stretch-1, continued)
			if resumed { // a name from reverse DNS may come and go
				f.takeBackReturn()
			}
		}
		f.tags = append(f.tags[max(0, len(f.tags)+1-nearLines):], strings.Clone(tag))
	}
	f.lines++
}

func (f *hostFile) startStretch(line *Line) {
	n, old := f.names[line.Host], f.current
	if n == nil {
		n = &hostName{name: strings.Clone(line.Host)}
		f.names[n.name], f.ordered = n, append(f.ordered, n)
	}
	booted, long := f.booted, f.lines > nearLines
	f.current, f.previous, f.before, f.tags = n, old, f.tags, f.before[:0]
	f.stretch, f.lines, f.booted, f.returned = f.stretch+1, 0, time.Time{}, false
	if old == nil {
		return
	}
	gap := line.Time.Sub(old.last)
	if n.lines > 0 {
		n.returns++
		afterReboot := gap >= rebootGap && (f.marked || isDefaultName(n.name) || line.Program == "kernel")
		if f.returned = !afterReboot && gap > -renameGap; f.returned {
			n.interleaved++
		}
	}
	// A default name is no machine's own, so it continues nothing but another default.
	onward := gap >= -jitter && line.tag() != "" && (!isDefaultName(n.name) || isDefaultName(old.name))
	f.follows, f.resumes = onward && gap <= renameGap, onward && gap <= waitGap && long
	switch {
	case onward && f.marked && n.lines == 0:
		old.renamed(n.name, f.stretch-1, rebooted)
	case onward && isDefaultName(old.name), onward && gap <= bootGap && !booted.IsZero() && line.Time.Sub(booted) <= renameGap:
		old.renamed(n.name, f.stretch-1, continued)
	}
}

// noteBoot takes back what was made of the stretch's start, if that was a boot. rsyslog writes some lines before the kernel's first.
func (f *hostFile) noteBoot(at time.Time) {
	const maxLinesBefore = 200
	if f.booted = at; f.previous == nil || f.lines > maxLinesBefore {
		return
	}
	f.takeBackReturn()
	f.follows, f.resumes = false, false
	f.previous.renames = slices.DeleteFunc(f.previous.renames, func(r rename) bool { return r.stretch == f.stretch-1 && r.sign == continued })
}

func (f *hostFile) takeBackReturn() {
	if f.returned {
		f.current.interleaved--
	}
	f.returned = false
}

func (n *hostName) renamed(to string, stretch int, why sign) {
	if r := (rename{n, to, stretch, why}); len(n.renames) < maxRenames && !slices.Contains(n.renames, r) {
		n.renames = append(n.renames, r)
	}
}

// alternates reports whether the name's lines are mixed with another's, as in a central syslog.
func (n *hostName) alternates() bool { return n.interleaved*2 > n.returns }

// isDefaultName knows the names that images boot with.
func isDefaultName(name string) bool {
	switch firstLabel(name) {
	case "localhost", "ubuntu", "ubuntu-server", "debian", "fedora", "archlinux", "linux", "photon-machine", "raspberrypi", "buildroot":
		return true
	}
	return false
}

func firstLabel(name string) string {
	label, _, _ := strings.Cut(name, ".")
	return strings.ToLower(label)
}

// tag returns the "program[pid]" of the line's syslog header.
func (l *Line) tag() string {
	header := l.Text[:l.Body]
	end := strings.Index(header, ": ")
	if end < 0 {
		return ""
	}
	return header[strings.LastIndexByte(header[:end], ' ')+1 : end]
}

func (l *Line) startsBoot() bool {
	return l.Program == "kernel" && (strings.HasPrefix(l.Message(), "Linux version ") || strings.HasPrefix(l.Message(), "Booting Linux "))
}

// setsHostName matches what systemd, hostnamed, resolved and NetworkManager log of a new name.
var setsHostName = regexp.MustCompile(`(?:[Hh]ostname set to|[Ss]et hostname to|Changed (?:static )?host ?name to|[Hh]ostname changed (?:from \S+ )?to) [<'"]([\w.-]+)[>'"]`)

func (l *Line) newHostName() string {
	if !strings.HasPrefix(l.Program, "systemd") && l.Program != "NetworkManager" {
		return ""
	}
	// Single bytes are found soonest.
	if has := func(s string) bool { return strings.Contains(l.Message(), s) }; !has("<") && !has("'") && !has(`"`) || !has("name ") {
		return ""
	}
	if found := setsHostName.FindStringSubmatch(l.Message()); found != nil && !isDefaultName(found[1]) {
		return found[1]
	}
	return ""
}
