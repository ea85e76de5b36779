package files_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/sourcetest"
)

const orders = "id,city\n1,Oslo\n"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// plain is strict CSV, so that these tests do not depend on the guesses of the real format.
func plain() files.Format {
	return files.Format{
		Extensions: []string{".csv"}, MaybeExtensions: []string{".txt"}, Streams: true,
		Claims: hasComma, Recognise: hasComma,
		Scan: func(ctx context.Context, file *files.File, _ string, _ files.ScanOptions, emit source.Emit) (source.Schema, error) {
			reader := csv.NewReader(file)
			rows, err := reader.ReadAll()
			if err != nil || len(rows) == 0 {
				return source.Schema{}, err
			}
			for chunk := range slices.Chunk(rows[1:], 5000) {
				batch := source.NewBatch(len(rows[0]))
				for _, row := range chunk {
					for _, cell := range row {
						batch.Add([]byte(cell))
					}
					batch.EndRow()
				}
				if err := emit(batch); err != nil || ctx.Err() != nil {
					return source.Schema{}, err
				}
			}
			return source.Schema{Columns: source.NameColumns(rows[0])}, nil
		},
	}
}

func hasComma(file *files.File) bool {
	head := make([]byte, 16)
	_, _ = file.ReadAt(head, 0)
	return bytes.Contains(head, []byte(","))
}

func scanning(extension string, scan func(*files.File, source.Emit) (source.Schema, error)) files.Format {
	return files.Format{Extensions: []string{extension}, Scan: func(_ context.Context, file *files.File, _ string, _ files.ScanOptions, emit source.Emit) (source.Schema, error) {
		return scan(file, emit)
	}}
}

func write(t testing.TB, folder string, contents map[string]string) string {
	for name, content := range contents {
		path := filepath.Join(folder, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(content), 0o600))
	}
	return folder
}

func over(path string, more ...files.Format) *files.Source {
	return files.New(files.Disk{Path: path}, files.Options{Formats: append(more, plain())})
}

func pack(t testing.TB, text string, open func(io.Writer) io.WriteCloser) string {
	var out bytes.Buffer
	writer := open(&out)
	_, err := io.WriteString(writer, text)
	must(t, err)
	must(t, writer.Close())
	return out.String()
}

func gzipped(t testing.TB, text string) string {
	return pack(t, text, func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) })
}

func zstded(t testing.TB, text string) string {
	return pack(t, text, func(w io.Writer) io.WriteCloser { writer, _ := zstd.NewWriter(w); return writer })
}

// zipped adds the raw entries without any content.
func zipped(t testing.TB, contents map[string]string, raw ...*zip.FileHeader) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		member, err := archive.Create(name)
		must(t, err)
		_, err = io.WriteString(member, contents[name])
		must(t, err)
	}
	for _, header := range raw {
		_, err := archive.CreateRaw(header)
		must(t, err)
	}
	must(t, archive.Close())
	return out.String()
}

// outcome tells what became of every name in a source: its rows, its error, or "other".
func outcome(t testing.TB, src source.Source) map[string]string {
	listing, err := src.List(t.Context())
	must(t, err)
	got := map[string]string{}
	for _, listed := range listing.Tables {
		table, schema, err := sourcetest.Read(t.Context(), src, listed)
		if got[listed.Name] = fmt.Sprint(table.Columns, table.Rows) + strings.Join(schema.Warnings, ";"); err != nil {
			got[listed.Name] = "error: " + err.Error()
		}
	}
	for _, problem := range listing.Problems {
		got[problem.Name] = "error: " + problem.Err.Error()
	}
	for _, name := range listing.Others {
		got[name] = "other"
	}
	return got
}

// expect compares whole outcomes, but for those that start with "~", which need only occur in theirs.
func expect(t *testing.T, src source.Source, want map[string]string) {
	t.Helper()
	got := outcome(t, src)
	if !maps.EqualFunc(got, want, func(got, want string) bool {
		piece, partial := strings.CutPrefix(want, "~")
		return got == want || partial && strings.Contains(got, piece)
	}) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
