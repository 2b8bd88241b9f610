package engine

import (
	"testing"

	"github.com/kbtui/kbtui/probes/internal/diagnose"
	"github.com/kbtui/kbtui/probes/internal/source"
)

func TestWhatAScanNeedNotWaitFor(t *testing.T) {
	var (
		log        = source.Awaited{Node: "w1", Source: "logs", Kind: source.Reading}
		connection = source.Awaited{Node: "w1", Source: "facts", Kind: source.Connection}
		api        = source.Awaited{Source: "api", Kind: source.SilentAPI}
	)
	for _, c := range []struct {
		name         string
		awaited      []source.Awaited
		firmness     diagnose.Firmness
		lulled, want bool
	}{
		{"no cause is known", []source.Awaited{api}, diagnose.Undecided, true, false},
		{"a log may hold a deeper cause", []source.Awaited{log, api}, diagnose.Frozen, true, false},
		{"only a dead API is left", []source.Awaited{api}, diagnose.Known, false, true},
		{"a blocked path may lie behind the cause", []source.Awaited{connection, api}, diagnose.Known, true, false},
		{"a frozen process explains the silence", []source.Awaited{connection}, diagnose.Frozen, true, true},
		{"answers are still coming in", []source.Awaited{connection}, diagnose.Frozen, false, false},
		{"a broken control plane explains a silent API", []source.Awaited{connection, api}, diagnose.Local, true, true},
		{"but not silence while the API answers", []source.Awaited{connection}, diagnose.Local, true, false},
	} {
		if got := needless(c.awaited, c.firmness, c.lulled); got != c.want {
			t.Errorf("%s: needless is %t", c.name, got)
		}
	}
}
