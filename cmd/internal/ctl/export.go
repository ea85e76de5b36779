package ctl

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/dictionary"
	"aurum/query/export"
	"aurum/query/joinsql"
)

// The exports that are rows.
const (
	exportNodes   = "nodes"
	exportClasses = "classes"
	exportEdges   = "edges"
)

var exportFormats = []string{export.Mermaid, export.DBML, export.DBT, export.SQL, wire.ImportDictionary, exportNodes, exportClasses, exportEdges}

type exportJob struct {
	client.ExportOptions
	what, output string
	kinds        []string
}

func exportCommand(a *app) *cobra.Command {
	var job exportJob
	var least float64
	command := &cobra.Command{
		Use:   "export {" + strings.Join(exportFormats, " | ") + "}",
		Short: "Write tables and their joins for another tool",
		Long: `Write tables and their joins for another tool.

  mermaid      an entity-relationship diagram
  dbml         tables, references and notes
  dbt          sources with their columns, notes and tests
  sql          ALTER TABLE statements for the foreign keys that a source does not declare
  dictionary   the notes, as CSV or xlsx, to edit and import again
  nodes        a row for each column, as CSV, xlsx or Parquet
  classes      a row for each column that equals others in name, values or range
  edges        a row for each edge`,
		Example: `  aurumctl export mermaid --table orders
  aurumctl export sql --source shop --min 0.9
  aurumctl export edges --kind pkfk -o joins.parquet`,
		ValidArgs: exportFormats,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 1 || !slices.Contains(exportFormats, args[0]) {
				return errors.New("name one of " + strings.Join(exportFormats, ", "))
			}
			job.what = args[0]
			if command.Flags().Changed("min") {
				job.Min = &least
			}
			if !command.Flags().Changed("format") && job.isRows() {
				a.format = formatCSV
			}
			// The agent checks too, but under --local only after all the profiling.
			if err := cmp.Or(a.chooseFormat(command, job.output), job.check(a.format)); err != nil {
				return err
			}
			return a.ask(command.Context(), noTimeout, job.run)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&job.Tables, "table", nil, "only this `TABLE` and what joins it; repeatable")
	flags.StringArrayVar(&job.Sources, "source", nil, "only what lies within this `SOURCE` or SITE/SOURCE; repeatable")
	flags.StringArrayVar(&job.Sites, "site", nil, "only what lies within this `SITE`; repeatable")
	flags.Float64Var(&least, "min", 0, "only edges of at least this `WEIGHT`; below 0.5 it adds weak guesses at foreign keys")
	flags.StringSliceVar(&job.kinds, "kind", nil, "for edges and classes, only this `KIND`; repeatable")
	flags.StringVar(&job.Dialect, "dialect", "", "for sql and dbt, the `DIALECT`: postgres or mysql (default: the source's, else postgres)")
	flags.StringVarP(&job.output, "output", "o", "", "write to this `FILE`; .csv, .xlsx, .parquet or .json chooses the format")
	flags.Var(oneOf(&a.format, formatCSV, formatXLSX, formatParquet, formatJSON), "format", "csv, xlsx or parquet for rows; json wraps any other export in the API's answer")
	flags.Lookup("format").DefValue = ""
	return command
}

func (r *exportJob) isRows() bool {
	return r.what == exportNodes || r.what == exportClasses || r.what == exportEdges
}

func (r *exportJob) check(format string) error {
	if err := checkEdgeFilter(r.kinds, r.Min); err != nil {
		return err
	}
	switch {
	case r.what == wire.ImportDictionary && (r.Min != nil || r.kinds != nil || r.Dialect != "" || format == formatParquet):
		return errors.New("a dictionary takes no --min, --kind or --dialect, and is CSV, xlsx or JSON")
	case r.what == wire.ImportDictionary:
	case r.Min != nil && (r.what == exportNodes || r.what == exportClasses):
		return fmt.Errorf("%s have no weight, so --min does not apply", r.what)
	case r.kinds != nil && r.what != exportEdges && r.what != exportClasses:
		return errors.New("--kind is only for edges and classes")
	case r.isRows() != (format == formatCSV || isBinary(format)):
		return fmt.Errorf("%s cannot be written as %s", r.what, format)
	case !r.isRows():
		return export.Check(r.what, joinsql.Dialect(r.Dialect))
	case r.Dialect != "":
		return errors.New("--dialect is only for sql and dbt")
	}
	return nil
}

func (r *exportJob) run(ctx context.Context, s *session) error {
	var answer *wire.Answer
	write := func(to io.Writer) (err error) {
		if r.what == wire.ImportDictionary {
			answer, err = r.writeDictionary(ctx, s, to)
		} else if r.isRows() {
			answer, err = r.writeRows(ctx, s, to)
		} else {
			answer, err = r.writeDocument(ctx, s, to)
		}
		return err
	}
	if err := s.writeTo(r.output, write); err != nil {
		return err
	}
	return s.conclude(answer)
}

func (r *exportJob) writeDocument(ctx context.Context, s *session, to io.Writer) (*wire.Answer, error) {
	document, err := s.client.Export(ctx, r.what, r.ExportOptions)
	if err != nil {
		return nil, err
	}
	if s.format == formatJSON {
		return &document.Answer, json.NewEncoder(to).Encode(document)
	}
	_, err = io.WriteString(to, document.Text)
	return &document.Answer, err
}

func (r *exportJob) writeDictionary(ctx context.Context, s *session, to io.Writer) (*wire.Answer, error) {
	found, err := s.client.Dictionary(ctx, r.Scope)
	switch {
	case err != nil:
		return nil, err
	case s.format == formatJSON:
		return &found.Answer, json.NewEncoder(to).Encode(found)
	case s.format == formatXLSX:
		return &found.Answer, dictionary.WriteXLSX(to, found.Results)
	case r.output != "":
		_, err = io.WriteString(to, "\ufeff") // without it, Excel does not take the file for UTF-8
	case isTerminal(s.stdout):
		return nil, errors.New("a dictionary is for a spreadsheet: give -o FILE.csv or -o FILE.xlsx")
	}
	return &found.Answer, cmp.Or(err, dictionary.WriteCSV(to, found.Results))
}
