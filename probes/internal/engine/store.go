package engine

import (
	"cmp"
	"slices"
	"sync"

	"github.com/kbtui/kbtui/probes/internal/logs"
)

const (
	// storeBudget bounds the memory that held lines take.
	storeBudget = 192 << 20
	// lineOverhead is the size of a logs.Line, and room for a slice's spare capacity.
	lineOverhead = 96
	// blockLines is how many lines are read back from disk to show one.
	blockLines = 256
	// spillBlocks is the most blocks in one file. Writing them holds up the engine for some tens of milliseconds.
	spillBlocks = 32
)

type storeKey struct{ node, source string }

// store holds the lines that were read. Past its budget it moves the oldest
// lines of the largest log to disk, and past the disk's cap it drops the oldest
// of the largest there, so a flooding source evicts only itself. Findings do
// not depend on it: a tally keeps its own evidence.
//
// One goroutine changes it. That one reads it without mu, so that writing a file holds up no reader.
type store struct {
	budget int
	spill  *spill

	mu   sync.RWMutex
	logs map[storeKey]*held
	size int
}

// held is one log: the blocks on disk, then those in memory.
type held struct {
	blocks []block
	// spilled counts the blocks on disk.
	spilled int
	// first and end bound the indexes of the lines.
	first, end int
	// size and diskSize are in bytes.
	size, diskSize int
	// dropped says why first is above 0.
	dropped string
}

// block is a run of lines, in memory or else on disk.
type block struct {
	first int
	lines []logs.Line
	extent
}

func newStore(budget int) *store {
	return &store{budget: budget, spill: newSpill(), logs: map[storeKey]*held{}}
}

func sizeOf(line logs.Line) int { return len(line.Text) + lineOverhead }

func (s *store) append(key storeKey, line logs.Line) {
	s.mu.Lock()
	h := s.logs[key]
	if h == nil {
		h = &held{}
		s.logs[key] = h
	}
	if h.spilled == len(h.blocks) || len(h.blocks[len(h.blocks)-1].lines) == blockLines {
		h.blocks = append(h.blocks, block{first: h.end})
	}
	last := &h.blocks[len(h.blocks)-1]
	last.lines = append(last.lines, line)
	h.end++
	h.size += sizeOf(line)
	s.size += sizeOf(line)
	s.mu.Unlock()
	for s.size > s.budget {
		s.evict()
	}
}

func (s *store) largest(size func(*held) int) *held {
	largest := &held{}
	for _, h := range s.logs {
		if size(h) > size(largest) {
			largest = h
		}
	}
	return largest
}

func (s *store) evict() {
	h := s.largest(func(h *held) int { return h.size })
	blocks := h.blocks[h.spilled:]
	blocks = blocks[:min(spillBlocks, (len(blocks)+3)/4)]
	extents, err := s.spill.write(blocks)

	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil {
		s.drop(h, h.spilled+len(blocks), "they could not be kept on disk: "+words(err))
		return
	}
	for i, at := range extents {
		s.release(h, &blocks[i])
		blocks[i].extent = at
		h.diskSize += at.size
	}
	h.spilled += len(blocks)
	for s.spill.size > s.spill.limit {
		h := s.largest(func(h *held) int { return h.diskSize })
		n := 1
		for n < h.spilled && h.blocks[n].file == h.blocks[0].file {
			n++
		}
		s.drop(h, n, "the room for logs on disk is full")
	}
}

// release frees a block's memory.
func (s *store) release(h *held, b *block) {
	for _, line := range b.lines {
		h.size -= sizeOf(line)
		s.size -= sizeOf(line)
	}
	b.lines = nil
}

// drop forgets a log's first n blocks, which must end where a file does.
func (s *store) drop(h *held, n int, why string) {
	for i := range h.blocks[:n] {
		s.release(h, &h.blocks[i])
		if i < h.spilled {
			h.diskSize -= h.blocks[i].size
			s.spill.discard(h.blocks[i].extent)
		}
	}
	h.blocks, h.spilled, h.first, h.dropped = h.blocks[n:], max(0, h.spilled-n), h.end, why
	if len(h.blocks) > 0 {
		h.first = h.blocks[0].first
	}
}

func (s *store) remove(key storeKey) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if h := s.logs[key]; h != nil {
		s.drop(h, len(h.blocks), "")
		delete(s.logs, key)
	}
}

// dropped returns how many of a log's first lines are gone, and why.
func (s *store) dropped(key storeKey) (int, string) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if h := s.logs[key]; h != nil {
		return h.first, h.dropped
	}
	return 0, ""
}

// slice returns those of the n lines from an index that are held, and the
// index of the first. Lines that have been on disk are redacted.
func (s *store) slice(key storeKey, from, n int) (int, []logs.Line) {
	first, end, blocks := s.covering(key, from, n)
	var lines []logs.Line
	for i, b := range blocks {
		if b.lines == nil {
			b.lines = s.spill.read(b.extent)
		}
		if b.lines == nil { // Its file has gone. What is returned must have no hole.
			if first, lines = end, nil; i+1 < len(blocks) {
				first = blocks[i+1].first
			}
			continue
		}
		lines = append(lines, b.lines[max(0, first-b.first):min(len(b.lines), end-b.first)]...)
	}
	return first, lines
}

// covering narrows a range to the lines that are held, and returns their
// blocks. A line is never written again, so the blocks need no lock.
func (s *store) covering(key storeKey, from, n int) (first, end int, blocks []block) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	h := s.logs[key]
	if h == nil {
		return from, from, nil
	}
	first = min(max(from, h.first), h.end)
	if end = from + min(n, h.end-from); end <= first {
		return first, first, nil
	}
	startingBefore := func(index int) int {
		i, _ := slices.BinarySearchFunc(h.blocks, index, func(b block, index int) int { return cmp.Compare(b.first, index) })
		return i
	}
	return first, end, slices.Clone(h.blocks[startingBefore(first+1)-1 : startingBefore(end)])
}
