package diagnose

import (
	"fmt"
	"strings"
	"testing"
)

func TestAPIServersAreNotSteadyWhileOneHasJustLeftTheService(t *testing.T) {
	b := newBench(t, nil)
	server := func(n int, ready string) string {
		return fmt.Sprintf(`{"metadata": {"name": "kube-apiserver-cp%d"}, "status": {"podIP": "192.0.2.%[1]d",
			"conditions": [{"type": "Ready", "status": %q}], "containerStatuses": [%s]}}`, n, ready, readyFor("kube-apiserver", 600))
	}
	for name, c := range map[string]struct {
		listed, secondReady string
		want                bool
	}{
		"all are listed":                {"192.0.2.1 192.0.2.2 192.0.2.3", "True", true},
		"one has left, unreported":      {"192.0.2.1 192.0.2.3", "True", false},
		"its machine has long been off": {"192.0.2.1 192.0.2.3", "False", true},
		"all advertise a balancer":      {"192.0.2.100", "True", true},
		"one advertises another link":   {"192.0.2.1 198.51.100.2 192.0.2.3", "True", true},
		"the slices cannot be read":     {"", "True", true},
	} {
		objects := map[string]string{"cluster.systemPods": server(1, "True") + "," + server(2, c.secondReady) + "," + server(3, "True")}
		if c.listed != "" {
			objects["cluster.apiSlices"] = `{"ports": [{"port": 6443}], "endpoints": [{"addresses": ["` +
				strings.ReplaceAll(c.listed, " ", `"]}, {"addresses": ["`) + `"]}]}`
		}
		if got, err := (liveNode{objects: objects}).scope(t, b).Bool("cluster.apiServersSteady"); got != c.want || err != nil {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, c.want)
		}
	}
}
