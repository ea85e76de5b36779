package files_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/sourcetest"
)

// family returns a source with the table invoices, and the names of the files that it has parsed.
func family(folder, spool string, exclude ...string) (*files.Source, *[]string) {
	format, parsed := plain(), new([]string)
	format.Scan = func(ctx context.Context, file *files.File, table string, options files.ScanOptions, emit source.Emit) (source.Schema, error) {
		*parsed = append(*parsed, file.Name)
		return plain().Scan(ctx, file, table, options, emit)
	}
	settings := config.Source{Tables: []config.Table{{Name: "invoices", Match: "Invoices *.csv"}}, Exclude: exclude}
	return files.New(files.Disk{Path: folder}, files.Options{Formats: []files.Format{format}, Settings: settings, Spool: spool}), parsed
}

func TestANewMonthJoinsItsFamilyAndOnlyItIsRead(t *testing.T) {
	folder, spool := write(t, t.TempDir(), map[string]string{"invoices 1.csv": orders, "invoices 2.csv": "city,id\nRome,2\n", "invoices 0.csv": ""}), t.TempDir()
	src, parsed := family(folder, spool)
	step := func(want string, read ...string) {
		t.Helper()
		*parsed = nil
		if expect(t, src, map[string]string{"invoices": "[id city _file] " + want}); !slices.Equal(*parsed, read) {
			t.Errorf("read %q, want %q", *parsed, read)
		}
	}
	step("[[1 Oslo invoices 1.csv] [2 Rome invoices 2.csv]]", "invoices 1.csv", "invoices 2.csv")
	write(t, folder, map[string]string{"invoices 3.csv": "id\n3\n"})
	step("[[1 Oslo invoices 1.csv] [2 Rome invoices 2.csv] [3  invoices 3.csv]]", "invoices 3.csv")
	write(t, folder, map[string]string{"invoices 1.csv": "id,city\n1,Bergen\n"})
	must(t, os.Remove(filepath.Join(folder, "invoices 3.csv")))
	step("[[1 Bergen invoices 1.csv] [2 Rome invoices 2.csv]]", "invoices 1.csv")

	kept, _ := filepath.Glob(filepath.Join(spool, "*"))
	for _, path := range kept {
		if content, _ := os.ReadFile(path); len(kept) != 2 || bytes.Contains(content, []byte("Rome")) || bytes.Contains(content, []byte("Bergen")) {
			t.Errorf("%d files are kept, and one holds %q", len(kept), content)
		}
	}
	must(t, os.Remove(kept[0]))
	must(t, os.WriteFile(kept[1], []byte("damage"), 0o600))
	expect(t, src, map[string]string{"invoices": "~read again at the next refresh"})
	expect(t, src, map[string]string{"invoices": "~[[1 Bergen invoices 1.csv] [2 Rome invoices 2.csv]]"})

	*parsed = nil
	_, err := src.Scan(t.Context(), source.Table{Name: "invoices"}, source.ScanOptions{Anew: true}, func(*source.Batch) error { return nil })
	must(t, src.Close())
	if left, _ := os.ReadDir(spool); err != nil || len(*parsed) != 2 || len(left) > 0 {
		t.Errorf("a full read parsed %q, and left %v: %v", *parsed, left, err)
	}
}

func TestAFamilyObeysExcludeAndNamesItsFilesForShareRules(t *testing.T) {
	folder := write(t, t.TempDir(), map[string]string{"invoices 1.csv": orders, "invoices secret.csv": orders})
	src, _ := family(folder, "", "*secret*")
	table, schema, err := sourcetest.Read(t.Context(), src, source.Table{Name: "invoices"})
	if err != nil || len(table.Rows) != 1 || !slices.Equal(schema.Partitions, []string{"invoices 1.csv"}) {
		t.Errorf("%v, %v, %v", table, schema.Partitions, err)
	}
	src, _ = family(t.TempDir(), "")
	expect(t, src, map[string]string{"invoices": `~no file matches "Invoices *.csv"`})
}
