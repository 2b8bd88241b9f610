package fix

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/remote"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

// command runs a program.
type command struct {
	Words     []string `json:"words"`
	Undo      []string `json:"undo,omitempty"`
	AfterUndo []string `json:"after_undo,omitempty"`
	UndoIf    string   `json:"undo_if,omitempty"`
	// NoUndo says why there is neither.
	NoUndo  string        `json:"no_undo,omitempty"`
	Secret  bool          `json:"secret,omitempty"`
	Timeout time.Duration `json:"timeout_ns,omitempty"`
}

// onceScript leaves a mark of how a command stands: its shell's process id, then "done" or "failed" and its status.
// The output goes through a loop that outlives the connection, or losing that would kill the command half way.
const onceScript = `mark=%s state=
if [ -e "$mark" ]; then read -r state _ <"$mark"; fi
case $state in
done) echo "it had already run"; exit 0 ;;
[0-9]*) if [ -d "/proc/$state" ]; then echo "it is still running, under process $state"; exit 2; fi ;;
esac
echo $$ >"$mark" || exit 2
{ if %s 2>&1; then echo %s 0 >"$mark"; else echo failed $? >"$mark"; fi; } |
(trap '' PIPE; while IFS= read -r line || [ -n "$line" ]; do printf '%%s\n' "$line" 2>/dev/null; done)
read -r _ status <"$mark"; exit "${status:-2}"`

func (p place) mark(phase string) string {
	return fmt.Sprintf("%s/%s.%d.%s", runDir, p.id, p.index+1, phase)
}

// runOnce runs a command, unless an earlier attempt at the same phase has.
func (p place) runOnce(ctx context.Context, phase string, words []string, secret bool) error {
	if err := rules.CheckCommand(words); err != nil {
		return untouchedError{err}
	}
	line, ending, live := remote.Command(words...), "done", p.say
	if secret {
		// Its output is kept nowhere, so only running it again can show it.
		ending, live = "lost", nil
	}
	result, err := p.Runner.RunLive(ctx, fmt.Sprintf(onceScript, remote.Quote(p.mark(phase)), line, ending), live)
	if err == nil {
		err = result.Err()
	}
	switch output := strings.TrimSpace(string(result.Output)); {
	case !secret || output == "":
	case err == nil:
		p.reveal(output)
	default:
		p.say(output)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", line, err)
	}
	return nil
}

func (c *command) undoing(place) string {
	var parts []string
	if len(c.Undo) > 0 {
		parts = append(parts, "runs "+remote.Command(c.Undo...))
	}
	if len(c.AfterUndo) > 0 {
		parts = append(parts, "runs "+remote.Command(c.AfterUndo...)+" once all else is restored")
	}
	return cmp.Or(strings.Join(parts, ", and "), "none: "+c.NoUndo)
}

func (c *command) state(ctx context.Context, at place) (string, error) {
	out, err := at.script(ctx, `m=%s; [ -e "$m" ] || exit 0; read -r s _ <"$m"
case $s in [0-9]*) if [ -d "/proc/$s" ]; then echo "it is still running, under process $s"; exit 2; fi ;; esac; echo "$s"`, at.mark("run"))
	if err != nil {
		return "", fmt.Errorf("%s: %w", remote.Command(c.Words...), err)
	}
	return strings.TrimSpace(out), nil
}

func (c *command) inspect(ctx context.Context, at place) (bool, error) {
	switch at.progress {
	case "":
		// A missing program is better found before the steps ahead of it have run.
		_, err := at.script(ctx, `command -v %s`, c.Words[0])
		if errors.As(err, &untouchedError{}) {
			err = fmt.Errorf("the node has no %s", c.Words[0])
		}
		return false, err
	case begun:
		state, err := c.state(ctx, at)
		return state == "done", err
	default:
		return true, nil
	}
}

func (c *command) preview(_ context.Context, _ place, undo bool) (string, error) {
	if undo {
		return remote.Command(c.Undo...), nil
	}
	return remote.Command(c.Words...), nil
}

func (c *command) apply(ctx context.Context, at place) error {
	return at.runOnce(ctx, "run", c.Words, c.Secret)
}

func (c *command) revert(ctx context.Context, at place) error {
	if at.progress == begun {
		// The counter to a command that did nothing could take away what someone else has made.
		if state, err := c.state(ctx, at); err != nil || state == "" || state == "failed" {
			return err
		}
	}
	return at.runOnce(ctx, "undo", c.Undo, false)
}
