package console

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
)

// asked puts a question to a new console, and returns where the answer will come.
func asked(t *testing.T, text string, secret bool) (*prompter, <-chan string) {
	questions, answer := make(Questions), make(chan string, 1)
	p := &prompter{model: sit(t, newFake(), Options{Questions: questions}).model}
	go func() {
		line, _ := questions.Ask(t.Context(), text, secret)
		answer <- line
	}()
	p.Update(p.awaitQuestion())
	return p, answer
}

func (p *prompter) typeKeys(keys ...string) {
	for _, key := range keys {
		p.View()
		p.Update(keyNamed(key))
	}
}

func TestPasswordTakesEveryKeyAndIsNotShown(t *testing.T) {
	p, answer := asked(t, "Password for ops@cp1:", true)
	p.typeKeys("wrong", "ctrl+u", "q", "?", " ", "fx", "backspace")
	p.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("é\n"), Paste: true})
	if view := p.View(); !strings.Contains(view, "Password for ops@cp1: •••••▏") || len(p.stack) != 1 {
		t.Errorf("the screen is:\n%s", view)
	}
	p.typeKeys("enter")
	if got := <-answer; got != "q? fé" || p.View() != p.model.View() {
		t.Errorf("the answer is %q, and the screen:\n%s", got, p.View())
	}
}

func TestEveryFingerprintOfALongListCanBeSeen(t *testing.T) {
	var text string
	for n := range 40 {
		text += fmt.Sprintf("  node%d SHA256:abc\n", n)
	}
	p, answer := asked(t, text+"Trust all 40? (yes/no)", false)
	first := p.View()
	p.typeKeys("pgdown", "pgdown", "yes")
	if last := p.View(); !strings.Contains(first, "node0 ") || strings.Count(first, "\n") >= 24 ||
		!strings.Contains(last, "node39 ") || !strings.Contains(last, "(yes/no) yes") {
		t.Errorf("the screen was:\n%s\nand is:\n%s", first, last)
	}
	if p.typeKeys("esc"); <-answer != "" {
		t.Error("esc did not decline")
	}
}

func TestQuestionEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := make(Questions).Ask(ctx, "Password:", true); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
