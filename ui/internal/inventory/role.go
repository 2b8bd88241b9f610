package inventory

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Role is what a host's groups say it is for. It is empty when they do not say.
type Role string

// The roles, strongest first: a host in several kinds of group takes the first.
const (
	ControlPlane Role = "control-plane"
	Etcd         Role = "etcd"
	Worker       Role = "worker"
)

// qualifier matches the words that may surround a role in a group's name. The
// list is closed, so that db_master and jenkins_agents give no role.
const qualifier = `(?:kubernetes|kube(?:adm)?|microk8s|k[038]s|rke|openshift|okd|ocp|cluster|` +
	`prod(?:uction)?|staging|dev|test|lab|new|first|init(?:ial)?|primary|secondary|additional|other|extra|gpu|` +
	`main|ha|arm|amd|rancher|aws|ec|hcloud|vms?|instances?|machines?|` +
	`nodes?|hosts?|servers?|group|pool|\d)*`

var separators = strings.NewReplacer("_", "", "-", "", ".", "")

func normal(name string) string { return separators.Replace(strings.ToLower(name)) }

// groupsNamed returns a test for the names of one kind of group. It compiles its
// pattern on first use: together they would add milliseconds to every start.
func groupsNamed(core string) func(name string) bool {
	pattern := sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^` + qualifier + `(?:` + core + `)s?` + qualifier + `$`)
	})
	return func(name string) bool { return pattern().MatchString(normal(name)) }
}

var (
	namesWorkers = groupsNamed(`worker|agent|minion|slave|compute|infra`)
	// rankedRoles is ordered so that the vague names, which often cover every
	// machine, count only for hosts that no precise name covers.
	rankedRoles = []struct {
		names func(group string) bool
		role  Role
	}{
		{groupsNamed(`master|controlplane|control|controller|ctrl|cp|(?:k3s|rke2?)server`), ControlPlane},
		{groupsNamed(`etcd`), Etcd},
		{namesWorkers, Worker},
		{groupsNamed(`server`), ControlPlane},
		{groupsNamed(`node`), Worker},
	}
)

// groupRanks holds, for each group that gives a role, its index in rankedRoles.
type groupRanks map[string]int

func rolesOf(groups []string) groupRanks {
	hasWorkers := slices.ContainsFunc(groups, namesWorkers)
	ranks := groupRanks{}
	for _, name := range groups {
		for rank, candidate := range rankedRoles {
			if !candidate.names(name) {
				continue
			}
			// With no agents to set them apart from, "servers" are just machines.
			if rank != serverRank || hasWorkers || normal(name) == "server" {
				ranks[name] = rank
			}
			break
		}
	}
	return ranks
}

// serverRank is the index in rankedRoles of k3s's and RKE2's word for the control plane.
const serverRank = 3

func (ranks groupRanks) of(groups []string) Role {
	best := len(rankedRoles)
	for _, name := range groups {
		if rank, ok := ranks[name]; ok {
			best = min(best, rank)
		}
	}
	if best == len(rankedRoles) {
		return ""
	}
	return rankedRoles[best].role
}
