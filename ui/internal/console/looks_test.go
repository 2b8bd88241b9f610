package console

import (
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/kbtui/kbtui/probes"
)

func texts(rows []row) (all []string) {
	for _, r := range rows {
		all = append(all, r.String())
	}
	return all
}

func TestTheHeaderKeepsTheCauseOfADeadAPI(t *testing.T) {
	o := sit(t, newFake(), Options{})
	o.change(func(s *probes.Snapshot) {
		s.API.Via, s.API.Reason = "cp1", "dial tcp 192.0.2.50:6443: connect: no route to host"
	})
	o.sees("down, read via cp1 (no route to host)")
}

func TestTheTwoValuesOfAFieldStandTogether(t *testing.T) {
	got := texts(changes([]string{"state: up", "sub: running"}, []string{"new", "state: down", "sub: dead"}, 80))
	if want := []string{"  - state: up", "  + state: down", "  - sub: running", "  + sub: dead", "  + new"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTheFooterOffersNoShellThatWouldBeRefused(t *testing.T) {
	for offered, options := range map[bool]Options{true: {}, false: {ReadOnly: true}} {
		o := sit(t, newFake(), options)
		if o.hit("g"); strings.Contains(o.screen(), "s shell") != offered {
			t.Errorf("with %+v:\n%s", options, o.View())
		}
	}
}

func TestEscAndAKeyThatArriveTogetherAreTwo(t *testing.T) {
	o := sit(t, newFake(), Options{})
	o.hit("i")
	o.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("g"), Alt: true})
	o.sees("▸ cp1")
}
