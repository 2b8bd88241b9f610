package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/kbtui/kbtui/ui/internal/demo/scenario"
)

// original is a node of the demo that answers for many.
type original struct {
	scenario.Host
	mu      sync.Mutex
	answers map[string]answer
}

type answer struct {
	output string
	status int
	given  time.Time
}

// newOriginals returns a cluster's three control planes, and then its worker. It is healthy, but that the kubelet has ended on the one named broken.
func newOriginals(broken string) (world *scenario.World, originals []*original, err error) {
	all := scenario.All()
	i := slices.IndexFunc(all, func(s scenario.Scenario) bool { return s.Name == "cloud-init-script-failed" })
	world = all[i].Build(func(w *scenario.World) {
		for _, host := range w.Hosts() {
			if host.Role != "" {
				originals = append(originals, &original{Host: host, answers: map[string]answer{}})
			}
		}
		for _, o := range originals {
			if o.Name == broken {
				o.Remove("/var/lib/kubelet/config.yaml")
				o.Restart("kubelet")
			}
		}
		worker := originals[len(originals)-1]
		const cure = "chmod 755 /opt/setup/join-cluster.sh && rm /var/lib/cloud/instance/sem/config_scripts_user"
		if output, status := worker.Run(context.Background(), cure); status != 0 {
			err = errors.New("cannot cure the worker: " + output)
		}
		worker.Restart("cloud-final")
	})
	return world, originals, err
}

func (o *original) answer(ctx context.Context, prelude []byte, script string) answer {
	o.mu.Lock()
	defer o.mu.Unlock()
	a, known := o.answers[script]
	if !known || time.Since(a.given) > time.Second/2 && strings.Contains(script, "date +") {
		a.output, a.status = o.Run(context.WithoutCancel(ctx), string(prelude)+script)
		a.given = time.Now()
		o.answers[script] = a
	}
	return a
}

// What kbtui writes to a shell is a greeting, or else commands that each end by printing a marker and a status.
const (
	scriptStart = "(eval "
	markerStart = `; printf '\n`
)

var cursorNumber = regexp.MustCompile(`--cursor=\S*;i=([0-9a-f]+)`)

// shell stands in for a root shell, until its input ends.
func (n *node) shell(ctx context.Context, channel io.ReadWriter) error {
	in, out := bufio.NewReader(channel), bufio.NewWriter(channel)
	var prelude, script []byte
	used := false // the prelude has had its scripts, so the next one replaces it
	for {
		// The answers to one request leave together.
		if in.Buffered() == 0 {
			if err := out.Flush(); err != nil {
				return err
			}
		}
		line, err := in.ReadString('\n')
		if err != nil {
			return err
		}
		command, rest, marked := strings.Cut(line, markerStart+"kbtui-")
		marker, _, _ := strings.Cut(rest, " ")
		switch {
		case len(script) > 0 || strings.HasPrefix(line, scriptStart):
			if script = append(script, command...); marked {
				a := n.original.answer(ctx, prelude, n.identity.toOriginal(string(script)))
				fmt.Fprintf(out, "%s\nkbtui-%s %d\n", n.identity.toOwn(a.output), marker, a.status)
				script, used = script[:0], true
			}
		case marked:
			if err := n.journalctl(ctx, channel, command); err != nil {
				return err
			}
			fmt.Fprintf(out, "\nkbtui-%s 0\n", marker)
		case strings.HasPrefix(line, "export LC_ALL="):
			fmt.Fprint(out, line[strings.LastIndexByte(line, ' ')+1:])
		case line == "{ :\n", line == ":; }\n", line == "trap - EXIT\n": // around each request, and after a stream
		case line == "id -u\n":
			fmt.Fprintln(out, 0)
		default:
			if used {
				prelude, used = prelude[:0], false
			}
			prelude = append(prelude, line...)
		}
	}
}

func (n *node) journalctl(ctx context.Context, out io.Writer, command string) (err error) {
	if strings.Contains(command, "--reverse") { // no unit has failed, or has a log of its own
		return nil
	}
	var from int64
	if found := cursorNumber.FindStringSubmatch(command); found != nil {
		from, _ = strconv.ParseInt(found[1], 16, 64) // the pattern allows only digits
	}
	if strings.Contains(command, "--follow") {
		return n.journal.follow(ctx, out, from)
	}
	_, err = n.journal.print(out, from)
	return err
}
