//go:build bench

package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// firstRelease is the commit that figures are set beside.
const firstRelease = "8394233"

// build is one version of kbtui. It is compiled when it is first run.
type build struct {
	name    string
	compile func() ([]byte, error)
}

var (
	current  = newBuild("current", `go build -o "$1" .`)
	released = newBuild("released", `mkdir "$1.src" && git archive `+firstRelease+` | tar -xC "$1.src" && go build -C "$1.src" -trimpath -o "$1" .`)
)

// newBuild takes a script that is run at the top of the repository, and writes the program to $1.
func newBuild(name, script string) build {
	return build{name, sync.OnceValues(func() ([]byte, error) {
		cmd := exec.Command("bash", "-o", "pipefail", "-c", script, "build", filepath.Join(scratch, name))
		cmd.Dir = "../.."
		return cmd.CombinedOutput()
	})}
}

// command knows nothing of the user's keys, agent, kubeconfig or configuration.
func (k build) command(b *testing.B, args ...string) *exec.Cmd {
	b.Helper()
	if out, err := k.compile(); err != nil {
		b.Fatalf("building the %s kbtui: %v\n%s", k.name, err, out)
	}
	cmd := exec.Command(filepath.Join(scratch, k.name), args...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + b.TempDir(), "TMPDIR=" + scratch, "KUBECONFIG=", "LANG=C.UTF-8"}
	return cmd
}

// kbtui returns a command of the current build.
func kbtui(b *testing.B, args ...string) *exec.Cmd {
	b.Helper()
	return current.command(b, args...)
}

// bothBuilds runs a benchmark for the current build, and then for the first release.
func bothBuilds(b *testing.B, benchmark func(b *testing.B, k build)) {
	b.Helper()
	for _, k := range []build{current, released} {
		b.Run(k.name, func(b *testing.B) { benchmark(b, k) })
	}
}
