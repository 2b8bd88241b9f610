package cli

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kbtui/kbtui/probes"
	"github.com/kbtui/kbtui/ui/internal/report"
)

const savedLayout = `A folder holds one sub-folder for each node, with any files below it.
Loose files are one node. Archives and compressed files are read in place.
A bundle from scan --bundle is replayed, with its checks.`

func (a *app) analyzeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "analyze PATH...|-",
		Short: "Diagnose saved logs or a bundle, and print the result",
		Long:  "Diagnose saved logs and print the result. The exit status is as for scan.\n\n" + savedLayout,
		RunE:  func(cmd *cobra.Command, paths []string) error { return a.saved(cmd.Context(), paths, false) },
	}
}

func (a *app) openCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "open PATH...",
		Short: "Open the console on saved logs or a bundle",
		Long:  "Open the console on saved logs.\n\n" + savedLayout,
		RunE:  func(cmd *cobra.Command, paths []string) error { return a.saved(cmd.Context(), paths, a.output == "") },
	}
}

func (a *app) saved(ctx context.Context, paths []string, interactive bool) error {
	switch {
	case len(paths) == 0:
		return errors.New("no logs: give files or folders, or - to read standard input")
	case a.since != 0:
		return errors.New("--since is for live nodes; saved logs are read whole")
	}
	return a.show(ctx, report.Meta{}, interactive, func(options probes.Options) (*probes.Session, error) {
		progress, erase := a.showLoading(ctx, paths)
		defer erase()
		options.Reading = progress.reading
		stdin := a.stdin
		if slices.Contains(paths, "-") {
			stdin = untilDone(ctx, io.TeeReader(stdin, progress))
		}
		return probes.Open(ctx, paths, stdin, options)
	})
}
