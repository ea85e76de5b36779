package rules_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/query/rules"
)

// column makes its cells from a row's number, so that no table need be held.
type column struct {
	name string
	kind catalog.Type
	cell func(row int) string
}

func numbers(name string, value func(row int) int) column {
	return column{name, catalog.Integer, func(row int) string { return strconv.Itoa(value(row)) }}
}

func texts(name string, value func(row int) int) column {
	return column{name, catalog.Text, numbers(name, value).cell}
}

func dates(name string, day func(row int) int) column {
	return column{name, catalog.Date, func(row int) string { return fmt.Sprintf("%d-03-%02d", 2000+day(row)/28, 1+day(row)%28) }}
}

// noise is a number below n that depends only on its arguments.
func noise(seed, row, n int) int {
	x := (uint64(seed)<<32 + uint64(row) + 1) * 0x9e3779b97f4a7c15
	x = (x ^ x>>31) * 0xbf58476d1ce4e5b9
	return int((x ^ x>>29) * 0x94d049bb133111eb >> 33 % uint64(n))
}

func random(seed, n int) func(int) int { return func(row int) int { return noise(seed, row, n) } }

func except(value func(int) int, other int, rows ...int) func(int) int {
	return func(row int) int {
		if slices.Contains(rows, row) {
			return other
		}
		return value(row)
	}
}

func tableOf(rows int, columns ...column) rules.Table {
	table, byName := rules.Table{MemoryBytes: rules.MaxMemoryBytes}, map[string]column{}
	for _, c := range columns {
		profile, seen := catalog.Column{Name: c.name, Type: c.kind}, map[string]bool{}
		for row := range min(rows, 5000) {
			if cell := c.cell(row); cell != "" {
				profile.Values, seen[cell] = profile.Values+1, true
			}
		}
		profile.Distinct = int64(len(seen))
		table.Columns, byName[c.name] = append(table.Columns, profile), c
	}
	table.Read = func(_ context.Context, selection source.Selection, emit source.Emit) error {
		var chosen []column
		for _, name := range selection.Columns {
			chosen = append(chosen, byName[name])
		}
		for row := 0; row < rows; {
			batch := source.NewBatch(len(chosen))
			for ; row < rows && !batch.Full(); row++ {
				for _, c := range chosen {
					batch.Add([]byte(c.cell(row)))
				}
				batch.EndRow()
			}
			if err := emit(batch); err != nil {
				return err
			}
		}
		return nil
	}
	return table
}

func find(t testing.TB, table rules.Table) rules.Found {
	found, err := rules.Find(t.Context(), table, nil)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestFindListsWhatHoldsAndNotWhatIsExplained(t *testing.T) {
	postcode, start := random(1, 200), random(2, 300)
	town := func(row int) int { return postcode(row) / 4 }
	later := func(seed int, than func(int) int) func(int) int {
		return func(row int) int { return than(row) + 1 + noise(seed, row, 9) }
	}
	for name, test := range map[string]struct {
		columns []column
		want    string
	}{
		"a dependency": {[]column{texts("postcode", postcode), texts("town", except(town, 999, 7, 70))}, "postcode fixes town: 2 of 2000"},
		"nulls": {[]column{texts("postcode", postcode), {"town", catalog.Text, func(row int) string { return strings.Repeat(strconv.Itoa(town(row)), row%2) }}},
			"postcode fixes town: 0 of 1000"},
		"chance":           {[]column{texts("a", random(1, 3)), texts("b", random(2, 900)), numbers("c_n", random(3, 2)), dates("d", random(4, 99)), dates("e", random(5, 99))}, ""},
		"a dominant value": {[]column{texts("postcode", postcode), texts("state", func(row int) int { return noise(3, row, 50) / 49 })}, ""},
		"a near key":       {[]column{texts("id", func(row int) int { return row % 1900 }), texts("town", func(row int) int { return town(row % 1900) })}, ""},
		"a chain": {[]column{texts("postcode", postcode), texts("town", town), texts("county", func(row int) int { return town(row) / 5 })},
			"postcode fixes town: 0 of 2000; town fixes county: 0 of 2000"},
		"twins": {[]column{texts("postcode", postcode), texts("town", town), texts("town_code", func(row int) int { return 7 * town(row) })},
			"postcode fixes town: 0 of 2000; town fixes town_code: 0 of 2000"},
		"an accident of repeats": {[]column{texts("airport", random(1, 50)), texts("zone", func(row int) int { return noise(1, row, 50) / 10 }),
			numbers("altitude", func(row int) int { return min(noise(1, row, 50), 44) })}, "-altitude fixes zone"},
		"two columns": {[]column{texts("origin", random(1, 9)), texts("goal", random(2, 9)), texts("fare", except(func(row int) int { return noise(3, 9*noise(1, row, 9)+noise(2, row, 9), 12) }, 99, 5))},
			"origin and goal fix fare: 1 of 2000"},
		"a chain of orders": {[]column{dates("ordered", start), dates("sent", later(3, start)), dates("arrived", except(later(4, later(3, start)), 0, 11))},
			"ordered ≤ sent: 0 of 2000; sent ≤ arrived: 1 of 2000"},
		"ranges apart":      {[]column{dates("born", start), dates("hired", func(row int) int { return 400 + noise(3, row, 300) })}, ""},
		"like quantities":   {[]column{numbers("cost", start), numbers("list_price", later(3, start))}, "cost ≤ list_price: 0 of 2000"},
		"unlike quantities": {[]column{numbers("age", start), numbers("weight", later(3, start)), numbers("age_id", later(4, start))}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			var lines []string
			for _, c := range find(t, tableOf(2000, test.columns...)).Rules {
				lines = append(lines, c.Rule.String()+": "+c.RuleCount.String())
			}
			slices.Sort(lines)
			got := strings.Join(lines, "; ")
			if absent, only := strings.CutPrefix(test.want, "-"); only && (strings.Contains(got, absent) || got == "") || !only && got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestCountsAndExamplesAgreeWithANaiveCount(t *testing.T) {
	for seed := range 200 {
		rng := rand.New(rand.NewPCG(uint64(seed), 0))
		size := 1 + rng.IntN(80)
		var columns []column
		for i, name := range []string{"a", "b", "c"} {
			value := random(3*seed+i, 2+rng.IntN(14))
			columns = append(columns, column{name, catalog.Integer, func(row int) string { return strings.TrimPrefix(strconv.Itoa(value(row)-2), "0") }})
		}
		var want [2]catalog.RuleCount
		groups := map[string]map[string]int64{}
		for row := range size {
			a, b, c := columns[0].cell(row), columns[1].cell(row), columns[2].cell(row)
			x, _ := strconv.Atoi(a)
			if y, _ := strconv.Atoi(b); a != "" && b != "" {
				if want[0].Rows++; x > y {
					want[0].Violations++
				}
			}
			if a != "" && b != "" && c != "" {
				if groups[a+","+b] == nil {
					groups[a+","+b] = map[string]int64{}
				}
				groups[a+","+b][c]++
				want[1].Rows++
			}
		}
		want[1].Violations = want[1].Rows
		for _, group := range groups {
			var most int64
			for _, rows := range group {
				most = max(most, rows)
			}
			want[1].Violations -= most
		}
		table := tableOf(size, columns...)
		counted, err := rules.Count(t.Context(), table, []catalog.Rule{{Kind: catalog.Order, Columns: []string{"a", "b"}}, {Kind: catalog.Dependency, Columns: []string{"a", "b", "c"}}})
		if err != nil || rules.Illustrate(t.Context(), table, counted) != nil {
			t.Fatal(seed, err)
		}
		for i, c := range counted {
			if c.RuleCount != want[i] || int64(len(c.Examples)) != min(c.Violations, rules.MaxExamples) {
				t.Fatalf("seed %d: got %+v, want %+v", seed, c, want[i])
			}
		}
		for _, e := range counted[1].Examples {
			if group := groups[e.Cells[0]+","+e.Cells[1]]; e.Usual == e.Cells[2] || group[e.Usual] < group[e.Cells[2]] || columns[2].cell(int(e.Row-1)) != e.Cells[2] {
				t.Fatalf("seed %d: %+v breaks no rule in %v", seed, e, group)
			}
		}
	}
}

func TestOrdersCompareValuesAndNotTheirSpelling(t *testing.T) {
	for _, test := range []struct {
		aKind, bKind catalog.Type
		a, b         string
		broken       int64
	}{
		{catalog.Timestamp, catalog.Date, "2024-05-10 17:00:00", "2024-05-10", 0},
		{catalog.Timestamp, catalog.Timestamp, "2024-05-10 17:00:00.50", "2024-05-10 17:00:00.5", 0},
		{catalog.Timestamp, catalog.Timestamp, "2024-05-10 17:00:00.5", "2024-05-10 17:00:00", 1},
		{catalog.Date, catalog.Date, "2024-05-20", "2024-05-19", 1},
		{catalog.Integer, catalog.Integer, "9007199254740993", "9007199254740992", 1},
		{catalog.Number, catalog.Integer, "9.5", "10", 0},
	} {
		table := tableOf(1, column{"a", test.aKind, func(int) string { return test.a }}, column{"b", test.bKind, func(int) string { return test.b }})
		if counted, err := rules.Count(t.Context(), table, []catalog.Rule{{Kind: catalog.Order, Columns: []string{"a", "b"}}}); err != nil || counted[0].Violations != test.broken {
			t.Errorf("%+v: %+v, %v", test, counted, err)
		}
	}
}

func TestCountsAreExactBeyondTheSampleAndMarkedWhenMemoryIsShort(t *testing.T) {
	const size = 2 * rules.SampleRows
	postcode := random(1, 2000)
	table := tableOf(size, texts("postcode", postcode), texts("town", except(func(row int) int { return postcode(row) / 4 }, -1, 3, size-1)))
	if found := find(t, table).Rules; len(found) != 1 || found[0].RuleCount != (catalog.RuleCount{Violations: 2, Rows: size}) {
		t.Errorf("got %+v", found)
	}
	table.MemoryBytes = 64 << 10
	if found := find(t, table).Rules; len(found) != 1 || !found[0].Sampled || found[0].Rows >= size/2 {
		t.Errorf("got %+v", found)
	}
}

// wide has a dependency between its first and last columns.
func wide(rows, width int, filler func(i int) func(int) int) rules.Table {
	postcode := random(0, 100)
	columns := []column{texts("postcode", postcode)}
	for i := 2; i < width; i++ {
		columns = append(columns, numbers(fmt.Sprint("amount_", i), filler(i)))
	}
	return tableOf(rows, append(columns, texts("town", except(func(row int) int { return postcode(row) / 4 }, -1, 9)))...)
}

func unrelated(i int) func(int) int { return random(i, 2+i%200) }

func TestAThousandColumnsAreComparedAndMoreAreSaidToBeLeftOut(t *testing.T) {
	if found := find(t, wide(400, 1000, unrelated)); len(found.Rules) != 1 || found.Rules[0].Rule.String() != "postcode fixes town" || found.Truncated {
		t.Errorf("got %+v", found)
	}
	if found := find(t, wide(20, rules.MaxColumns+6, unrelated)); !found.Truncated || !strings.Contains(found.Omissions[0], "first 1024 of its 1030 columns") {
		t.Errorf("got %+v", found)
	}
}

func BenchmarkFind(b *testing.B) {
	related := func(i int) func(int) int { return func(row int) int { return noise(1, row, 500) + i } }
	customer := func(row int) int { return row / 2 }
	for _, test := range []struct {
		name  string
		table rules.Table
	}{
		{"1000 unrelated columns, 20000 rows", wide(20_000, 1000, unrelated)},
		{"1000 related columns, 20000 rows", wide(20_000, 1000, related)},
		{"10 columns, 10000000 rows", wide(10_000_000, 10, unrelated)},
		{"5000000 groups, 10000000 rows", tableOf(10_000_000, texts("customer", customer), texts("town", func(row int) int { return noise(1, customer(row), 99) }))},
	} {
		b.Run(test.name, func(b *testing.B) {
			for b.Loop() {
				found := find(b, test.table)
				b.ReportMetric(float64(len(found.Rules)), "rules")
				b.ReportMetric(float64(len(found.Omissions)), "omissions")
			}
		})
	}
}
