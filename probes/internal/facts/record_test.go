package facts

import (
	"errors"
	"strings"
	"testing"
)

func TestRestoreTellsAbsentFromUnknown(t *testing.T) {
	c, err := Load()
	if err != nil {
		t.Fatal(err)
	}
	set := c.Restore(map[string]Record{
		"node.hostname": {State: recordPresent, Type: "text", Output: "cp1\n"},
		"node.kubeVip":  {State: recordAbsent},
		"node.swaps":    {State: recordUnknown, Reason: "no sudo"},
		"node.cpus":     {State: recordPresent, Type: "text", Output: "2"},
		"node.ca":       {State: recordPresent, Type: "certificate", Certificate: chainRecord{[]byte("garbled")}},
		"node.retired":  {State: recordPresent, Type: "text"},
		"node.cloud":    {State: recordPresent, Type: "text", Output: "worked out, not measured"},
	})
	if len(set) != 5 {
		t.Errorf("restored %v", sortedKeys(set))
	}
	scope := c.Scope(Known{Sets: []Set{set}, NoNode: errors.New("not measured")})
	if ok, err := scope.Bool("node.hostname == 'cp1' && !present(node.kubeVip)"); !ok {
		t.Error(err)
	}
	for id, want := range map[string]string{"node.swaps": "no sudo", "node.cpus": "another form", "node.ca": "cannot make sense"} {
		if _, err := scope.Bool("present(" + id + ")"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", id, err, want)
		}
	}
}
