package ctl

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"aurum/agent/client"
	"aurum/agent/wire"
)

// The limits on a command that asks a daemon, unless --timeout gives another.
const (
	defaultTimeout = 2 * time.Minute
	noTimeout      = time.Duration(-1)
)

const outputBuffer = 64 << 10

// app holds the global flags and the streams.
type app struct {
	stdout, stderr io.Writer

	address, token, caCert, format string
	latest                         bool
	configFile                     string // of a site to profile with no daemon
	local                          []string
	timeout                        time.Duration
	timeoutGiven                   bool
	expand                         bool // list every member of a family
	startsAtOnce                   bool // under --local, run the command while the sources are still being read
	// refusesValueSearch is a setting of the federation block, which an agent under --config runs without.
	refusesValueSearch bool

	started bool // the command line was accepted, so a later error is not one of usage
}

// session is a command's connection to an agent, and its output.
type session struct {
	*app
	client *client.Client
	out    *bufio.Writer
	// problemsShown keeps a command from repeating the warnings that --local gave.
	problemsShown bool
}

func (a *app) daemonless() bool { return len(a.local) > 0 || a.configFile != "" }

// connect runs a command against the daemon, or against an agent of its own under --local.
func (a *app) connect(ctx context.Context, timeout time.Duration, command func(context.Context, *session) error) error {
	// A signal or a closed pipe must end in an error, not in death, so that --local removes its files.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal kills
	if a.timeoutGiven || a.daemonless() {
		timeout = a.timeout
	}
	limited := ctx
	if a.latest {
		limited = client.Latest(limited)
	}
	if timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(limited, timeout)
		defer cancel()
	}
	s := &session{app: a, out: bufio.NewWriterSize(interruptible{ctx, a.stdout}, outputBuffer)}
	err := s.run(limited, command)
	switch {
	case err != nil && ctx.Err() != nil:
		return errors.New("interrupted")
	case timeout > 0 && errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("gave up after %s (see --timeout): %w", timeout, err)
	}
	return err
}

func (s *session) run(ctx context.Context, command func(context.Context, *session) error) (err error) {
	if s.daemonless() {
		s.started = true
		return s.runLocal(ctx, command)
	}
	if s.client, err = client.New(s.address, client.Options{Token: s.token, CACert: s.caCert, FindToken: keptSession}); err != nil {
		return err
	}
	s.started = true
	return command(ctx, s)
}

// ask is connect for a command that needs a snapshot: it waits for a daemon that is still building its first.
func (a *app) ask(ctx context.Context, timeout time.Duration, command func(context.Context, *session) error) error {
	return a.connect(ctx, timeout, func(ctx context.Context, s *session) error {
		err := command(ctx, s)
		if !client.HasCode(err, wire.CodeNoSnapshot) {
			return err
		}
		s.out.Reset(interruptible{ctx, a.stdout}) // drops a header that was written ahead of the answer
		if _, err := s.wait(ctx, client.WaitOptions{AnySnapshot: true}); err != nil {
			return err
		}
		return command(ctx, s)
	})
}

// interruptible gives up on a write that is stuck, as behind a pager, once its context ends.
type interruptible struct {
	ctx context.Context
	to  io.Writer
}

func (w interruptible) Write(data []byte) (int, error) {
	done := make(chan error, 1)
	go func() {
		_, err := w.to.Write(data)
		done <- err
	}()
	select {
	case err := <-done:
		if err != nil {
			return 0, err
		}
		return len(data), nil
	case <-w.ctx.Done():
		return 0, w.ctx.Err()
	}
}
