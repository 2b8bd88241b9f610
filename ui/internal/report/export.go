package report

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/kbtui/kbtui/probes"
)

var extensions = map[Format]string{Text: ".txt", JSON: ".json", Markdown: ".md", HTML: ".html"}

// Export writes a report to a new file in dir ("" is the current folder),
// named after now, and returns the file's absolute path. A name that is taken
// gets a number: no file is ever overwritten.
func Export(dir string, now time.Time, f Format, s *probes.Snapshot, m Meta) (string, error) {
	return export("a report", dir, now, extensions[f], func(w io.Writer) error { return Write(w, f, s, m) })
}

// Bundler is a session, as far as saving its evidence goes.
type Bundler interface {
	WriteBundle(ctx context.Context, w io.Writer) error
}

// ExportBundle is Export for all of a session's evidence.
func ExportBundle(ctx context.Context, dir string, now time.Time, session Bundler) (string, error) {
	return export("a bundle", dir, now, ".tar.gz", func(w io.Writer) error { return session.WriteBundle(ctx, w) })
}

// SaveBundle writes a session's evidence to a file that does not exist yet.
func SaveBundle(ctx context.Context, path string, session Bundler) error {
	if err := save(path, func(w io.Writer) error { return session.WriteBundle(ctx, w) }); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// CheckNew says why no new file can be made at path, so that nobody waits for a scan to learn it.
func CheckNew(path string) error {
	if err := save(path, func(io.Writer) error { return nil }); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return os.Remove(path)
}

func export(what, dir string, now time.Time, extension string, write func(io.Writer) error) (string, error) {
	stem, err := filepath.Abs(filepath.Join(dir, "kbtui-incident-"+now.Format("20060102-150405")))
	if err != nil {
		return "", fmt.Errorf("cannot find the folder to write in: %w", err)
	}
	for path, n := stem+extension, 2; ; path, n = fmt.Sprintf("%s-%d%s", stem, n, extension), n+1 {
		switch err := save(path, write); {
		case err == nil:
			return path, nil
		case !errors.Is(err, errTaken):
			return "", fmt.Errorf("cannot write %s in %s: %w", what, filepath.Dir(stem), err)
		}
	}
}

var errTaken = errors.New("it exists already, and kbtui overwrites nothing; choose another name")

// save makes a private file, and leaves none if it fails: half of one would pass for the whole.
func save(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		err = errTaken
	}
	if err != nil {
		return cause(err)
	}
	buffer := bufio.NewWriter(file)
	if err = write(buffer); err == nil {
		err = errors.Join(buffer.Flush(), file.Sync())
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(cause(err), os.Remove(path))
	}
	return nil
}

// cause drops the file's name, which the caller gives better.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
