// Package shell is a simulated node's sh and its utilities. Scripts are
// interpreted over a [memfs.FS]; no command, file or user of the host is reached.
package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"github.com/kbtui/kbtui/ui/internal/demo/memfs"
)

// Shell is one sh process.
type Shell struct {
	// FS is the filesystem as root sees it.
	FS   memfs.FS
	Root bool
	// Programs finds a program that the node has besides the basic utilities.
	Programs func(name string) (Program, bool)
}

// session is a Shell while it runs.
type session struct {
	Shell
	// killed ends at the first kill of a background job. The interpreter cannot
	// signal a single job, so that ends every command that is waiting.
	killed context.Context
	kill   context.CancelFunc
	// feeders fill the pipes that commands read.
	feeders sync.WaitGroup
}

// Run interprets commands from stdin as they arrive, and returns the exit
// status. Background jobs end with it. stdin is closed when it is not needed any more.
func (sh Shell) Run(ctx context.Context, stdin io.ReadCloser, stdout, stderr io.Writer) int {
	if !sh.Root {
		sh.FS = sh.FS.Unprivileged()
	}
	s := &session{Shell: sh}
	s.killed, s.kill = context.WithCancel(ctx)
	defer s.kill()

	// The parser and the read builtin share the input, and the latter needs a real pipe.
	input, feed, err := os.Pipe()
	if err != nil {
		fmt.Fprintln(stderr, "sh:", err)
		return statusUsage
	}
	s.feeders.Go(func() {
		_, _ = io.Copy(feed, stdin) // either end's failure is the end of the input
		feed.Close()
	})
	defer s.feeders.Wait()
	defer stdin.Close()
	defer input.Close()
	defer context.AfterFunc(ctx, func() { feed.Close() })()

	runner, err := s.newRunner(input, stdout, stderr)
	if err == nil {
		err = interpret(ctx, runner, input)
	}
	if status, ok := errors.AsType[interp.ExitStatus](err); ok || err == nil {
		return int(status)
	}
	fmt.Fprintln(stderr, "sh:", err)
	return statusUsage
}

func interpret(ctx context.Context, runner *interp.Runner, input io.Reader) (last error) {
	ctx, cancel := context.WithCancel(ctx)
	defer func() {
		cancel()
		_ = runner.Run(context.WithoutCancel(ctx), command("wait")) // it cannot fail without operands
	}()
	_ = runner.Run(ctx, command("unset", "TMPDIR")) // see newRunner

	parser := syntax.NewParser(syntax.Variant(syntax.LangPOSIX))
	for line, err := range parser.InteractiveSeq(io.MultiReader(input, strings.NewReader("\n"))) {
		if err != nil {
			return err
		}
		if parser.Incomplete() {
			continue
		}
		for _, statement := range line {
			mendLoops(statement)
			if last = runner.Run(ctx, statement); runner.Exited() {
				return last
			}
		}
	}
	_ = runner.Run(ctx, &syntax.File{}) // runs the EXIT trap
	return last
}

func command(words ...string) *syntax.Stmt {
	call := &syntax.CallExpr{}
	for _, word := range words {
		call.Args = append(call.Args, &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: word}}})
	}
	return &syntax.Stmt{Cmd: call}
}

func (s *session) newRunner(stdin *os.File, stdout, stderr io.Writer) (*interp.Runner, error) {
	// The interpreter opens FIFOs in its first TMPDIR without asking a handler.
	// No system call accepts a path with a NUL in it.
	nowhere := filepath.Join(os.TempDir(), "\x00")
	return interp.New(
		func(r *interp.Runner) error { r.Dir = "/"; return nil }, // interp.Dir would look at the host
		interp.Env(newEnvironment(s.Root, "TMPDIR="+nowhere)),
		interp.StdIO(stdin, stdout, stderr),
		interp.CallHandler(s.vet),
		interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return s.exec }),
		interp.OpenHandler(s.open),
		interp.StatHandler(func(_ context.Context, name string, follow bool) (fs.FileInfo, error) {
			return s.FS.Stat(filepath.ToSlash(name), follow)
		}),
		interp.ReadDirHandler2(func(_ context.Context, name string) ([]fs.DirEntry, error) {
			return s.FS.ReadDir(filepath.ToSlash(name))
		}),
		interp.AccessHandler(func(_ context.Context, name string, mode interp.AccessMode) error {
			return s.FS.Access(filepath.ToSlash(name), fs.FileMode(mode))
		}),
	)
}

func (s *session) open(ctx context.Context, name string, flag int, _ fs.FileMode) (io.ReadWriteCloser, error) {
	call := s.newCall(ctx)
	f := &file{fs: s.FS, path: call.path(name), perm: call.masked(0o666)}
	switch {
	case flag&os.O_TRUNC != 0:
		return f, s.FS.WriteFile(f.path, nil, f.perm)
	case flag&os.O_APPEND != 0:
		return f, s.FS.Append(f.path, nil, f.perm)
	}
	data, err := s.FS.ReadFile(f.path)
	if err != nil {
		return nil, err
	}
	return s.pipe(ctx, data)
}

// pipe returns a real pipe that holds data. For any other input the interpreter makes one
// itself and never closes it, which costs a descriptor for each probe.
func (s *session) pipe(ctx context.Context, data []byte) (*os.File, error) {
	output, feed, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	if len(data) == 0 {
		return output, feed.Close()
	}
	s.feeders.Go(func() {
		defer feed.Close()
		defer context.AfterFunc(ctx, func() { feed.Close() })()
		_, _ = feed.Write(data) // a command need not read it all
	})
	return output, nil
}

// file is the target of an output redirection.
type file struct {
	fs   memfs.FS
	path string
	perm fs.FileMode
}

func (f *file) Write(data []byte) (int, error) {
	if err := f.fs.Append(f.path, data, f.perm); err != nil {
		return 0, err
	}
	return len(data), nil
}

func (*file) Read([]byte) (int, error) { return 0, io.EOF }
func (*file) Close() error             { return nil }
