// Package ui is what a person sees and types: the commands, the console and the reports.
package ui

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/kbtui/kbtui/ui/internal/cli"
)

// Main runs kbtui with the arguments that follow the program's name, and returns its exit status.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A second signal ends the program at once, whatever it is waiting for.
	context.AfterFunc(ctx, stop)
	return cli.Run(ctx, args, os.Stdin, os.Stdout, os.Stderr)
}
