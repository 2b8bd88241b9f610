package collect

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"github.com/kbtui/kbtui/probes/internal/remote"
)

// packed starts a simulated compressed file.
const packed = "\x1f\x8b"

// disk is a simulated node with files in memory, and just the programs that read them.
type disk struct {
	remote.Conn
	life context.Context //nolint:containedctx // the test's

	mu    sync.Mutex // held while a shell looks at files, or calls meanwhile
	files fstest.MapFS
	clock time.Time
	// meanwhile runs before each program, as other processes on a node do.
	meanwhile func()
}

func newDisk(t *testing.T) *disk {
	return &disk{life: t.Context(), files: fstest.MapFS{}, clock: time.Now(), meanwhile: func() {}}
}

func (*disk) Unprivileged() error { return nil }

func (d *disk) file(path string) *fstest.MapFile { return d.files[path[1:]] }
func (d *disk) remove(path string)               { delete(d.files, path[1:]) }

// write appends to a file. A new one gets the lowest free inode, as on ext4.
func (d *disk) write(path, text string) {
	if d.file(path) == nil {
		used := map[any]bool{}
		for _, file := range d.files {
			used[file.Sys] = true
		}
		inode := 1
		for used[inode] {
			inode++
		}
		d.files[path[1:]] = &fstest.MapFile{Sys: inode}
	}
	d.clock = d.clock.Add(300 * time.Millisecond)
	file := d.file(path)
	file.Data, file.ModTime = append(file.Data, text...), d.clock
}

func (d *disk) rename(from, to string) {
	if file := d.file(from); file != nil {
		d.remove(from)
		d.files[to[1:]] = file
	}
}

func (d *disk) truncate(path string) {
	d.file(path).Data = nil
	d.write(path, "")
}

func (d *disk) copy(from, to string) { d.write(to, string(d.file(from).Data)) }

// pack is gzip --keep.
func (d *disk) pack(path string) {
	d.write(path+".gz", packed+string(d.file(path).Data))
	d.file(path + ".gz").ModTime = d.file(path).ModTime
}

type nothing struct{ io.Reader }

func (nothing) Write(p []byte) (int, error) { return len(p), nil }
func (nothing) Close() error                { return nil }

func (d *disk) Shell(context.Context) (io.ReadWriteCloser, error) {
	ours, theirs := net.Pipe()
	stat := func(_ context.Context, path string, _ bool) (fs.FileInfo, error) {
		d.mu.Lock()
		defer d.mu.Unlock()
		return d.files.Stat(relative(path))
	}
	shell, err := interp.New(interp.StdIO(nil, theirs, nil), interp.Env(expand.ListEnviron()),
		interp.OpenHandler(func(context.Context, string, int, os.FileMode) (io.ReadWriteCloser, error) {
			return nothing{strings.NewReader("")}, nil
		}),
		interp.StatHandler(stat),
		interp.AccessHandler(func(ctx context.Context, path string, _ interp.AccessMode) error {
			_, err := stat(ctx, path, true)
			return err
		}),
		interp.ReadDirHandler2(func(_ context.Context, path string) ([]fs.DirEntry, error) {
			d.mu.Lock()
			defer d.mu.Unlock()
			return d.files.ReadDir(relative(path))
		}),
		interp.CallHandler(func(_ context.Context, args []string) ([]string, error) {
			if args[0] == "trap" { // the interpreter has no signals
				return []string{"true"}, nil
			}
			return args, nil
		}),
		interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return d.exec }))
	if err != nil {
		return nil, err
	}
	context.AfterFunc(d.life, func() { theirs.Close() })
	go func() { // it ends with the pipe
		for statements, err := range syntax.NewParser().InteractiveSeq(theirs) {
			for _, statement := range statements {
				if err == nil {
					_ = shell.Run(d.life, statement)
				}
			}
		}
	}()
	return ours, nil
}

func relative(path string) string {
	if path = strings.Trim(path, "/"); path == "" {
		return "."
	}
	return path
}

func (d *disk) exec(ctx context.Context, args []string) error {
	streams := interp.HandlerCtx(ctx)
	var data []byte
	if len(args) == 3 && slices.Contains([]string{"-c", "-n", "-aE"}, args[1]) {
		data, _ = io.ReadAll(streams.Stdin)
	}
	d.mu.Lock()
	d.meanwhile()
	if last := args[len(args)-1]; strings.HasPrefix(last, "/") && d.file(last) != nil {
		data = slices.Clone(d.file(last).Data)
	}
	var output string
	var err error
	switch count, _ := strconv.Atoi(args[2]); args[0] {
	case "stat":
		for _, path := range args[4:] {
			if d.meanwhile(); d.file(path) != nil {
				file := d.file(path)
				output += strings.NewReplacer("%i", fmt.Sprint(file.Sys), "%s", fmt.Sprint(len(file.Data)),
					"%Y", fmt.Sprint(file.ModTime.Unix()), "%F", "regular file", "%n", path).Replace(args[3]) + "\n"
			}
		}
	case "gzip":
		output = strings.TrimPrefix(string(data), packed)
	case "head":
		output = string(data[:min(count, len(data))])
	case "tail":
		if args[1] == "-c" {
			output = string(data[min(count-1, len(data)):])
			break
		}
		lines := slices.Collect(strings.Lines(string(data)))
		output = strings.Join(lines[max(0, len(lines)-count):], "")
	case "grep":
		output = strings.Join(regexp.MustCompile("(?m)^.*(?:"+args[2]+").*\n").FindAllString(string(data), -1), "")
	default:
		err = interp.ExitStatus(127)
	}
	d.mu.Unlock()
	_, _ = io.WriteString(streams.Stdout, output)
	return err
}
