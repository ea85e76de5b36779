package sql

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"aurum/profile/catalog"
	"aurum/profile/source"
)

var errUnknown = errors.New("unknown table")

// lake holds tables in memory. They obey every filter, so one that is wrongly pushed down changes an answer.
type lake struct {
	tables     map[string]*Table
	mu         sync.Mutex
	selections []source.Selection
}

func newLake() *lake { return &lake{tables: map[string]*Table{}} }

func (l *lake) find(_ context.Context, name string) (*Table, error) {
	if table := l.tables[name]; table != nil {
		return table, nil
	}
	return nil, fmt.Errorf("%w: %s", errUnknown, name)
}

func (l *lake) add(name, columns string, rows ...[]any) {
	table := &Table{ID: catalog.TableID{Site: "here", Source: "lake", Table: name}, Rows: int64(len(rows))}
	places := map[string]int{}
	for i, column := range strings.Split(columns, ", ") {
		name, kind, _ := strings.Cut(column, " ")
		table.Columns, places[name] = append(table.Columns, Column{Name: name, Type: catalog.Type(kind)}), i
	}
	table.Read = func(_ context.Context, selection source.Selection, emit source.Emit) error {
		l.mu.Lock()
		l.selections = append(l.selections, selection)
		l.mu.Unlock()
		batch := source.NewBatch(len(selection.Columns))
		for _, row := range rows {
			if slices.ContainsFunc(selection.Filters, func(f source.Filter) bool { return !passes(row[places[f.Column]], f) }) {
				continue
			}
			for _, column := range selection.Columns {
				switch cell := row[places[column]]; cell {
				case "":
					batch.Empty = append(batch.Empty, len(batch.Cells))
					fallthrough
				case nil:
					batch.Add(nil)
				default:
					batch.Add(fmt.Append(nil, cell))
				}
			}
			if batch.EndRow(); batch.Full() {
				if err := emit(batch); err != nil {
					return err
				}
				batch = source.NewBatch(len(selection.Columns))
			}
		}
		return emit(batch)
	}
	l.tables[name] = table
}

func passes(cell any, filter source.Filter) bool {
	order := strings.Compare(fmt.Sprint(cell), fmt.Sprint(filter.Value))
	if _, text := filter.Value.(string); !text {
		a, _ := strconv.ParseFloat(fmt.Sprint(cell), 64)
		b, _ := strconv.ParseFloat(fmt.Sprint(filter.Value), 64)
		order = cmp.Compare(a, b)
	}
	return cell != nil && strings.Contains(string(filter.Op), "<=>"[order+1:order+2])
}

type result struct{ rows [][]any }

func (*result) Columns([]Column) error { return nil }

func (r *result) Row(row []any) error {
	r.rows = append(r.rows, slices.Clone(row))
	return nil
}

func (l *lake) run(t testing.TB, statement string, limits Limits) (result, Summary, error) {
	var got result
	summary, err := Run(t.Context(), l.find, statement, limits, &got)
	return got, summary, err
}
