package incident

import (
	"cmp"

	"github.com/kbtui/kbtui/probes/internal/etcd"
	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/network"
)

// compared is a machine as it is set beside the others.
type compared struct {
	etcd    etcd.Machine
	network network.Machine
}

// compare works out again what only the machines together show, if anything has changed since the last time.
func (s *State) compare() {
	if !s.stale {
		return
	}
	s.stale = false
	for _, m := range s.Machines {
		if m.compared == nil {
			own := s.Catalogue.Scope(facts.Known{Sets: []facts.Set{{facts.NodeRole: facts.Text(m.Role)}, m.Facts}, NoNode: cmp.Or(m.Missing, ErrNotMeasured), NoCluster: ErrNoAPI})
			m.compared = &compared{s.etcdMachine(m, own), s.networkMachine(m, own)}
		}
	}
	s.compareEtcd()
	s.judgeNetwork()
}

// changed drops what was worked out from a machine's facts.
func (s *State) changed(m *Machine) { m.scope, m.compared, m.self, s.stale = nil, nil, nil, true }
