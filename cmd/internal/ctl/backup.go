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

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
	"aurum/config/datadir"
)

func backupCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Save all that cannot be rebuilt from the sources (admin)",
		Args:  cobra.ExactArgs(1),
		RunE:  counting(saveBackup, func(b *wire.Backup) ([]int, []string) { return []int{b.Entries}, b.Sections }, "entries").on(a),
	}
}

func saveBackup(ctx context.Context, c *client.Client, args []string) (*wire.Backup, error) {
	path := args[0]
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file: name the file to write", path)
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return nil, err
	}
	backup, err := c.Backup(ctx)
	if err != nil {
		return nil, err
	}
	file := backup.File
	backup.File = nil // or --format json would print it
	return backup, datadir.WriteFile(path, file)
}

func restoreCommand(a *app) *cobra.Command {
	var skip []string
	restore := func(ctx context.Context, c *client.Client, args []string) (*wire.Restored, error) {
		file, err := os.ReadFile(args[0])
		if err != nil {
			return nil, err
		}
		return c.Restore(ctx, wire.Restoration{File: file, Skip: skip})
	}
	counts := func(r *wire.Restored) ([]int, []string) { return []int{r.Added, r.Present, r.Refused}, r.Sections }
	command := &cobra.Command{
		Use:   "restore FILE",
		Short: "Add what a backup holds and the agent lacks (admin)",
		Long: `Add what a backup holds and the agent lacks. It is safe to repeat.
A token that the agent or the backup knows to be revoked stays revoked. Nothing else is removed.`,
		Args: cobra.ExactArgs(1),
		RunE: counting(restore, counts, "added", "present", "refused").on(a),
	}
	command.Flags().StringSliceVar(&skip, "skip", nil, "leave out this `SECTION`, such as tokens; repeatable")
	return command
}

// counting declares a request that prints named counts of entries, and the backup's sections beside them.
func counting[Answer any](send sender[Answer], read func(*Answer) (counts []int, sections []string), names ...string) request[Answer] {
	header := append(names, "sections")
	cellsOf := func(answer *Answer) (cells []string) {
		counts, sections := read(answer)
		for _, count := range counts {
			cells = append(cells, strconv.Itoa(count))
		}
		return append(cells, render.Escape(strings.Join(sections, " ")))
	}
	return request[Answer]{
		send: send, needsDaemon: true,
		table: func(to io.Writer, answer *Answer) error {
			cells := cellsOf(answer)
			for i, cell := range cells {
				cells[i] = header[i] + ": " + cmp.Or(cell, "none")
			}
			_, err := fmt.Fprintln(to, strings.Join(cells, ", "))
			return err
		},
		csv: func(to io.Writer, answer *Answer) error {
			return csv.NewWriter(to).WriteAll([][]string{header, cellsOf(answer)})
		},
	}
}
