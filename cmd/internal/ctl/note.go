package ctl

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

func noteCommand(a *app) *cobra.Command {
	var change wire.NoteChange
	var owner, version, successor string
	var history, stranded bool
	var metadata []string
	command := &cobra.Command{
		Use:     "note [TARGET [TEXT]]",
		Aliases: []string{"notes"},
		Short:   "List notes, or show or change (curator) the one on a source, table, column or edge",
		Example: `  aurumctl note orders "One row for each checkout" --owner ana --tag finance --meta refresh=daily
  aurumctl note orders:buyer --to customers:code "Only since the merger"
  aurumctl note orders --remove`,
		Args: cobra.MaximumNArgs(2),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if stranded || command.Flags().Changed("move-to") {
				return strandedRequest(a, command, args, successor)
			}
			if change.Metadata, err = parseMetadata(metadata); err != nil {
				return err
			}
			if command.Flags().Changed("owner") {
				change.Owner = &owner
			}
			if command.Flags().Changed("if-version") {
				change.Version = &version
			}
			if len(args) > 0 {
				change.Target = args[0]
			}
			if len(args) > 1 {
				change.Text = &args[1]
			}
			writes := change.Remove || change.Text != nil || change.Owner != nil || len(change.Tags)+len(change.Untag)+len(metadata) > 0
			if change.Target == "" && (writes || history || len(args) > 0 || change.NoteTarget != wire.NoteTarget{}) {
				return errors.New("name the source, table or column that the note is on")
			}
			if history && writes {
				return errors.New("--history shows a note, and cannot go with a change")
			} else if history {
				return historyRequest(change.NoteTarget).on(a)(command, args)
			}
			return noteRequest(change, writes).on(a)(command, args)
		},
	}
	flags := command.Flags()
	flags.StringVar(&change.To, "to", "", "the note is on the edge between TARGET and this `COLUMN`")
	flags.BoolVar(&change.Source, "source", false, "TARGET is a source, even if a table or a column has that name")
	flags.StringVar(&owner, "owner", "", "set the owner to this `NAME`; an empty one removes it")
	flags.StringSliceVar(&change.Tags, "tag", nil, "add this `TAG`; repeatable")
	flags.StringSliceVar(&change.Untag, "untag", nil, "remove this `TAG`; repeatable")
	flags.StringArrayVar(&metadata, "meta", nil, "set `KEY=VALUE`; an empty value removes the key; repeatable")
	flags.BoolVar(&change.Remove, "remove", false, "remove the whole note")
	flags.BoolVar(&history, "history", false, "list every change of the note, newest first")
	flags.StringVar(&version, "if-version", "", "refuse to erase what was written after this `VERSION`, as --history or JSON gives it; empty for a new note")
	flags.BoolVar(&stranded, "stranded", false, "list the notes on tables and columns that have gone, with the likely successors")
	flags.StringVar(&successor, "move-to", "", "TARGET has gone: give its notes and decisions to this `SUCCESSOR`")
	command.MarkFlagsMutuallyExclusive("to", "source")
	for _, other := range []string{"to", "source", "owner", "tag", "untag", "meta", "remove", "history", "if-version"} {
		command.MarkFlagsMutuallyExclusive("stranded", "move-to", other)
	}
	return command
}

func parseMetadata(fields []string) (map[string]string, error) {
	metadata := map[string]string{}
	for _, field := range fields {
		key, value, found := strings.Cut(field, "=")
		if !found {
			return nil, fmt.Errorf("--meta takes KEY=VALUE, not %q", field)
		}
		metadata[key] = value
	}
	return metadata, nil
}

func noteRequest(change wire.NoteChange, writes bool) request[wire.Notes] {
	r := request[wire.Notes]{table: render.Notes, csv: render.NotesCSV, none: "No notes.", needsDaemon: true}
	if writes {
		r.none = "It has no note now."
	}
	r.send = func(ctx context.Context, c *client.Client, _ []string) (*wire.Notes, error) {
		if writes {
			return c.ChangeNote(ctx, change)
		}
		return c.Notes(ctx, change.NoteTarget)
	}
	return r
}

func historyRequest(target wire.NoteTarget) request[wire.Notes] {
	send := func(ctx context.Context, c *client.Client, _ []string) (*wire.Notes, error) {
		return c.NoteHistory(ctx, target)
	}
	return request[wire.Notes]{send: send, table: render.NoteHistory, csv: render.NoteHistoryCSV, needsDaemon: true}
}

func strandedRequest(a *app, command *cobra.Command, args []string, successor string) error {
	switch moves := command.Flags().Changed("move-to"); {
	case moves && len(args) == 1:
		return change(a, func(ctx context.Context, c *client.Client, args []string) (*wire.Answer, error) {
			return c.Move(ctx, wire.Move{From: args[0], To: successor})
		}, "The notes on ARG have moved.")(command, args)
	case moves || len(args) > 0:
		return errors.New("--move-to takes one TARGET, and --stranded none")
	}
	return request[wire.Stranded]{
		send: noArgs((*client.Client).Stranded), table: render.Stranded, csv: render.StrandedCSV, none: "No note is stranded.", needsDaemon: true,
	}.on(a)(command, args)
}
