package probes

import "testing"

func TestBuiltInRulesPassTheirOwnTests(t *testing.T) {
	rules, err := Rules()
	if err != nil || len(rules) == 0 {
		t.Fatalf("%d rules: %v", len(rules), err)
	}
	for _, rule := range rules {
		if err := rule.Test(); err != nil {
			t.Error(err)
		}
	}
}
