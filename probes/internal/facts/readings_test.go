package facts

import (
	"errors"
	"slices"
	"testing"
	"time"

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

func TestOnlyWhatMattersDiffers(t *testing.T) {
	c, err := Load()
	if err != nil {
		t.Fatal(err)
	}
	env, err := c.env()
	if err != nil {
		t.Fatal(err)
	}
	common := func(hostname, id string, value any) (lines []string) {
		set := Set{"node.hostname": Text(hostname), id: {value: env.CELTypeAdapter().NativeToValue(value)}}
		readings := c.Scope(Known{NoNode: errors.New("not measured"), NoCluster: errors.New("no API"), Sets: []Set{set}}).Readings()
		for _, v := range readings[slices.IndexFunc(readings, func(r Reading) bool { return r.ID == id })].Values {
			if v.Common != "" {
				lines = append(lines, v.Common)
			}
		}
		return lines
	}
	type pairs = map[string]string
	type numbers = map[string]int64
	disk := func(free float64) []Disk { return []Disk{{Path: "/", FreePercent: free, FreeInodesPercent: 90}} }
	issued := func(subject, fingerprint string) map[string]Certificate {
		return map[string]Certificate{"x.crt": {Subject: subject, Issuer: "etcd-ca", Fingerprint: fingerprint, NotAfter: time.Unix(int64(fingerprint[0]), 0)}}
	}
	route := func(counters string) []string {
		return []string{"00000000000000000000000000000000 00 fe800000000000000000000000000001 00000400 " + counters + " 00450003 eth0"}
	}
	for _, test := range []struct {
		id                     string
		ours, alike, different any
	}{
		{"cloudID", "azure", "azure", "none"},
		{"clockOffset", 0, -2, 3600},
		{"disks", disk(61), disk(48), disk(2)},
		{"memory", numbers{"MemTotal": 8131412}, numbers{"MemTotal": 8131396}, numbers{"MemTotal": 1631412}},
		{"swaps", []string{"/swap.img file 2097148 0 -2"}, []string{"/swap.img file 2097148 524 -2"}, []string{}},
		{"defaultRoutes", route("00000003 00000000"), route("0000000b 0000001f"), []string{}},
		{"interfaces", []string{"eth0", "azv1f2e"}, []string{"eth0", "eni9c1"}, []string{"ens3"}},
		{"addresses", []Address{}, []Address{{IP: "fe80::1", Prefix: 64, Interface: "cali12ab"}}, []Address{{IP: "192.0.2.1", Prefix: 24, Interface: "eth1"}}},
		{"certificates", issued("peer", "a"), issued("peer", "b"), issued("other", "a")},
		{"certificates", issued("etcd-ca", "a"), issued("etcd-ca", "a"), issued("etcd-ca", "b")},
		{"kubeletFlags", pairs{"hostname-override": "cp1.example.com", "provider-id": "aws:///a/i-1"}, pairs{"hostname-override": "cp2", "provider-id": "aws:///b/i-2"}, pairs{"hostname-override": "cp1.example.com"}},
		{"flannelSubnet", pairs{"FLANNEL_IPV6_SUBNET": "fd00:1::1/64"}, pairs{"FLANNEL_IPV6_SUBNET": "fd00:2::1/64"}, pairs{"FLANNEL_MTU": "1400"}},
		{"cpuManagerState", pairs{"checksum": "1", "policyName": "static"}, pairs{"checksum": "2", "policyName": "static"}, pairs{"policyName": "none"}},
	} {
		id := "node." + test.id
		ours := common("CP1", id, test.ours)
		if theirs := common("cp2.example.com", id, test.alike); !slices.Equal(ours, theirs) {
			t.Errorf("%s: %q differs from %q", id, ours, theirs)
		}
		if slices.Equal(ours, common("cp2.example.com", id, test.different)) {
			t.Errorf("%s: %v is taken for the same as %v", id, test.different, test.ours)
		}
	}
}
