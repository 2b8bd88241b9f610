package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kbtui/kbtui/probes"
)

func TestMistypedIDIsNeverTakenForAHost(t *testing.T) {
	records := []probes.Record{{ID: "a1", Node: "cp1", Target: "cp1", Machine: "m"}}
	for args, want := range map[string]string{
		"": "[] []", "a1": "[a1] []", "a2": "[a2] []", "a2 cp1": "[a2] [cp1]", "cp1 cp2": "[] [cp1 cp2]", "ops@cp1": "[] [ops@cp1]",
	} {
		if got := fmt.Sprint(splitID(strings.Fields(args), records)); got != want {
			t.Errorf("%q: got %s, want %s", args, got, want)
		}
	}
}
