package diagnose

import (
	"net"
	"slices"

	"github.com/kbtui/kbtui/probes/internal/rules"
)

// link joins each active fault to those that it causes. A resolved one hides nothing.
func link(set *rules.Set, faults []*fault) {
	l := linker{set: set, active: map[*rules.Rule][]*fault{}, endpoints: map[*fault][]string{}}
	for _, f := range faults {
		if f.status == Active {
			l.active[f.rule] = append(l.active[f.rule], f)
			l.endpoints[f] = f.endpoints()
		}
	}
	for _, cause := range faults {
		if cause.status == Active {
			l.follow(cause, cause.rule, rules.WholeCluster, map[rules.Link]bool{})
		}
	}
}

type linker struct {
	set       *rules.Set
	active    map[*rules.Rule][]*fault
	endpoints map[*fault][]string
}

// follow links a cause to what a rule explains, and on down the chain: a
// middle link may have left no line. A chain reaches as far as its narrowest link.
func (l linker) follow(cause *fault, rule *rules.Rule, limit rules.Scope, seen map[rules.Link]bool) {
	for _, next := range rule.Explains {
		if limit == rules.SameNode || next.Scope == rules.WholeCluster {
			next.Scope = limit
		}
		if seen[next] {
			continue
		}
		seen[next] = true
		target := l.set.Rule(next.Rule)
		for _, effect := range l.active[target] {
			if l.reaches(cause, effect, next.Scope) && credible(cause, effect) && !slices.Contains(cause.effects, effect) {
				cause.effects = append(cause.effects, effect)
				effect.causes = append(effect.causes, cause)
			}
		}
		l.follow(cause, target, next.Scope, seen)
	}
}

// credible keeps a mere possibility from hiding a fault that is known.
func credible(cause, effect *fault) bool { return cause.sure() || !effect.sure() }

func (l linker) reaches(cause, effect *fault, scope rules.Scope) bool {
	switch scope {
	case rules.WholeCluster:
		return true
	case rules.SameNode:
		// A fault seen only from the cluster may be about any node.
		return cause.node == effect.node || effect.node.Name == ""
	}
	// One incident has one cluster, so a fault that names no endpoint is taken to use the common one.
	ours, theirs := l.endpoints[cause], l.endpoints[effect]
	return len(ours) == 0 || len(theirs) == 0 || slices.ContainsFunc(ours, func(e string) bool { return slices.Contains(theirs, e) })
}

// endpoints lists the API addresses that the fault is about: those that its lines name, else the node's own.
func (f *fault) endpoints() []string {
	var endpoints []string
	for _, s := range f.sightings {
		if endpoint := s.Subject["endpoint"]; endpoint != "" {
			endpoints = append(endpoints, withPort(endpoint))
		}
	}
	if f.node.Live && (len(endpoints) == 0 || f.confidence == Confirmed) {
		configured, _ := f.node.Facts.List("node.endpointAddress") // unknown adds nothing
		endpoints = append(endpoints, configured...)
	}
	return endpoints
}

// withPort adds the port that a URL may leave out.
func withPort(endpoint string) string {
	if _, _, err := net.SplitHostPort(endpoint); err != nil {
		return endpoint + ":443"
	}
	return endpoint
}
