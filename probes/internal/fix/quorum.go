package fix

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// answer says whether the cluster can do without a control plane for a while. A greater value is worse.
type answer int

const (
	canSpare answer = iota
	cannotTell
	cannotSpare
)

type verdict struct {
	answer answer
	reason string
}

// judge decides whether the others can carry the cluster without target. Only what
// was measured counts towards canSpare, and only what was measured towards cannotSpare.
func judge(target controlPlane, others []controlPlane) verdict {
	if !target.votes() && !target.mayServe() {
		return verdict{canSpare, strings.Join(append([]string{target.name + " already contributes nothing to the cluster"}, problems(target)...), "; ")}
	}
	tally := countEtcd(target, others)
	otherAPI := func(h health) bool {
		return slices.ContainsFunc(others, func(m controlPlane) bool { return m.API == h })
	}
	if target.Etcd == up && tally.members == 1 && !otherAPI(up) {
		return verdict{canSpare, target.name + " is the only control plane, so the API will be away while it restarts"}
	}
	etcd, api := judgeEtcd(target, others, tally), judgeAPI(target, others, tally)
	if etcd.answer == cannotSpare && !target.mayServe() && otherAPI(down) && !otherAPI(up) {
		return verdict{cannotTell, "no API server is seen to be ready, so the cluster may be down already; if it is not, " + etcd.reason}
	}
	v := verdict{answer: max(etcd.answer, api.answer)}
	var reasons []string
	for _, part := range []verdict{etcd, api} {
		if part.reason != "" && (part.answer == cannotSpare || v.answer != cannotSpare) {
			reasons = append(reasons, part.reason)
		}
	}
	v.reason = strings.Join(reasons, "; ")
	return v
}

func quorum(members int) int { return members/2 + 1 }

func (m controlPlane) mayServe() bool { return m.API == up || m.API == unseen }

// votes reports whether a quorum may rest on the node's etcd member. In an election it has peers enough, and no leader.
func (m controlPlane) votes() bool {
	if m.etcd == nil {
		return m.Etcd == unseen
	}
	connected := 1
	for _, active := range m.etcd.peers {
		if active {
			connected++
		}
	}
	return !m.etcd.learner && (m.etcd.hasLeader || connected > 1 && connected >= quorum(len(m.etcd.peers)+1))
}

func problems(m controlPlane) []string {
	return slices.DeleteFunc(slices.Compact([]string{m.etcdProblem, m.apiProblem}), func(s string) bool { return s == "" })
}

// etcdTally counts voting members, the target's among them.
type etcdTally struct {
	// members is the most that there can be, and doubtful is how many of those may be learners or have been removed.
	members, doubtful int
	// healthy counts the members that reported being healthy, and alive those that may be.
	healthy, alive int
	// silent lists the ids of members that nobody is connected to.
	silent []string
	// stopped counts the nodes whose member is not running.
	stopped int
	// unknownMembers is true if members are connected that are on no known node.
	unknownMembers bool
}

func countEtcd(target controlPlane, others []controlPlane) (t etcdTally) {
	connected := map[string]bool{}
	var answered []*etcdStatus
	unanswered := 0
	for _, m := range append([]controlPlane{target}, others...) {
		switch {
		case m.etcd == nil && m.Etcd != "":
			if unanswered++; m.Etcd == down {
				t.stopped++
			}
		case m.etcd != nil && (target.etcd == nil || target.etcd.inClusterWith(m.etcd)):
			answered = append(answered, m.etcd)
			for id, active := range m.etcd.peers {
				connected[id] = connected[id] || active
			}
		}
	}
	if len(answered) == 0 {
		return etcdTally{members: unanswered, alive: unanswered - t.stopped, stopped: t.stopped}
	}
	voting := 0
	for _, status := range answered {
		if delete(connected, status.id); status.learner {
			continue
		}
		t.members++
		if voting++; status.healthy {
			t.healthy++
		}
		if status.healthy || !status.hasLeader { // as in an election
			t.alive++
		}
	}
	for _, id := range slices.Sorted(maps.Keys(connected)) {
		if t.members++; connected[id] {
			t.alive, voting, unanswered = t.alive+1, voting+1, unanswered-1
		} else {
			t.silent = append(t.silent, id)
		}
	}
	t.unknownMembers = unanswered < t.stopped
	// A silent id is a member for sure if a control plane is unaccounted for, and cannot be one if there would then be no leader.
	t.doubtful = max(0, len(t.silent)-max(0, unanswered))
	if excess := t.members - (2*voting - 1); t.healthy > 0 && excess > 0 {
		t.members, t.doubtful = t.members-excess, max(0, t.doubtful-excess)
	}
	return t
}

// inClusterWith keeps out the members of another cluster in the same inventory.
func (s *etcdStatus) inClusterWith(other *etcdStatus) bool {
	_, isPeer := s.peers[other.id]
	return isPeer || s.id == other.id
}

func judgeEtcd(target controlPlane, others []controlPlane, t etcdTally) verdict {
	var notUp []string
	for _, m := range append([]controlPlane{target}, others...) {
		if m.etcdProblem != "" {
			notUp = append(notUp, m.etcdProblem)
		}
	}
	for _, id := range t.silent {
		notUp = append(notUp, "the member "+id+" is not connected")
	}
	details := strings.Join(notUp, ", ")
	if !target.votes() {
		if t.healthy == 0 {
			return verdict{cannotTell, strings.TrimSuffix("no etcd member is seen to be healthy, so give kbtui etcd's hosts too: "+details, ": ")}
		}
		return verdict{canSpare, "etcd has a quorum without " + target.name}
	}
	healthy, alive, fewest := t.healthy, t.alive, t.members-t.doubtful
	switch {
	case target.Etcd == up:
		healthy, alive = healthy-1, alive-1
	case target.Etcd == unseen && len(t.silent) > t.stopped: // it may be the silent one
	case target.Etcd == unseen, !target.etcd.hasLeader:
		alive--
	}
	switch {
	case target.Etcd != unseen && healthy >= quorum(t.members) && largestGroup(others) < quorum(t.members):
		return verdict{cannotSpare, "without " + target.name + " etcd could elect no leader, as too few of the other members are connected to each other"}
	case target.Etcd != unseen && healthy >= quorum(t.members):
		return verdict{canSpare, fmt.Sprintf("without %s, %d of etcd's %d members are healthy, and a quorum is %d", target.name, healthy, t.members, quorum(t.members))}
	// Where no member answers, others may be missing from the count, so it takes one that is down to refuse.
	case alive < quorum(fewest) && t.alive >= quorum(fewest) && fewest > 1 && (t.healthy > 0 || t.stopped > 0):
		return verdict{cannotSpare, strings.TrimSuffix(
			fmt.Sprintf("without %s there would be %d of etcd's %d members, and a quorum is %d: %s", target.name, alive, t.members, quorum(t.members), details), ": ")}
	}
	return verdict{cannotTell, strings.TrimSuffix("too little of etcd is seen to count its quorum: "+details, ": ")}
}

// largestGroup is the most votes that one of these members could get: its own, and those of the healthy ones connected to it.
func largestGroup(members []controlPlane) (most int) {
	voters := slices.DeleteFunc(slices.Clone(members), func(m controlPlane) bool { return m.etcd == nil || m.etcd.learner || !m.etcd.healthy })
	for _, candidate := range voters {
		votes := 1
		for _, voter := range voters {
			if candidate.etcd.peers[voter.etcd.id] && voter.etcd.peers[candidate.etcd.id] {
				votes++
			}
		}
		most = max(most, votes)
	}
	return most
}

func judgeAPI(target controlPlane, others []controlPlane, t etcdTally) verdict {
	if !target.mayServe() {
		return verdict{}
	}
	var ready, notUp []string
	sure := target.API == up && !t.unknownMembers
	for _, m := range others {
		if m.API == up {
			ready = append(ready, m.name)
		} else if m.API != "" {
			notUp, sure = append(notUp, m.apiProblem), sure && m.API == down
		}
	}
	switch {
	// One whose etcd member is down hangs and refuses by turns, which must not hold up that member's repair.
	case len(ready) > 0 && (target.API == up || target.Etcd == down):
		return verdict{canSpare, "the API server is ready on " + strings.Join(ready, ", ")}
	case len(ready) > 0:
		return verdict{cannotTell, target.apiProblem}
	case len(notUp) == 0 && t.unknownMembers:
		return verdict{cannotTell, "the other control planes are not in the inventory"}
	case len(notUp) == 0:
		return verdict{cannotTell, "no other control plane is known; if " + target.name + " is the only one, the API will be away while it restarts"}
	case sure && target.apiWasDown:
		return verdict{canSpare, "the only API server that is ready was down before this fix, and will be away while it restarts"}
	case sure:
		return verdict{cannotSpare, "no other API server is ready: " + strings.Join(notUp, ", ")}
	}
	return verdict{cannotTell, "no other API server is seen to be ready: " + strings.Join(notUp, ", ")}
}
