package site

import (
	"os"
	"path/filepath"
	"testing"
)

func TestATablesNameLeadsToItsFile(t *testing.T) {
	root := filepath.Join(t.TempDir(), "lake")
	for _, name := range []string{"a#b.csv", "base.xlsx", "events/_meta.json", "events/year=2024/part-0.csv.gz"} {
		file := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ source, table, file, inside string }{
		{"", "a#b.csv", "a#b.csv", ""},
		{"", "base.xlsx#Sheet1", "base.xlsx", "Sheet1"},
		{"", "events", "events", ""},
		{"events", "events", "events", ""},
		{"a#b.csv", "a#b.csv", "a#b.csv", ""},
		{"base.xlsx", "Sheet1", "base.xlsx", "Sheet1"},
	} {
		file, inside := onDisk(filepath.Join(root, c.source), c.table)
		if file != filepath.Join(root, c.file) || inside != c.inside {
			t.Errorf("%+v: got %q, %q", c, file, inside)
		}
	}
}
