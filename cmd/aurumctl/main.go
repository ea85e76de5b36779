// Command aurumctl asks an Aurum agent where data is, and how it joins.
package main

import (
	"os"

	"aurum/cmd/internal/ctl"
)

func main() { os.Exit(ctl.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
