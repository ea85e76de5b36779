// Command aurumbench measures Aurum beside the peers that it finds, and says which it skipped.
package main

import (
	"os"

	"aurum/cmd/internal/benchmark"
)

func main() { os.Exit(benchmark.Main(os.Args[1:], os.Stdout, os.Stderr)) }
