package machine

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/kbtui/kbtui/ui/internal/demo/shell"
)

// restartDelay is RestartSec in the kubelet's unit.
const restartDelay = 10 * time.Second

// Unit is a systemd service.
type Unit struct {
	Description string
	// Program names the main process and tags its lines in the journal.
	Program string
	// Oneshot units are "activating" until their process ends; others restart when it fails.
	Oneshot bool
	// PID is the main process, or 0. A new one means that the unit was started again.
	PID int

	active, sub, result string
	restarts            int
	restartAt           time.Time
}

// AddUnit installs and enables a service, without starting it.
func (m *Machine) AddUnit(name string, unit Unit) {
	m.mu.Lock()
	defer m.mu.Unlock()
	unit.active, unit.sub, unit.result = "inactive", "dead", "success"
	m.units[name] = &unit
}

// Unit returns a service as it is now, or the zero Unit if there is none.
func (m *Machine) Unit(name string) (unit Unit) {
	m.withUnit(name, func(u *Unit) { unit = *u })
	return unit
}

func (m *Machine) withUnit(name string, do func(*Unit)) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	unit, ok := m.units[name]
	if ok {
		do(unit)
	}
	return ok
}

// Restart stops a service if it runs, and starts it.
func (m *Machine) Restart(name string) {
	m.withUnit(name, func(u *Unit) {
		m.stop(name, u)
		u.restarts = 0
		m.start(name, u)
	})
}

// Exit ends a service's main process with status.
func (m *Machine) Exit(name string, status int) {
	m.withUnit(name, func(u *Unit) {
		m.Kill(u.PID)
		if u.PID = 0; status == 0 {
			u.active, u.sub = "active", "exited"
			m.announce(name, "Finished %s.service - %s.", name, u.Description)
			return
		}
		m.announce(name, "%s.service: Main process exited, code=exited, status=%d/FAILURE", name, status)
		m.announce(name, "%s.service: Failed with result 'exit-code'.", name)
		u.active, u.sub, u.result, u.restartAt = "activating", "auto-restart", "exit-code", m.now().Add(restartDelay)
		if u.Oneshot {
			u.active, u.sub = "failed", "failed"
			m.announce(name, "Failed to start %s.service - %s.", name, u.Description)
		}
	})
}

func (m *Machine) start(name string, u *Unit) {
	if u.PID != 0 || u.active == "active" {
		return
	}
	verb := "Started %s.service - %s."
	u.PID, u.active, u.sub, u.result = m.spawn(u.Program), "active", "running", "success"
	if u.Oneshot {
		verb, u.active, u.sub = "Starting %s.service - %s...", "activating", "start"
	}
	m.announce(name, verb, name, u.Description)
}

func (m *Machine) stop(name string, u *Unit) {
	if u.active != "inactive" {
		m.Kill(u.PID)
		m.announce(name, "Stopped %s.service - %s.", name, u.Description)
	}
	u.PID, u.active, u.sub = 0, "inactive", "dead"
}

func (m *Machine) restartDue() {
	for name, u := range m.units {
		if u.sub == "auto-restart" && !m.now().Before(u.restartAt) {
			u.restarts++
			m.announce(name, "%s.service: Scheduled restart job, restart counter is at %d.", name, u.restarts)
			m.start(name, u)
		}
	}
}

// announce writes what systemd says about a unit.
func (m *Machine) announce(unit, format string, args ...any) {
	m.record("systemd", 1, fmt.Sprintf(format, args...), map[string]string{"_SYSTEMD_UNIT": "init.scope", "UNIT": unit + ".service"})
}

func (m *Machine) systemctl(c *shell.Call) error {
	if len(c.Args) == 0 {
		return c.Unsupported()
	}
	verb, names := c.Args[0], c.Args[1:]
	switch verb {
	case "show":
		return m.showUnits(c, names)
	case "show-environment":
		return c.Println("LANG=C.UTF-8\nPATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin")
	case "start", "stop", "restart", "daemon-reload":
	default:
		return c.Unsupported()
	}
	if !c.Root {
		return errors.New("Failed to " + verb + ": Interactive authentication required.")
	}
	for _, name := range names {
		name = strings.TrimSuffix(name, ".service")
		known := m.withUnit(name, func(u *Unit) {
			if verb != "start" || u.sub == "auto-restart" {
				m.stop(name, u)
			}
			if verb != "stop" {
				u.restarts = 0
				m.start(name, u)
			}
		})
		if !known {
			fmt.Fprintf(c.Stderr, "Failed to %s %s.service: Unit %[2]s.service not found.\n", verb, name)
			return shell.Exit(5)
		}
	}
	return nil
}

func (m *Machine) showUnits(c *shell.Call, names []string) error {
	var blocks []string
	for _, name := range names {
		name = strings.TrimSuffix(name, ".service")
		u, load, file := m.Unit(name), "loaded", "enabled"
		if u.active == "" {
			load, file = "not-found", ""
		}
		properties := map[string]string{
			"Id": name + ".service", "LoadState": load, "UnitFileState": file, "Environment": "",
			"ActiveState": cmp.Or(u.active, "inactive"), "SubState": cmp.Or(u.sub, "dead"),
			"Result": cmp.Or(u.result, "success"), "NRestarts": strconv.Itoa(u.restarts),
		}
		var lines []string
		for _, key := range c.Values("p") {
			value, ok := properties[key]
			if !ok {
				return fmt.Errorf("the property %s is not simulated", key)
			}
			lines = append(lines, key+"="+value)
		}
		blocks = append(blocks, strings.Join(lines, "\n"))
	}
	return c.Println(strings.Join(blocks, "\n\n"))
}
