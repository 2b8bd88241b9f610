package report

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/kbtui/kbtui/probes"
)

// Export writes the Markdown report to a new file in dir ("" is the current
// folder), named after now, and returns the file's absolute path. A name that
// is taken gets a number: no file is ever overwritten.
func Export(dir string, now time.Time, s *probes.Snapshot, m Meta) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", fmt.Errorf("cannot find the folder for the report: %w", err)
	}
	file, err := create(filepath.Join(dir, "kbtui-incident-"+now.Format("20060102-150405")))
	if err != nil {
		return "", fmt.Errorf("cannot write a report in %s: %w", dir, cause(err))
	}
	if err := errors.Join(Write(file, Markdown, s, m), file.Close()); err != nil {
		// Half a report would pass for a whole one.
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

func create(stem string) (*os.File, error) {
	path := stem + ".md"
	for n := 2; ; n++ {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600) //nolint:gosec // The operator chose the folder.
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		path = fmt.Sprintf("%s-%d.md", stem, n)
	}
}

// cause drops the name of a file that never came to exist.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
