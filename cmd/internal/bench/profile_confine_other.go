//go:build !linux

package bench

import (
	"errors"
	"os/exec"
)

// canConfine says that a program can be held to some cores and some memory.
const canConfine = false

func underMemoryCap(*exec.Cmd, int64, func(*exec.Cmd) error) (peak int64, err error) {
	return 0, errors.ErrUnsupported
}

func pinnedToCores(_ int, job func() error) error { return job() }
