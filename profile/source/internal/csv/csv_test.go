package csv

import (
	"bytes"
	stdcsv "encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/sourcetest"
)

func TestConformance(t *testing.T) {
	sourcetest.Run(t, func(t *testing.T) sourcetest.Fixture {
		folder := t.TempDir()
		return sourcetest.Fixture{
			Source: files.New(files.Disk{Path: folder}, files.Options{Formats: []files.Format{Format(config.Reading{})}}),
			Put: func(name string, table sourcetest.Table) string {
				text := encode(t, append([][]string{table.Columns}, table.Rows...))
				if err := os.WriteFile(filepath.Join(folder, name+".csv"), text, 0o600); err != nil {
					t.Fatal(err)
				}
				return name + ".csv"
			},
			Drop: func(name string) {
				if err := os.Remove(filepath.Join(folder, name+".csv")); err != nil {
					t.Fatal(err)
				}
			},
		}
	})
}

func encode(t *testing.T, rows [][]string) []byte {
	var text bytes.Buffer
	if err := stdcsv.NewWriter(&text).WriteAll(rows); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

func read(t *testing.T, text string) (sourcetest.Table, source.Schema, error) {
	return sourcetest.Collect(func(emit source.Emit) (source.Schema, error) {
		return Scan(t.Context(), strings.NewReader(text), int64(len(text)), config.Reading{}, emit)
	})
}

func TestDialects(t *testing.T) {
	for text, want := range map[string]string{
		"a,b\n1,2":                      `["a" "b"] [["1" "2"]]`,
		"\uFEFF\"a\";b\r\n1,5;2\r\n":    `["a" "b"] [["1,5" "2"]]`,
		"a\tb\r1\t\r\t2\r":              `["a" "b"] [["1" ""] ["" "2"]]`,
		"a|b, c\n1|2\n":                 `["a" "b, c"] [["1" "2"]]`,
		"a;price, EUR\nx;1,5\n":         `["a" "price, EUR"] [["x" "1,5"]]`,
		"a,b\n,kg\nx,1\ny,2\n":          `["a" "b"] [["x" "1"] ["y" "2"]]`,
		"a,b\n,-\nx,1\ny,2\n":           `["a" "b"] [["x" "1"] ["y" "2"]]`,
		"a,b\nw,-\nx,1\ny,2\n":          `["a" "b"] [["w" "-"] ["x" "1"] ["y" "2"]]`,
		"a,b|c\n1,2\n":                  `["a" "b|c"] [["1" "2"]]`,
		"\"a;b;c\",d\n\"1;2;3\",4\n":    `["a;b;c" "d"] [["1;2;3" "4"]]`,
		"tags\nx;y\nx|y\n":              `["tags"] [["x;y"] ["x|y"]]`,
		"\n\na,b\n\n,\n  \n1,2\n\n":     `["a" "b"] [["1" "2"]]`,
		"a,a\n1\n1,2,3\n4\n":            `["a" "a_2" "column_3"] [["1" "" ""] ["1" "2" "3"] ["4" "" ""]]`,
		"a, b\n5\" nail, \"x, y\" \n":   `["a" "b"] [["5\" nail" "x, y"]]`,
		"a,b\n\"open,1\n\"Big\" Al,2\n": `["a" "b"] [["\"open" "1"] ["\"Big\" Al" "2"]]`,
	} {
		table, _, err := read(t, text)
		if got := fmt.Sprintf("%q %q", table.Columns, table.Rows); err != nil || got != want {
			t.Errorf("%q: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestStrayQuotesWarn(t *testing.T) {
	_, schema, err := read(t, "a,b\n1,2\n\"Big\" Al,2\n")
	if err != nil || len(schema.Warnings) != 1 || !strings.HasPrefix(schema.Warnings[0], "line 3:") {
		t.Errorf("warnings %q, error %v", schema.Warnings, err)
	}
}

func TestErrorsGiveTheLineAndNoCell(t *testing.T) {
	start := "a,b\n" + strings.Repeat("1,\"two\n\"\"lines\"\r\n", 30_000)
	for _, test := range []struct{ text, want string }{
		{"", "empty"},
		{"PK\x03\x04private", "not text"},
		{start + "private" + strings.Repeat(",", MaxColumns), "line 60002: the row has more than"},
		{"a\nprivate" + strings.Repeat("é", MaxRowBytes/2), "line 2: the row is longer"},
	} {
		if _, _, err := read(t, test.text); err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "private") {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

// agree checks that any text is read without a panic, and as encoding/csv reads it if that accepts it.
func agree(t *testing.T, text []byte, window int) {
	_, _, _ = read(t, string(text))
	got, _, err := sourcetest.Collect(func(emit source.Emit) (source.Schema, error) {
		r := newReader(bytes.NewReader(text), 0)
		r.window, r.parser = window, parser{dialect: dialect{delimiter: ',', quote: '"'}, width: 1}
		for {
			batch, err := r.next(t.Context(), 3)
			if err != nil {
				return source.Schema{Columns: make([]source.Column, r.parser.width)}, ignoreEOF(err)
			}
			if err := emit(batch); err != nil {
				return source.Schema{}, err
			}
			r.window = window
		}
	})
	naive := stdcsv.NewReader(bytes.NewReader(text))
	naive.FieldsPerRecord = -1
	want, naiveErr := naive.ReadAll()
	if naiveErr != nil || !utf8.Valid(text) || bytes.Count(text, []byte("\r")) != bytes.Count(text, []byte("\r\n")) {
		return
	}
	if bytes.ContainsAny(text, "\x00\x1a") || bytes.Contains(text, []byte(`="`)) || bytes.Contains(text, []byte("\n# ")) { // read otherwise on purpose
		return
	}
	empty := func(row []string) bool { return strings.Trim(strings.Join(row, ""), " \t") == "" }
	want, got.Rows = slices.DeleteFunc(want, empty), slices.DeleteFunc(got.Rows, empty)
	same := func(got, want []string) bool { // encoding/csv does not pad rows, and drops CR inside quotes
		return len(got) >= len(want) && strings.Join(got[len(want):], "") == "" &&
			slices.EqualFunc(got[:len(want)], want, func(a, b string) bool { return strings.ReplaceAll(a, "\r", "") == b })
	}
	if err != nil || !slices.EqualFunc(got.Rows, want, same) {
		t.Fatalf("%q in windows of %d: got %q, %v; want %q", text, window, got.Rows, err, want)
	}
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func TestAgreesWithEncodingCSV(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{",", `"`, "\n", "\r\n", " ", "\t", "-", "#", "é", "abc", strings.Repeat("x", 61)}
	for range 500 {
		rows := make([][]string, random.IntN(12))
		for i := range rows {
			rows[i] = make([]string, 1+random.IntN(5))
			for j := range rows[i] {
				for range random.IntN(5) {
					rows[i][j] += pieces[random.IntN(len(pieces))]
				}
			}
		}
		agree(t, encode(t, rows), 1+random.IntN(300))
	}
}

func FuzzAgreesWithEncodingCSV(f *testing.F) {
	f.Add([]byte("a,b\r\n\"x\"\"\ny\",2\n\n1,2,3"), uint8(4))
	f.Add([]byte("a; \"b\" ;\"c\"d\r\""), uint8(200))
	f.Fuzz(func(t *testing.T, text []byte, window uint8) { agree(t, text, int(window)+1) })
}

func BenchmarkScan(b *testing.B) {
	for _, shape := range []struct{ name, row string }{
		{"plain", "%d,%d,2024-03-01,%d.50,shipped,Main Street %d\n"},
		{"quoted", "\"%d\",\"%d\",\"2024-03-01\",\"%d.50\",\"shipped\",\"Main Street, %d\"\n"},
	} {
		text, random := []byte("a,b,c,d,e,f\n"), rand.New(rand.NewPCG(1, 2))
		for i := range 500_000 {
			text = fmt.Appendf(text, shape.row, i, random.IntN(20_000), random.IntN(200), random.IntN(200))
		}
		b.Run(shape.name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Scan(b.Context(), bytes.NewReader(text), 0, config.Reading{}, func(batch *source.Batch) error { batch.Release(); return nil }); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestCommentsAreCountedAndANumberIsNone(t *testing.T) {
	table, schema, err := read(t, "# made today\nticket,owner\n\"a\"\"\nb\",x\n\n\n# 12\n# a remark\n# 13,y\nticket,owner\n")
	if got := fmt.Sprintf("%q %v", table.Rows, schema.LeftOut); err != nil || got != `[["a\"\nb" "x"] ["# 12" ""] ["# 13" "y"]] [{comments 2 [{ 1} { 8}]} {headers 1 [{ 10}]}]` {
		t.Errorf("%s, %v", got, err)
	}
}
