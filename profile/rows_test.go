package profile_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"aurum/config"
	"aurum/profile"
	"aurum/profile/source"
	"aurum/profile/source/registry"
)

const null = "∅"

// profiled opens a source and profiles it.
func profiled(t *testing.T, cfg config.Source) (*profile.Store, profile.Source) {
	t.Helper()
	opened, err := registry.Open(cfg, registry.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, opened.Close()) })
	store, src := open(t, t.TempDir()), profile.Source{Name: "s", Config: cfg, Source: opened}
	_, err = store.Refresher.Refresh(t.Context(), []profile.Source{src}, profile.RefreshOptions{})
	must(t, err)
	if failures := store.Refresher.Last().Failures; len(failures) > 0 {
		t.Fatal(failures)
	}
	return store, src
}

func rowsOf(t *testing.T, store *profile.Store, src profile.Source, table string) *profile.Rows {
	t.Helper()
	rows, err := store.Rows(src, table)
	must(t, err)
	return rows
}

func readRows(t *testing.T, rows *profile.Rows, selection source.Selection) (all [][]string, err error) {
	err = rows.Read(t.Context(), selection, func(batch *source.Batch) error {
		defer batch.Release()
		for row := range batch.Rows {
			cells := make([]string, batch.Width)
			for i := range cells {
				if cells[i] = string(batch.Cell(row, i)); cells[i] == "" && !batch.IsEmptyText(row, i) {
					cells[i] = null
				}
			}
			all = append(all, cells)
		}
		return nil
	})
	return all, err
}

// wantRows takes columns, and then rows, with | between their cells.
func wantRows(t *testing.T, rows *profile.Rows, columns string, want ...string) {
	t.Helper()
	all, err := readRows(t, rows, source.Selection{Columns: strings.FieldsFunc(columns, func(r rune) bool { return r == '|' })})
	must(t, err)
	var got []string
	for _, cells := range all {
		got = append(got, strings.Join(cells, "|"))
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s:\ngot  %q\nwant %q", columns, got, want)
	}
}

func writeFile(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestRowsAreReadAsTheProfileSettled(t *testing.T) {
	store, src := profiled(t, config.Source{Path: writeFile(t, "t.csv", `name;;price;day;at;paid;land;code
" Ada ";;1.234,5;01/02/2024;2024-01-01T10:00:00.50+02:00;Yes;NA;007
N/A;;1.234;13/02/2024;2024-01-02;no;DE;NA
BOB;;NA;null;;;FR;12
`)})
	rows := rowsOf(t, store, src, "t.csv")
	wantRows(t, rows, "code|land|paid|at|day|price|name|code",
		"007|NA|true|2024-01-01 08:00:00.5|2024-02-01|1234.5| Ada |007",
		"∅|DE|false|2024-01-02 00:00:00|2024-02-13|1234|∅|∅",
		"12|FR|∅|∅|∅|∅|BOB|12")
	wantRows(t, rows, "", "", "", "")
	if _, err := readRows(t, rows, source.Selection{Columns: []string{"column_2"}}); !errors.Is(err, profile.ErrUnknown) {
		t.Errorf("a dropped column gave %v", err)
	}
}

func TestANameIsNoNullMarker(t *testing.T) {
	store, src := profiled(t, config.Source{Path: writeFile(t, "t.csv", "id,name\n1,Nan\n2,NaN\n3,Null\n4,NULL\n5,Na\n6,Okafor\n")})
	rows, err := store.Rows(src, "t.csv")
	must(t, err)
	wantRows(t, rows, "name", "Nan", null, "Null", null, "Na", "Okafor")
}

func TestListsAreJSONArrays(t *testing.T) {
	store, src := profiled(t, config.Source{Path: writeFile(t, "t.jsonl", `{"n":[1,2.50],"s":"N/A"}
{"n":[3],"s":"b","late":{"tags":["<a>","\"b\""]}}
{"n":[]}
`)})
	rows := rowsOf(t, store, src, "t.jsonl")
	wantRows(t, rows, "late.tags|n|s", "∅|[1,2.5]|N/A", `["<a>","\"b\""]|[3]|b`, "∅|∅|∅")
	if got := rows.Columns[0].Type; got != "text" {
		t.Errorf("a list of numbers is %s", got)
	}
}

func TestAChangedFileGivesNoRowUntilARefresh(t *testing.T) {
	path := writeFile(t, "t.csv", "a,b\n1,2\n")
	store, src := profiled(t, config.Source{Path: path})
	must(t, os.WriteFile(path, []byte("b,a\n20,10\n"), 0o600))
	got, err := readRows(t, rowsOf(t, store, src, "t.csv"), source.Selection{Columns: []string{"a"}})
	if len(got) > 0 || !errors.Is(err, profile.ErrOutdated) {
		t.Fatalf("got %q, %v", got, err)
	}
	_, err = store.Refresher.Refresh(t.Context(), []profile.Source{src}, profile.RefreshOptions{})
	must(t, err)
	wantRows(t, rowsOf(t, store, src, "t.csv"), "a", "10")
}

func TestParquetGivesOnlyItsSelectedColumns(t *testing.T) {
	type row struct {
		ID    int64             `parquet:"id"`
		Note  *string           `parquet:"note,optional"`
		Tags  []int32           `parquet:"tags,list"`
		Extra map[string]string `parquet:"extra"`
	}
	path := filepath.Join(t.TempDir(), "t.parquet")
	must(t, parquet.WriteFile(path, []row{
		{1, new("N/A"), []int32{1, 2}, map[string]string{"a": "x", "b": "y"}}, {2, new(""), nil, nil}, {3, nil, []int32{3}, map[string]string{"b": "z"}},
	}))
	store, src := profiled(t, config.Source{Path: path})
	rows := rowsOf(t, store, src, "t.parquet")
	wantRows(t, rows, "extra.b|tags|note|id", "y|[1,2]|N/A|1", "∅|∅||2", "z|[3]|∅|3")
	wantRows(t, rows, "note", "N/A", "", null)
	wantRows(t, rows, "", "", "", "")
}

func TestParquetPartsGiveTheirKeysAndNullForWhatTheyLack(t *testing.T) {
	type early struct {
		ID int64 `parquet:"id"`
	}
	type late struct {
		Note string `parquet:"note"`
		ID   int64  `parquet:"id"`
	}
	folder := t.TempDir()
	part := func(year string) string {
		must(t, os.MkdirAll(filepath.Join(folder, "sales", "year="+year), 0o700))
		return filepath.Join(folder, "sales", "year="+year, "part-0.parquet")
	}
	must(t, parquet.WriteFile(part("2023"), []early{{1}}))
	must(t, parquet.WriteFile(part("2024"), []late{{"", 2}, {"x", 3}}))
	store, src := profiled(t, config.Source{Path: folder})
	rows := rowsOf(t, store, src, store.Entries()[0].Table)
	must(t, parquet.WriteFile(part("2025"), []early{{4}}))
	wantRows(t, rows, "year|note|id", "2023|∅|1", "2024||2", "2024|x|3", "2025|∅|4")
	wantRows(t, rows, "year", "2023", "2024", "2024", "2025")
	must(t, os.Remove(part("2024")))
	if _, err := readRows(t, rows, source.Selection{Columns: []string{"note"}}); !errors.Is(err, profile.ErrOutdated) {
		t.Errorf("a column that no part has gave %v", err)
	}
}
