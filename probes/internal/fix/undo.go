package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kbtui/kbtui/probes/internal/remote"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

func (r *run) previewUndo(ctx context.Context) (steps []Step, err error) {
	for i, s := range slices.Backward(r.Steps) {
		if !s.inForce() {
			continue
		}
		at, change := r.place(i), s.change()
		// A command that is still running would write over what is restored, even if it has no undo of its own.
		if s.Command != nil || s.Effect != rules.Irreversible {
			if _, err := change.inspect(ctx, at); err != nil {
				return nil, err
			}
		}
		switch {
		case s.Effect == rules.Irreversible:
			steps = append(steps, Step{Summary: "cannot be taken back: " + s.Summary, Effect: rules.Reversible})
		case r.hasUndo(s):
			preview, err := change.preview(ctx, at, true)
			if err != nil {
				return nil, err
			}
			steps = append(steps, Step{Summary: "take back: " + s.Summary, Preview: preview, Effect: s.Effect, Disruptive: s.Disruptive})
		}
	}
	for _, s := range r.Steps {
		if (s.inForce() || s.Progress == restored) && r.hasAfterUndo(s) {
			line := remote.Command(s.Command.AfterUndo...)
			steps = append(steps, Step{Summary: "run " + line, Preview: line, Effect: s.Effect, Disruptive: s.Disruptive})
		}
	}
	return steps, nil
}

// wantsUndo asks a command's condition. Only a sure no leaves its undo out.
func (r *run) wantsUndo(s *step) bool {
	if s.Command.UndoIf == "" {
		return true
	}
	wanted, err := r.now.Facts.About(r.Subject).Bool(s.Command.UndoIf)
	return wanted || err != nil
}

func (r *run) hasUndo(s *step) bool {
	return s.Effect != rules.Irreversible && (s.Command == nil || len(s.Command.Undo) > 0 && r.wantsUndo(s))
}

func (r *run) hasAfterUndo(s *step) bool {
	return s.Command != nil && len(s.Command.AfterUndo) > 0 && r.wantsUndo(s)
}

// recheckUndo refuses an undo that has grown since its preview, as it does when a command's condition is answered otherwise.
func (r *run) recheckUndo(ctx context.Context, previewed []Step) error {
	ctx, cancel := context.WithTimeout(ctx, stepLimit)
	defer cancel()
	steps, err := r.previewUndo(ctx)
	for _, s := range steps {
		if !slices.ContainsFunc(previewed, func(seen Step) bool { return seen.Summary == s.Summary }) {
			return fmt.Errorf("the undo now has a step that its preview did not (%s); preview it again", s.Summary)
		}
	}
	return err
}

func (r *run) undo(ctx context.Context, previewed []Step) (Outcome, error) {
	if err := r.recheckUndo(ctx, previewed); err != nil {
		return Refused, err
	}
	r.State = Undoing
	for i, s := range slices.Backward(r.Steps) {
		if !s.inForce() {
			continue
		}
		if r.hasUndo(s) {
			if err := r.attempt(ctx, s, "take back: "+s.Summary, func(ctx context.Context) error { return s.change().revert(ctx, r.place(i)) }); err != nil {
				return r.halt(err)
			}
		}
		s.Progress = restored
	}
	var lasting []string
	for i, s := range r.Steps {
		if s.Progress != restored {
			continue
		}
		if r.hasAfterUndo(s) {
			words := s.Command.AfterUndo
			work := func(ctx context.Context) error { return r.place(i).runOnce(ctx, "after-undo", words, false) }
			if err := r.attempt(ctx, s, "run "+remote.Command(words...), work); err != nil {
				return r.halt(err)
			}
		}
		if s.Progress = reverted; s.Effect == rules.Irreversible {
			lasting = append(lasting, s.Summary)
		}
	}
	r.State, r.Outcome = Reverted, Undone
	err := r.Journal.write(r.entry)
	if len(lasting) > 0 {
		err = errors.Join(errors.New("all is as it was, but for what cannot be taken back: "+strings.Join(lasting, "; ")), err)
	}
	return Undone, err
}
