package ctl

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/dictionary"
	"aurum/cmd/internal/render"
)

var importKinds = []string{wire.ImportDictionary, wire.ImportDBT, wire.ImportOpenLineage}

func importCommand(a *app) *cobra.Command {
	var job wire.Import
	command := &cobra.Command{
		Use:   "import {dictionary | dbt | openlineage} FILE",
		Short: "Bring in descriptions, joins and lineage from other tools (curator)",
		Long: `Bring in descriptions, joins and lineage from other tools. It is safe to repeat.

  dictionary    a CSV or xlsx file with the headings Table, Column, Description, Owner and Tags
  dbt           a project's folder, or its target/manifest.json
  openlineage   events, as a client's file transport writes them`,
		Example: `  aurumctl import dictionary glossary.xlsx --dry-run
  aurumctl import dbt ./analytics --source warehouse`,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 2 || !slices.Contains(importKinds, args[0]) {
				return errors.New("name one of dictionary, dbt and openlineage, and a file")
			}
			job.Kind = args[0]
			send := func(ctx context.Context, c *client.Client, _ []string) (*wire.Imported, error) {
				return importFile(ctx, c, job, args[1])
			}
			return request[wire.Imported]{send: send, table: render.Imported, csv: render.ImportedCSV, needsDaemon: !job.DryRun}.on(a)(command, args)
		},
	}
	command.Flags().BoolVar(&job.DryRun, "dry-run", false, "show what would be written, and write nothing")
	command.Flags().StringVar(&job.Source, "source", "", "all the tables that the file names lie in this `SOURCE`")
	return command
}

func importFile(ctx context.Context, c *client.Client, job wire.Import, path string) (_ *wire.Imported, err error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() && job.Kind == wire.ImportDBT {
		path = filepath.Join(path, "target", "manifest.json")
	}
	var warnings []string
	if job.Kind == wire.ImportDictionary {
		job.Rows, warnings, err = dictionary.Read(ctx, path)
	} else {
		job.File, err = os.ReadFile(path)
	}
	if err != nil {
		return nil, err
	}
	imported, err := c.Import(ctx, job)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	imported.Warnings = append(imported.Warnings, warnings...)
	return imported, nil
}
