// Command aurumd is a site's Aurum agent.
package main

import (
	"os"

	"aurum/cmd/internal/daemon"
)

func main() { os.Exit(daemon.Main(os.Args[1:], os.Stdout, os.Stderr)) }
