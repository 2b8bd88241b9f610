package facts

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/redact"
	"github.com/kbtui/kbtui/probes/internal/remote"
)

// absentStatus is what the prelude's absent exits with.
const absentStatus = 3

// Probe measures a node in one round trip. Slow facts are taken from earlier
// where it has them. A probe that fails gives an unknown fact; the error is
// for a lost connection or the end of ctx, and comes with what did arrive.
func (c *Catalogue) Probe(ctx context.Context, node *remote.Runner, earlier Set) (Set, error) {
	set := Set{}
	maps.Copy(set, earlier)
	var asked []*Definition
	var scripts []string
	for _, d := range c.Definitions {
		if old, had := earlier[d.ID]; d.probed() && (!d.Slow || !had || old.Problem() != nil) {
			asked = append(asked, d)
			scripts = append(scripts, d.script())
		}
	}
	results, err := node.RunAll(ctx, c.prelude, scripts)
	for i, d := range asked {
		if i < len(results) {
			set[d.ID] = c.interpret(d, results[i], node.Unprivileged())
		} else {
			set[d.ID] = Unknown(fmt.Errorf("%s was not read: %w", d.About, err))
		}
	}
	return set, err
}

func (d *Definition) script() string {
	switch {
	case len(d.Files) == 0:
		return d.Script
	case d.Script == "":
		return "first " + strings.Join(d.Files, " ") + `; cat "$f"`
	}
	return "first " + strings.Join(d.Files, " ") + "\n" + d.Script
}

func (c *Catalogue) interpret(d *Definition, result remote.Result, unprivileged error) Fact {
	switch {
	case result.Status == absentStatus && unprivileged != nil:
		// A folder that cannot be entered looks like an empty one.
		return Unknown(fmt.Errorf("%s may be hidden from a user who is not root", d.About))
	case result.Status == absentStatus:
		return Absent(d.About)
	case result.Status != 0:
		return Unknown(fmt.Errorf("cannot read %s: %s", d.About, safe(result.Err().Error())))
	}
	return c.Parse(d.ID, string(result.Output), result.Arrived)
}

// Parse makes a fact of what its script printed at the given time.
func (c *Catalogue) Parse(id, output string, at time.Time) Fact {
	d := c.byID[id]
	if d == nil || kinds[d.Type].parse == nil {
		return Unknown(errors.New("no script gives " + id))
	}
	env, err := c.env()
	if err != nil {
		return Unknown(err)
	}
	kind := kinds[d.Type]
	if !kind.verbatim {
		output = safe(output)
	}
	value, err := kind.parse(reading{text: output, at: at})
	if err != nil {
		return Unknown(fmt.Errorf("cannot make sense of %s: %s", d.About, safe(err.Error())))
	}
	return Fact{value: env.CELTypeAdapter().NativeToValue(value), measured: &measurement{reading{output, at}, value}}
}

// safe strips terminal escapes and secrets from each line.
func safe(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = redact.Text(logs.Clean(line))
	}
	return strings.Join(lines, "\n")
}
