package ctl

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

const noResults = "No results."

// request declares a command that makes one call to the agent, and prints its answer. Answer embeds wire.Answer.
type request[Answer any] struct {
	send       sender[Answer]
	table, csv func(io.Writer, *Answer) error
	none       string // what a person is told if a complete answer has no Results

	timeout     time.Duration // zero: defaultTimeout
	needsDaemon bool          // it makes no sense under --local
}

// A sender makes a call from a command's arguments.
type sender[Answer any] func(context.Context, *client.Client, []string) (*Answer, error)

// noArgs and oneArg make a sender of a client's method.
func noArgs[Answer any](method func(*client.Client, context.Context) (*Answer, error)) sender[Answer] {
	return func(ctx context.Context, c *client.Client, _ []string) (*Answer, error) { return method(c, ctx) }
}

// oneArg gives the empty text for an argument that was left out.
func oneArg[Answer any](method func(*client.Client, context.Context, string) (*Answer, error)) sender[Answer] {
	return func(ctx context.Context, c *client.Client, args []string) (*Answer, error) {
		return method(c, ctx, cmp.Or(args...))
	}
}

// change declares a command whose answer has no results. In the message, ARG stands for the argument.
func change(a *app, send sender[wire.Answer], message string) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		say := func(to io.Writer, _ *wire.Answer) error {
			_, err := fmt.Fprintln(to, render.Escape(strings.Replace(message, "ARG", cmp.Or(args...), 1)))
			return err
		}
		return request[wire.Answer]{send: send, table: say, csv: say, needsDaemon: true}.on(a)(command, args)
	}
}

// on returns the command's RunE.
func (r request[Answer]) on(a *app) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		if r.needsDaemon && a.daemonless() {
			return errors.New("this command needs a running agent, not --local")
		}
		return a.ask(command.Context(), cmp.Or(r.timeout, defaultTimeout), func(ctx context.Context, s *session) error {
			return r.run(ctx, s, args...)
		})
	}
}

func (r request[Answer]) run(ctx context.Context, s *session, args ...string) error {
	answer, err := r.send(ctx, s.client, args)
	if err != nil {
		return err
	}
	return r.show(s, answer)
}

// show prints an answer in the chosen format, and warns of what it lacks.
func (r request[Answer]) show(s *session, answer *Answer) (err error) {
	envelope := any(answer).(interface{ Envelope() *wire.Answer }).Envelope()
	if r.none != "" && envelope.Complete && reflect.ValueOf(answer).Elem().FieldByName("Results").Len() == 0 {
		s.note(r.none)
	}
	switch s.format {
	case formatJSON:
		err = json.NewEncoder(s.out).Encode(answer)
	case formatCSV:
		err = r.csv(s.out, answer)
	default:
		err = r.table(s.out, answer)
	}
	if err != nil {
		return err
	}
	return s.conclude(envelope)
}

// group returns a command that only holds others.
func group(name, summary string, commands ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: name, Short: summary, Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() }}
	command.AddCommand(commands...)
	return command
}

// notEmpty refuses an empty argument, which the agent would take for none.
func notEmpty(message string) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		if slices.Contains(args, "") {
			return errors.New(message)
		}
		return nil
	}
}
