package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/muesli/cancelreader"
	"golang.org/x/term"
)

const ctrlC = 3

// asTerminal returns nil for a stream that is no terminal.
func asTerminal(stream any) *os.File {
	if file, ok := stream.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return file
	}
	return nil
}

// terminalPrompt asks the questions of a login where there is no console.
type terminalPrompt struct {
	in  *os.File // nil for the controlling terminal
	out io.Writer
	// deadline ends a question before the diagnosis is printed over it.
	deadline time.Time
	// interrupt does what Ctrl-C would, which a terminal in raw mode sends as a key.
	interrupt func()
}

// askOnTerminal returns nil where nobody would see a question.
func (a *app) askOnTerminal() func(ctx context.Context, question string, secret bool) (string, error) {
	prompt := terminalPrompt{in: asTerminal(a.stdin), out: a.stderr, deadline: time.Now().Add(a.timeout), interrupt: a.interrupt}
	if asTerminal(a.stderr) == nil || prompt.in == nil && a.inventory != "-" {
		return nil
	}
	return prompt.ask
}

func (p terminalPrompt) ask(ctx context.Context, question string, secret bool) (string, error) {
	ctx, cancel := context.WithDeadline(ctx, p.deadline)
	defer cancel()
	if err := ctx.Err(); err != nil {
		return "", err
	}
	in := p.in
	if in == nil {
		var err error
		if in, err = os.Open("/dev/tty"); err != nil {
			return "", err
		}
		defer in.Close()
	}
	keys, err := cancelreader.NewReader(in)
	if err != nil {
		return "", err
	}
	defer keys.Close()
	defer context.AfterFunc(ctx, func() { keys.Cancel() })()
	before, err := term.MakeRaw(int(in.Fd()))
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(int(in.Fd()), before) }() // it fails only for a terminal that has gone

	lastLine := strings.LastIndexByte(question, '\n') + 1
	fmt.Fprint(p.out, strings.ReplaceAll(question[:lastLine], "\n", "\r\n"))
	prompt := question[lastLine:] + " "
	editor := term.NewTerminal(keyboard{keys, p.out, p.interrupt}, prompt)
	var answer string
	if secret {
		answer, err = editor.ReadPassword(prompt)
	} else {
		answer, err = editor.ReadLine()
	}
	if err != nil {
		fmt.Fprint(p.out, "\r\n")
	}
	return answer, err
}

// keyboard is a terminal whose Ctrl-C is acted on.
type keyboard struct {
	keys io.Reader
	io.Writer
	interrupt func()
}

func (k keyboard) Read(p []byte) (int, error) {
	n, err := k.keys.Read(p)
	if bytes.IndexByte(p[:n], ctrlC) >= 0 {
		k.interrupt()
	}
	return n, err
}
