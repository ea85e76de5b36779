package joinsql_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"aurum/profile/catalog"
	"aurum/query/joinsql"
)

// column is stored as one type, and found from its values to be of another.
type column struct {
	name, stored string
	found        catalog.Type
}

type table struct {
	name    string
	columns []column
	rows    [][]string // an empty cell is null
}

const (
	text    = "varchar(40)"
	orders  = "or.de\"r`s 'x' [1]"
	rate    = "rate(%s) \"a`b\""
	lengthy = "a_name_so_long_that_nothing_fits_before_it_in_some_databases_xx"
)

var tables = []table{
	{"select", []column{{"id", "integer", catalog.Integer}, {"boss", "integer", catalog.Integer}, {"name", text, catalog.Text}, {lengthy, text, catalog.Text}},
		[][]string{{"1", "", "Ann", "a"}, {"2", "1", "Bob", "b"}, {"3", "2", "Cy", "c"}}},
	{orders, []column{
		{"id", "integer", catalog.Integer}, {"digits", text, catalog.Integer}, {"code", text, catalog.Text},
		{"amount", "decimal(9, 2)", catalog.Number}, {"day", "date", catalog.Date}, {rate, text, catalog.Text},
	}, [][]string{{"10", "1", "1", "1.00", "2024-01-01", "low"}, {"11", "2", "2x", "2.50", "2024-01-02", "high"}}},
	{"shifts", []column{{"person", "integer", catalog.Integer}, {"at", "timestamp", catalog.Timestamp}, {"desk", text, catalog.Text}},
		[][]string{{"1", "2024-01-01 00:00:00", "d1"}, {"1", "2024-01-02 00:00:00", "d2"}, {"2", "2024-01-02 09:30:00", "d3"}}},
}

func tableNamed(name string) table {
	return tables[slices.IndexFunc(tables, func(t table) bool { return t.name == name })]
}

func id(table string) catalog.TableID {
	return catalog.TableID{Site: "here", Source: "shop", Table: table}
}

// example names its columns as table:column.
type example struct {
	name   string
	steps  [][]string // from, to, and again for each further part of the key
	wanted []string
	answer []string // the header, then the sorted rows
}

var examples = []example{
	{"one table", nil, []string{orders + ":" + rate, orders + ":" + rate}, []string{rate, "high", "low"}},
	{"digits stored as text", [][]string{{orders + ":digits", "select:id"}}, []string{orders + ":" + rate, "select:name"}, []string{rate + "|name", "high|Bob", "low|Ann"}},
	{"text and integer", [][]string{{orders + ":code", "select:id"}}, []string{"select:name"}, []string{"name", "Ann"}},
	{"integer and fraction", [][]string{{"select:id", orders + ":amount"}}, []string{"select:id", orders + ":id"}, []string{"select_id|or_de_r_s_x_1_id", "1|10"}},
	{"composite key of date and timestamp", [][]string{{orders + ":digits", "shifts:person", orders + ":day", "shifts:at"}}, []string{"shifts:desk"}, []string{"desk", "d1"}},
	{"branches", [][]string{{"select:id", "shifts:person"}, {"select:id", orders + ":digits"}}, []string{"shifts:desk", orders + ":code"}, []string{"desk|code", "d1|1", "d2|1", "d3|2x"}},
	{"one table three times", [][]string{{"select:boss", "select:id"}, {"select:boss", "select:id"}}, nil, []string{
		"select_id|select_boss|select_name|" + ("select_" + lengthy)[:56] + "|select_3_id|select_3_boss|select_3_name|" + ("select_3_" + lengthy)[:56], "3|2|Cy|c|1||Ann|a",
	}},
}

// locate gives a table its name in the catalog, and its place.
type locate func(table string) (string, joinsql.Place)

func (e example) join(where locate) joinsql.Join {
	join := joinsql.Join{Tables: map[catalog.TableID]joinsql.Table{}}
	for _, t := range tables {
		name, place := where(t.name)
		signature := &catalog.Table{ID: id(name), Rows: int64(len(t.rows))}
		for _, c := range t.columns {
			signature.Columns = append(signature.Columns, catalog.Column{Name: c.name, Type: c.found})
		}
		join.Tables[signature.ID] = joinsql.Table{Table: signature, Place: place}
	}
	resolve := func(full string) catalog.ColumnID {
		table, column, _ := strings.Cut(full, ":")
		name, _ := where(table)
		return catalog.ColumnID{TableID: id(name), Column: column}
	}
	for _, ends := range e.steps {
		var step joinsql.Step
		for pair := range slices.Chunk(ends, 2) {
			step.Pairs = append(step.Pairs, joinsql.Pair{From: resolve(pair[0]), To: resolve(pair[1])})
		}
		join.Steps = append(join.Steps, step)
	}
	for _, full := range e.wanted {
		join.Wanted = append(join.Wanted, resolve(full))
	}
	return join
}

// runExamples compares each example's answer with what an engine gives: a header, then rows.
func runExamples(t *testing.T, dialect joinsql.Dialect, where locate, run func(joinsql.SQL) ([][]string, error)) {
	for _, e := range examples {
		written := joinsql.Write(e.join(where), dialect, true)
		records, err := run(written)
		if err != nil || written.Problem != "" {
			t.Errorf("%s: %s%v\n%s", e.name, written.Problem, err, written.Statement)
			continue
		}
		var got []string
		for _, record := range records {
			got = append(got, strings.Join(record, "|"))
		}
		if slices.Sort(got[1:]); !slices.Equal(got, e.answer) {
			t.Errorf("%s: got %q, want %q, from\n%s", e.name, got, e.answer, written.Statement)
		}
	}
}

// creation returns the statements that make and fill a table.
func (t table) creation(dialect joinsql.Dialect, schema ...string) []string {
	var columns, rows []string
	for _, c := range t.columns {
		columns = append(columns, dialect.Quote(c.name)+" "+c.stored)
	}
	for _, row := range t.rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			switch stored := t.columns[i].stored; {
			case cell == "":
				cells[i] = "NULL"
			case stored == text:
				cells[i] = "'" + cell + "'"
			case t.columns[i].found.Temporal():
				cells[i] = stored + " '" + cell + "'"
			default:
				cells[i] = cell
			}
		}
		rows = append(rows, "("+strings.Join(cells, ", ")+")")
	}
	name := dialect.Quote(append(schema, t.name)...)
	return []string{fmt.Sprintf("CREATE TABLE %s (%s)", name, strings.Join(columns, ", ")), "INSERT INTO " + name + " VALUES " + strings.Join(rows, ", ")}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
