package grid

import (
	"slices"
	"strings"
	"testing"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/sourcetest"
)

// find takes and gives rows with / between them, and adds ! for each warning and ? for doubtful names.
func find(t *testing.T, rows string, reading config.Reading) string {
	found, _ := findWith(t, rows, reading, files.ScanOptions{}, func(*Table) {})
	return found
}

func findWith(t testing.TB, rows string, reading config.Reading, options files.ScanOptions, prepare func(*Table)) (string, source.Schema) {
	table, schema, err := sourcetest.Collect(func(emit source.Emit) (source.Schema, error) {
		table := New(reading, options, emit)
		prepare(table)
		for i, row := range strings.Split(rows, "/") {
			if err := table.AddRow(t.Context(), i+1, strings.Split(row, ",")); err != nil {
				return source.Schema{}, err
			}
		}
		return table.Finish(t.Context())
	})
	if err != nil {
		return err.Error(), schema
	}
	for i, column := range slices.Backward(schema.Columns) { // as a profile drops them
		if column.Unnamed && !slices.ContainsFunc(table.Rows, func(row []string) bool { return row[i] != "" }) {
			table.Columns = slices.Delete(table.Columns, i, i+1)
			for at := range table.Rows {
				table.Rows[at] = slices.Delete(table.Rows[at], i, i+1)
			}
		}
	}
	found := []string{strings.Join(table.Columns, ",")}
	for _, row := range table.Rows {
		found = append(found, strings.Join(row, ","))
	}
	marks := strings.Repeat("!", len(schema.Warnings))
	if schema.DoubtfulNames {
		marks += "?"
	}
	return strings.Join(found, "/") + marks, schema
}

func TestPlainTablesAreLeftAlone(t *testing.T) {
	for _, rows := range []string{
		"a,b", "name/Ann/name", "Ann,Paris/Bob,Rome", "country,2019,2020/Chad,5,6/Peru,7,8", "state,2020/A,1.5/B,2.5/C,3.5",
		"firm,staff/Shell,5/BP,6/Total,20", "name,note/Ann,late/Bob,/Cy Young,", "shop,2024-01-31,2024-02-29/A,1,2/B,3,4",
		"id,size/1,unknown/2,5/3,6",
	} {
		if got := find(t, rows, config.Reading{}); got != rows {
			t.Errorf("%s: got %s", rows, got)
		}
	}
}

func TestFindsTheTable(t *testing.T) {
	for rows, want := range map[string]string{
		"Title/Exported today//a,b/x,y":         "a,b/x,y",
		",a/0,x/1,y":                            "column_1,a/0,x/1,y",
		",0,1/0,5,9/1,6,2":                      "column_1,0,1/0,5,9/1,6,2",
		"a,a/1,2":                               "a,a_2/1,2",
		"1,Ann/2,Bob":                           "column_1,column_2/1,Ann/2,Bob!",
		"A title//1,Ann/2,Bob":                  "column_1,column_2/1,Ann/2,Bob!",
		"ann@example.org,x/bob@example.org,y":   "ann@example.org,x/bob@example.org,y!?",
		"Ann,2000/Bob,3100/Cy,900":              "Ann,2000/Bob,3100/Cy,900!?",
		"a,b/x,1/,/a,b/y,2":                     "a,b/x,1/y,2",
		"a,b/x,1/y,2/Total,3//* rounded/Thanks": "a,b/x,1/y,2",
		"a,b,c/x,p,1/y,q,2/Total,,9":            "a,b,c/x,p,1/y,q,2",
		"a,b/Ann Lee,1/Bob Ray,2//Cy Young":     "a,b/Ann Lee,1/Bob Ray,2!",
		"a,b/low,high/1,2/3,4":                  "a low,b high/1,2/3,4!?",
		"/,/":                                   ErrEmpty.Error(),
	} {
		if got := find(t, rows, config.Reading{}); got != want {
			t.Errorf("%s: got %s, want %s", rows, got, want)
		}
	}
}

func TestSettingsLeaveNoDoubt(t *testing.T) {
	if got := find(t, "x,y//1,2/3,4", config.Reading{SkipLines: 2, Header: new(true)}); got != "1,2/3,4" {
		t.Errorf("got %s", got)
	}
}

func TestNotesAreFoundWhereverBatchesEnd(t *testing.T) {
	for rows := source.BatchCells/2 - 6; rows < source.BatchCells/2+2; rows++ {
		want := "a,b" + strings.Repeat("/1,x", rows)
		if got := find(t, want+"/Total,9//Source: a survey/by post", config.Reading{}); got != want {
			t.Errorf("%d rows end in %s", rows, got[len(got)-40:])
		}
	}
}
