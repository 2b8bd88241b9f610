package logs

import (
	"strconv"
	"strings"
)

// UnitEvent is what one of systemd's lines says of a unit.
type UnitEvent uint8

// The events.
const (
	NoUnitEvent UnitEvent = iota
	// UnitStarted means only that its program was launched.
	UnitStarted
	// UnitStopping means that it was told to end.
	UnitStopping
	// UnitExited means that its main process ended with an error, and UnitHelperExited that another did, such as an ExecStartPre.
	UnitExited
	UnitHelperExited
	// UnitFailed follows any of the failures, and gives no reason.
	UnitFailed
	// UnitHindered gives systemd's own reason for a failure. It does not try for an unmet condition, or when what the unit needs has failed.
	UnitHindered
	UnitSkipped
	UnitNeedsFailed
	// UnitRetried says that systemd will start it again. Line.Restarts has how often it has done so.
	UnitRetried
)

// unitPhrases are tried in order on a message in lower case.
var unitPhrases = []struct {
	phrase string
	event  UnitEvent
}{
	{"status=0/", NoUnitEvent}, {"status=15/", NoUnitEvent}, {"status=143", NoUnitEvent},
	{"state 'stop-", UnitStopping}, {"stop-sigterm timed out", UnitStopping},
	{"main process exited", UnitExited},
	{"control process exited", UnitHelperExited}, {"mount process exited", UnitHelperExited},
	{"failed with result 'dependency'", UnitNeedsFailed}, {"dependency failed for", UnitNeedsFailed},
	{"unmet condition", UnitSkipped}, {"condition check", UnitSkipped}, {"assertion failed", UnitSkipped},
	{"failed with result", UnitFailed}, {"entered failed state", UnitFailed}, {"failed to start ", UnitFailed},
	{"failed to mount ", UnitFailed}, {"repeated too quickly", UnitFailed},
	{"failed at step", UnitHindered}, {"failed to load environment", UnitHindered}, {"failed to locate exec", UnitHindered},
	{"failed to execute", UnitHindered}, {"unable to locate exec", UnitHindered}, {"failed to set up", UnitHindered},
	{"failed to determine", UnitHindered}, {"failed to schedule restart", UnitHindered}, {"refusing", UnitHindered},
	{"start operation timed out", UnitHindered}, {"start-pre operation timed out", UnitHindered}, {"timed out waiting for device", UnitHindered},
	{"mounting timed out", UnitHindered}, {"watchdog timeout", UnitHindered}, {"oom killer", UnitHindered},
	{"failed to run '", UnitFailed}, {"failed to spawn", UnitFailed},
}

// Unit returns the full name of the service, mount or device that a line of systemd's is about, and what it says of it.
func (l *Line) Unit() (string, UnitEvent) {
	message := l.Message()
	if l.Program != "systemd" && !l.beforeExec() {
		return "", NoUnitEvent
	}
	// A few messages are most of what systemd says, and need no search.
	first, rest := word(message)
	if name, isUnit := strings.CutSuffix(first, ":"); isUnit {
		switch verb, _ := word(rest); {
		case verb == "Scheduled":
			return name, UnitRetried
		case verb == "Consumed" || verb == "Deactivated" || verb == "Succeeded." || verb == "Referenced":
			return "", NoUnitEvent
		case strings.HasSuffix(name, ".service") && rest == "Failed with result 'exit-code'.":
			return name, UnitFailed
		case strings.HasSuffix(name, ".service") && rest == "Main process exited, code=exited, status=1/FAILURE":
			return name, UnitExited
		}
	}
	switch first {
	case "Stopped", "Reached", "Created", "Removed", "Listening":
		return "", NoUnitEvent
	case "Starting", "Started", "Finished", "Mounted", "Stopping":
		name, _ := word(rest)
		if name = unitIn(name); name == "" {
			return "", NoUnitEvent
		} else if first == "Stopping" {
			return name, UnitStopping
		}
		return name, UnitStarted
	}
	name := unitIn(message)
	if _, program, found := strings.Cut(message, " spawning /"); found && name == "" { // older versions name no unit
		program, _, _ = strings.Cut(program, ":")
		name = programName(program) + ".service"
	}
	if name == "" && first != "Condition" && first != "Dependency" {
		return "", NoUnitEvent
	}
	lower := strings.ToLower(message)
	for _, p := range unitPhrases {
		if !strings.Contains(lower, p.phrase) {
			continue
		}
		if name == "" {
			name = describedUnit(lower)
		}
		return name, p.event
	}
	return "", NoUnitEvent
}

// Restarts is the count at the end of a UnitRetried line, or zero.
func (l *Line) Restarts() int {
	count, _ := strconv.Atoi(strings.TrimSuffix(l.Text[strings.LastIndexByte(l.Text, ' ')+1:], ".")) // zero if there is none
	return count
}

// beforeExec reports whether the line's tag is like "(kubelet)[7]: ", under which systemd writes between fork and exec.
func (l *Line) beforeExec() bool {
	if at(l.Text, l.Body-2) != ':' {
		return false
	}
	tag := trimEnd(l.Text[:max(0, l.Body-3)], decimalDigit)
	return strings.HasSuffix(tag, ")[")
}

func unitIn(message string) string {
	for _, suffix := range [...]string{".service", ".mount", ".device"} {
		if i := indexByFirst(message, suffix); i > 0 && !isLetter(at(message, i+len(suffix))) {
			return message[strings.LastIndexAny(message[:i], " /")+1 : i+len(suffix)]
		}
	}
	return ""
}

// describedUnit guesses a unit from its description, which is all that systemd gives before version 251.
func describedUnit(message string) string {
	first, _ := word(strings.TrimPrefix(strings.TrimPrefix(message, "condition check resulted in "), "dependency failed for "))
	return strings.TrimRight(first, ":.") + ".service"
}
