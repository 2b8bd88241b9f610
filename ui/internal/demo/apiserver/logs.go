package apiserver

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"
)

// Container names one container's log.
type Container struct{ Namespace, Pod, Name string }

type logLine struct {
	time time.Time
	text string
	run  int
}

// Log adds a line to a container's log. A higher run than before is a restart.
func (s *Server) Log(c Container, run int, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.logs[c] = append(s.logs[c], logLine{s.now(), text, run})
}

func (s *Server) podLog(w http.ResponseWriter, r request, pod *Object) error {
	query := r.URL.Query()
	name, containers := query.Get("container"), Items(pod, "spec.containers")
	if name == "" && len(containers) == 1 {
		name = Text(containers[0], "name")
	}
	if !slices.ContainsFunc(append(containers, Items(pod, "spec.initContainers")...), func(c *Object) bool { return Text(c, "name") == name }) {
		return fmt.Errorf("container %s is not valid for pod %s", name, r.name)
	}
	s.mu.Lock()
	lines := slices.Clone(s.logs[Container{r.namespace, r.name, name}])
	s.mu.Unlock()

	run := 0
	if len(lines) > 0 {
		run = lines[len(lines)-1].run
	}
	if r.flag("previous") {
		if run--; run < 0 {
			return fmt.Errorf("previous terminated container %q in pod %q not found", name, r.name)
		}
	}
	var since time.Time
	if query.Has("sinceTime") {
		if err := since.UnmarshalText([]byte(query.Get("sinceTime"))); err != nil {
			return err
		}
	}
	// The real parameter has no fractions of a second.
	lines = slices.DeleteFunc(lines, func(l logLine) bool { return l.run != run || l.time.Before(since.Truncate(time.Second)) })
	if count, err := strconv.Atoi(query.Get("tailLines")); err == nil && count >= 0 {
		lines = lines[max(0, len(lines)-count):]
	}
	w.Header().Set("Content-Type", "text/plain")
	for _, line := range lines {
		if r.flag("timestamps") {
			fmt.Fprint(w, line.time.UTC().Format("2006-01-02T15:04:05.000000000Z "))
		}
		fmt.Fprintln(w, line.text)
	}
	return nil
}
