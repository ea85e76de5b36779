package bench

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"aurum/agent/client"
)

const daemonSettings = `{site: bench, data_dir: data, api: {listen: "127.0.0.1:0"}, refresh: {interval: 0s}, sources: [%s]}`

// daemon is a lone aurumd on one source.
type daemon struct {
	*client.Client
	address string
	pid     int
	stop    func()
}

// startDaemon returns once the agent listens, and before it has read its folder.
func startDaemon(ctx context.Context, env Env, lake string, withSQL bool) (*daemon, error) {
	lake, err := filepath.Abs(lake)
	if err != nil {
		return nil, err
	}
	return startDaemonOn(ctx, env, fmt.Sprintf("{name: lake, path: %q, sql: %t}", lake, withSQL))
}

// startDaemonOn takes the settings of its one source.
func startDaemonOn(ctx context.Context, env Env, source string) (*daemon, error) {
	home, err := os.MkdirTemp(env.Dir, "agent-")
	if err != nil {
		return nil, err
	}
	settings := filepath.Join(home, "aurum.yaml")
	if err := os.WriteFile(settings, fmt.Appendf(nil, daemonSettings, source), 0o600); err != nil {
		return nil, err
	}
	command := exec.CommandContext(ctx, env.Aurumd, "--config", settings)
	log, err := command.StderrPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, err
	}
	d := &daemon{pid: command.Process.Pid, stop: func() { _, _ = command.Process.Kill(), command.Wait() }}
	if d.address, err = loggedAPI(log); err == nil {
		d.Client, err = client.New(d.address, client.Options{})
	}
	if err != nil {
		d.stop()
	}
	return d, err
}

// loggedAPI reads an agent's log until it says where it serves, and then discards the rest.
func loggedAPI(log io.Reader) (string, error) {
	last := ""
	for lines := bufio.NewScanner(log); lines.Scan(); {
		last = lines.Text()
		if _, rest, found := strings.Cut(last, " api="); found {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			address, _, _ := strings.Cut(rest, " ")
			return address, nil
		}
	}
	return "", fmt.Errorf("aurumd did not start: %s", last)
}

// residentPeakMB asks a running process, since the usage of an ended one includes its parent's memory at the fork.
func (d *daemon) residentPeakMB() (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", d.pid))
	if err != nil {
		return 0, err
	}
	var kibibytes float64
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	if _, err := fmt.Sscan(rest, &kibibytes); err != nil {
		return 0, errors.New("the system does not report the agent's peak memory")
	}
	return kibibytes * 1024 / 1e6, nil
}

// processorSeconds is the time that the agent has spent on all cores.
func (d *daemon) processorSeconds() (float64, error) {
	const userField, ticksPerSecond = 11, 100 // counted after the program's name
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", d.pid))
	if err != nil {
		return 0, err
	}
	var user, system float64
	_, err = fmt.Sscan(strings.Join(strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))[userField:], " "), &user, &system)
	return (user + system) / ticksPerSecond, err
}
