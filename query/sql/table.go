package sql

import (
	"slices"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"

	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/profile/source/quote"
)

// virtualTable shows a Table to SQLite. It records the columns and filters that the planner passes to BestIndex.
type virtualTable struct {
	*Table
	engine *engine
	// number is its place in engine.tables.
	number int
	// names are those that the statement calls it by, and columnNames those of its columns.
	names, columnNames []string
	needs              needs
	spooled            bool
}

// needs is what all mentions of a table need together, so that one reading serves them all.
type needs struct {
	planned bool
	// columns has a bit for each column; the last stands for all from there on.
	columns uint64
	filters []source.Filter
	// keys are the columns by which rows are looked up for a row of another table.
	keys []key
}

// key is a column as one comparison orders it.
type key struct {
	column    int
	collation string
}

// definition is the list of columns in CREATE TABLE.
func (t *virtualTable) definition() string {
	columns := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		columns[i] = quote.Name(t.columnNames[i]) + " " + declaredTypes[column.Type]
		if column.Type.Temporal() {
			columns[i] += " COLLATE " + timeCollation
		} else if column.Wide {
			columns[i] += " COLLATE " + digitsCollation
		}
	}
	return "(" + strings.Join(columns, ", ") + ")"
}

// usedColumns lists the places of the columns that the statement reads.
func (t *virtualTable) usedColumns() []int {
	var used []int
	for i := range t.Columns {
		if t.needs.columns&(1<<min(i, 63)) != 0 {
			used = append(used, i)
		}
	}
	return used
}

// plannedRows is the row estimate for every table. With that, and a cost that grows with its true size,
// the planner puts the largest table outermost, where it is streamed.
const plannedRows = 1e6

// BestIndex leaves every constraint for SQLite to test again.
func (t *virtualTable) BestIndex(info *sqlite3.IndexInfo) error {
	info.IdxNum, info.IdxStr = t.number, planMark
	info.EstimatedRows, info.EstimatedCost = plannedRows, plannedRows*float64(max(t.Rows, 0)+1)
	if !t.engine.planning {
		return nil
	}
	var filters []source.Filter
	for i, constraint := range info.Constraint {
		op, ok := operators[constraint.Op]
		if constraint.Column < 0 || !ok && constraint.Op != sqlite3.INDEX_CONSTRAINT_IS {
			continue
		}
		constant, err := info.RHSValue(i)
		if err != nil {
			if used := (key{constraint.Column, info.Collation(i)}); !slices.Contains(t.needs.keys, used) {
				t.needs.keys = append(t.needs.keys, used)
			}
		} else if ok && constraint.Usable {
			column := t.Columns[constraint.Column]
			if operand := filterOperand(column.Type, constant, info.Collation(i)); operand != nil {
				filters = append(filters, source.Filter{Column: column.Name, Op: op, Value: operand, Temporal: column.Type.Temporal()})
				// At first SQLite calls every constraint usable, even an outer join's ON for the table that keeps its rows.
				// Claiming it makes SQLite ask again without those. The plan that results is never run.
				info.ConstraintUsage[i].ArgvIndex = len(filters)
			}
		}
	}
	if t.needs.planned {
		filters = slices.DeleteFunc(filters, func(f source.Filter) bool { return !slices.Contains(t.needs.filters, f) })
	}
	t.needs.planned, t.needs.filters = true, filters
	t.needs.columns |= info.ColumnsUsed
	return nil
}

func (t *virtualTable) Open() (sqlite3.VTabCursor, error) { return &cursor{table: t}, nil }

var operators = map[sqlite3.IndexConstraintOp]source.Op{
	sqlite3.INDEX_CONSTRAINT_EQ: source.Equal,
	sqlite3.INDEX_CONSTRAINT_LT: source.Less,
	sqlite3.INDEX_CONSTRAINT_LE: source.AtMost,
	sqlite3.INDEX_CONSTRAINT_GT: source.Greater,
	sqlite3.INDEX_CONSTRAINT_GE: source.AtLeast,
}

// filterOperand is the constant as a source takes it, or nil if a source might compare it otherwise than SQLite does.
func filterOperand(t catalog.Type, constant sqlite3.Value, collation string) any {
	switch kind := constant.Type(); {
	case t.Numeric() && kind == sqlite3.INTEGER:
		return constant.Int64()
	case t.Numeric() && kind == sqlite3.FLOAT:
		return constant.Float()
	case t == catalog.Text && kind == sqlite3.TEXT && strings.EqualFold(collation, "BINARY"):
		return constant.Text()
	case t.Temporal() && kind == sqlite3.TEXT && collation == timeCollation:
		text, layout := constant.Text(), time.DateOnly
		if t == catalog.Timestamp {
			layout = time.DateTime
			if len(text) == len(time.DateOnly) {
				text += " 00:00:00"
			}
		}
		if parsed, err := time.Parse(layout, text); err == nil && parsed.Format(layout) == text {
			return text
		}
	}
	return nil
}
