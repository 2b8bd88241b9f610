package engine

import (
	"bytes"
	"encoding/gob"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/gofrs/flock"
	"github.com/klauspost/compress/s2"

	"github.com/kbtui/kbtui/probes/internal/logs"
	"github.com/kbtui/kbtui/probes/internal/redact"
)

const (
	// spillLimit bounds the compressed lines on disk.
	spillLimit = 1 << 30
	// spillCache bounds the memory of the blocks that have been read back.
	spillCache = 32 << 20

	spillPrefix = "kbtui-spill-"
	// spillLock is held for as long as the folder's process lives. spillClaim is
	// written once it is held, so that a folder is never swept in between.
	spillLock, spillClaim = "lock", "claimed"
)

// extent is where a block is on disk.
type extent struct {
	file         string
	offset, size int
}

// spill is a private temporary folder of log lines, made when it is first needed.
type spill struct {
	// These belong to the goroutine that changes the store.
	limit, size, files int
	dir                string
	lock               *flock.Flock

	mu        sync.Mutex
	cache     map[extent][]logs.Line
	cacheSize int
}

func newSpill() *spill {
	sweepSpills()
	return &spill{limit: spillLimit, cache: map[extent][]logs.Line{}}
}

// sweepSpills removes the folders of processes that were killed. Whatever it cannot remove is left for another start.
func sweepSpills() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), spillPrefix) {
			continue
		}
		dir := filepath.Join(os.TempDir(), entry.Name())
		if _, err := os.Lstat(filepath.Join(dir, spillClaim)); err != nil {
			continue
		}
		lock := flock.New(filepath.Join(dir, spillLock), flock.SetFlag(os.O_RDWR))
		if free, _ := lock.TryLock(); free {
			_ = lock.Close()
			_ = os.RemoveAll(dir)
		}
	}
}

func (s *spill) open() (err error) {
	if s.dir, err = os.MkdirTemp("", spillPrefix); err != nil {
		return err
	}
	s.lock = flock.New(filepath.Join(s.dir, spillLock))
	if err = s.lock.Lock(); err == nil {
		err = os.WriteFile(filepath.Join(s.dir, spillClaim), nil, 0o600)
	}
	if err != nil {
		s.close()
	}
	return err
}

// close removes the folder. Should that fail, the next start sweeps it.
func (s *spill) close() {
	if s.dir != "" {
		_ = s.lock.Close()
		_ = os.RemoveAll(s.dir)
		s.dir = ""
	}
}

// write puts the blocks in a new file, without their secrets.
func (s *spill) write(blocks []block) ([]extent, error) {
	if s.dir == "" {
		if err := s.open(); err != nil {
			return nil, err
		}
	}
	s.files++
	file := filepath.Join(s.dir, strconv.Itoa(s.files))
	var content []byte
	var extents []extent
	var encoded bytes.Buffer
	for _, b := range blocks {
		lines := make([]logs.Line, len(b.lines))
		for i, line := range b.lines {
			lines[i] = withText(line, redact.Text(line.Text))
		}
		encoded.Reset()
		if err := gob.NewEncoder(&encoded).Encode(lines); err != nil {
			return nil, err
		}
		packed := s2.Encode(nil, encoded.Bytes())
		extents, content = append(extents, extent{file, len(content), len(packed)}), append(content, packed...)
	}
	if err := os.WriteFile(file, content, 0o600); err != nil {
		_ = os.Remove(file) // there may be none
		return nil, errors.Unwrap(err)
	}
	s.size += len(content)
	return extents, nil
}

// withText gives a line its redacted text. Where the header has changed, all of it counts as the message.
func withText(line logs.Line, text string) logs.Line {
	if !strings.HasPrefix(text, line.Text[:line.Body]) {
		line.Body = 0
	}
	line.Text = text
	return line
}

// discard gives up a block's room. Its file goes with its first block.
func (s *spill) discard(at extent) {
	if s.size -= at.size; at.offset == 0 {
		_ = os.Remove(at.file) // close removes what is left
	}
}

// read returns a block's lines, or nil if they have been discarded or damaged.
func (s *spill) read(at extent) []logs.Line {
	s.mu.Lock()
	lines := s.cache[at]
	s.mu.Unlock()
	if lines != nil {
		return lines
	}
	lines, err := at.load()
	if err != nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cacheSize > spillCache {
		s.cache, s.cacheSize = map[extent][]logs.Line{}, 0
	}
	s.cache[at] = lines
	for _, line := range lines {
		s.cacheSize += sizeOf(line)
	}
	return lines
}

func (at extent) load() (lines []logs.Line, err error) {
	file, err := os.Open(at.file)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	packed := make([]byte, at.size)
	if _, err := file.ReadAt(packed, int64(at.offset)); err != nil {
		return nil, err
	}
	encoded, err := s2.Decode(nil, packed)
	if err != nil {
		return nil, err
	}
	err = gob.NewDecoder(bytes.NewReader(encoded)).Decode(&lines)
	return lines, err
}
