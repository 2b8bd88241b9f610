package fix

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/kbtui/kbtui/probes/internal/wait"
)

// healthPeriods is how many settling periods a control plane has to be healthy again, before the next is touched.
const healthPeriods = 18

// controlPlaneHealth passes on a node where kubeadm has yet to put an API server or etcd.
var controlPlaneHealth = []check{
	{Claim: "its API server answers", Holds: "!node.isControlPlane || node.localAPI.state == 'answers'"},
	{Claim: "its etcd runs", Holds: "!present(node.etcd) || 'etcd' in node.processes"},
}

// Rollout carries out plans one at a time, workers before control planes, and
// stops at the first that fails. It passes on a result for every plan.
func (x Executor) Rollout(ctx context.Context, plans []Plan, progress func(line string), ended func(Result)) {
	var workers, controlPlanes []Plan
	for _, plan := range plans {
		if plan.frozen != nil && plan.frozen.controlPlane {
			controlPlanes = append(controlPlanes, plan)
		} else {
			workers = append(workers, plan)
		}
	}
	ordered := slices.Concat(workers, controlPlanes)
	var stop error
	for i, plan := range ordered {
		if stop == nil && i > len(workers) {
			previous := ordered[i-1].Target
			progress(previous + ": checking the API and etcd before the next control plane")
			if err := x.awaitHealth(ctx, previous); err != nil {
				stop = fmt.Errorf("the control plane %s is not known to be healthy: %w", previous, err)
			}
		}
		if stop != nil {
			now := time.Now()
			ended(Result{Plan: plan, Began: now, Ended: now, Outcome: Refused, Reason: presentable(stop).Error()})
			continue
		}
		result := x.Do(ctx, plan, func(line string) {
			if len(plans) > 1 {
				line = where(plan.Node) + ": " + line
			}
			progress(line)
		})
		ended(result)
		if !slices.Contains([]Outcome{Fixed, Unverified, Noted, Undone}, result.Outcome) {
			stop = fmt.Errorf("the rollout stopped at %s: %s", where(plan.Node), result.Outcome)
		}
	}
}

func (x Executor) awaitHealth(ctx context.Context, node string) error {
	for deadline := time.Now().Add(healthPeriods * x.Settling); ; {
		err := x.health(ctx, node)
		if err == nil || time.Now().After(deadline) || !wait.For(ctx, pollEvery) {
			return err
		}
	}
}

func (x Executor) health(ctx context.Context, node string) error {
	now, err := x.Site.Examine(ctx, node, nil)
	if err != nil {
		return err
	}
	if _, err := holds(now.Facts, controlPlaneHealth); err != nil {
		return err
	}
	if serves, _ := now.Facts.Bool("node.isControlPlane"); !serves {
		return nil
	}
	if now.API == nil {
		return errors.New("the API is not being read, so etcd's health cannot be checked; fix the next node by itself")
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	// Readiness includes a read from etcd, which needs a quorum.
	_, err = now.API.Do(ctx, http.MethodGet, "/readyz", nil)
	return err
}
