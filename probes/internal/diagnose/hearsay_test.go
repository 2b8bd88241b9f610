package diagnose

import "testing"

func TestAClientOfEtcdIsNotBlamedBesideItsMember(t *testing.T) {
	const told = `kubelet[700]: E0603 09:00:00.000000 700 controller.go:195] "Failed to update lease" err="etcdserver: `
	rules := newBench(t, nil)
	for _, c := range []struct {
		member       []string
		client, want string
	}{
		{[]string{"alarm:NOSPACE"}, "mvcc: database space exceeded", "etcd-no-space active likely cp1"},
		{[]string{"found data inconsistency with peers"}, "corrupt cluster", "etcd-data-corrupt active likely cp1"},
		{[]string{"RAFT NO LEADER", "RAFT NO LEADER"}, "no leader", "etcd-quorum-lost active likely cp1"},
		{nil, "mvcc: database space exceeded", "etcd-no-space active likely w1"},
		{[]string{"RAFT NO LEADER"}, "no leader", "etcd-quorum-lost active likely w1"},
		{[]string{"alarm:NOSPACE", "alarm disarmed"}, "mvcc: database space exceeded", "etcd-no-space active likely w1; etcd-no-space resolved likely cp1"},
	} {
		b := rules.fresh()
		for i, line := range c.member {
			b.log("cp1", "journal", at(50*i, "etcd[600]: "+line))
		}
		b.log("w1", "journal", at(10, told+c.client+`"`), at(60, told+c.client+`"`))
		if got := b.summary(); got != c.want {
			t.Errorf("with %q on the member: got %q, want %q", c.member, got, c.want)
		}
	}
}

func TestAMemberThatIsFoundByItsFactsIsBlamedForRelayedLines(t *testing.T) {
	b := newBench(t, map[string]string{"full": "match: [{decisive: 'the store is full', relayed: true}]\nwhen: node.hostname == 'cp1'\n" +
		"checks: [{claim: it is full, holds: 'true'}]"})
	for _, name := range []string{"cp1", "w1"} {
		b.log(name, "journal", at(0, "agent[1]: the store is full")).measure(name, map[string]string{"node.hostname": name})
	}
	d := b.diagnose()
	if got := b.summary(); got != "full active confirmed cp1" {
		t.Errorf("got %q", got)
	}
	for _, step := range d.Standings["w1"].Steps {
		if step.Progress == Failed {
			t.Errorf("the client has failed at the stage %s", step.Stage)
		}
	}
}
