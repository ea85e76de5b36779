package api

import (
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/query/sql"
)

// resultColumns gives each view's columns. A column is text unless its type follows a colon.
var resultColumns = map[string]string{
	wire.ViewColumns: "site source table column score:number contact stale:boolean summary",
	wire.ViewTables:  "site source table score:number contact stale:boolean summary",
	wire.ViewPaths: "path:integer score:number hop:integer from_site from_source from_table from_column to_site to_source to_table to_column " +
		"kind weight:number declared:boolean confirmed:boolean also condition spelling cardinality match_rate:number row_match_rate:number",
}

func streamQueryRows(ctx context.Context, snapshots Snapshots, request wire.Query, out *stream) error {
	var result *wire.Result
	err := snapshots.Read(ctx, func(snapshot Snapshot) (err error) {
		result, err = runQuery(ctx, snapshot, request)
		return err
	})
	if err != nil {
		return err
	}
	return sendResult(out, result)
}

// sendResult sends the results of a program as rows.
func sendResult(out *stream, result *wire.Result) error {
	var columns []sql.Column
	for column := range strings.FieldsSeq(resultColumns[result.View]) {
		name, kind, _ := strings.Cut(column, ":")
		columns = append(columns, sql.Column{Name: name, Type: cmp.Or(catalog.Type(kind), catalog.Text)})
	}
	return sendRows(out, func(sink sql.Sink) (wire.SQLEnd, error) {
		end := wire.SQLEnd{Answer: result.Answer}
		if err := sink.Columns(columns); err != nil {
			return end, err
		}
		for row := range resultRows(result) {
			if err := sink.Row(append(row, make([]any, len(columns)-len(row))...)); err != nil {
				return end, err
			}
			end.Rows++
		}
		return end, nil
	})
}

// resultRows gives a row for each column, table or hop. A row may end early: the rest of it is null.
func resultRows(result *wire.Result) iter.Seq[[]any] {
	return func(yield func([]any) bool) {
		for _, c := range result.Columns {
			if !yield(append(columnCells(c.Column), c.Score, textOrNull(c.Contact), c.Stale, textOrNull(c.Summary))) {
				return
			}
		}
		for _, t := range result.Tables {
			if !yield([]any{t.Site, t.Source, t.Table.Table, t.Score, textOrNull(t.Contact), t.Stale, textOrNull(t.Summary)}) {
				return
			}
		}
		for number, path := range result.Paths {
			for _, row := range hopRows(path) {
				if !yield(append([]any{int64(number + 1), path.Score}, row...)) {
					return
				}
			}
		}
	}
}

func hopRows(path wire.Path) (rows [][]any) {
	if len(path.Hops) == 0 { // one table has all that was asked for
		for _, table := range path.Tables {
			rows = append(rows, []any{nil, table.Site, table.Source, table.Table})
		}
	}
	for number, hop := range path.Hops {
		rows = append(rows, slices.Concat([]any{int64(number + 1)}, columnCells(hop.From), columnCells(hop.To), []any{
			hop.Kind, hop.Weight, hop.Declared, hop.Confirmed, furtherPairs(hop.Also), textOrNull(hop.Condition), textOrNull(hop.Spelling),
			textOrNull(hop.Cardinality), numberOrNull(hop.MatchRate), numberOrNull(hop.RowMatchRate),
		}))
	}
	return rows
}

func columnCells(c wire.Column) []any { return []any{c.Site, c.Source, c.Table, c.Column} }

func furtherPairs(also []wire.ColumnPair) any {
	if len(also) == 0 {
		return nil
	}
	var names [][2]string
	for _, pair := range also {
		names = append(names, [2]string{pair.From.Column, pair.To.Column})
	}
	text, _ := json.Marshal(names) // strings always encode
	return string(text)
}

func textOrNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func numberOrNull(number *float64) any {
	if number == nil {
		return nil
	}
	return *number
}
