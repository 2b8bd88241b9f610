package facts

import (
	"errors"
	"slices"
	"testing"

	"cel.dev/cel-go/common/types"
)

func TestReadings(t *testing.T) {
	c, err := Load()
	if err != nil {
		t.Fatal(err)
	}
	env, err := c.env()
	if err != nil {
		t.Fatal(err)
	}
	of := func(value any) Fact { return Fact{value: env.CELTypeAdapter().NativeToValue(value)} }
	readings := c.Scope(Known{NoNode: errors.New("not measured"), NoCluster: errors.New("no API"), Sets: []Set{{
		"node.hostname":     Text("cp1"),
		"node.uptime":       {value: types.Int(5)},
		"node.ca":           Absent("the CA"),
		"node.addresses":    of([]Address{{IP: "192.0.2.1", Prefix: 24, Interface: "eth0"}}),
		"node.units":        of(map[string]Unit{"kubelet": {State: "failed", Restarts: 4}}),
		"node.kubeletFlags": of(map[string]string{"node-ip": "192.0.2.1", "dns": "192.0.2.10", "x": "https://me:hunter22@cp1/"}),
	}}}).Readings()
	named := func(id string) Reading {
		return readings[slices.IndexFunc(readings, func(r Reading) bool { return r.ID == "node."+id })]
	}
	for id, values := range map[string][]Value{
		"addresses": {{"192.0.2.1/24 on eth0", "<own>/24 on eth0"}},
		"uptime":    {{"5", ""}},
		"units":     {{"kubelet.state: failed", "kubelet.state: failed"}, {"kubelet.restarts: 4", ""}},
		"kubeletFlags": {
			{"node-ip: 192.0.2.1", "node-ip: <own>"}, {"dns: 192.0.2.10", "dns: 192.0.2.10"},
			{"x: https://me:[redacted]@cp1/", "x: https://me:[redacted]@<own>/"},
		},
	} {
		for _, want := range values {
			if !slices.Contains(named(id).Values, want) {
				t.Errorf("%s lacks %q: %q", id, want, named(id).Values)
			}
		}
	}
	if !named("ca").Absent || named("kernel").Unknown != "not measured" {
		t.Errorf("got %+v and %+v", named("ca"), named("kernel"))
	}
}
