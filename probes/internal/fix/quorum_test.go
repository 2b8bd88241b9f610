package fix

import (
	"fmt"
	"strings"
	"testing"
)

// cluster makes a control plane of each word, the target first. A word is how its member stands, then how kbtui sees it.
//
//	u up   d down   l a learner   r removed, but still in its peers' metrics
//	s seen   m without a metrics listener   o outside the inventory, and listed by the API   x not known of at all
func cluster(words string) (all []controlPlane) {
	members := strings.Fields(words)
	voters, running := 0, 0
	for _, m := range members {
		if m[0] == 'u' || m[0] == 'd' {
			voters++
		}
		if m[0] == 'u' {
			running++
		}
	}
	led := running >= quorum(voters)
	for i, m := range members {
		c := controlPlane{name: fmt.Sprint("cp", i+1), memberHealth: memberHealth{down, down}, apiProblem: "down"}
		if led && m[0] == 'u' {
			c.API = up
		}
		switch {
		case m[1] == 'x':
			continue
		case m[1] == 'o':
			c = hidden(c.name, "it is not in the inventory")
		case m[0] == 'd':
		case m[1] == 'm':
			c.Etcd = unseen
		default:
			c.Etcd, c.etcd = c.API, &etcdStatus{id: fmt.Sprint(i), hasLeader: led, healthy: c.API == up, learner: m[0] == 'l', peers: map[string]bool{}}
			for j, peer := range members {
				if j != i {
					c.etcd.peers[fmt.Sprint(j)] = peer[0] == 'u' || peer[0] == 'l'
				}
			}
		}
		all = append(all, c)
	}
	return all
}

func TestQuorumArithmetic(t *testing.T) {
	for want, clusters := range map[answer][]string{
		canSpare: {
			"us", "us us us", "us us us us ds", "us us us us uo", "ds us us", "us ds ds", "ds ds ds", "ds um um", "us ls", "us us us ls", "us rx",
		},
		cannotTell: {
			"um", "um um um", "um us us", "us um us", "us uo uo", "us ux ux", "us us us rx", "um ds ds", "us us us dx dx",
		},
		cannotSpare: {
			"us us", "us us ds", "us us do", "us ux dx", "us us us ds", "us us us ds ds", "us us ls", "um us ds", "um um ds", "us um ds",
		},
	} {
		for _, words := range clusters {
			all := cluster(words)
			if got := judge(all[0], all[1:]); got.answer != want {
				t.Errorf("%s: got %d (%s), want %d", words, got.answer, got.reason, want)
			}
		}
	}
}

// Whatever kbtui can see of up to five members, it never spares one that the quorum rests on, nor refuses one that it does not.
func TestQuorumIsNeverMisjudged(t *testing.T) {
	var try func(words string)
	try = func(words string) {
		all, members, running := cluster(words), len(strings.Fields(words)), strings.Count(words, "u")
		needed := words[0] == 'u' && running == quorum(members) && members > 1
		// With no word of a member from anywhere, a smaller cluster is refused in its place.
		partial := strings.Contains(words, "x") && !strings.Contains(words, "us")
		if got := judge(all[0], all[1:]); got.answer == canSpare && needed || got.answer == cannotSpare && !needed && !partial {
			t.Errorf("%s: got %d: %s", words, got.answer, got.reason)
		}
		if members < 5 {
			for _, next := range []string{"us", "um", "uo", "ux", "ds", "do", "dx"} {
				try(words + " " + next)
			}
		}
	}
	for _, target := range []string{"us", "um", "ds"} {
		try(target)
	}
}

// Each is healthy through the first, which leads.
func TestMembersThatRemainMustReachEachOther(t *testing.T) {
	for words, want := range map[string]answer{"us us us": cannotSpare, "us us us us us": canSpare} {
		all := cluster(words)
		all[1].etcd.peers["2"], all[2].etcd.peers["1"] = false, false
		if got := judge(all[0], all[1:]); got.answer != want {
			t.Errorf("%s: got %+v, want %d", words, got, want)
		}
	}
}

func TestClusterWithNoAPIServerIsNotBarred(t *testing.T) {
	all := cluster("us us ds")
	all[0].API, all[1].API = down, down
	if got := judge(all[0], all[1:]); got.answer != cannotTell || !strings.Contains(got.reason, "a quorum is 2") {
		t.Errorf("got %+v", got)
	}
}

func TestAnAPIServerThatHangsForLackOfItsMemberCanBeSpared(t *testing.T) {
	for words, want := range map[string]answer{"ds us us": canSpare, "us us us": cannotTell, "ds ds us": cannotTell} {
		all := cluster(words)
		all[0].API = unseen
		if got := judge(all[0], all[1:]); got.answer != want {
			t.Errorf("%s: got %+v, want %d", words, got, want)
		}
	}
}

func TestExternalEtcdMustBeSeen(t *testing.T) {
	server := controlPlane{name: "api", memberHealth: memberHealth{API: up}}
	if got := judge(server, []controlPlane{server}); got.answer != cannotTell {
		t.Errorf("without etcd's hosts: %+v", got)
	}
	if got := judge(server, append(cluster("us us ds"), server)); got.answer != canSpare {
		t.Errorf("with them: %+v", got)
	}
}
