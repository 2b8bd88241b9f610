// Package machine simulates a Linux host: its files, processes, addresses,
// systemd units and journal, the programs that show them, and its sshd.
package machine

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/netip"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/kbtui/kbtui/ui/internal/demo/memfs"
	"github.com/kbtui/kbtui/ui/internal/demo/shell"
)

// Machine is one simulated host. It is safe for concurrent use.
type Machine struct {
	Name string
	FS   memfs.FS

	now     func() time.Time
	network Network
	journal journal
	logins  logins

	mu        sync.Mutex // guards what follows; the journal and FS may be used under it
	booted    time.Time
	lastPID   int
	units     map[string]*Unit
	addresses []address
	ports     map[uint16]bool
	programs  map[string]shell.Program
}

type address struct {
	device string
	prefix netip.Prefix
}

// New returns a machine with an empty disk that has not booted yet.
func New(name string, now func() time.Time, network Network) *Machine {
	m := &Machine{Name: name, FS: memfs.New(now), now: now, network: network, units: map[string]*Unit{}}
	m.programs = map[string]shell.Program{
		"date":       {Run: m.date},
		"getent":     {Run: m.getent},
		"ip":         {Flags: "o", Run: m.ip},
		"journalctl": {Flags: "no-pager all follow no-tail reverse boot unit= output= output-fields= lines= since= cursor=", Run: m.journalctl},
		"sysctl":     {Flags: "w", Run: m.sysctl},
		"systemctl":  {Flags: "p= all no-block no-legend plain quiet runtime type=", Run: m.systemctl},
		"uname":      {Flags: "n r", Run: m.uname},
	}
	return m
}

// Boot starts the machine afresh, with ip on eth0 and nothing running.
func (m *Machine) Boot(ip netip.Addr) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.Remove("/proc")
	m.Remove("/run")
	m.booted, m.lastPID = m.now(), max(m.lastPID, 600)
	m.units, m.ports = map[string]*Unit{}, map[uint16]bool{22: true}
	m.addresses = []address{{"lo", netip.MustParsePrefix("127.0.0.1/8")}, {"eth0", netip.PrefixFrom(ip, 24)}}
	m.showPorts()
	m.showUptime()
}

// Reimage empties the disk, and with it the journal.
func (m *Machine) Reimage() {
	m.FS.Erase()
	m.journal.erase()
}

// Tick lets time pass: the uptime grows, and failed units restart.
func (m *Machine) Tick() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.showUptime()
	m.restartDue()
}

// Uptime is the time since the last boot.
func (m *Machine) Uptime() time.Duration {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.now().Sub(m.booted)
}

// Install adds a program.
func (m *Machine) Install(name string, program shell.Program) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.programs[name] = program
}

// Wrap adds a program that gets its arguments unparsed. Where it fails with
// errors.ErrUnsupported, the one that had its name runs instead.
func (m *Machine) Wrap(name string, run func(*shell.Call) error) {
	earlier, had := m.program(name)
	m.Install(name, shell.Program{Raw: true, Run: func(c *shell.Call) error {
		err := run(c)
		if had && errors.Is(err, errors.ErrUnsupported) {
			return c.HandTo(earlier)
		}
		return err
	}})
}

func (m *Machine) program(name string) (shell.Program, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	program, ok := m.programs[name]
	return program, ok
}

// The next methods are file access for simulated daemons. Like real ones, they
// carry on when someone has put a directory where their file belongs.

// Read returns a file's content, or "" if it cannot be read.
func (m *Machine) Read(name string) string {
	data, _ := m.FS.ReadFile(name)
	return string(data)
}

// Write replaces a file, making the directories above it.
func (m *Machine) Write(name, content string, perm fs.FileMode) {
	_ = m.FS.MkdirAll(path.Dir(name), 0o755)
	_ = m.FS.WriteFile(name, []byte(content), perm)
}

// Append adds to a log file, making the directories above it.
func (m *Machine) Append(name, content string) {
	_ = m.FS.MkdirAll(path.Dir(name), 0o755)
	_ = m.FS.Append(name, []byte(content), 0o640)
}

// Link makes a symbolic link, and the directories above it.
func (m *Machine) Link(target, name string) {
	_ = m.FS.MkdirAll(path.Dir(name), 0o755)
	_ = m.FS.Symlink(target, name)
}

// Remove removes a file or a whole directory.
func (m *Machine) Remove(name string) { _ = m.FS.RemoveAll(name) }

// Spawn starts a process and returns its id.
func (m *Machine) Spawn(program string) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.spawn(program)
}

func (m *Machine) spawn(program string) int {
	const clockTick = 10 * time.Millisecond
	m.lastPID += 7
	m.Write(fmt.Sprintf("/proc/%d/stat", m.lastPID), fmt.Sprintf(
		"%[1]d (%.15[2]s) S 1 %[1]d %[1]d 0 -1 4194560 21480 0 312 0 174 96 0 0 20 0 11 0 %[3]d 1972334592 21507 18446744073709551615%[4]s\n",
		m.lastPID, program, m.now().Sub(m.booted)/clockTick, strings.Repeat(" 0", 27)), 0o444)
	m.Write(fmt.Sprintf("/proc/%d/comm", m.lastPID), fmt.Sprintf("%.15s\n", program), 0o444)
	return m.lastPID
}

// Processes returns the ids of a program's.
func (m *Machine) Processes(program string) (pids []int) {
	entries, _ := m.FS.ReadDir("/proc") // a machine that has booted has it
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && strings.Contains(m.Read("/proc/"+entry.Name()+"/stat"), " ("+program+") ") {
			pids = append(pids, pid)
		}
	}
	return pids
}

// Kill ends a process.
func (m *Machine) Kill(pid int) { m.Remove(fmt.Sprintf("/proc/%d", pid)) }

func (m *Machine) showUptime() {
	seconds := m.now().Sub(m.booted).Seconds()
	m.Write("/proc/uptime", fmt.Sprintf("%.2f %.2f\n", seconds, 1.8*seconds), 0o444)
}

// SetListening opens or closes a TCP port on every address.
func (m *Machine) SetListening(port uint16, open bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if open {
		m.ports[port] = true
	} else {
		delete(m.ports, port)
	}
	m.showPorts()
}

func (m *Machine) showPorts() {
	const header = "  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode\n"
	table := header
	for i, port := range slices.Sorted(maps.Keys(m.ports)) {
		table += fmt.Sprintf("%4d: 00000000:%04X 00000000:0000 0A 00000000:00000000 00:00000000 00000000     0        0 %d 1 0000000000000000 100 0 0 10 0\n", i, port, 20000+i)
	}
	m.Write("/proc/net/tcp", table, 0o444)
	m.Write("/proc/net/tcp6", header, 0o444)
}

func (m *Machine) uname(c *shell.Call) error {
	switch {
	case c.Has("n"):
		return c.Println(m.Name)
	case c.Has("r"):
		return c.Println(strings.TrimSpace(m.Read("/proc/sys/kernel/osrelease")))
	}
	return c.Println("Linux")
}

func (m *Machine) date(c *shell.Call) error {
	if slices.Equal(c.Args, []string{"+%z"}) {
		return c.Println("+0000")
	}
	if !slices.Equal(c.Args, []string{"+%s"}) {
		return c.Unsupported()
	}
	return c.Println(fmt.Sprint(m.now().Unix()))
}
