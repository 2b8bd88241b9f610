package shell

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/kbtui/kbtui/ui/internal/demo/memfs"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func newShell() Shell { return Shell{FS: memfs.New(time.Now), Root: true} }

// run returns a script's stdout and status.
func run(t *testing.T, sh Shell, script string) (string, int) {
	var stdout strings.Builder
	status := sh.Run(t.Context(), io.NopCloser(strings.NewReader(script)), &stdout, io.Discard)
	return stdout.String(), status
}

func TestUtilities(t *testing.T) {
	const setUp = `mkdir -p /a/b; printf 'one 1\nTwo (2)\nthree\n' >/a/f; cd /a` + "\n"
	for _, c := range []struct {
		script, want string
		status       int
	}{
		{`cat f nothing f | tail -n +6`, "three\n", 0},
		{`cat nothing`, "", 1},
		{`tail -c +5 f | head -c 5`, "1\nTwo", 0},
		{`tail -n 1 f; head -n 1 <f`, "three\none 1\n", 0},
		{`grep -c '(2)' f; grep -oiE 't(wo|h)' f`, "1\nTwo\nth\n", 0},
		{`grep -v e f f`, "f:Two (2)\nf:Two (2)\n", 0},
		{`grep -hs one f nothing`, "one 1\n", 2},
		{`grep -qs one nothing f`, "", 0},
		{`grep four f`, "", 1},
		{`sed -n '/Two/,/thr/p' f; sed -n 's/^one[[:space:]]*//p' f`, "Two (2)\nthree\n1\n", 0},
		{`sed -n 1p f`, "", 1},
		{`echo "a 'b'" | tr -d "\"'" | tr ' ' '\n'`, "a\nb\n", 0},
		{`printf abc | sha256sum`, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad  -\n", 0},
		{`stat -L -c '%s %a %F:%n' /a/*`, "0 755 directory:/a/b\n20 644 regular file:/a/f\n", 0},
		{`(umask 077; : >p); : >q; stat -c %a p q`, "600\n644\n", 0},
		{`chmod 640 f; umask 077; cp -p f g; cp f h; stat -c %a g h`, "640\n600\n", 0},
		{`i=$(stat -c %i f); mv -f f b; [ "$i" = "$(stat -c %i b/f)" ] && ls .`, "b\n", 0},
		{`mkdir b`, "", 1},
		{`rmdir /a || rmdir f || rm b || { rm -f f nothing; rmdir b; ls /a; }`, "", 0},
		{`readlink -f b/../new; dirname /a/b/`, "/a/new\n/a\n", 0},
		{`echo gone >/dev/null; cat /dev/null`, "", 0},
		{`timeout 0.01 sleep 60`, "", 124},
		{`timeout 4 grep -c one f`, "1\n", 0},
		{`trap 'echo bye' EXIT TERM; exit 3`, "bye\n", 3},
		{"cat <<EOF; echo b\na\nEOF", "a\nb\n", 0},
		{`command -v cat && command echo a`, "/usr/bin/cat\na\n", 0},
		{`first() { for v in a b c; do [ $v = a ] || return 0; done; }; first; echo $v`, "b\n", 0},
		{`eval 'first() { for v in "a  b" c; do return; done; }; first; echo "$v"'`, "a  b\n", 0},
		{`mkdir -p /p/12 /p/x; : >/p/12/s; : >/p/x/s; echo /p/[0-9]*/s`, "/p/12/s\n", 0},
		{`cat --number f`, "", 2},
		{`curl example.com`, "", 127},
		{`if`, "", 2},
	} {
		if got, status := run(t, newShell(), setUp+c.script); got != c.want || status != c.status {
			t.Errorf("%s\ngot %q, status %d; want %q, status %d", c.script, got, status, c.want, c.status)
		}
	}
}

func TestAnOrdinaryUserCannotReadSecretsOrWrite(t *testing.T) {
	sh := newShell()
	run(t, sh, `echo open >/open; umask 077; echo secret >/secret`)
	sh.Root = false
	got, _ := run(t, sh, `id -u; cat /open /secret; [ -r /secret ] || echo no; echo x >/open; rm -f /open; mv /open /x; cat /open`)
	if want := "1000\nopen\nno\nopen\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Each script would succeed, or change the folder, if it reached the host.
func TestNothingReachesTheHost(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Setenv("OUTSIDE", "set")
	const content = "#!/bin/sh\ntrue\n"
	names := []string{"program", "sh-interp-fifo"}
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for _, script := range []string{
		`program`, `"$d/program"`, `exec program`, `command program`, `timeout 1 program`,
		`command -v program`, `command command -v program`, `builtin command -v program`, `type program`, `command type program`,
		`. program`, `source "$d/program"`, `eval 'type program'`,
		`cd "$d"`, `pushd "$d"`, `ls "$d"`, `cat "$d/program"`, `read -r x <"$d/program"`, `read -r x <"$d/sh-interp-fifo"`,
		`test -e "$d"`, `test -r "$d/program"`, `test -w "$d"`, `test -x "$d/program"`, `test -O /`, `eval '[[ -O / ]]'`,
		`set -- "$d"/*; [ $# = 2 ]`, `echo x >"$d/new"`, `echo x >>"$d/sh-interp-fifo"`, `rm "$d/program"`,
		`cat <(echo x)`, `eval 'cat <(echo x)'`, `trap 'cat <(echo x)' EXIT`,
		`kill -0 $$`, `kill 0`, `[ -n "$OUTSIDE$TMPDIR" ]`, `[ ~root != /home/root ]`,
	} {
		prefix := fmt.Sprintf("d='%s'; PATH=$d\n", filepath.ToSlash(dir))
		if output, status := run(t, newShell(), prefix+script); status == 0 {
			t.Errorf("%s succeeded: %q", script, output)
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != len(names) {
		t.Errorf("the folder now holds %v", entries)
	}
	for _, name := range names {
		if data, err := os.ReadFile(filepath.Join(dir, name)); string(data) != content {
			t.Errorf("%s is now %q, %v", name, data, err)
		}
	}
}

func TestCommandsRunAsTheyArriveAndJobsEndWithTheShell(t *testing.T) {
	stdin, keyboard := io.Pipe()
	screen, stdout := io.Pipe()
	status := make(chan int)
	go func() { status <- newShell().Run(t.Context(), stdin, stdout, io.Discard) }()
	lines := bufio.NewScanner(screen)
	for _, word := range []string{"one", "two"} {
		fmt.Fprintf(keyboard, "sleep 600 & echo %s\n", word)
		if lines.Scan(); lines.Text() != word {
			t.Fatalf("got %q, want %q", lines.Text(), word)
		}
	}
	fmt.Fprintln(keyboard, "kill $!; wait $!; exit")
	if got := <-status; got != statusTerminated {
		t.Errorf("status %d, want %d", got, statusTerminated)
	}
}

func TestRedirectionsLeaveNoDescriptorOpen(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // the collector would close them
	open := func() int {
		descriptors, err := os.ReadDir("/proc/self/fd")
		if err != nil {
			t.Skip("descriptors cannot be counted here:", err)
		}
		return len(descriptors)
	}
	sh := newShell()
	if err := sh.FS.WriteFile("/long", []byte(strings.Repeat("line\n", 1<<16)), 0o644); err != nil {
		t.Fatal(err)
	}
	run(t, sh, ":") // the first pipe makes the runtime open its poller
	before := open()
	got, _ := run(t, sh, `for i in 1 2 3; do cat </dev/null; read -r x </long; echo $x; done`)
	if left := open() - before; left > 0 || got != "line\nline\nline\n" {
		t.Errorf("got %q, and %d more descriptors are open", got, left)
	}
}
