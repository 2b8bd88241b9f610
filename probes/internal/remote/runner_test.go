package remote

import (
	"context"
	"errors"
	"flag"
	"io"
	"net"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// A fixed seed, unless -rapid.seed gives another.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// simulated is a node whose shell has only its built-in commands, "second" and "hang", and no files.
type simulated struct {
	Conn
	opened atomic.Int32
	// read counts the bytes that its shells have taken.
	read atomic.Int64
	// maxSessions is how many shells are given, if it is not 0.
	maxSessions int32
	// hung is told when a script reaches "hang", which lasts until the test ends.
	hung chan struct{}
	life context.Context //nolint:containedctx // the test's
}

type nothing struct{ io.Reader }

func (nothing) Write(p []byte) (int, error) { return len(p), nil }
func (nothing) Close() error                { return nil }

func (s *simulated) Write(p []byte) (int, error) {
	s.read.Add(int64(len(p)))
	return len(p), nil
}

func (s *simulated) Shell(context.Context) (io.ReadWriteCloser, error) {
	if s.opened.Add(1) > s.maxSessions && s.maxSessions > 0 {
		return nil, syscall.EAGAIN
	}
	ours, theirs := net.Pipe()
	shell, err := interp.New(interp.StdIO(nil, theirs, nil), interp.Env(expand.ListEnviron()),
		interp.OpenHandler(func(context.Context, string, int, os.FileMode) (io.ReadWriteCloser, error) {
			return nothing{strings.NewReader("")}, nil
		}),
		interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc {
			return func(ctx context.Context, args []string) error {
				if args[0] == "second" {
					time.Sleep(time.Second)
				}
				if args[0] == "hang" {
					s.hung <- struct{}{}
					<-ctx.Done()
				}
				return interp.ExitStatus(127)
			}
		}))
	go func() { // it ends with the pipe, or the test
		for statement, err := range syntax.NewParser().StmtsSeq(io.TeeReader(theirs, s)) {
			if err != nil {
				return
			}
			_ = shell.Run(s.life, statement)
		}
	}()
	return ours, err
}

func newNode(t *testing.T) (*simulated, *Runner) {
	node := &simulated{hung: make(chan struct{}), life: t.Context()}
	return node, NewRunner(node)
}

func TestScriptsDoNotDisturbEachOther(t *testing.T) {
	node, runner := newNode(t)
	results, err := runner.RunAll(t.Context(), "greet() { echo hello; }", []string{
		"greet; x=1; exit 3", `printf 'no newline%s' "$x"`, "if then '", "echo oops >&2; false", "",
	})
	if err != nil || len(results) != 5 {
		t.Fatal(results, err)
	}
	if string(results[0].Output) != "hello\n" || results[0].Status != 3 || string(results[1].Output) != "no newline" ||
		results[2].Err() == nil || results[3].Err().Error() != "oops" || len(results[4].Output) > 0 {
		t.Errorf("got %+v", results)
	}
	if _, err := runner.Run(t.Context(), "true"); err != nil || node.opened.Load() != 1 {
		t.Errorf("%d shells were opened: %v", node.opened.Load(), err)
	}
}

func TestHungScriptHoldsUpNoOther(t *testing.T) {
	node, runner := newNode(t)
	ctx, giveUp := context.WithCancelCause(t.Context())
	tooSlow := errors.New("too slow")
	go func() {
		<-node.hung
		result, err := runner.Run(t.Context(), "echo meanwhile")
		if err != nil || string(result.Output) != "meanwhile\n" {
			t.Errorf("meanwhile: %+v, %v", result, err)
		}
		giveUp(tooSlow)
	}()
	results, err := runner.RunAll(ctx, "", []string{"echo first", "hang", "echo never"})
	if !errors.Is(err, tooSlow) || len(results) != 1 || string(results[0].Output) != "first\n" {
		t.Errorf("got %+v, %v", results, err)
	}
}

func TestNoInputWaitsWhileAScriptRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		node, runner := newNode(t)
		ctx, giveUp := context.WithCancel(t.Context())
		long := ": " + strings.Repeat("x", 100_000)
		go func() {
			<-node.hung
			if read := node.read.Load(); read < int64(len(long)) {
				t.Errorf("the shell has read only %d bytes", read)
			}
			giveUp()
		}()
		if _, err := runner.RunAll(ctx, "", []string{"hang", long}); !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
	})
}

func TestPatienceIsForEachScript(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		node, runner := newNode(t)
		node.hung = make(chan struct{}, 1)
		results, err := runner.RunPatiently(t.Context(), 3*time.Second/2, "", []string{"second", "second", "second", "hang"})
		if !errors.Is(err, ErrSlow) || len(results) != 3 {
			t.Errorf("got %+v, %v", results, err)
		}
	})
}

func TestScriptsShareTheOnlySession(t *testing.T) {
	node, runner := newNode(t)
	node.maxSessions = 1
	if _, err := runner.Follow(t.Context(), []string{"hang"}, nil); !errors.Is(err, ErrNoSession) {
		t.Errorf("a follower took the only session: %v", err)
	}
	if _, err := runner.Run(t.Context(), "true"); err != nil {
		t.Fatal(err)
	}
	var scripts sync.WaitGroup
	for range 20 {
		scripts.Go(func() {
			if result, err := runner.Run(t.Context(), "echo done"); err != nil || string(result.Output) != "done\n" {
				t.Errorf("got %+v, %v", result, err)
			}
			if _, err := runner.Follow(t.Context(), []string{"hang"}, nil); !errors.Is(err, ErrNoSession) {
				t.Errorf("Follow: %v", err)
			}
		})
	}
	scripts.Wait()
	if n := node.opened.Load(); n > 15 {
		t.Errorf("sshd was asked for %d sessions", n)
	}
}

func TestQuotedValueNeverBecomesShell(t *testing.T) {
	_, runner := newNode(t)
	pieces := []string{"a", " ", "'", `"`, "$(echo x)", "`echo x`", ";", "\n", `\`, "*", "~", "#", "{a,b}", "$HOME", "-n", "é", "&", ">"}
	rapid.Check(t, func(r *rapid.T) {
		value := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 6).Draw(r, "pieces"), "")
		if result, err := runner.Run(t.Context(), Command("printf", "<%s>", value)); err != nil || string(result.Output) != "<"+value+">" {
			r.Fatalf("%q came back as %q: %v", value, result.Output, err)
		}
	})
}
