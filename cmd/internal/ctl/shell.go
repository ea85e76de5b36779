package ctl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"aurum/agent/wire"
	"aurum/cmd/internal/render"
	"aurum/cmd/internal/shell"
	"aurum/query/srql"
)

// exitStatus ends a command whose errors have been reported already.
type exitStatus int //nolint:errname // it carries a status, not a fault

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// prompt is the state of a shell.
type prompt struct {
	*session
	command   *cobra.Command
	query     wire.Query // the settings of each query
	limit     time.Duration
	memory    shell.Memory
	completer shell.Completer
}

func shellCommand(a *app) *cobra.Command {
	p := &prompt{}
	p.command = &cobra.Command{
		Use:   "shell",
		Short: "Run SRQL at a prompt, with history and completion",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if p.limit = defaultTimeout; a.timeoutGiven || a.daemonless() {
				p.limit = a.timeout
			}
			a.timeout = noTimeout // the limit is on each entry, not on the session
			return a.ask(command.Context(), noTimeout, p.run)
		},
	}
	p.command.Flags().Var(oneOf(&p.query.View, wire.ViewColumns, wire.ViewTables, wire.ViewPaths), "view", "how to show the results")
	p.command.Flags().Var(oneOf(&p.query.Rank, wire.RankCertainty, wire.RankCoverage), "rank", "the order of the results")
	p.command.Flags().BoolVar(&p.query.Why, "why", false, "show the inputs and evidence behind each result")
	p.command.Flags().BoolVar(&p.query.How, "how", false, "show the chain of primitives that gave each result")
	p.command.Flags().BoolVar(&a.expand, "expand", false, expandUsage)
	return p.command
}

func (p *prompt) run(ctx context.Context, s *session) error {
	p.session, p.completer = s, shell.Completer{Memory: &p.memory, Commands: commandNames()}
	if err := p.limited(ctx, p.learnNames); err != nil {
		return err
	}
	if p.command.InOrStdin() == os.Stdin && term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd())) {
		return p.converse(ctx)
	}
	input, status := shell.NewInput(p.command.InOrStdin()), exitComplete
	for {
		text, err := input.Next(ctx)
		if err == nil {
			err = p.enter(ctx, text, input.Line)
		} else if !errors.Is(err, io.EOF) {
			return err
		}
		switch {
		case err == io.EOF: //nolint:errorlint // a broken connection wraps it
			return exitStatus(status)
		case ctx.Err() != nil || errors.Is(err, syscall.EPIPE):
			return err
		}
		if reported := p.report(err); status == exitComplete {
			status = reported
		}
	}
}

// converse runs the shell on a terminal, where Ctrl-C stops an entry and not the session.
func (p *prompt) converse(ctx context.Context) error {
	signal.Ignore(os.Interrupt)
	input, restore := shell.OpenTerminal(p.completer.Complete, p.warn)
	defer restore()
	fmt.Fprintln(p.stderr, render.Plural(len(p.completer.Columns), "table")+". Tab completes, .help explains, Ctrl-D leaves.")
	for {
		text, err := input.Next(ctx)
		if errors.Is(err, io.EOF) {
			fmt.Fprintln(p.stdout)
			return nil
		} else if err != nil {
			return err
		}
		running, stop := signal.NotifyContext(ctx, os.Interrupt)
		if err = p.enter(running, text, 1); err != nil && running.Err() != nil {
			err = errors.New("interrupted")
		}
		signal.Ignore(os.Interrupt)
		stop()
		if err == io.EOF { //nolint:errorlint // a broken connection wraps it
			return nil
		}
		p.report(err)
	}
}

func (p *prompt) limited(ctx context.Context, work func(context.Context) error) error {
	if p.limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, p.limit)
		defer cancel()
	}
	err := work(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("gave up after %s (see --timeout)", p.limit)
	}
	return err
}

// enter runs an entry that began on the given line. It returns io.EOF to end the session.
func (p *prompt) enter(ctx context.Context, text string, line int) error {
	return p.limited(ctx, func(ctx context.Context) error {
		if shell.IsCommand(text) {
			return p.runCommand(ctx, text)
		}
		return p.evaluate(ctx, text, line)
	})
}

func (p *prompt) evaluate(ctx context.Context, text string, line int) error {
	entry, err := shell.Parse(text)
	if fault, ok := errors.AsType[*srql.Error](err); ok {
		fault.Line += line - 1
	}
	if err != nil || entry.Empty {
		return err
	}
	program, linesBefore := p.memory.Program(entry)
	query := p.query
	query.SRQL = program
	if entry.Silent {
		_, err = p.client.Query(ctx, query)
	} else {
		err = runQuery(ctx, p.session, query)
	}
	if err == nil || errors.Is(err, errIncomplete) {
		p.memory.Keep(entry)
	}
	// A fault in the agent's functions file starts with "in", and has that file's line.
	if fault, ok := errors.AsType[*wire.Error](err); ok && fault.Line > 0 && !strings.HasPrefix(fault.Message, "in ") {
		if fault.Line > linesBefore {
			fault.Line += line - 1 - linesBefore
		} else {
			fault.Line, fault.Message = 0, "in an earlier definition: "+fault.Message
		}
	}
	return err
}

// learnNames fetches the catalog for completion.
func (p *prompt) learnNames(ctx context.Context) error {
	tables, err := p.client.Tables(ctx)
	if err != nil {
		return err
	}
	p.completer.Columns = map[string][]string{}
	for _, table := range tables.Results {
		p.completer.Columns[render.Names(tables.ShortNames).Table(table.Table)] = table.Columns
	}
	return nil
}
