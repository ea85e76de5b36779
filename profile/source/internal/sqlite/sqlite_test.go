package sqlite

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/quote"
	"aurum/profile/source/sourcetest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func create(t testing.TB, path, script string) *sqlite3.Conn {
	conn, err := sqlite3.Open(path)
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	must(t, conn.Exec("PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF;"+script))
	return conn
}

func open(path string) source.Source {
	return files.New(files.Disk{Path: path}, files.Options{Formats: []files.Format{Format()}})
}

func readTable(t testing.TB, path, name string) (sourcetest.Table, source.Schema) {
	t.Helper()
	table, schema, err := sourcetest.Read(t.Context(), open(path), source.Table{Name: name})
	must(t, err)
	return table, schema
}

func TestConformance(t *testing.T) {
	sourcetest.Run(t, func(t *testing.T) sourcetest.Fixture {
		folder := t.TempDir()
		conn := create(t, filepath.Join(folder, "shop #1 %.db"), "PRAGMA journal_mode = WAL")
		return sourcetest.Fixture{
			Source: open(folder),
			Drop:   func(name string) { must(t, conn.Exec("DROP TABLE "+quote.Name(name))) },
			Put: func(name string, table sourcetest.Table) string {
				var columns []string
				for _, column := range table.Columns {
					columns = append(columns, quote.Name(column))
				}
				must(t, conn.Exec(fmt.Sprintf("BEGIN; DROP TABLE IF EXISTS %s; CREATE TABLE %[1]s (%s)", quote.Name(name), strings.Join(columns, ","))))
				insert, _, err := conn.Prepare("INSERT INTO " + quote.Name(name) + " VALUES (?" + strings.Repeat(",?", len(columns)-1) + ")")
				must(t, err)
				defer insert.Close()
				for _, row := range table.Rows {
					for i, cell := range row {
						must(t, insert.BindText(i+1, cell))
					}
					must(t, insert.Exec())
				}
				must(t, conn.Exec("COMMIT"))
				return "shop #1 %.db#" + name
			},
		}
	})
}

func TestValues(t *testing.T) {
	path := filepath.Join(t.TempDir(), "no extension")
	create(t, path, `CREATE TABLE t (n INT, f REAL, ok BOOLEAN, mixed, "" TEXT);
		INSERT INTO t VALUES (9223372036854775807, 0.1 + 0.2, 1, 'a', CAST(x'e9' AS TEXT)), (NULL, 1e6, 0, x'ff00', NULL), (-1, 1e300, NULL, 'b', '')`)
	table, schema := readTable(t, path, "t")
	want := `["n" "f" "ok" "mixed" "column_5"] [["9223372036854775807" "0.30000000000000004" "true" "a" "�"] ["" "1000000" "false" "\xff\x00" ""] ["-1" "1e+300" "" "b" ""]]`
	if got := fmt.Sprintf("%q %q", table.Columns, table.Rows); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	for i, want := range []source.Hint{source.HintNumber, source.HintNumber, source.HintNone, source.HintBinary, source.HintText} {
		if schema.Columns[i].Hint != want {
			t.Errorf("column %v, want hint %d", schema.Columns[i], want)
		}
	}
	var binary []bool
	_, err := open(path).Scan(t.Context(), source.Table{Name: "t"}, source.ScanOptions{}, func(batch *source.Batch) error {
		binary = append(binary, slices.Repeat([]bool{len(batch.Binary) > 3 && batch.Binary[3]}, batch.Rows)...)
		return nil
	})
	if err != nil || !slices.Equal(binary, []bool{false, true, false}) || len(schema.Warnings) != 1 {
		t.Errorf("binary rows %v, warnings %q, error %v", binary, schema.Warnings, err)
	}
}

func TestDeclaredKeys(t *testing.T) {
	folder := t.TempDir()
	create(t, filepath.Join(folder, "shop.db"), `
		CREATE TABLE Orders (ID INTEGER PRIMARY KEY AUTOINCREMENT);
		CREATE TABLE stock (a, b, PRIMARY KEY (b, a));
		CREATE VIEW recent AS SELECT * FROM Orders;
		CREATE TABLE lines (o REFERENCES orders (id), x, y, lost REFERENCES nowhere, bad REFERENCES stock (c),
			PRIMARY KEY (y, o), FOREIGN KEY (X, y) REFERENCES stock)`)
	if tables := sourcetest.List(t, open(folder)); len(tables) != 3 {
		t.Errorf("listed %v", tables)
	}
	_, schema := readTable(t, folder, "shop.db#lines")
	if got, want := fmt.Sprint(schema.PrimaryKey, schema.ForeignKeys), "[y o] [{[o] shop.db#Orders [ID]} {[x y] shop.db#stock [b a]}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestUniqueKeys(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	create(t, path, `CREATE TABLE t (id TEXT PRIMARY KEY, mail UNIQUE, a, b, c, UNIQUE (B, a)) WITHOUT ROWID;
		CREATE UNIQUE INDEX again ON t (a, b); CREATE INDEX plain ON t (a);
		CREATE UNIQUE INDEX partial ON t (c) WHERE a > 0; CREATE UNIQUE INDEX computed ON t (c, lower(b))`)
	if _, schema := readTable(t, path, "t"); fmt.Sprint(schema.UniqueKeys) != "[[a b] [mail]]" {
		t.Errorf("got %v", schema.UniqueKeys)
	}
}

func TestLeavesAWALDatabaseAlone(t *testing.T) {
	live, copied := t.TempDir(), t.TempDir()
	conn := create(t, filepath.Join(live, "a.db"), "PRAGMA journal_mode = WAL; CREATE TABLE t (a); INSERT INTO t VALUES (1), (2)")
	must(t, os.CopyFS(copied, os.DirFS(live)))
	must(t, os.Remove(filepath.Join(copied, "a.db-shm")))
	must(t, conn.Close())
	for folder, want := range map[string]int{live: 1, copied: 2} {
		table, _ := readTable(t, folder, "a.db#t")
		if entries, _ := os.ReadDir(folder); len(table.Rows) != 2 || len(entries) != want {
			t.Errorf("rows %q, files %v", table.Rows, entries)
		}
	}
}

func TestAPackedDatabaseIsReadWithItsLog(t *testing.T) {
	live, packed := t.TempDir(), t.TempDir()
	create(t, filepath.Join(live, "a.db"), "CREATE TABLE t (a); INSERT INTO t VALUES (1); PRAGMA journal_mode = WAL; INSERT INTO t VALUES (2), (3)")
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	must(t, errors.Join(archive.AddFS(os.DirFS(live)), archive.Close()))
	must(t, os.WriteFile(filepath.Join(packed, "b.zip"), zipped.Bytes(), 0o600))
	for _, name := range []string{"a.db", "a.db-wal"} {
		content, err := os.ReadFile(filepath.Join(live, name))
		must(t, err)
		var small bytes.Buffer
		w := gzip.NewWriter(&small)
		_, err = w.Write(content)
		must(t, errors.Join(err, w.Close()))
		must(t, os.WriteFile(filepath.Join(packed, name+".gz"), small.Bytes(), 0o600))
	}
	listed := sourcetest.List(t, open(packed))
	for name := range listed {
		if table, _ := readTable(t, packed, name); len(table.Rows) != 3 {
			t.Errorf("%s: rows %q", name, table.Rows)
		}
	}
	if again := sourcetest.List(t, open(packed)); len(listed) != 2 || !reflect.DeepEqual(again, listed) {
		t.Errorf("listed %v, and then %v", listed, again)
	}
}

func TestALiveDatabaseIsReadWithoutWritingToItsIndex(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "a.db")
	conn := create(t, path, "PRAGMA journal_mode = WAL; CREATE TABLE t (a); INSERT INTO t VALUES (1), (2)")
	// Not even root can open a folder for writing. The writer keeps the file that it has open.
	must(t, errors.Join(os.Remove(path+"-shm"), os.Mkdir(path+"-shm", 0o500)))
	for meanwhile, want := range map[string]error{
		"INSERT INTO t VALUES (3)": nil,
		"INSERT INTO t VALUES (zeroblob(9000)); PRAGMA wal_checkpoint(RESTART); INSERT INTO t VALUES (4)": files.ErrChanged,
	} {
		_, err := open(folder).Scan(t.Context(), source.Table{Name: "a.db#t"}, source.ScanOptions{}, func(*source.Batch) error { return conn.Exec(meanwhile) })
		if !errors.Is(err, want) {
			t.Errorf("%s: got %v", meanwhile, err)
		}
	}
}

func TestOnlyAnIndexsOwnTablesAreLeftOut(t *testing.T) {
	folder := t.TempDir()
	create(t, filepath.Join(folder, "a.db"), `CREATE TABLE docs_parent (a); CREATE TABLE docs_content (a); CREATE TABLE docs_idx (a); PRAGMA writable_schema = ON;
		INSERT INTO sqlite_schema VALUES ('table', 'docs', 'docs', 0, 'CREATE VIRTUAL TABLE docs USING FTS5(a, content = docs_content)')`)
	if got := slices.Sorted(maps.Keys(sourcetest.List(t, open(folder)))); !slices.Equal(got, []string{"a.db#docs", "a.db#docs_content", "a.db#docs_parent"}) {
		t.Errorf("got %q", got)
	}
}

func TestOtherFilesAreProblems(t *testing.T) {
	folder := t.TempDir()
	must(t, os.WriteFile(filepath.Join(folder, "notes.db"), []byte("plain text"), 0o600))
	must(t, os.WriteFile(filepath.Join(folder, "torn.db"), []byte(magic+strings.Repeat("x", 999)), 0o600))
	if listing, err := open(folder).List(t.Context()); err != nil || len(listing.Problems) != 2 {
		t.Errorf("listing %v, error %v", listing, err)
	}
}

func BenchmarkTwentySmallTables(b *testing.B) {
	path := filepath.Join(b.TempDir(), "a.db")
	conn := create(b, path, "")
	for i := range 20 {
		must(b, conn.Exec(fmt.Sprintf("CREATE TABLE t%d (id INTEGER PRIMARY KEY, up REFERENCES t0); INSERT INTO t%[1]d VALUES (1, 1)", i)))
	}
	for b.Loop() {
		src := open(path)
		for _, table := range sourcetest.List(b, src) {
			_, _, err := sourcetest.Read(b.Context(), src, table)
			must(b, err)
		}
	}
}
