package files_test

import (
	"archive/zip"
	"fmt"
	"io"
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

const ordersRead = "[id city] [[1 Oslo]]"

const ordersBzip2 = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x00\x43\x24\x1f\x00\x00\x04\x5d\x80\x00\x10\x00\x04\x20\x00\x00\x00\x8c\x24\x8c\x20\x20\x00\x31\x03\x40\xd0\x20\x34\x0d\x1d\xa2\xc4\xa6\x3e\x12\x67\xbc\x5d\xc9\x14\xe1\x42\x40\x01\x0c\x90\x7c"

func TestCompression(t *testing.T) {
	packed := gzipped(t, orders)
	expect(t, over(write(t, t.TempDir(), map[string]string{
		"a.csv.gz": packed, "B.CSV.ZST": zstded(t, orders), "c.csv.bz2": ordersBzip2, "d.txt.gz": packed,
		"joined.csv.gz": gzipped(t, "id,city\n") + gzipped(t, "1,Oslo\n"),
		"cut.csv.gz":    packed[:len(packed)-4], "plain.csv.gz": orders,
		"window.csv.zst": "\x28\xb5\x2f\xfd\x00\xa0\x01\x00\x00",
		"prose.txt.gz":   gzipped(t, "no table"), "a.tar.gz": packed, "a.pdf": "",
	})), map[string]string{
		"a.csv.gz": ordersRead, "B.CSV.ZST": ordersRead, "c.csv.bz2": ordersRead, "d.txt.gz": ordersRead, "joined.csv.gz": ordersRead,
		"cut.csv.gz": "~cut short", "plain.csv.gz": "~not gzip", "window.csv.zst": "~window of more than 128 MiB",
		"prose.txt.gz": "other", "a.tar.gz": "other", "a.pdf": "other",
	})
}

func TestDamageIsFoundThoughTheFormatStopsEarly(t *testing.T) {
	lazy := scanning(".lazy", func(*files.File, source.Emit) (source.Schema, error) { return source.Schema{}, nil })
	lazy.Streams = true
	long := gzipped(t, strings.Repeat(orders, files.HeadBytes/4))
	expect(t, over(write(t, t.TempDir(), map[string]string{
		"cut.lazy.gz": long[:len(long)-4], "dense.lazy.zst": strings.Repeat(zstded(t, strings.Repeat("0", 1<<20)), 10_000), "a.csv": orders,
	}), lazy), map[string]string{"cut.lazy.gz": "~cut short", "dense.lazy.zst": "~more than 500 times", "a.csv": ordersRead})
}

func TestArchive(t *testing.T) {
	archive := zipped(t, map[string]string{
		"dir/": "", "dir/orders.csv": orders, `win\caf` + "\x82.csv": orders, "../up.csv": orders, "b.csv.gz": gzipped(t, orders),
		"sales/y=1/part-0.csv": orders, "__MACOSX/dir/orders.csv": "", "in.zip": zipped(t, nil), "a.pdf": "",
	}, &zip.FileHeader{Name: "secret.csv", Flags: 1}, &zip.FileHeader{Name: "lzma.csv", Method: 14}, &zip.FileHeader{Name: "bomb.csv", UncompressedSize64: 1 << 40})
	many := make([]*zip.FileHeader, files.MaxArchiveEntries+1)
	for i := range many {
		many[i] = &zip.FileHeader{Name: fmt.Sprint(i)}
	}
	folder := write(t, t.TempDir(), map[string]string{"a.zip": archive, "half.zip": archive[:len(archive)/2], "many.zip": zipped(t, nil, many...)})
	alone := map[string]string{
		"dir/orders.csv": ordersRead, "win/café.csv": ordersRead, "up.csv": ordersRead, "b.csv.gz": ordersRead, "sales": "[id city y] [[1 Oslo 1]]",
		"in.zip": "~archive inside", "secret.csv": "~encrypted", "lzma.csv": "~not supported", "bomb.csv": "~500 times", "a.pdf": "other",
	}
	expect(t, over(filepath.Join(folder, "a.zip")), alone)
	want := map[string]string{"half.zip": "~cut short", "many.zip": "~too many files"}
	for name, result := range alone {
		want["a.zip#"+name] = result
	}
	expect(t, over(folder), want)
}

func TestPackedDatabaseLeavesNoCopy(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shop.db")
	db, err := sqlite3.Open(path)
	must(t, err)
	must(t, db.Exec("PRAGMA journal_mode=wal; CREATE TABLE a(id PRIMARY KEY); CREATE TABLE b(id REFERENCES a); INSERT INTO a VALUES (7)"))
	must(t, db.Close())
	content, err := os.ReadFile(path)
	must(t, err)
	folder := write(t, t.TempDir(), map[string]string{
		"x.zip": zipped(t, map[string]string{"shop.db": string(content)}), "bad.db.gz": gzipped(t, orders), "a.seek.gz": gzipped(t, orders), "a.panic.gz": gzipped(t, orders),
	})
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	seeking := scanning(".seek", func(file *files.File, _ source.Emit) (source.Schema, error) {
		visible, _ := os.ReadDir(temporary)
		end, err := io.ReadAll(io.NewSectionReader(file, file.Size-5, 4))
		return source.Schema{Warnings: []string{fmt.Sprint(string(end), len(visible))}}, err
	})
	panicking := scanning(".panic", func(*files.File, source.Emit) (source.Schema, error) { panic("a cell") })
	panicking.NeedsPath = true
	src := over(folder, sqlite.Format(), seeking, panicking)
	expect(t, src, map[string]string{
		"x.zip#shop.db#a": "[id] [[7]]", "x.zip#shop.db#b": "[id] []", "bad.db.gz": "~not an SQLite", "a.seek.gz": "[] []Oslo0",
		"a.panic.gz": "error: the file is damaged, or its reader has a fault",
	})
	_, schema, err := sourcetest.Read(t.Context(), src, source.Table{Name: "x.zip#shop.db#b"})
	if err != nil || schema.ForeignKeys[0].Parent != "x.zip#shop.db#a" {
		t.Errorf("keys %v, error %v", schema.ForeignKeys, err)
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
