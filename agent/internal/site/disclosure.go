package site

import (
	"context"
	"errors"
	"fmt"

	"aurum/agent/wire"
	"aurum/config"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/share"
)

// Disclosure says what the site shares, or would share in a federation. It is incomplete until the sources are read.
func (s *Site) Disclosure(ctx context.Context) (wire.Disclosure, error) {
	settings := s.Settings()
	report := s.emptyDisclosure(settings)
	views, _ := s.Views()
	policy, known := views.Extend(share.FederatedPolicy(settings)), map[catalog.TableID]share.Known{}
	for _, entry := range s.Store.Entries() {
		if err := ctx.Err(); err != nil {
			return wire.Disclosure{}, err
		}
		private, err := s.Store.Profile(entry.Source, entry.Table)
		if errors.Is(err, profile.ErrUnknown) {
			continue
		} else if err != nil {
			return wire.Disclosure{}, err
		}
		shared, decided := policy.Table(private)
		known[private.ID] = share.Known{Extent: share.ExtentOf(shared, decided), Stale: entry.Stale}
		report.Results = appendColumns(report.Results, private, shared, decided)
		if shared != nil {
			table := disclosedTable(shared)
			table.Tuples = s.disclosedTuples(private, decided)
			report.Tables = append(report.Tables, table)
		}
	}
	sources, problems := policy.Outline(known, s.Store.Problems())
	for _, source := range sources {
		report.Sources = append(report.Sources, wire.DisclosedSource(source))
	}
	for _, problem := range problems {
		report.Problems = append(report.Problems, wire.Problem{Table: wire.Table(problem.TableID), Message: problem.Message})
	}
	return report, nil
}

func (s *Site) emptyDisclosure(settings *config.Config) wire.Disclosure {
	report := wire.Disclosure{
		Answer: wire.Done(),
		Site:   settings.Site, Federated: settings.Federation != nil,
		ValueSearch: settings.Federation == nil || !settings.Federation.RefuseValueSearch,
		Results:     []wire.DisclosedColumn{}, Tables: []wire.DisclosedTable{}, Sources: []wire.DisclosedSource{}, Problems: []wire.Problem{},
	}
	if s.readWith.Load() == nil {
		report.Complete, report.Missing = false, []string{settings.Site}
		report.Warnings = []string{"this site is still reading its sources"}
	}
	return report
}

func disclosedTable(shared *catalog.Table) wire.DisclosedTable {
	table := wire.DisclosedTable{Table: wire.Table(shared.ID), Rows: shared.Rows, Comment: shared.Comment, PrimaryKey: shared.PrimaryKey}
	for _, key := range shared.ForeignKeys {
		table.ForeignKeys = append(table.ForeignKeys, wire.DisclosedKey(key))
	}
	return table
}

func appendColumns(columns []wire.DisclosedColumn, private, shared *catalog.Table, decided []share.Decision) []wire.DisclosedColumn {
	next := 0 // among the shared columns, which keep their order
	for i, d := range decided {
		column := wire.DisclosedColumn{
			Column:   wire.Column{Site: private.ID.Site, Source: private.ID.Source, Table: private.ID.Table, Column: d.Column},
			SharedAs: d.SharedAs, Level: string(d.Level), Reason: d.Reason,
		}
		if d.Level != config.ShareNone {
			describe(&column, &shared.Columns[next])
			next++
		}
		if d.Level == config.ShareSignatures {
			column.GuessableWhy = share.Guessable(&private.Columns[i])
			if d.Exact {
				column.Level, column.ExactHashes = string(config.ShareExact), private.Columns[i].Distinct
				if column.ExactHashes > int64(column.Hashes) {
					column.GuessableWhy = append(column.GuessableWhy, "all its hashes leave on request")
				}
			}
			column.Guessable = len(column.GuessableWhy) > 0
			if distinct := private.Columns[i].Distinct; distinct > 0 && distinct < share.MinDescribed {
				column.Reason += fmt.Sprintf("; no range or shapes under %d distinct values", share.MinDescribed)
			}
		}
		columns = append(columns, column)
	}
	return columns
}

func describe(column *wire.DisclosedColumn, shared *catalog.Column) {
	column.Type, column.Comment = string(shared.Type), shared.Comment
	column.Hashes, column.TermHashes = len(shared.Sample), len(shared.Terms)
	column.Quantiles, column.MeanLength, column.Dense = shared.Quantiles, shared.MeanLength, shared.Dense
	if !shared.Withheld {
		column.Counts = &wire.DisclosedCounts{Nulls: shared.Nulls, Values: shared.Values, Distinct: shared.Distinct}
	}
	for _, pattern := range shared.Patterns {
		column.Patterns = append(column.Patterns, wire.Pattern{Pattern: pattern.Label, Percent: int(pattern.Percent)})
	}
	for _, shape := range shared.Shapes {
		column.Shapes = append(column.Shapes, wire.Shape{Shape: shape.Label, Percent: int(shape.Percent)})
	}
}
