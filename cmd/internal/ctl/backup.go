package ctl

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"aurum/agent/wire"
	"aurum/cmd/internal/render"
	"aurum/config/datadir"
)

func backupCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Save all that cannot be rebuilt from the sources (admin)",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.administer(command, func(ctx context.Context, s *session) error {
				if info, err := os.Lstat(args[0]); err == nil && !info.Mode().IsRegular() {
					return fmt.Errorf("%s is not a plain file: name the file to write", args[0])
				}
				if _, err := os.Stat(filepath.Dir(args[0])); err != nil {
					return err
				}
				backup, err := s.client.Backup(ctx)
				if err != nil {
					return err
				}
				if err := datadir.WriteFile(args[0], backup.File); err != nil {
					return err
				}
				backup.File = nil
				return showCounts(s, backup, &backup.Answer, []string{"entries"}, []int{backup.Entries}, backup.Sections)
			})
		},
	}
}

func restoreCommand(a *app) *cobra.Command {
	var request wire.Restoration
	command := &cobra.Command{
		Use:   "restore FILE",
		Short: "Add what a backup holds and the agent lacks (admin)",
		Long: `Add what a backup holds and the agent lacks. It is safe to repeat.
A token that the agent or the backup knows to be revoked stays revoked. Nothing else is removed.`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.administer(command, func(ctx context.Context, s *session) (err error) {
				if request.File, err = os.ReadFile(args[0]); err != nil {
					return err
				}
				done, err := s.client.Restore(ctx, request)
				if err != nil {
					return err
				}
				return showCounts(s, done, &done.Answer, []string{"added", "present", "refused"}, []int{done.Added, done.Present, done.Refused}, done.Sections)
			})
		},
	}
	command.Flags().StringSliceVar(&request.Skip, "skip", nil, "leave out this `SECTION`, such as tokens; repeatable")
	return command
}

// showCounts prints named counts of entries, and the sections beside them.
func showCounts[Object any](s *session, object *Object, answer *wire.Answer, names []string, counts []int, sections []string) error {
	var cells []string
	var text strings.Builder
	for i, count := range counts {
		cells = append(cells, strconv.Itoa(count))
		fmt.Fprintf(&text, "%s: %d, ", names[i], count)
	}
	listed := render.Escape(strings.Join(sections, " "))
	return show(s, object, answer, func(to io.Writer, _ *Object) error {
		_, err := fmt.Fprintf(to, "%ssections: %s\n", text.String(), cmp.Or(listed, "none"))
		return err
	}, func(to io.Writer, _ *Object) error {
		return csv.NewWriter(to).WriteAll([][]string{append(names, "sections"), append(cells, listed)})
	})
}
