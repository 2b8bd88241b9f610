// Command kbtui names the reason that a Kubernetes cluster will not bootstrap, and helps to fix it.
package main

import (
	"os"

	"github.com/kbtui/kbtui/ui"
)

func main() { os.Exit(ui.Main(os.Args[1:])) }
