package cache

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/query/sql"
)

const null = "<null>"

var errDown = errors.New("the source is down")

// fixture is a table in memory, and a store that may cache it.
type fixture struct {
	*Store
	table      *sql.Table
	rows       [][]string
	down       bool
	version    profile.DataVersion
	refusal    error
	duringRead func()
}

func newFixture(t *testing.T, rows [][]string) *fixture {
	t.Helper()
	f := &fixture{rows: rows, duringRead: func() {}}
	f.table = &sql.Table{
		ID:      catalog.TableID{Site: "hq", Source: "db", Table: "../t"},
		Columns: []sql.Column{{Name: "z", Type: catalog.Text}, {Name: `a."b"`, Type: catalog.Binary}, {Name: "Z", Type: catalog.Number}},
		Read:    f.read,
	}
	f.open(t, filepath.Join(t.TempDir(), "cache"))
	return f
}

func (f *fixture) open(t *testing.T, dir string) {
	t.Helper()
	var err error
	f.Store, err = Open(dir, func(catalog.TableID, []string) (profile.DataVersion, error) { return f.version, f.refusal }, nil)
	must(t, err)
}

func (f *fixture) read(_ context.Context, selection source.Selection, emit source.Emit) error {
	if f.down {
		return errDown
	}
	f.duringRead()
	for rows := range slices.Chunk(f.rows, 700) {
		batch := source.NewBatch(len(selection.Columns))
		for _, row := range rows {
			for _, name := range selection.Columns {
				cell := row[slices.IndexFunc(f.table.Columns, func(c sql.Column) bool { return c.Name == name })]
				if cell == "" {
					batch.Empty = append(batch.Empty, len(batch.Cells))
				}
				batch.Add([]byte(strings.TrimPrefix(cell, null)))
			}
			batch.EndRow()
		}
		if err := emit(batch); err != nil {
			return err
		}
	}
	return nil
}

// tryAdd caches the first columns.
func (f *fixture) tryAdd(columns int) (Copy, error) {
	var selection source.Selection
	for _, column := range f.table.Columns[:columns] {
		selection.Columns = append(selection.Columns, column.Name)
	}
	return f.Add(f.table.ID, f.table.Columns[:columns], "ada", func(emit source.Emit) error { return f.read(context.Background(), selection, emit) })
}

func (f *fixture) add(t *testing.T, columns int) Copy {
	t.Helper()
	c, err := f.tryAdd(columns)
	must(t, err)
	return c
}

func (f *fixture) files(t *testing.T) []string {
	t.Helper()
	files, err := filepath.Glob(f.path("*.parquet"))
	must(t, err)
	return files
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func rowsOf(table *sql.Table, columns ...string) (rows [][]string, err error) {
	err = table.Read(context.Background(), source.Selection{Columns: columns}, func(batch *source.Batch) error {
		defer batch.Release()
		for r := range batch.Rows {
			row := make([]string, len(columns))
			for c := range row {
				row[c] = string(batch.Cell(r, c))
				if _, empty := slices.BinarySearch(batch.Empty, r*batch.Width+c); row[c] == "" && !empty {
					row[c] = null
				}
			}
			rows = append(rows, row)
		}
		return nil
	})
	return rows, err
}

func twoRows() [][]string { return [][]string{{"x", "\xff", "1"}, {"", null, "2.50"}} }

func TestCachedRowsEqualTheSources(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	cells := []string{null, "", " ", "NULL", "007", "\x00\xff", "Zürich", strings.Repeat("long", 300)}
	tables := [][][]string{nil, {{"", "", ""}}, {{null, null, null}}, nil, nil}
	for i := range 20_000 {
		tables[3] = append(tables[3], []string{cells[random.IntN(len(cells))], cells[random.IntN(len(cells))], fmt.Sprint(i)})
	}
	for huge := strings.Repeat("h", groupBytes/1000); len(tables[4]) < 1500; { // two row groups
		tables[4] = append(tables[4], []string{cells[random.IntN(len(cells))], huge, null})
	}
	for _, rows := range tables {
		f := newFixture(t, rows)
		f.add(t, 3)
		f.open(t, f.dir)
		for _, columns := range [][]string{nil, {"z"}, {"Z", `a."b"`, "z"}} {
			want, _ := rowsOf(f.table, columns...)
			f.down = true
			use := f.Use()
			got, err := rowsOf(use.Wrap(*f.table), columns...)
			f.down = false
			if read, _ := use.Outcome(); err != nil || len(read) != 1 || !slices.EqualFunc(got, want, slices.Equal) {
				t.Errorf("%d rows, columns %q: got %d rows from %d copies, %v", len(rows), columns, len(got), len(read), err)
			}
		}
	}
}

func TestAColumnThatIsNotCachedGoesToTheSource(t *testing.T) {
	f := newFixture(t, twoRows())
	f.add(t, 2)
	f.down = true
	if _, err := rowsOf(f.Use().Wrap(*f.table), "z", "Z"); !errors.Is(err, errDown) {
		t.Errorf("got %v", err)
	}
}

func TestAFailedAddKeepsTheFormerCopy(t *testing.T) {
	f := newFixture(t, twoRows())
	f.add(t, 1)
	former := f.add(t, 2)
	f.down = true
	_, err := f.tryAdd(3)
	copies, _ := f.List()
	if !errors.Is(err, errDown) || len(copies) != 1 || !slices.Equal(f.files(t), []string{f.path(former.File)}) {
		t.Errorf("got %v, copies %v, files %v", err, copies, f.files(t))
	}
}

func TestWhatHappensDuringAnAddCounts(t *testing.T) {
	for want, happen := range map[error]func(*fixture){
		ErrChanged:    func(f *fixture) { f.version.Revision++ },
		ErrNotAllowed: func(f *fixture) { f.refusal = ErrNotAllowed },
	} {
		f := newFixture(t, twoRows())
		f.duringRead = func() { happen(f) }
		if _, err := f.tryAdd(3); !errors.Is(err, want) || len(f.files(t)) > 0 {
			t.Errorf("got %v, want %v; files %v", err, want, f.files(t))
		}
	}
}

func TestOnlyASignOfChangeInvalidates(t *testing.T) {
	for now, want := range map[profile.DataVersion]State{
		{Profiled: "1", Sampled: "2"}:              Valid,
		{Profiled: "1"}:                            Valid, // after a restart
		{Profiled: "2"}:                            Valid, // read in full, at the version that was cached
		{Profiled: "3"}:                            Changed,
		{Profiled: "1", Sampled: "3"}:              Changed,
		{Profiled: "1", Sampled: "2", Revision: 1}: Changed,
		{Profiled: "1", Sampled: "2", Settings: 1}: Changed,
	} {
		f := newFixture(t, twoRows())
		f.version = profile.DataVersion{Profiled: "1", Sampled: "2"}
		f.add(t, 1)
		f.version, f.down = now, true
		_, err := rowsOf(f.Use().Wrap(*f.table), "z")
		copies, _ := f.List()
		if valid := want == Valid; copies[0].State != want || (err == nil) != valid || (len(f.files(t)) == 1) != valid {
			t.Errorf("%+v: %s, %v, files %v", now, copies[0].State, err, f.files(t))
		}
	}
}

func TestDamageFallsBackToTheSource(t *testing.T) {
	for name, damage := range map[string]func(path string, data []byte) error{
		"deleted": func(path string, _ []byte) error { return os.Remove(path) },
		"cut":     func(path string, data []byte) error { return os.WriteFile(path, data[:len(data)/2], 0o600) },
		"flipped": func(path string, data []byte) error { data[len(data)-20] ^= 1; return os.WriteFile(path, data, 0o600) },
	} {
		for _, down := range []bool{false, true} {
			f := newFixture(t, twoRows())
			path := f.path(f.add(t, 3).File)
			data, err := os.ReadFile(path)
			must(t, errors.Join(err, damage(path, data)))
			f.down = down
			use := f.Use()
			rows, err := rowsOf(use.Wrap(*f.table), "z")
			if down && (!errors.Is(err, errDown) || !strings.Contains(err.Error(), "damaged")) || !down && (err != nil || len(rows) != 2) {
				t.Errorf("%s, down %v: %v, %v", name, down, rows, err)
			}
			copies, _ := f.List()
			if read, warnings := use.Outcome(); len(read) != 0 || len(warnings) != 1 || copies[0].State != Damaged || len(f.files(t)) > 0 {
				t.Errorf("%s: read %v, warnings %v, copies %v", name, read, warnings, copies)
			}
		}
	}
}

func TestAReaderThatStopsIsNoDamage(t *testing.T) {
	f := newFixture(t, twoRows())
	f.add(t, 1)
	enough := errors.New("enough")
	use := f.Use()
	err := use.Wrap(*f.table).Read(t.Context(), source.Selection{Columns: []string{"z"}}, func(*source.Batch) error { return enough })
	if read, warnings := use.Outcome(); !errors.Is(err, enough) || len(read) != 1 || len(warnings) != 0 {
		t.Errorf("got %v, read %v, warnings %v", err, read, warnings)
	}
}

func TestOpenDeletesWhatMayNotStay(t *testing.T) {
	for name, happen := range map[string]func(*fixture){
		"withdrawn":     func(f *fixture) { f.refusal = ErrNotAllowed },
		"damaged index": func(f *fixture) { must(t, os.WriteFile(f.path(indexFile), []byte("junk"), 0o600)) },
	} {
		f := newFixture(t, twoRows())
		f.add(t, 3)
		happen(f)
		f.open(t, f.dir)
		if files := f.files(t); len(files) > 0 || len(f.copies) > 0 {
			t.Errorf("%s: files %v, copies %v", name, files, f.copies)
		}
	}
}
