package bench

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"syscall"

	"golang.org/x/sys/unix"
)

// canConfine says that a program can be held to some cores and some memory.
const canConfine = true

// underMemoryCap runs a command whose writable memory the kernel limits, and returns its peak resident bytes.
// Unlike a control group, RLIMIT_DATA needs no privilege.
func underMemoryCap(command *exec.Cmd, limit int64, run func(*exec.Cmd) error) (peak int64, err error) {
	command.Path = "/bin/sh"
	command.Args = append([]string{"sh", "-c", fmt.Sprintf(`ulimit -d %d && exec "$@"`, limit>>10), "sh"}, command.Args...)
	// A child starts with its parent's peak, so that is reset. Failing that, the figure can only be too high.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
	if err := run(command); err != nil {
		return 0, err
	}
	return command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10, nil
}

// pinnedToCores runs a job on a thread that has only some cores. The programs that it starts inherit them.
func pinnedToCores(cores int, job func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var allowed, chosen unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return fmt.Errorf("cannot list the cores: %w", err)
	}
	for cpu := 0; chosen.Count() < min(cores, allowed.Count()); cpu++ {
		if allowed.IsSet(cpu) {
			chosen.Set(cpu)
		}
	}
	if err := unix.SchedSetaffinity(0, &chosen); err != nil {
		return fmt.Errorf("cannot pin to %d cores: %w", cores, err)
	}
	err := job()
	return errors.Join(err, unix.SchedSetaffinity(0, &allowed))
}
