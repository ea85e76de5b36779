package site

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"aurum/agent/wire"
	"aurum/config"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/form"
	"aurum/profile/share"
	"aurum/query/knowledge"
)

// Discloser says what the site shares, or would share in a federation.
type Discloser struct {
	sharing *Sharing
	hasRead func() bool
	counts  atomic.Pointer[columnCounts]
}

// Disclosure lists all that leaves. It is incomplete until the sources are read.
func (s *Discloser) Disclosure(ctx context.Context) (wire.Disclosure, error) {
	state := s.sharing.state.Load()
	report := s.emptyDisclosure(state.settings)
	policy, known := state.federatedPolicy(), map[catalog.TableID]share.Known{}
	for _, entry := range s.sharing.Store.Entries() {
		private, err := s.profileOf(ctx, entry)
		if err != nil {
			return wire.Disclosure{}, err
		} else if private == nil {
			continue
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
	sources, problems := policy.Outline(known, s.sharing.Store.Refresher.Problems())
	for _, source := range sources {
		report.Sources = append(report.Sources, wire.DisclosedSource(source))
	}
	for _, problem := range problems {
		report.Problems = append(report.Problems, wire.Problem{Table: wire.Table(problem.TableID), Message: problem.Message})
	}
	for _, survey := range s.sharing.Surveys(policy) {
		report.Uses = append(report.Uses, disclosedUse(survey))
	}
	return report, nil
}

func disclosedUse(survey knowledge.Survey) wire.DisclosedUse {
	use := wire.DisclosedUse{Source: survey.Source.Source, Reads: map[string]int{}, Joins: map[string]int{}}
	for _, view := range survey.Views {
		use.Views = append(use.Views, view.ID.Table)
	}
	for _, read := range survey.Reads {
		use.Reads[read.Of.FullName()] = read.Queries
	}
	for _, join := range survey.Joins {
		var pairs []string
		for _, pair := range join.Pairs {
			pairs = append(pairs, pair.From.FullName()+" = "+pair.To.FullName())
		}
		use.Joins[strings.Join(pairs, ", ")] = join.Queries
	}
	return use
}

// profileOf returns nil for a table that has just gone.
func (s *Discloser) profileOf(ctx context.Context, entry profile.Entry) (*catalog.Table, error) {
	private, err := s.sharing.Store.Profile(entry.Source, entry.Table)
	return private, cmp.Or(ctx.Err(), unlessUnknown(err))
}

func (s *Discloser) emptyDisclosure(settings *config.Config) wire.Disclosure {
	report := wire.Disclosure{
		Answer: wire.Done(),
		Site:   settings.Site, Federated: settings.Federation != nil,
		ValueSearch: settings.Federation == nil || !settings.Federation.RefuseValueSearch,
		Results:     []wire.DisclosedColumn{}, Tables: []wire.DisclosedTable{}, Sources: []wire.DisclosedSource{}, Problems: []wire.Problem{},
	}
	if !s.hasRead() {
		report.Complete, report.Missing = false, []string{settings.Site}
		report.Warnings = []string{"this site is still reading its sources"}
	}
	return report
}

// disclosedTuples lists the tuples that have been read of a table, and may leave.
func (s *Discloser) disclosedTuples(private *catalog.Table, decided []share.Decision) (disclosed []wire.DisclosedTuple) {
	tuples := s.sharing.Store.Tuples.Stored(private.ID)
	for _, columns := range s.sharing.Store.Tuples.Grouped(private.ID) {
		tuples = append(tuples, catalog.Tuple{Columns: columns})
	}
	for _, tuple := range tuples {
		listed := wire.DisclosedTuple{Hashes: len(tuple.Sample), Guessable: true}
		for _, name := range tuple.Columns {
			name, f := form.Cut(name)
			if at := slices.IndexFunc(decided, func(d share.Decision) bool { return d.Column == name && d.Under(f).Level == config.ShareSignatures }); at >= 0 {
				listed.Columns = append(listed.Columns, strings.TrimSpace(decided[at].SharedAs+" "+f.Words()))
				listed.Guessable = listed.Guessable && len(share.Guessable(&private.Columns[at])) > 0
			}
		}
		if len(listed.Columns) == len(tuple.Columns) {
			disclosed = append(disclosed, listed)
		}
	}
	return disclosed
}

func disclosedTable(shared *catalog.Table) wire.DisclosedTable {
	table := wire.DisclosedTable{Table: wire.Table(shared.ID), Rows: shared.Rows, Comment: shared.Comment, PrimaryKey: shared.PrimaryKey, UniqueKeys: shared.UniqueKeys}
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
			for _, reduced := range shared.Columns[next-1].Forms {
				for _, why := range share.Guessable(private.Columns[i].Under(reduced.Form)) {
					if !slices.Contains(column.GuessableWhy, why) {
						column.GuessableWhy = append(column.GuessableWhy, reduced.Form.Words()+": "+why)
					}
				}
			}
			if d.Exact {
				column.Level, column.ExactHashes = string(config.ShareExact), private.Columns[i].Distinct
				if column.ExactHashes > int64(column.Hashes) {
					column.GuessableWhy = append(column.GuessableWhy, "all its hashes leave on request")
				}
			}
			if c := &private.Columns[i]; c.Values > c.Distinct {
				column.AskedHashes = maxAskedValues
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
		column.Counts = &wire.DisclosedCounts{Nulls: shared.Nulls, Values: shared.Values, Distinct: shared.Distinct, Variants: shared.Variants}
		column.Spelling = shared.Spelling.Facts()
	}
	column.Codes = shared.Codes
	for _, reduced := range shared.Forms {
		column.Forms = append(column.Forms, wire.DisclosedForm{
			Form: string(reduced.Form), Words: reduced.Form.Words(), Hashes: len(reduced.Sample), Distinct: reduced.Distinct, Quantiles: reduced.Quantiles,
		})
	}
	for _, split := range shared.Splits {
		for _, part := range split {
			column.Forms = append(column.Forms, wire.DisclosedForm{Form: string(part.Form), Words: part.Form.Words(), Hashes: len(part.Sample)})
		}
	}
	for _, pattern := range shared.Patterns {
		column.Patterns = append(column.Patterns, wire.Pattern{Pattern: pattern.Label, Percent: int(pattern.Percent)})
	}
	for _, shape := range shared.Shapes {
		column.Shapes = append(column.Shapes, wire.Shape{Shape: shape.Label, Percent: int(shape.Percent)})
	}
}
