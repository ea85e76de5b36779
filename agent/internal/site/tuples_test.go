package site

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"aurum/profile/catalog"
)

func tuplesOf(t *testing.T, s *Site, table string, wanted ...[]string) []catalog.Tuple {
	t.Helper()
	reader := s.TupleReader()
	defer reader.Close()
	return reader.Tuples(t.Context(), catalog.TableID{Site: "a", Source: "hr", Table: table}, wanted)
}

func TestTuplesLeaveOutWithheldColumns(t *testing.T) {
	s := refreshed(t, open(t, newOptions(t)))
	got := tuplesOf(t, s, "staff.csv", []string{"city", "salary"}, []string{"city", "note"}, []string{"city", "column_4"})
	if len(got) != 1 || !slices.Equal(got[0].Columns, []string{"city", "column_4"}) || got[0].Distinct != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestTuplesAreNormalisedAndReadOncePerVersion(t *testing.T) {
	options, columns := newOptions(t), []string{"city", "day"}
	path := func(table string) string { return filepath.Join(options.Config.Sources[0].Path, table) }
	check(t, os.WriteFile(path("iso.csv"), []byte("city,day\nOslo,2024-02-01\nRome,2024-02-25\n,2024-02-26\n"), 0o600))
	check(t, os.WriteFile(path("local.csv"), []byte("day,city\n01/02/2024, OSLO\n25/02/2024,rome\n"), 0o600))
	s := refreshed(t, open(t, options))
	iso, local := tuplesOf(t, s, "iso.csv", columns)[0], tuplesOf(t, s, "local.csv", columns)[0]
	if iso.Rows != 2 || !slices.Equal(iso.Sample, local.Sample) {
		t.Errorf("the same rows give %+v and %+v", iso, local)
	}
	check(t, os.WriteFile(path("iso.csv"), []byte("city,day\nBern,2024-02-01\n"), 0o600))
	if got := tuplesOf(t, s, "iso.csv", columns)[0]; !slices.Equal(got.Sample, iso.Sample) {
		t.Errorf("read again before a refresh: %+v", got)
	}
	if got := tuplesOf(t, refreshed(t, s), "iso.csv", columns)[0]; got.Rows != 1 {
		t.Errorf("not read again after a refresh: %+v", got)
	}
}
