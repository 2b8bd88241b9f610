package logs

import (
	"cmp"
	"strings"
	"time"
)

// readKlog reads "E1225 12:01:37.123456   526 file.go:72] ".
func (h *header) readKlog() bool {
	s := h.rest
	level, ok := letterLevel(at(s, 0))
	if !ok || at(s, 5) != ' ' {
		return false
	}
	st := stamp{month: time.Month(pair(s, 1)), day: pair(s, 3), clock: LocalClock}
	if st.since, s, ok = readTimeOfDay(s[6:]); !ok || !st.valid() {
		return false
	}
	s = trimSpaces(s)
	s = trimSpaces(s[skipDigits(s, 0):])
	if caller, rest := word(s); strings.HasSuffix(caller, "]") || strings.Contains(caller, ".go:") {
		s = rest
	}
	h.setTime(st)
	if level == Error && isLastWord(s) {
		level = Fatal
	}
	h.level, h.rest, h.done = level, s, true
	return true
}

// isLastWord knows the errors that a Kubernetes component logs as it exits.
func isLastWord(quoted string) bool {
	return strings.HasPrefix(quoted, `"command failed"`) || strings.HasPrefix(quoted, `"Failed to run kubelet"`)
}

// readJSON reads zap's and klog's JSON. The object stays in the message, since
// its other fields hold the error.
func (h *header) readJSON() bool {
	var st stamp
	var level Level
	var hasLevel, hasError, hasVerbosity, lastWord bool
	for name, value := range members(h.rest) {
		switch name {
		case "ts", "time", "timestamp", "@timestamp":
			if st.clock == NoClock {
				st, _ = readValueStamp(unquote(value))
			}
		case "level", "severity":
			level, hasLevel = levelNamed(unquote(value))
		case "err":
			hasError = true
		case "v":
			hasVerbosity = true
		case "msg":
			lastWord = isLastWord(value)
		}
	}
	if st.clock == NoClock && !hasLevel {
		return false
	}
	h.setTime(st)
	switch {
	case lastWord:
		h.level = Fatal
	case hasLevel:
		h.level = level
	case hasVerbosity: // klog gives a verbosity to all but its errors
		h.level = Info
	case hasError:
		h.level = Error
	}
	h.done = true
	return true
}

// readLogfmt reads the time and level among the first pairs of `time="…" level=error msg="…"`.
func (h *header) readLogfmt() bool {
	s, leading := h.rest, true
	var timed, levelled bool
	for i := 0; i < 5 && (!timed || !levelled); i++ {
		eq := skipLetters(s, 0)
		if eq == 0 || at(s, eq) != '=' {
			break
		}
		key := s[:eq]
		var value string
		if n := quotedLen(s[eq+1:]); n > 0 {
			value, s = s[eq+2:eq+n], trimSpaces(s[eq+1+n:])
		} else {
			value, s = word(s[eq+1:])
		}
		ok := false
		switch key {
		case "time", "ts", "t":
			ok = h.readTimeValue(value)
			timed = timed || ok
		case "level", "lvl":
			var level Level
			if level, ok = levelNamed(value); ok {
				h.level, levelled = level, true
			}
		}
		if leading = leading && ok; leading {
			h.rest = s
		}
	}
	h.done = timed || levelled
	return h.done
}

func (h *header) readTimeValue(value string) bool {
	if at(value, 0) == '\\' { // Ansible and other relays escape the quotes.
		value = strings.Trim(value, `\"`)
	}
	st, ok := readValueStamp(strings.TrimPrefix(value, `"`))
	if ok {
		h.setTime(st)
	}
	return ok
}

// readLogrus reads what logrus writes to a terminal: "ERRO[0007] " or "ERRO[TIME] ".
func (h *header) readLogrus() bool {
	if at(h.rest, 4) != '[' {
		return false
	}
	level, ok := levelNamed(h.rest[:4])
	inside, rest, closed := strings.Cut(h.rest[5:], "]")
	if !ok || !closed || !isDigit(at(inside, 0)) {
		return false
	}
	if st, _, ok := readISO(inside); ok {
		h.setTime(st)
	}
	h.level, h.rest, h.done = level, rest, true
	return true
}

// readCloudInit reads the "- util.py[WARNING]: " after a time in cloud-init.log.
func (h *header) readCloudInit() bool {
	s, ok := strings.CutPrefix(h.rest, "- ")
	if !ok {
		return false
	}
	tag, rest := word(s)
	_, name, _ := strings.Cut(strings.TrimSuffix(tag, "]:"), "[")
	level, ok := levelNamed(name)
	if ok {
		h.level, h.rest, h.done = level, rest, true
		h.program = cmp.Or(h.program, "cloud-init")
	}
	return ok
}

// readCloudInitBanner reads the only times in cloud-init-output.log:
// "Cloud-init v. 25.1 running 'init' at DATE." and "… finished at DATE.".
func (h *header) readCloudInitBanner() bool {
	if !strings.HasPrefix(h.rest, "Cloud-init v. ") {
		return false
	}
	_, date, _ := strings.Cut(h.rest, " at ")
	date, _, _ = strings.Cut(date, ".")
	if t, err := time.Parse(time.RFC1123Z, date); err == nil && t.Year() >= 1970 && t.Year() <= lastYear {
		h.setTime(exactStamp(t))
	}
	h.program, h.done = cmp.Or(h.program, "cloud-init"), true
	return true
}

// readCapnslog reads the "E | " after a time in the logs of etcd before 3.5.
func (h *header) readCapnslog() bool {
	if at(h.rest, 1) != ' ' || at(h.rest, 2) != '|' {
		return false
	}
	h.level, _ = letterLevel(h.rest[0])
	if h.rest[0] == 'C' {
		h.level = Fatal
	}
	h.rest, h.done = h.rest[3:], true
	return true
}

var kubeadmPhases = map[string]struct{}{
	"init": {}, "preflight": {}, "certs": {}, "certificates": {}, "kubeconfig": {}, "etcd": {}, "check-etcd": {},
	"control-plane": {}, "controlplane": {}, "kubelet": {}, "kubelet-start": {}, "kubelet-check": {},
	"kubelet-finalize": {}, "wait-control-plane": {}, "control-plane-check": {}, "api-check": {}, "apiclient": {},
	"upload-config": {}, "upload-certs": {}, "download-certs": {}, "mark-control-plane": {}, "bootstrap-token": {},
	"addons": {}, "discovery": {}, "join": {}, "reset": {}, "upgrade": {}, "config": {}, "patchnode": {},
}

// readKubeadmPhase knows kubeadm's "[preflight] ", which stays in the message.
func (h *header) readKubeadmPhase() bool {
	tag, _ := word(h.rest[1:])
	phase, _, _ := strings.Cut(strings.TrimSuffix(tag, "]"), "/")
	if _, ok := kubeadmPhases[phase]; !ok {
		return false
	}
	h.guess, h.done = "kubeadm", true
	return true
}
