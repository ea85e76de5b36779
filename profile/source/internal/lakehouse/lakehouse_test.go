package lakehouse

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/internal/parquet"
	"aurum/profile/source/sourcetest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// unpack returns a copy of the tables that testdata/write.py made, and the rows that their writers read.
func unpack(t testing.TB) (folder string, expected map[string][]map[string]string) {
	archive, err := zip.OpenReader("testdata/tables.zip")
	must(t, err)
	defer archive.Close()
	folder = t.TempDir()
	must(t, os.CopyFS(folder, archive))
	encoded, err := os.ReadFile(filepath.Join(folder, "expected.rows"))
	must(t, err)
	must(t, json.Unmarshal(encoded, &expected))
	return folder, expected
}

func over(path string, settings config.Source) *files.Source {
	return files.New(files.Disk{Path: path}, files.Options{Formats: []files.Format{parquet.Format(config.Reading{})}, TableFormats: Formats(), Settings: settings})
}

func read(t testing.TB, path, name string) (sourcetest.Table, source.Schema, error) {
	return sourcetest.Read(t.Context(), over(path, config.Source{}), source.Table{Name: name})
}

func spelled(records []map[string]string, columns ...string) (rows []string) {
	for _, record := range records {
		record = maps.Clone(record)
		maps.DeleteFunc(record, func(name, _ string) bool { return columns != nil && !slices.Contains(columns, name) })
		rows = append(rows, fmt.Sprint(record))
	}
	slices.Sort(rows)
	return rows
}

func records(table sourcetest.Table) (all []map[string]string) {
	for _, row := range table.Rows {
		record := map[string]string{}
		for i, name := range table.Columns {
			record[name] = strings.NewReplacer("T", " ", ".000000Z", "").Replace(row[i]) // a partition's time is ISO text
		}
		all = append(all, record)
	}
	return all
}

func TestTablesReadAsTheirWritersReadThem(t *testing.T) {
	folder, expected := unpack(t)
	src := over(folder, config.Source{})
	listing, err := src.List(t.Context())
	if err != nil || len(listing.Tables) != len(expected) || len(listing.Others) != 1 {
		t.Fatalf("%v: %+v", err, listing)
	}
	delete(expected, "iceberg/orc")
	for name, want := range expected {
		table, _, err := sourcetest.Read(t.Context(), src, source.Table{Name: name})
		if got := spelled(records(table)); err != nil || !slices.Equal(got, spelled(want)) {
			t.Errorf("%s: %v\n got %v\nwant %v", name, err, got, spelled(want))
		}
		for _, column := range table.Columns {
			picked, _, err := sourcetest.Collect(func(emit source.Emit) (source.Schema, error) {
				return source.Schema{Columns: []source.Column{{Name: column}}}, src.Select(t.Context(), source.Table{Name: name}, source.Selection{Columns: []string{column}}, emit)
			})
			if got := spelled(records(picked)); err != nil || !slices.Equal(got, spelled(want, column)) {
				t.Errorf("%s:%s: %v, %v", name, column, err, got)
			}
		}
	}
	table, schema, err := read(t, filepath.Join(folder, "delta/by_name"), "by_name")
	if got := fmt.Sprint(table.Columns); err != nil || got != "[id home.town home.zip born at secret later]" || schema.Columns[6].Comment != "not filled yet" {
		t.Errorf("a source that is the table: %s, %v", got, err)
	}
}

func commit(t testing.TB, folder string, version int, actions string) {
	must(t, os.WriteFile(filepath.Join(folder, fmt.Sprintf("delta/vectors/_delta_log/%020d.json", version)), []byte(actions), 0o600))
}

func edit(t testing.TB, pattern string, change func([]byte) []byte) {
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		content, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(path, change(content), 0o600))
	}
}

func TestWhatCannotBeReadRightlyIsRefusedByName(t *testing.T) {
	replace := func(old, with string) func(string) {
		return func(folder string) {
			edit(t, folder+"/iceberg/positions/metadata/v6.metadata.json", func(text []byte) []byte { return []byte(strings.ReplaceAll(string(text), old, with)) })
		}
	}
	add := func(version int, actions string) func(string) {
		return func(folder string) { commit(t, folder, version, actions) }
	}
	for _, c := range []struct {
		table, want string
		change      func(folder string)
	}{
		{"iceberg/orc", `the file format "ORC"`, func(string) {}},
		{"iceberg/positions", "version 4 of the format", replace(`"format-version":2`, `"format-version":4`)},
		{"iceberg/positions", "outside its own location", replace(`"location":"`, `"location":"/elsewhere`)},
		{"iceberg/positions", "two commits claim version 6", func(folder string) {
			must(t, os.Link(folder+"/iceberg/positions/metadata/v6.metadata.json", folder+"/iceberg/positions/metadata/00006-00000000-0000-0000-0000-000000000000.metadata.json"))
		}},
		{"delta/vectors", `the feature "catalogManaged"`, add(6, `{"protocol":{"minReaderVersion":3,"readerFeatures":["catalogManaged"]}}`)},
		{"delta/vectors", "version 4 of the reader's protocol", add(6, `{"protocol":{"minReaderVersion":4}}`)},
		{"delta/vectors", "shallow clone", add(6, `{"add":{"path":"s3://other/a.parquet"}}`)},
		{"delta/vectors", "outside its folder", add(6, `{"add":{"path":"../sidecars/a.parquet"}}`)},
		{"delta/vectors", "gone.parquet", add(6, `{"add":{"path":"gone.parquet"}}`)},
		{"delta/vectors", "lacks version 6", add(7, `{}`)},
		{"delta/vectors", "line 1 is no action", add(6, `{"add":{"path":"hunter2`)},
		{"delta/vectors", "deletion vector cannot be read", func(folder string) {
			edit(t, folder+"/delta/vectors/deletion_vector_*", func(data []byte) []byte { data[len(data)-6]++; return data })
		}},
	} {
		folder, _ := unpack(t)
		c.change(folder)
		if _, _, err := read(t, folder, c.table); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %s", c.table, err, c.want)
		}
	}
}

func TestOnlyANewVersionIsAChange(t *testing.T) {
	folder, _ := unpack(t)
	version := func() string { return sourcetest.List(t, over(folder, config.Source{}))["delta/vectors"].Version }
	before := version()
	must(t, os.WriteFile(folder+"/delta/vectors/region=eu/part-00009-uncommitted.parquet", nil, 0o600))
	same := version()
	if commit(t, folder, 6, `{"commitInfo":{}}`); same != before || version() == before {
		t.Errorf("%s, then %s, then %s", before, same, version())
	}
}

func TestATableThatWasMadeAnewInItsFolderIsTheLaterOne(t *testing.T) {
	folder, _ := unpack(t)
	anew, err := os.ReadFile(folder + "/iceberg/empty/metadata/v1.metadata.json")
	must(t, err)
	must(t, os.WriteFile(folder+"/iceberg/positions/metadata/00001-00000000-0000-0000-0000-000000000000.metadata.json", anew, 0o600))
	if table, _, err := read(t, folder, "iceberg/positions"); err != nil || len(table.Rows) > 0 {
		t.Errorf("%d rows, %v", len(table.Rows), err)
	}
}

func TestSettingsOnTheNamesOfItsFilesHoldForTheTable(t *testing.T) {
	folder, _ := unpack(t)
	if _, listed := sourcetest.List(t, over(folder, config.Source{Exclude: []string{"iceberg/positions/*"}}))["iceberg/positions"]; listed {
		t.Error("an excluded table is listed")
	}
	for name, want := range map[string]string{
		"iceberg/positions": "[iceberg/positions/data iceberg/positions/data/region=eu/ iceberg/positions/data/region=us/]",
		"iceberg/adopted":   "[iceberg/adopted/old.parquet]", "delta/vectors": "[delta/vectors/region=eu/ delta/vectors/region=us/]",
	} {
		if _, schema, _ := read(t, folder, name); fmt.Sprint(schema.Partitions) != want {
			t.Errorf("%s: %v", name, schema.Partitions)
		}
	}
}

func TestReplayStartsAtTheLastWholeCheckpoint(t *testing.T) {
	named := func(short string) (names []string) {
		for name := range strings.FieldsSeq(short) {
			names = append(names, strings.Repeat("0", 19)+strings.NewReplacer("c", ".checkpoint", "/", ".000000000", "p", ".parquet", "j", ".json").Replace(name))
		}
		return names
	}
	for log, want := range map[string]string{
		"0j 1j": "0j 1j", "0j 1cp 1j 2j": "1cp 2j", "1cp 1j 2c/1/2p 2j": "1cp 2j", "2c/1/2p 2c/2/2p 2j 3j": "2c/1/2p 2c/2/2p 3j", "1j 2j": "", "1cp 3j": "",
	} {
		checkpoint, commits, err := planReplay(named(log))
		if got := append(checkpoint, commits...); !slices.Equal(got, named(want)) || (err != nil) != (want == "") {
			t.Errorf("%s: %v, %v", log, got, err)
		}
	}
}

func TestBase85AsZeroMQWritesIt(t *testing.T) {
	if got := fmt.Sprintf("%x", decodeZ85("HelloWorld")); got != "864fd26fb559f75b" {
		t.Error(got)
	}
}

// FuzzFilesOfALog writes over any one of the files that say what a table holds.
func FuzzFilesOfALog(f *testing.F) {
	folder, _ := unpack(f)
	var paths []string
	for _, pattern := range []string{"delta/*/_delta_log/*[345].*", "delta/*/*.bin", "iceberg/[pve]*/metadata/*.avro", "iceberg/*/metadata/v[46].*", "iceberg/*/data/*.puffin"} {
		found, _ := filepath.Glob(filepath.Join(folder, pattern))
		paths = append(paths, found...)
	}
	for i, path := range paths {
		content, err := os.ReadFile(path)
		must(f, err)
		f.Add(uint(i), content)
	}
	f.Fuzz(func(t *testing.T, at uint, content []byte) {
		path := paths[at%uint(len(paths))]
		was, err := os.ReadFile(path)
		must(t, err)
		defer func() { must(t, os.WriteFile(path, was, 0o600)) }()
		must(t, os.WriteFile(path, content, 0o600))
		steps := strings.Split(filepath.ToSlash(strings.TrimPrefix(path, folder)), "/")
		if _, _, err := read(t, filepath.Join(folder, steps[1], steps[2]), steps[2]); err != nil && strings.Contains(err.Error(), "has a fault") {
			t.Error(err)
		}
	})
}
