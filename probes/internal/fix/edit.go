package fix

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/redact"
	"github.com/kbtui/kbtui/probes/internal/remote"
	"github.com/kbtui/kbtui/probes/internal/rules"
)

// backupRoot is outside /etc/kubernetes/manifests, where the kubelet would run a backup as a second pod.
const backupRoot = "/var/lib/kbtui/backups"

// edit is a file's whole content before and after.
type edit struct {
	path, backup  string
	before, after string
}

func planEdit(ctx context.Context, now Examination, step *rules.Edit) (edit, error) {
	file, err := step.Path.Fill(now.Facts.Text)
	if err != nil {
		return edit{}, err
	}
	if !path.IsAbs(file) {
		return edit{}, fmt.Errorf("%q is not an absolute path", file)
	}
	read, err := now.Runner.Run(ctx, remote.Command("cat", file))
	if err = errors.Join(err, read.Err()); err != nil {
		return edit{}, fmt.Errorf("cannot read %s: %w", file, err)
	}
	e := edit{path: file, before: string(read.Output), backup: path.Join(backupRoot, time.Now().UTC().Format("20060102-150405"), file)}
	// The rule's loader has compiled the expression.
	if e.after = regexp.MustCompile(step.Replace).ReplaceAllString(e.before, step.With); e.after == e.before {
		return edit{}, fmt.Errorf("%s is not laid out as the fix expects; make the change by hand", file)
	}
	return e, nil
}

func (e edit) step() Step {
	var diff strings.Builder
	for line := range strings.Lines(udiff.Unified(e.path, e.path, e.before, e.after)) {
		diff.WriteString(redact.Text(logs.Clean(strings.TrimSuffix(line, "\n"))) + "\n")
	}
	return Step{Summary: "edit " + e.path, Preview: diff.String(), Undo: "on the node, " + remote.Command("cp", "-p", e.backup, e.path)}
}

// editScript replaces the file in one rename. The new one starts as a copy,
// for its mode and owner, under a dot name, which the kubelet ignores.
const editScript = `f=$(readlink -f %[1]s) || exit 2
sum() { sha256sum <"$1" | head -c 64; }
[ "$(sum "$f")" = %[2]x ] || { echo "it has changed since the preview"; exit 2; }
(umask 077; mkdir -p %[3]s) && cp -p "$f" %[4]s || exit 2
new=$(dirname "$f")/.kbtui-new
cp -p "$f" "$new" && printf %%s %[5]s >"$new" && [ "$(sum "$new")" = %[6]x ] && mv -f "$new" "$f" && exit
rm -f "$new"; exit 2`

// apply replaces the file. With an error it says whether the file is known to be untouched.
func (e edit) apply(ctx context.Context, node *remote.Runner) (untouched bool, err error) {
	result, err := node.Run(ctx, fmt.Sprintf(editScript, remote.Quote(e.path), sha256.Sum256([]byte(e.before)),
		remote.Quote(path.Dir(e.backup)), remote.Quote(e.backup), remote.Quote(e.after), sha256.Sum256([]byte(e.after))))
	if err = errors.Join(err, result.Err()); err != nil {
		return result.Status != 0, fmt.Errorf("cannot edit %s: %w", e.path, err)
	}
	return false, nil
}
