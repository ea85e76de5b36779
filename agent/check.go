package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"aurum/agent/internal/site"
	"aurum/config"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/share"
	"aurum/profile/source"
	"aurum/query"
)

const (
	// checkTimeout is how long Check spends on one source.
	checkTimeout = 2 * time.Minute
	// MaxCheckedTables is how many of a source's tables Check opens.
	MaxCheckedTables = 1000
	checkedAtOnce    = 8
	// checkedSampleRows is how many rows of a database's table show the fields that its JSON text has.
	checkedSampleRows = 1000
)

// SourceCheck is what trying one source showed.
type SourceCheck struct {
	Name                        string
	Tables, Checked, OtherFiles int
	// Faults are what keeps the source or a table from being read, and Doubts what a setting could settle.
	Faults, Doubts []string
}

// CheckFunctions returns the fault in the configuration's file of functions, if there is one.
func CheckFunctions(settings *config.Config) error {
	_, err := query.LoadVocabulary(settings)
	return err
}

// Check lists each source and reads the first rows of its tables, whatever its hours. It writes nothing.
func Check(ctx context.Context, settings *config.Config) []SourceCheck {
	checks := make([]SourceCheck, len(settings.Sources))
	var group errgroup.Group
	group.SetLimit(checkedAtOnce)
	for i, own := range settings.Sources {
		group.Go(func() error {
			checks[i].Name, own.Hours, own.RowsPerSecond = own.Name, "", 0
			ctx, cancel := context.WithTimeout(ctx, checkTimeout)
			defer cancel()
			if err := checks[i].try(ctx, settings, own); err != nil {
				checks[i].Faults = append(checks[i].Faults, err.Error())
			}
			return nil
		})
	}
	_ = group.Wait() // faults are in the checks
	return checks
}

func (c *SourceCheck) try(ctx context.Context, settings *config.Config, own config.Source) error {
	opened, err := site.OpenSource(settings, own)
	if err != nil {
		return err
	}
	defer opened.Source.Close()
	listing, err := opened.Source.List(ctx)
	if err != nil {
		return err
	}
	c.Tables, c.OtherFiles = len(listing.Tables), len(listing.Others)
	for _, problem := range listing.Problems {
		c.Faults = append(c.Faults, fmt.Sprintf("%s: %v", problem.Name, problem.Err))
	}
	if c.Tables == 0 && len(c.Faults) == 0 {
		return errors.New("it has no tables that can be read: check its path or URL, include and exclude, and the user's privileges")
	}
	enough := errors.New("enough rows")
	for _, table := range listing.Tables[:min(c.Tables, MaxCheckedTables)] {
		batches := 0
		// A small table is read to its end, which brings out its doubts.
		schema, err := opened.Source.Scan(ctx, table, source.ScanOptions{}, func(batch *source.Batch) error {
			batch.Release()
			if batches++; batches > 1 {
				return enough
			}
			return nil
		})
		if ctx.Err() != nil {
			break
		}
		c.Checked++
		if err != nil && !errors.Is(err, enough) {
			c.Faults = append(c.Faults, fmt.Sprintf("%s: %v", table.Name, err))
		}
		for _, warning := range schema.Warnings {
			c.Doubts = append(c.Doubts, table.Name+": "+warning)
		}
	}
	c.Doubts = append(c.Doubts, unmatchedRules(ctx, settings, opened, listing.Tables)...)
	return nil
}

// unmatchedRules warns of the share rules that match nothing. It reads a table only if one of them may match a column of it.
func unmatchedRules(ctx context.Context, settings *config.Config, opened profile.Source, tables []source.Table) []string {
	policy := share.NewPolicy(settings)
	var matched []int
	named := func(table source.Table) *catalog.Table {
		return &catalog.Table{ID: catalog.TableID{Site: settings.Site, Source: opened.Name, Table: table.Name}}
	}
	for _, table := range tables {
		matched = append(matched, policy.MatchedRules(named(table))...)
	}
	tables = slices.SortedStableFunc(slices.Values(tables), func(a, b source.Table) int { return cmp.Compare(a.Bytes, b.Bytes) })
	for _, table := range tables {
		private := named(table)
		// The table as if it had every field.
		private.Columns = []catalog.Column{{Provenance: &catalog.Provenance{AnyField: true}}}
		possible := policy.MatchedRules(private)
		if table.Partitioned {
			possible = nil
			for index := range opened.Config.Columns {
				possible = append(possible, index)
			}
		}
		if !slices.ContainsFunc(possible, func(index int) bool { return !slices.Contains(matched, index) }) {
			continue
		}
		schema, err := schemaOf(ctx, opened.Source, table)
		if err != nil { // what cannot be read may hold what they match
			matched = append(matched, possible...)
			continue
		}
		private.Columns, private.Partitions = nil, schema.Partitions
		for _, column := range schema.Columns {
			private.Columns = append(private.Columns, catalog.Column{Name: column.Name, Provenance: column.Provenance})
		}
		matched = append(matched, policy.MatchedRules(private)...)
	}
	return share.UnmatchedRules(opened.Config, matched)
}

// schemaOf takes a sample where that gives every column, and otherwise reads the table.
func schemaOf(ctx context.Context, src source.Source, table source.Table) (schema source.Schema, err error) {
	var fields []source.Fields
	emit := func(batch *source.Batch) error {
		defer batch.Release()
		fields = append(fields, make([]source.Fields, max(batch.Width-len(fields), 0))...)
		for i, cell := range batch.Cells {
			fields[i%batch.Width].AddText(batch.Data[cell.Start:cell.End])
		}
		return ctx.Err()
	}
	sample, err := source.SampleOf(ctx, src, table, source.SampleOptions{Rows: checkedSampleRows, KnownRows: math.MaxInt32}, emit)
	if schema = sample.Schema; err != nil || sample.PartialSchema {
		fields = nil
		schema, err = src.Scan(ctx, table, source.ScanOptions{}, emit)
	}
	for i := range min(len(fields), len(schema.Columns)) {
		fields[i].TraceText(&schema.Columns[i])
	}
	return schema, err
}
