package saved

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"time"

	"github.com/kbtui/kbtui/probes/internal/logs"
)

// File is one that was found, or a failure to read one. It can be read any number of times.
type File struct {
	// Node follows from its place. Name is its path below the node's folder, or
	// "pod/NAMESPACE/POD/CONTAINER", which all the files of one container share.
	Node, Name string
	// Program is guessed from the name, for lines that name none.
	Program string
	// Place is its whole path, with slashes, in which an archive counts as a folder. Given is the start of it that was asked for.
	Place, Given string
	Modified     time.Time
	// Problem says why it could not be read, or not to its end. Reading it may set one.
	Problem error
	// Bundle marks one of kbtui's own, which is left packed.
	Bundle bool

	origin   string   // how to name it in an error
	path     []string // below the folder or archive that was given
	head     head
	nodeDate time.Time
	open     func() (io.ReadCloser, error) // nil when there is no text
	memory   *budget
	parser   *logs.Parser
}

// HasText is false for a file that is empty, or of which nothing could be read.
func (f *File) HasText() bool { return f.open != nil }

// IsNotice reports whether all that it holds is a tool's notice that there is no log.
func (f *File) IsNotice() bool { return f.head.unread != nil }

// IsRelayed reports whether its lines have the prefix or the headings of a tool such as pdsh, which Blocks turns into envelopes.
func (f *File) IsRelayed() bool { return f.head.relayed }

// IsJournal reports whether it starts as the journal or a syslog does.
func (f *File) IsJournal() bool { return f.head.journal }

// Origin names it in an error.
func (f *File) Origin() string { return logs.Clean(f.origin) }

// Open gives the text of a file that has some, as UTF-8, or the bytes of a bundle.
func (f *File) Open() (io.ReadCloser, error) { return f.open() }

// Start returns at most limit bytes of the text, and whether that is all of it.
func (f *File) Start(limit int) (text []byte, whole bool) {
	if !f.HasText() {
		return nil, true
	}
	r, err := f.open()
	if err == nil {
		defer r.Close()
		text, err = io.ReadAll(io.LimitReader(r, int64(limit)+1))
	}
	f.Problem = cmp.Or(f.Problem, err)
	return text[:min(len(text), limit)], len(text) <= limit
}

// Parser returns a new one for the lines. Those without a year are placed before collected or, if that is zero, around the date
// that the file or its neighbours give, but not after the file was saved. It knows what the one before it has learnt.
func (f *File) Parser(collected time.Time) *logs.Parser {
	p := logs.NewParser(cmp.Or(f.Program, f.head.program), cmp.Or(collected, f.Modified))
	if date := cmp.Or(f.head.date, f.nodeDate); collected.IsZero() && !date.IsZero() {
		p.Around(date)
	}
	if f.Misdated() {
		p.LearnFrom(f.parser)
	} else {
		f.parser = p
	}
	return p
}

// Misdated reports whether a reading has shown that the first lines, which have no year, are of the year before the one they were given.
func (f *File) Misdated() bool { return f.parser != nil && f.parser.Overran() }

var errStopped = errors.New("the caller wants no more lines")

// Blocks gives the text in blocks of whole lines, with an LF between them. A block lasts until the next is asked for.
func (f *File) Blocks(ctx context.Context) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if f.Problem = cmp.Or(f.Problem, f.head.unread); !f.HasText() || f.IsNotice() {
			return
		}
		if err := f.blocks(ctx, yield); err != nil && !errors.Is(err, errStopped) {
			f.Problem = err
		}
	}
}

func (f *File) blocks(ctx context.Context, yield func([]byte) bool) error {
	r, err := f.open()
	if err != nil {
		return err
	}
	defer r.Close()
	// Single lines are gathered into blocks.
	var block []byte
	err = f.head.split(contextReader(ctx, r), withUnfolding(func(lines []byte) error {
		if len(block) > 0 || len(lines) < logs.BlockLen/2 {
			if block = append(append(block, lines...), '\n'); len(block) < logs.BlockLen/2 {
				return nil
			}
			lines, block = block, block[:0]
		}
		if !yield(lines) {
			return errStopped
		}
		return nil
	}))
	if len(block) > 0 {
		yield(block)
	}
	return err
}
