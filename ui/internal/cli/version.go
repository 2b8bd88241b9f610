package cli

import (
	"cmp"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// release is set by the linker in a release's build.
var release string

// version is the release, or else what the Go toolchain has recorded of the source.
func version() string {
	built := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		built = cmp.Or(info.Main.Version, built)
	}
	return cmp.Or(release, built)
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print kbtui's version", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			about := struct {
				Schema   int    `json:"schema"`
				Version  string `json:"version"`
				Go       string `json:"go"`
				Platform string `json:"platform"`
			}{1, version(), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
			return list(a, about, [][]string{{"kbtui", about.Version, about.Go, about.Platform}})
		},
	}
}
