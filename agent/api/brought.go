package api

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/query"
	"aurum/query/srql"
)

const (
	// maxFileRequestBytes leaves room for a file in base64, beside all else that a request may hold.
	maxFileRequestBytes = wire.MaxFileBytes/3*4 + MaxRequestBytes
	// maxFileNameBytes is what file systems allow.
	maxFileNameBytes = 255
	// readingBytes is about what profiling a file may take, since a small one may unpack to much.
	readingBytes = 256 << 20
	// MaxBroughtTables is how many of a file's tables are looked at by themselves, and broughtResults the length of each list.
	MaxBroughtTables = 50
	broughtResults   = 10
	// comparedColumns is how many of its most varied columns are compared with all others, if no key joins it.
	comparedColumns = 3
)

// withFile answers from a snapshot that has a file's tables too.
func withFile[Answer enveloped](ctx context.Context, snapshot Snapshot, file wire.Upload, ask func(Snapshot, []*catalog.Table) (Answer, error)) (answer Answer, err error) {
	if err := checkUpload(file); err != nil {
		return answer, err
	}
	if err := expect(ctx, readingBytes); err != nil {
		return answer, err
	}
	err = snapshot.With(ctx, file, func(both Snapshot, tables []*catalog.Table) (err error) {
		if answer, err = ask(both, tables); err == nil {
			answer.Envelope().ShortNames = shortNames(both, mentionedTables(answer))
		}
		return err
	})
	return answer, err
}

func checkUpload(file wire.Upload) error {
	switch name := file.Name; {
	case !filepath.IsLocal(name) || strings.ContainsAny(name, `/\`) || strings.HasPrefix(name, ".") || strings.ContainsFunc(name, unicode.IsControl) || len(name) > maxFileNameBytes:
		return refuse(wire.CodeBadRequest, "the file needs a name such as leads.csv: without a folder or a leading dot, and of at most %d bytes", maxFileNameBytes)
	case len(file.Content) == 0:
		return refuse(wire.CodeBadRequest, "%s is empty", name)
	case len(file.Content) > wire.MaxFileBytes:
		return refuse(wire.CodeTooLarge, "%s is over the limit of %d MiB: compress it, or bring a part of its rows", name, wire.MaxFileBytes>>20)
	}
	return nil
}

func bringFile(ctx context.Context, snapshot Snapshot, file wire.Upload) (*wire.Brought, error) {
	return withFile(ctx, snapshot, file, func(both Snapshot, tables []*catalog.Table) (*wire.Brought, error) {
		brought := &wire.Brought{}
		b := bringing{Snapshot: both}
		for _, table := range tables[:min(len(tables), MaxBroughtTables)] {
			found, err := b.table(ctx, table)
			if err != nil {
				return nil, err
			}
			brought.Results = append(brought.Results, found)
		}
		brought.Answer = answerOf(both, b.gaps)
		if brought.Truncated = len(tables) > MaxBroughtTables; brought.Truncated {
			brought.Warnings = append(brought.Warnings, fmt.Sprintf("only the first %d of its %d tables are shown", MaxBroughtTables, len(tables)))
		}
		return brought, nil
	})
}

// bringing asks the several questions about a file, and gathers what they lack.
type bringing struct {
	Snapshot
	gaps []query.Gap
}

func (b *bringing) note(gaps []query.Gap) { b.gaps = append(b.gaps, gaps...) }

func (b *bringing) table(ctx context.Context, table *catalog.Table) (wire.BroughtTable, error) {
	engine, options := b.Engine(), query.Options{Vocabulary: b.Vocabulary(), Limit: broughtResults}
	found := wire.BroughtTable{Table: wire.Table(table.ID), Rows: table.Rows, Columns: []string{}, Joins: []wire.Path{}, Shares: []wire.ScoredColumn{}}
	for _, column := range table.Columns {
		found.Columns = append(found.Columns, column.Name)
	}
	completes, err := engine.Query(ctx, "schemaComplement("+srql.Quote(table.ID.String())+")", options)
	if err != nil {
		return found, err
	}
	similar, err := engine.Similar(ctx, table.ID, options)
	if err != nil {
		return found, err
	}
	if len(table.Columns) == 1 { // a bare list has the rows of no wider table, though it aligns with each that it joins
		similar.Items = slices.DeleteFunc(similar.Items, func(item query.Item) bool {
			other, _ := engine.Catalog().FindTable(item.ID.TableID)
			return len(engine.Catalog().Tables[other].Columns) > 1
		})
	}
	number, _ := engine.Catalog().FindTable(table.ID)
	hops, gaps, err := engine.Joins(ctx, number, true)
	if err != nil {
		return found, err
	}
	b.note(slices.Concat(completes.Gaps, similar.Gaps, gaps))
	found.Completes, found.Similar = orEmpty(resultOf(ctx, b, completes, "").Tables), orEmpty(resultOf(ctx, b, similar, "").Tables)
	var joined []catalog.TableID
	for _, item := range completes.Items {
		joined = append(joined, item.ID.TableID)
	}
	for _, hop := range hops {
		if hop.Basis == query.Guess && len(joined) > 0 {
			break // guesses come last, and one is offered only for want of better
		}
		if hop.To.TableID != table.ID && !slices.Contains(joined, hop.To.TableID) {
			joined = append(joined, hop.To.TableID)
		}
	}
	for _, other := range joined[:min(len(joined), broughtResults)] {
		route, err := engine.Query(ctx, query.RouteProgram([]catalog.TableID{table.ID, other}, 1, 1), options)
		if err != nil {
			return found, err
		}
		b.note(route.Gaps)
		found.Joins = append(found.Joins, resultOf(ctx, b, route, wire.AutoDialect).Paths...)
	}
	slices.SortStableFunc(found.Joins, func(a, b wire.Path) int { return min(len(a.Doubt), 1) - min(len(b.Doubt), 1) })
	if len(found.Joins) == 0 {
		found.Shares, err = b.sharedValues(ctx, table, options)
	}
	return found, err
}

// sharedValues serves a list of which only a part is known, such as new leads among customers.
func (b *bringing) sharedValues(ctx context.Context, table *catalog.Table, options query.Options) ([]wire.ScoredColumn, error) {
	// Dense integers are in every counter.
	columns := slices.DeleteFunc(slices.Clone(table.Columns), func(c catalog.Column) bool {
		return c.Withheld || c.Distinct == 0 || c.Type != catalog.Text && (c.Type != catalog.Integer || c.Dense)
	})
	if len(columns) == 0 {
		return []wire.ScoredColumn{}, nil
	}
	slices.SortStableFunc(columns, func(a, b catalog.Column) int { return cmp.Compare(b.Distinct, a.Distinct) })
	var searches []string
	for _, column := range columns[:min(len(columns), comparedColumns)] {
		searches = append(searches, "joinable("+srql.Quote(catalog.ColumnID{TableID: table.ID, Column: column.Name}.String())+")")
	}
	shared, err := b.Engine().Query(ctx, strings.Join(searches, " OR "), options)
	if err != nil {
		return nil, err
	}
	b.note(shared.Gaps)
	return orEmpty(resultOf(ctx, b, shared, "").Columns), nil
}
