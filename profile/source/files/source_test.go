package files_test

import (
	"context"
	"encoding/csv"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/internal/sqlite"
	"aurum/profile/source/sourcetest"
)

func TestConformance(t *testing.T) {
	// Each layout gives a table's file, that file's content, and the name under which it is listed.
	for kind, layout := range map[string]func(name, text string) (string, string, string){
		"gzip": func(name, text string) (string, string, string) {
			return name + ".csv.gz", gzipped(t, text), name + ".csv.gz"
		},
		"zip": func(name, text string) (string, string, string) {
			return name + ".zip", zipped(t, map[string]string{"a.csv": text}), name + ".zip#a.csv"
		},
		"parts": func(name, text string) (string, string, string) { return name + "/part-0.csv", text, name },
	} {
		t.Run(kind, func(t *testing.T) {
			sourcetest.Run(t, func(t *testing.T) sourcetest.Fixture {
				folder := t.TempDir()
				return sourcetest.Fixture{
					Source: over(folder),
					Put: func(name string, table sourcetest.Table) string {
						var text strings.Builder
						must(t, csv.NewWriter(&text).WriteAll(append([][]string{table.Columns}, table.Rows...)))
						file, content, listed := layout(name, text.String())
						write(t, folder, map[string]string{file: content})
						return listed
					},
					Drop: func(name string) {
						file, _, _ := layout(name, "")
						must(t, os.Remove(filepath.Join(folder, file)))
					},
				}
			})
		})
	}
}

type countingStore struct {
	files.Store
	opened int
}

func (c *countingStore) Open(ctx context.Context, name string) (*files.File, error) {
	c.opened++
	return c.Store.Open(ctx, name)
}

func TestUnchangedFilesAreNotOpenedAgain(t *testing.T) {
	book := plain()
	book.Extensions, book.MaybeExtensions = []string{".book"}, nil
	book.Tables = func(context.Context, *files.File) ([]source.Table, error) {
		return []source.Table{{Name: "sheet"}}, nil
	}
	folder := write(t, t.TempDir(), map[string]string{"a.zip": zipped(t, map[string]string{"a.csv": orders}), "a.txt": orders, "b.txt": "prose", "a.book": orders})
	store := &countingStore{Store: files.Disk{Path: folder}}
	src := files.New(store, files.Options{Formats: []files.Format{book, plain()}})
	for range 3 {
		if tables := sourcetest.List(t, src); len(tables) != 3 || store.opened != 4 {
			t.Fatalf("%d opens for %v", store.opened, tables)
		}
	}
	write(t, folder, map[string]string{"b.txt": orders})
	if tables := sourcetest.List(t, src); len(tables) != 4 || store.opened != 5 {
		t.Errorf("after a change: %d opens for %v", store.opened, tables)
	}
}

func TestChangeInADatabasesLogIsSeen(t *testing.T) {
	folder := t.TempDir()
	db, err := sqlite3.Open(filepath.Join(folder, "a.db"))
	must(t, err)
	defer db.Close()
	must(t, db.Exec("PRAGMA journal_mode=wal; CREATE TABLE a(id)"))
	src := over(folder, sqlite.Format())
	sourcetest.List(t, src)
	must(t, db.Exec("CREATE TABLE b(id)"))
	if tables := sourcetest.List(t, src); len(tables) != 2 {
		t.Errorf("listed %v", tables)
	}
}

func TestHalfWrittenFileIsReadOnceItIsStable(t *testing.T) {
	for name, content := range map[string]func(string) string{
		"a.csv":         func(text string) string { return text },
		"a.csv.gz":      func(text string) string { return gzipped(t, text) },
		"a.zip":         func(text string) string { return zipped(t, map[string]string{"a.csv": text}) },
		"part-0.csv.gz": func(text string) string { return gzipped(t, text) },
	} {
		folder := write(t, t.TempDir(), map[string]string{name: content(orders)})
		format, writing := plain(), true
		format.Scan = func(ctx context.Context, file *files.File, table string, options files.ScanOptions, emit source.Emit) (source.Schema, error) {
			if writing {
				write(t, folder, map[string]string{name: content(orders + "2,Rome\n")})
			}
			return plain().Scan(ctx, file, table, options, emit)
		}
		src := over(folder, format)
		for _, table := range sourcetest.List(t, src) {
			if _, _, err := sourcetest.Read(t.Context(), src, table); !errors.Is(err, files.ErrChanged) {
				t.Errorf("%s: got %v", name, err)
			}
			writing = false
			expect(t, src, map[string]string{table.Name: "[id city] [[1 Oslo] [2 Rome]]"})
		}
	}
}
