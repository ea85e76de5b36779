package s3

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/ncruces/go-sqlite3"

	"aurum/profile/source/files"
	"aurum/profile/source/sourcetest"
)

const orders = "id,city\n1,Oslo\n"

func TestServer(t *testing.T) {
	b := newBucket(t) // one for all, since each takes volumes of the server
	t.Run("conformance", func(t *testing.T) { testConformance(t, b) })
	t.Run("pages", func(t *testing.T) { testPages(t, b) })
	t.Run("addresses", func(t *testing.T) { testAddresses(t, b) })
	t.Run("change", func(t *testing.T) { testChange(t, b) })
}

func testConformance(t *testing.T, b testBucket) {
	sourcetest.Run(t, func(t *testing.T) sourcetest.Fixture {
		prefix := t.Name() + "/"
		return sourcetest.Fixture{
			Source: open(t, b.url(prefix)),
			Put: func(name string, table sourcetest.Table) string {
				var text strings.Builder
				must(t, csv.NewWriter(&text).WriteAll(append([][]string{table.Columns}, table.Rows...)))
				b.put(prefix+name+".csv", text.String())
				return name + ".csv"
			},
			Drop: func(name string) {
				must(t, b.client.RemoveObject(t.Context(), b.name, prefix+name+".csv", minio.RemoveObjectOptions{}))
			},
		}
	})
}

func testPages(t *testing.T, b testBucket) {
	const writers, each = 8, 130
	var puts sync.WaitGroup
	for writer := range writers {
		puts.Go(func() {
			for i := range each {
				b.put(fmt.Sprintf("many/%d/%d.csv", writer, i), "")
			}
		})
	}
	puts.Wait()
	if tables := sourcetest.List(t, open(t, b.url("many"))); len(tables) != writers*each {
		t.Errorf("listed %d tables", len(tables))
	}
}

func testAddresses(t *testing.T, b testBucket) {
	path := filepath.Join(t.TempDir(), "shop.db")
	db, err := sqlite3.Open(path)
	must(t, err)
	must(t, db.Exec("CREATE TABLE a(id); INSERT INTO a VALUES (7)"))
	must(t, db.Close())
	database, err := os.ReadFile(path)
	must(t, err)
	for key, content := range map[string]string{
		"in/a+b é.csv": orders, "in/sales/y=1/part-0.csv": orders, "in/sales/_SUCCESS": "", "in/.x/a.csv": orders, "in/a.pdf": "x", "in/shop.db": string(database), "inner/b.csv": orders,
	} {
		b.put(key, content)
	}
	for key, want := range map[string][]string{
		"in": {"a+b é.csv", "sales", "shop.db#a"}, "in/sales/": {"sales"}, "in/a+b é.csv": {"a+b é.csv"}, "in/shop.db": {"a"},
	} {
		src := open(t, b.url(key))
		tables := sourcetest.List(t, src)
		if got := slices.Sorted(maps.Keys(tables)); !slices.Equal(got, want) {
			t.Errorf("%s: listed %q, want %q", key, got, want)
		}
		for _, table := range tables {
			if got, _, err := sourcetest.Read(t.Context(), src, table); err != nil || len(got.Rows) != 1 {
				t.Errorf("%s: %s has rows %v, error %v", key, table.Name, got.Rows, err)
			}
		}
	}
	if listing, _ := open(t, b.url("in")).List(t.Context()); !slices.Equal(listing.Others, []string{"a.pdf"}) {
		t.Errorf("others: %q", listing.Others)
	}
	refused := func(address, want string) {
		if _, err := open(t, address).List(t.Context()); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), os.Getenv("AWS_SECRET_ACCESS_KEY")) {
			t.Errorf("%s: got %v, want %q", address, err, want)
		}
	}
	refused(b.url("i"), "no object or folder")
	refused(b.url("in")+"&anonymous=true", "drop anonymous")
	refused("s3://aurum-no-such-bucket?endpoint="+b.endpoint, "has no bucket")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "hunter2")
	refused(b.url("in"), "credentials were refused")
}

func testChange(t *testing.T, b testBucket) {
	b.put("change/a.csv", strings.Repeat("a", 3<<18))
	store, err := Open(b.url("change/"))
	must(t, err)
	file, err := store.Open(t.Context(), "a.csv")
	must(t, err)
	_, err = file.Read(make([]byte, 1))
	must(t, err)
	b.put("change/a.csv", strings.Repeat("b", 3<<18))
	if rest, err := io.ReadAll(file); !errors.Is(err, files.ErrChanged) || slices.Contains(rest, 'b') {
		t.Errorf("read on to error %v", err)
	}
}
