package incident

import (
	"cmp"
	"slices"
	"strings"

	core "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kbtui/kbtui/probes/internal/facts"
	"github.com/kbtui/kbtui/probes/internal/logs"
)

// Member is one of the cluster's Node objects.
type Member struct {
	Host
	UID string
	// posting is true while its kubelet reports, whether or not that it is ready.
	ready, posting bool
	object         facts.Document
	versions       facts.Set
}

// Ready reports whether the Node is.
func (m *Member) Ready() bool { return m.ready }

// Posting reports whether there is a Node, and its kubelet is reporting. The machine then runs.
func (m *Member) Posting() bool { return m != nil && m.posting }

// Members is the cluster's Nodes. It never changes.
type Members struct {
	All               []*Member
	ByName            map[string]*Member
	byBoot, byAddress map[string]*Member
}

// newMembers returns nil where the Nodes could not be listed.
func newMembers(nodes facts.Fact, cluster *facts.Scope) *Members {
	objects, listed := nodes.Objects()
	if !listed {
		return nil
	}
	controlPlanes, _ := cluster.List(facts.Query.ControlPlaneRoles) // it reads only the Nodes, which are known
	m := &Members{ByName: map[string]*Member{}, byBoot: map[string]*Member{}, byAddress: map[string]*Member{}}
	for _, object := range objects {
		var node core.Node
		if runtime.DefaultUnstructuredConverter.FromUnstructured(object, &node) != nil {
			continue // the API's own encoder wrote it
		}
		one := &Member{Host: Host{Name: logs.Clean(node.Name), Role: "worker"}, UID: string(node.UID), object: object}
		if slices.Contains(controlPlanes, one.Name) {
			one.Role = "control-plane"
		}
		for _, c := range node.Status.Conditions {
			if c.Type == core.NodeReady {
				one.ready, one.posting = c.Status == core.ConditionTrue, c.Status != core.ConditionUnknown
			}
		}
		// A kubelet that no longer reports may have been replaced by another version.
		if info := node.Status.NodeInfo; one.posting {
			one.versions = facts.Versions(logs.Clean(info.KubeletVersion), logs.Clean(info.ContainerRuntimeVersion))
		}
		m.All, m.ByName[one.Name] = append(m.All, one), one
		index(m.byBoot, node.Status.NodeInfo.BootID, one)
		for _, address := range node.Status.Addresses {
			index(m.byAddress, address.Address, one)
			if address.Type == core.NodeInternalIP {
				one.Address = cmp.Or(one.Address, logs.Clean(address.Address))
			}
		}
	}
	return m
}

// index files a member under a key. A key that two share names neither:
// containers have their host's boot id, and Vagrant gives every machine one address.
func index(by map[string]*Member, key string, one *Member) {
	if other, taken := by[key]; taken && other != one {
		one = nil
	}
	if key != "" {
		by[key] = one
	}
}

// Member returns a machine's Node, or nil.
func (s *State) Member(m *Machine) *Member {
	s.Scope(m)
	return m.member
}

// pair finds a machine's Node. What the machine says of itself comes before what the inventory calls it.
func (s *State) pair(m *Machine) *Member {
	all := s.Members
	if all == nil || m == s.Cluster {
		return nil
	}
	if m.self == nil {
		m.self = s.selfOf(m)
	}
	found := cmp.Or(all.ByName[m.self.nodeName], all.ByName[m.Name], all.byAddress[m.Address], all.byAddress[m.self.hostname])
	if found == nil && m.self.configured {
		found = all.byBoot[m.self.boot]
	}
	return found
}

// self is what a machine says of itself. Whatever is unknown is empty, and finds no Node.
type self struct {
	nodeName, hostname, boot string
	configured               bool
}

func (s *State) selfOf(m *Machine) *self {
	own := s.Catalogue.Scope(facts.Known{Sets: []facts.Set{m.Facts}, NoNode: ErrNotMeasured})
	override, _ := own.Text(facts.Query.HostnameOverride)
	hostname, _ := own.Text(facts.Query.Hostname)
	boot, _ := own.Text(facts.Query.BootID)
	configured, _ := own.Bool(facts.Query.BelongsToCluster)
	return &self{strings.ToLower(cmp.Or(override, hostname)), hostname, boot, configured}
}

func (s *State) nodeName(m *Machine) string { return cmp.Or(s.pair(m), &Member{}).Name }

func (s *State) membership(m *Machine) string {
	switch member := s.Member(m); {
	case member != nil && member.ready:
		return memberReady
	case member != nil:
		return "NotReady"
	case !s.lacksNode(m):
		return ""
	}
	if had, _ := s.Scope(m).Bool(facts.Query.HasJoinedBefore); had || s.collected() {
		return "not in the cluster"
	}
	return "never joined"
}

// pendingNodeClaims returns the NodeClaims that have no node, so that a machine which nobody can reach is still seen.
func (s *State) pendingNodeClaims() []string {
	names, _ := s.Scope(s.Cluster).List(facts.Query.PendingNodeClaims) // without that resource there are none
	return slices.DeleteFunc(names, func(name string) bool { return s.Machine(name) != nil })
}
