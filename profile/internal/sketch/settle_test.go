package sketch

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"aurum/config"
	"aurum/profile/catalog"
	"aurum/profile/internal/hashset"
	"aurum/profile/shapes"
	"aurum/profile/source"
	"aurum/profile/values"
)

// settle profiles a table whose columns are set apart by | and their cells by ;. It returns the first column.
func settle(t *testing.T, text string, hint source.Hint, reading config.Reading) (catalog.Column, []string) {
	t.Helper()
	columns := strings.Split(text, "|")
	table := NewTable(values.DefaultKey(), hashset.NewSpace(hashset.NewBudget(0), t.TempDir()))
	batch, schema := source.NewBatch(len(columns)), make([]source.Column, len(columns))
	schema[0].Hint = hint
	for row := range strings.Count(columns[0], ";") + 1 {
		for _, column := range columns {
			cells := strings.Split(column, ";")
			batch.Add([]byte(cells[row%len(cells)]))
		}
		batch.EndRow()
	}
	if err := table.Add(batch); err != nil {
		t.Fatal(err)
	}
	warnings := table.Settle(schema, reading)
	signature, err := table.Columns(1)[0].Finish(t.Context(), schema[0], table.Rows(), shapes.Set{})
	if err != nil {
		t.Fatal(err)
	}
	return signature, warnings
}

func TestColumnsChooseAReading(t *testing.T) {
	comma, dayFirst := config.Reading{Decimal: config.DecimalComma}, config.Reading{DateOrder: config.DayFirst}
	for _, c := range []struct {
		table, clean, warning string
		hint                  source.Hint
		reading               config.Reading
	}{
		{table: "1.230;7;2,5;NA;#N/A;#DIV/0!", clean: "1230;7;2.5;;;"},
		{table: "1,234;1.230;2.5", clean: "1234;1.23;2.5"},
		{table: "1.230;2.345", clean: "1.23;2.3450"},
		{table: "1.230|2,5", clean: "1230"},
		{table: "1.230|1,2,3", clean: "1.23"},
		{table: "1,234|2.5", clean: "1234"},
		{table: "1,234", clean: "1234", warning: "decimal"},
		{table: "1.230|2,5|2.5", clean: "1.23", warning: "decimal"},
		{table: "1.230|2,5", clean: "1.23", hint: source.HintNumber},
		{table: "1.230", clean: "1.23", hint: source.HintNumber, reading: comma},
		{table: "1,234|2.5", clean: "1.2340", reading: comma},
		{table: "1.230;2.5", clean: "1.23;2.5", reading: comma},
		{table: "(12);5;1 000;3-", clean: "-12;5;1000;-3"},
		{table: "$5;$1,000.00;7", clean: "5;1000;7"},
		{table: "5%;7,5 %", clean: "5;7.5"},
		{table: "01/02/2024;13/02/2024;2024-03-01", clean: "2024-02-01;2024-02-13;2024-03-01"},
		{table: "01/02/2024|13.02.2024", clean: "2024-02-01"},
		{table: "01/02/2024", clean: "2024-01-02", warning: "date_order"},
		{table: "01.02.2024", clean: "2024-02-01", warning: "date_order"},
		{table: "01/02/2024|1/13/2024", clean: "2024-02-01", reading: dayFirst},
		{table: "1/1/2024;Feb 3, 2024 1:00 PM", clean: "2024-01-01;2024-02-03T13:00:00"},
		{table: "t;f;", clean: "true;false;"},
		{table: "WAHR;FALSCH;NA", clean: "true;false;"},
	} {
		got, warnings := settle(t, c.table, c.hint, c.reading)
		if want, _ := settle(t, c.clean, source.HintNone, config.Reading{}); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", c.table, got, want)
		}
		if text := strings.Join(warnings, ""); (text == "") != (c.warning == "") || !strings.Contains(text, c.warning) || strings.ContainsAny(text, "0123456789") {
			t.Errorf("%s: got the warnings %q", c.table, warnings)
		}
	}
}

func TestTextStaysAsWritten(t *testing.T) {
	for _, column := range []string{
		"1,2;1,20;1,2,3", "1,5;1.5", "1.000;1;1,000;q", "1;2;22;x", "a;-;b", "-;:", "1.2.10;1.3.11", "2024.1.2;2024.1.3", "13/02/2024;02/13/2024",
		"1,5;1/2/2024", "(212);(415)", "192.168.100.200", "$5;€5", "5%;5", "007;1,5", "y;n", "f", "no;se", "yes;no;maybe",
	} {
		var want []uint64
		for cell := range strings.SplitSeq(column, ";") {
			want = append(want, values.DefaultKey().Hash([]byte(cell)))
		}
		slices.Sort(want)
		if got, warnings := settle(t, column, source.HintNone, config.Reading{}); got.Type != catalog.Text || !slices.Equal(got.Sample, want) || warnings != nil {
			t.Errorf("%s: got %+v, %q", column, got, warnings)
		}
	}
}

func TestTypedColumnsEqualCleanOnesInAnyOrder(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(r, "seed"), 0))
		// Only the last cell tells how the others are read.
		style := rapid.SampledFrom([][3]string{
			{"%d.%03d", "0,5", "0.5"}, {"%d,%03d", "0.5", "0.5"}, {"02/01/2006", "31/01/2024", "2024-01-31"}, {"1.2.2006", "1.31.2024", "2024-01-31"},
		}).Draw(r, "style")
		var cells, clean []string
		for range rapid.SampledFrom([]int{1, 1, 40, 40, 3000}).Draw(r, "rows") {
			if n := 1000 + random.IntN(999000); style[0][0] == '%' {
				cells, clean = append(cells, fmt.Sprintf(style[0], n/1000, n%1000)), append(clean, fmt.Sprint(n))
			} else {
				day := time.Date(1950+n%90, time.Month(1+random.IntN(12)), 1+random.IntN(12), 0, 0, 0, 0, time.UTC)
				cells, clean = append(cells, day.Format(style[0])), append(clean, day.Format(time.DateOnly))
			}
		}
		cells, clean = append(cells, style[1]), append(clean, style[2])
		want := sign(t, clean, len(clean), 1<<30)
		if rapid.Bool().Draw(r, "text") {
			cells = append(cells, "unknown")
			want = sign(t, cells, len(cells), 1<<30)
			if distinct := len(slices.Compact(slices.Sorted(slices.Values(cells)))); want.Distinct != int64(distinct) {
				r.Fatalf("got %d values, want %d", want.Distinct, distinct)
			}
		}
		for range 2 {
			if got := sign(t, cells, len(cells), 0); !reflect.DeepEqual(got, want) {
				r.Fatalf("got %+v, want %+v", got, want)
			}
			random.Shuffle(len(cells), func(i, j int) { cells[i], cells[j] = cells[j], cells[i] })
		}
	})
}

func TestMarksAndAccountingZerosAmongFigures(t *testing.T) {
	for column, want := range map[string]struct {
		clean string
		nulls int64
	}{
		"1.5;:;..;2;n.a.;-;: c;[x]": {"1.5;2", 6}, "1,5;…;2,25": {"1.5;2.25", 1}, "1200;x;15": {"1200;15", 1},
		"2024-01-31;-": {"2024-01-31", 1}, " $ 1,500.25 ; $ -   ; $ (2.50)": {"1500.25;0;-2.5", 0}, "5 €;- €": {"5;0", 0},
		" 1,200 ; -   ": {"1200;0", 0}, "20.25;'-4.50": {"20.25;-4.5", 0},
	} {
		got, _ := settle(t, column, source.HintNone, config.Reading{})
		clean, _ := settle(t, want.clean, source.HintNone, config.Reading{})
		if got.Type != clean.Type || !slices.Equal(got.Sample, clean.Sample) || got.Nulls != want.nulls || got.Values != clean.Values {
			t.Errorf("%s: got %+v", column, got)
		}
	}
	if got, _ := settle(t, "1;2;-", source.HintText, config.Reading{}); got.Type != catalog.Text || got.Nulls != 0 {
		t.Errorf("a database's text lost its dash: %+v", got)
	}
}
