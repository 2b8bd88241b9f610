package archive

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/collector"
	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/printed"
)

// machineFacts turns what was saved of a machine into what its probes would have printed, and that into facts.
func (r *reader) machineFacts(c *collection, h *host) facts.Set {
	catalogue, now := r.state.Catalogue, c.collected()
	outputs, shown := map[string]string{}, map[string]string{}
	var states printed.Output
	for _, f := range h.states {
		switch f.role.Is {
		case collector.Fact:
			if text, d := f.factText(), catalogue.Definition(f.role.Fact); d.Reader != "" {
				outputs[f.role.Fact] += f.listed(text)
			} else if text != "" || d.Type == "lines" {
				outputs[f.role.Fact] = text
			}
		case collector.Uptime:
			if seconds := uptimeOf(f.text); seconds > 0 && outputs[facts.Query.Uptime] == "" {
				outputs[facts.Query.Uptime] = strconv.Itoa(seconds)
			}
		case collector.Sysctls:
			if text := sysctlsOf(f.text, catalogue.Definition(facts.Query.Sysctls).Script); text != "" {
				outputs[facts.Query.Sysctls] = text
			}
		case collector.Properties:
			maps.Copy(shown, shownUnits(f.text))
		case collector.Printed:
			out := *f.shown
			// Nothing says which of two pastes is the later, or that they are of one machine.
			out.Units = slices.DeleteFunc(slices.Clone(out.Units), func(u printed.Unit) bool {
				return c.layout == nil && u.Active == "active" && slices.ContainsFunc(states.Units, func(other printed.Unit) bool { return other.Name == u.Name })
			})
			states.Units, states.Containers = append(states.Units, out.Units...), append(states.Containers, out.Containers...)
		}
	}
	if kubelet := shown["kubelet.service"]; kubelet != "" {
		outputs[facts.Query.KubeletLaunch] = "name=kubelet\n" + kubelet + outputs[facts.Query.KubeletLaunch]
	} else {
		delete(outputs, facts.Query.KubeletLaunch)
	}
	if !strings.Contains(outputs[facts.Query.Containerd], "file=dump\n") { // only containerd knows what it makes of its files
		delete(outputs, facts.Query.Containerd)
	}
	var uptime int64
	_, _ = fmt.Sscan(strings.Replace(outputs[facts.Query.Uptime], ".", " ", 1), &uptime) // without it, times count back from 0
	if uptime > 0 {
		uptime = withSeconds(uptime, states.Units, shown)
		outputs[facts.Query.Uptime] = strconv.FormatInt(uptime, 10)
	}
	if services, idle := unitsOf(states.Units, shown, uptime); services != "" {
		outputs[facts.Query.Units], outputs[facts.Query.UnitObstacles] = services, idle
	}
	set := facts.Set{}
	for id, output := range outputs {
		set[id] = catalogue.Read(catalogue.Definition(id), output, now)
	}
	if containers := r.containersOf(states.Containers, h.name, now); containers != "" {
		set[facts.Query.Containers] = catalogue.Parse(facts.Query.Containers, containers, now)
	}
	return set
}

// factText is the part of a file that its entry keeps.
func (f *file) factText() string {
	lines := f.role.Lines.Regexp()
	if lines == nil {
		return f.text
	}
	var kept []string
	row := cmp.Or(f.role.Row, fmt.Sprint("$", min(1, lines.NumSubexp())))
	for _, found := range lines.FindAllStringSubmatchIndex(f.text, -1) {
		kept = append(kept, string(lines.ExpandString(nil, row, f.text, found)))
	}
	return strings.Join(kept, "\n")
}

// listed is a file as a probe lists it.
func (f *file) listed(text string) string {
	name := cmp.Or(f.role.As, "/"+f.path)
	return fmt.Sprintf("%s\nchanged=%d %s\nfile=%s\n|%s\n", f.role.With, f.Modified.Unix(), name, name, strings.ReplaceAll(text, "\n", "\n|"))
}

var (
	uptimeLine = regexp.MustCompile(`(?m)^[* ]*[\d:]+ up +(?:(\d+) days?,? +)?(?:(\d+):(\d+)|(\d+) min)`)
	sysctlLine = regexp.MustCompile(`([\w.-]+)"? ?[=:] ?"?(\d+)`)
)

// uptimeOf is 0 for what uptime did not print.
func uptimeOf(text string) (seconds int) {
	for i, part := range uptimeLine.FindStringSubmatch(text) {
		n, _ := strconv.Atoi(part) // a part that is left out is 0
		seconds += n * []int{0, 24 * 60 * 60, 60 * 60, 60, 60}[i]
	}
	return seconds
}

// withSeconds adds the seconds that uptime does not print. The machine has been up for no less than a unit's start and its age.
func withSeconds(uptime int64, units []printed.Unit, shown map[string]string) int64 {
	best := uptime
	for _, u := range units {
		if found := startedAt.FindStringSubmatch(shown[u.Name]); found != nil && u.Age > 0 {
			at, _ := strconv.ParseInt(found[1], 10, 64) // one that overflows is out of range below
			if least := at/1e6 + int64(u.Age.Seconds()); least < uptime+60 {
				best = max(best, least)
			}
		}
	}
	return best
}

// sysctlsOf keeps the settings that the probe's script names.
func sysctlsOf(text, script string) string {
	wanted := strings.Fields(script)
	var kept strings.Builder
	for _, found := range sysctlLine.FindAllStringSubmatch(text, -1) {
		if name := strings.ReplaceAll(found[1], ".", "/"); strings.Contains(name, "/") && slices.Contains(wanted, name) {
			fmt.Fprintf(&kept, "%s=%s\n", name, found[2])
		}
	}
	return kept.String()
}

var (
	unitID    = regexp.MustCompile(`(?m)^Id=(.+)$`)
	sinceBoot = regexp.MustCompile(`(?m)^(?:InactiveExit|StateChange)TimestampMonotonic=(\d+)\n`)
	startedAt = regexp.MustCompile(`(?m)^InactiveExitTimestampMonotonic=(\d+)$`)
	// launchProperty is read only for the kubelet's command line, and stateProperty for any unit.
	launchProperty = regexp.MustCompile(`(?m)^(ExecStart|Environment|EnvironmentFiles?|FragmentPath)=.*\n`)
	stateProperty  = regexp.MustCompile(`(?m)^(Id|\w+State|\w*Result|NRestarts|MainPID|Job|(InactiveExit|StateChange|Condition|Assert)TimestampMonotonic|` +
		`Requires|Requisite|BindsTo|After|ExecStartPre|ExecMainStatus|DropInPaths)=.*\n`)
)

// shownUnits cuts what systemctl show has printed into units, by name.
func shownUnits(text string) map[string]string {
	units := map[string]string{}
	for block := range strings.SplitSeq(text, "\n\n") {
		if id := unitID.FindStringSubmatch(block); id != nil {
			units[id[1]] = strings.Join(slices.Concat(stateProperty.FindAllString(block+"\n", -1), launchProperty.FindAllString(block+"\n", -1)), "")
		}
	}
	return units
}

// unitsOf words units as systemctl show does: the services, and all that are not active.
func unitsOf(units []printed.Unit, shown map[string]string, uptime int64) (services, idle string) {
	blocks := map[string]string{}
	for _, u := range units {
		if blocks[u.Name] != "" && u.Age == 0 || u.Active == "active" && !strings.HasSuffix(u.Name, ".service") {
			continue
		}
		block := fmt.Sprintf("Id=%s\nLoadState=%s\nActiveState=%s\nSubState=%s\nUnitFileState=%s\nResult=%s\nExecMainStatus=%d\n",
			u.Name, u.Load, u.Active, u.Sub, u.FileState, u.Result, u.ExitStatus)
		if u.Age > 0 {
			at := cmp.Or(uptime-int64(u.Age.Seconds()), -1) * 1e6
			block += fmt.Sprintf("InactiveExitTimestampMonotonic=%d\nStateChangeTimestampMonotonic=%d\n", at, at)
		}
		if u.FailedPre != "" {
			block += "ExecStartPre={ argv[]=" + u.FailedPre + " ; ignore_errors=no ; status=1 }\n"
		}
		if u.Unmet {
			block += "ConditionResult=no\nConditionTimestampMonotonic=1\n"
		}
		blocks[u.Name] = block
	}
	for name, block := range shown {
		blocks[name] = sinceBoot.ReplaceAllStringFunc(launchProperty.ReplaceAllString(block, ""), func(property string) string {
			// Without the uptime, or in a container whose uptime is its own, they would lie in the future.
			if at, _ := strconv.ParseInt(sinceBoot.FindStringSubmatch(property)[1], 10, 64); at/1e6 > uptime+int64(heartbeat.Seconds()) {
				return ""
			}
			return property
		})
	}
	for _, name := range slices.Sorted(maps.Keys(blocks)) {
		if strings.HasSuffix(name, ".service") {
			services += blocks[name] + "\n"
		}
		if !strings.Contains(blocks[name], "ActiveState=active\n") {
			idle += blocks[name] + "\n"
		}
	}
	return services, idle
}

// containersOf words the runs of the cluster's own containers as their probe's reader does, the latest first.
func (r *reader) containersOf(rows []printed.Container, node string, now time.Time) string {
	var runs []facts.Container
	layout := r.state.Rules.Layout
	for _, c := range rows {
		namespace := cmp.Or(c.Namespace, systemNamespace)
		if name, _ := layout.PodOf(c.Name); name == c.Name && c.Age > 0 && layout.IsSystem(namespace) {
			started := now.Add(-c.Age).Unix()
			runs = append(runs, facts.Container{
				Namespace: namespace, Pod: cmp.Or(c.Pod, c.Name+"-"+firstLabel(node)), Name: c.Name, Restarts: int64(c.Attempt), Started: started, Wrote: started, Running: c.Running,
			})
		}
	}
	if len(runs) == 0 {
		return ""
	}
	slices.SortStableFunc(runs, func(a, b facts.Container) int { return cmp.Compare(b.Started, a.Started) })
	text, _ := json.Marshal(runs) // plain values
	return string(text)
}
