package logs

import (
	"regexp"
	"strings"
)

// UnitState is how systemctl shows a unit that does not run, or kubectl, crictl or docker a container.
type UnitState uint8

// The states.
const (
	NoUnitState UnitState = iota
	Inactive
	Masked
	Failed
	Restarting
	// CrashLooping is a pod's or a container's, in a table. Running is a container's, and outweighs its earlier tries.
	CrashLooping
	Running
)

// Status reads a line of `systemctl status`, `list-units` or `start`. A status names its unit in one line, and gives its state in another.
func (l *Line) Status() (unit string, state UnitState) {
	if l.Clock >= LocalClock {
		return "", NoUnitState
	}
	if _, after, found := strings.Cut(l.Text, "Job for "); found {
		if unit, rest := word(after); strings.HasPrefix(rest, "failed") {
			return unit, Failed
		}
	}
	if before, _, found := strings.Cut(l.Text, "CrashLoopBackOff "); found {
		if cells := strings.Fields(strings.TrimSuffix(before, "Init:")); len(cells) >= 2 && len(cells) <= 3 && at(cells[len(cells)-1], 1) == '/' {
			return cells[len(cells)-2], CrashLooping
		}
	}
	first, rest := word(trimQuoting(l.Text))
	if len(first) >= len("0123456789ab") && trimEnd(first, hexDigit) == "" {
		return containerRow(l.Text)
	}
	switch first {
	case "Loaded:":
		if strings.HasPrefix(rest, "masked") {
			return "", Masked
		}
	case "Active:":
		switch {
		case strings.HasPrefix(rest, "failed"):
			return "", Failed
		case strings.HasPrefix(rest, "activating (auto-restart)"):
			return "", Restarting
		case strings.HasPrefix(rest, "inactive"):
			return "", Inactive
		}
	case "●", "×", "○", "*", "x":
		first, rest = word(rest)
	}
	switch {
	case !strings.HasSuffix(first, ".service") && !strings.HasSuffix(first, ".mount"):
		return "", NoUnitState
	case strings.HasPrefix(rest, "loaded") && strings.Contains(rest, " failed "):
		return first, Failed
	}
	return first, NoUnitState
}

// exitedRow is a container in `docker ps -a` or `crictl ps -a` that has exited at its fourth try or later, and runningRow one that runs.
var (
	exitedRow  = regexp.MustCompile(` Exited \([1-9].* k8s_([a-z0-9-]+)_\S+_(?:[3-9]|\d\d+)$| ago +Exited +([a-z0-9-]+) +(?:[3-9]|\d\d+) `)
	runningRow = regexp.MustCompile(` Up .* k8s_([a-z0-9-]+)_| ago +Running +([a-z0-9-]+) +\d+ `)
)

func containerRow(text string) (name string, state UnitState) {
	if found := exitedRow.FindStringSubmatch(text); found != nil {
		return found[1] + found[2], CrashLooping
	}
	if found := runningRow.FindStringSubmatch(text); found != nil {
		return found[1] + found[2], Running
	}
	return "", NoUnitState
}
