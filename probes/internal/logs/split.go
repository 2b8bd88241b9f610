package logs

import (
	"bytes"
	"errors"
	"io"
	"slices"
)

// MaxLine is the most bytes of one line that are kept.
const MaxLine = 1 << 20

// cutMark ends a line that was longer than MaxLine.
const cutMark = " [line cut at 1 MiB]"

// Split calls each for every line of r, without its ending: LF, CRLF or a lone
// CR. A line is delivered as soon as it ends, so r may be a live stream. raw is
// valid only during the call. When reading fails, what was read is delivered
// before the error is returned.
func Split(r io.Reader, each func(raw []byte) error) error {
	s := splitter{each: each}
	for buf := make([]byte, 4<<10); ; {
		n, readErr := r.Read(buf)
		if err := s.write(buf[:n]); err != nil {
			return err
		}
		if readErr != nil {
			return s.close(readErr)
		}
	}
}

// BlockLen is enough that handing a block to another goroutine costs little, and little enough to stay in a processor's cache.
const BlockLen = 1024 << 10

// SplitBlocks is Split for a whole file. It gives many lines at a time where it can, with an LF between them.
func SplitBlocks(r io.Reader, each func(lines []byte) error) error {
	s := splitter{each: each}
	var readErr error
	for buf, n := make([]byte, BlockLen), 0; readErr == nil; {
		for n < len(buf) && readErr == nil {
			var more int
			more, readErr = r.Read(buf[n:])
			n += more
		}
		// What follows the last LF waits for the next round, unless nothing else would be left of this one.
		var err error
		switch end := bytes.LastIndexByte(buf[:n], '\n'); {
		case end < 0 || readErr != nil:
			err, n = s.write(buf[:n]), 0
		case len(s.open) > 0 || s.afterCR || bytes.IndexByte(buf[:end], '\r') >= 0:
			err = s.write(buf[:end+1])
			n = copy(buf, buf[end+1:n])
		default:
			err = each(buf[:end])
			n = copy(buf, buf[end+1:n])
		}
		if err != nil {
			return err
		}
	}
	return s.close(readErr)
}

type splitter struct {
	each    func([]byte) error
	open    []byte // the start of a line that earlier reads left unfinished
	afterCR bool   // an LF that comes next belongs to the last line's ending
}

// close delivers a last line that has no ending.
func (s *splitter) close(readErr error) error {
	if len(s.open) > 0 {
		if err := s.end(nil); err != nil {
			return err
		}
	}
	if errors.Is(readErr, io.EOF) {
		return nil
	}
	return readErr
}

func (s *splitter) write(data []byte) error {
	lf := -1 // kept between rounds, so that CR-only text is searched once
	for at := 0; at < len(data); {
		if s.afterCR {
			s.afterCR = false
			if data[at] == '\n' {
				at++
				continue
			}
		}
		if lf < at {
			lf = len(data)
			if i := bytes.IndexByte(data[at:], '\n'); i >= 0 {
				lf = at + i
			}
		}
		stop := lf
		if i := bytes.IndexByte(data[at:lf], '\r'); i >= 0 {
			stop, s.afterCR = at+i, true
		}
		if stop == len(data) {
			s.open = appendCapped(s.open, data[at:])
			return nil
		}
		if err := s.end(slices.Clip(data[at:stop])); err != nil {
			return err
		}
		at = stop + 1
	}
	return nil
}

func (s *splitter) end(tail []byte) error {
	if len(s.open) == 0 {
		return s.each(tail)
	}
	line := appendCapped(s.open, tail)
	s.open = line[:0]
	return s.each(line)
}

// Cut returns a line as Split would give it: cut and marked, if it is longer than MaxLine.
func Cut(line []byte) []byte {
	if len(line) <= MaxLine {
		return line
	}
	return appendCapped(nil, line)
}

// HasCut reports whether one of the lines was cut.
func HasCut(lines []byte) bool { return len(lines) > MaxLine && bytes.Contains(lines, []byte(cutMark)) }

// appendCapped adds to a line, which is cut and marked once it passes MaxLine.
func appendCapped(line, more []byte) []byte {
	room := MaxLine - len(line)
	switch {
	case room < 0:
		return line
	case len(more) > room:
		return append(append(line, more[:room]...), cutMark...)
	}
	return append(line, more...)
}
