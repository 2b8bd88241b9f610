package diagnose

import (
	"slices"
	"time"

	"github.com/kbtui/kbtui/probes/internal/health"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

// A control plane's restart may take restartLasts, and its clients need aftermath to find it again.
const restartLasts, aftermath = 2 * time.Minute, 45 * time.Second

// doubtPassing makes only possible what may be about to pass: what a restart of a control plane or a load
// balancer shows too while one is under way, all of a node whose logs are still half read, and lines that the next facts may excuse.
func doubtPassing(nodes []*timeline, faults []*fault) {
	restart, balancer := restartUnderWay(nodes), balancerRestarts(nodes)
	for _, f := range faults {
		if !f.sure() || f.foreseen != nil || f.node.History.open(f.key()).Sure {
			continue
		}
		if f.node.HalfRead || f.awaitsVeto() || (restart || balancer) && f.comesWithRestarts() || balancer && f.stage() == rules.Endpoint {
			f.confidence = Possible
			if f.part != nil && f.part.fault == f {
				f.part.confidence = Possible
			}
		}
	}
}

// awaitsVeto reports whether a check could speak against the fault's lines, but for facts that are older than those.
func (f *fault) awaitsVeto() bool {
	return f.confidence == Likely && len(f.sightings) > 0 && f.newerThanFacts() && slices.ContainsFunc(f.rule.Checks, func(c rules.Check) bool { return c.Veto })
}

// restartUnderWay reports whether a part of a control plane is starting or has only just started, and nothing says that it is worse than that.
func restartUnderWay(nodes []*timeline) (restart bool) {
	for _, t := range nodes {
		for _, p := range t.parts {
			switch age := t.Present.Sub(p.Since); {
			case p.Definition.Severity != rules.Critical:
			case p.sure() && p.Trouble != rules.Unhealthy && p.Trouble != rules.Refused:
				return false
			case p.Stage == rules.ControlPlane && !p.sure():
				restart = restart || age < aftermath || age < restartLasts && p.State != health.Healthy
			}
		}
	}
	return restart
}

// balancerRestarts reports whether a load balancer's unit has just stopped or started. It is soon back, or is the cause.
func balancerRestarts(nodes []*timeline) bool {
	return slices.ContainsFunc(nodes, func(t *timeline) bool {
		return slices.ContainsFunc(t.parts, func(p *part) bool {
			return p.Stage == rules.Endpoint && p.Unit != "" && p.State == health.Starting && t.Present.Sub(p.Since) < doubtLasts
		})
	})
}

func (f *fault) comesWithRestarts() bool {
	if rules.StageOrder(f.stage()) < rules.StageOrder(rules.ControlPlane) || f.part != nil && f.part.dying() {
		return false
	}
	decisive := slices.ContainsFunc(f.sightings, func(s sighting) bool { return s.Pattern.Kind == rules.Decisive })
	return !decisive && (f.rule.Symptom || f.confidence == Likely && f.stage() == rules.ControlPlane)
}
