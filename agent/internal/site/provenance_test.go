package site

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hamba/avro/v2/ocf"
	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"aurum/config"
)

// siteWith reads a folder of files under rules.
func siteWith(t *testing.T, files map[string]string, rules ...config.ColumnRule) *Site {
	t.Helper()
	options := newOptions(t)
	own := &options.Config.Sources[0]
	own.Path, own.Columns = t.TempDir(), rules
	for name, content := range files {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(own.Path, name)), 0o700))
		check(t, os.WriteFile(filepath.Join(own.Path, name), []byte(content), 0o600))
	}
	return refreshed(t, open(t, options))
}

func finds(t *testing.T, s *Site, asker, value string) bool {
	t.Helper()
	hits, err := s.Values.Search(t.Context(), asker, hashesOf(value))
	check(t, err)
	return len(hits.Hits) > 0
}

func each(count int, format string) (text string) {
	for i := range count {
		text += strings.ReplaceAll(format, "#", fmt.Sprint(i))
	}
	return text
}

type withMap struct {
	Ward  string            `parquet:"ward" avro:"ward"`
	Attrs map[string]string `parquet:"attrs" avro:"attrs"`
}

// filesThatMoveCells holds Lupus in a field of the given name, and Oslo in a column that it cannot reach.
func filesThatMoveCells(t *testing.T, field string) map[string]map[string]string {
	t.Helper()
	record := withMap{"Oslo", map[string]string{field: "Lupus"}}
	for i := range 120 {
		record.Attrs[fmt.Sprint("k", i)] = "x"
	}
	var parquetFile, avroFile, sheet bytes.Buffer
	check(t, parquet.Write(&parquetFile, []withMap{record}))
	encoder, err := ocf.NewEncoder(`{"type":"record","name":"r","fields":[{"name":"ward","type":"string"},{"name":"attrs","type":{"type":"map","values":"string"}}]}`, &avroFile)
	check(t, err)
	check(t, encoder.Encode(record))
	check(t, encoder.Close())
	book := excelize.NewFile()
	for i, row := range [][]string{{"ward", "name", field, "bed"}, {"Oslo", "Ann", "Flu", "b1"}, {"Rome", "Bo", "Gout", "b2"}, {"Bern", "Roe", "Sam", "Lupus", "b3"}} {
		check(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	check(t, book.Write(&sheet))

	rows := each(9, "Oslo,n#,d#\n")
	cases := map[string]map[string]string{
		"stray comma":          {"t.csv": "ward,name,FIELD\n" + rows + "Rome,Roe, Sam,Lupus\n"},
		"into a named column":  {"t.csv": "ward,name,FIELD,bed\n" + each(9, "Oslo,n#,d#,b#\n") + "Rome,Roe, Sam,Lupus,b\n"},
		"into an empty column": {"t.csv": "ward,name,FIELD,bed\n" + each(9, "Oslo,n#,d#,\n") + "Rome,Roe, Sam,Lupus,\n"},
		"padded by Excel":      {"t.csv": "ward,name,FIELD,\n" + each(9, "Oslo,n#,d#,\n") + "Rome,Roe, Sam,Lupus\n"},
		"late in a long file":  {"t.csv": "ward,name,FIELD\n" + strings.Repeat(rows, 9000) + "Rome,Roe, Sam,Lupus\n" + rows},
		"short row":            {"t.csv": "ward,name,FIELD\n" + rows + "Rome,Lupus\n" + rows},
		"repeated name":        {"t.csv": "ward,FIELD,FIELD\n" + rows + "Rome,Flu,Lupus\n"},
		"merged heading":       {"t.csv": "ward,FIELD,,bed\n" + each(9, "Oslo,d#,Lupus,#\n")},
		"second table":         {"t.csv": "bed,size,ward\n" + each(9, "#,1#,Oslo\n") + "\nname,FIELD,ward\nAnn,Lupus,Rome\n"},
		"headerless part":      {"t/part-0.csv": "ward,bed,FIELD\n" + each(9, "Oslo,#,d#\n"), "t/part-1.csv": each(9, "Rome,#,Lupus\n")},
		"ragged part":          {"t/part-0.csv": "ward,name,FIELD\n" + rows, "t/part-1.csv": "ward,name,FIELD\n" + rows + "Rome,Roe, Sam,Lupus\n"},
		"partition key":        {"t/FIELD=Lupus/part-0.csv": "ward,bed\nOslo,1\n"},
		"nested":               {"t.json": `[{"ward":"Oslo","visit":{"FIELD":[{"name":"Lupus"}]}}]`},
		"JSON map":             {"t.jsonl": `{"ward":"Oslo","attrs":{"FIELD":"Lupus"}}` + each(120, "\n"+`{"ward":"Oslo","attrs":{"k#":"x"}}`)},
		"map of objects":       {"t.jsonl": `{"ward":"Oslo","attrs":{"FIELD":{"a":"Lupus"}}}` + each(120, "\n"+`{"ward":"Oslo","attrs":{"k#":{"a":"x"}}}`)},
		"very many keys":       {"t.jsonl": each(2000, `{"ward":"Oslo","attrs":{"k#":"x"}}`+"\n") + `{"ward":"Oslo","attrs":{"FIELD":"Lupus"}}`},
		"JSON arrays":          {"t.json": `[["ward","bed","FIELD"],["Oslo",1,"Flu"],["Oslo",2,"Gout"],["Rome",3,4,"Lupus"]]`},
		"XML map":              {"t.xml": "<all><r><ward>Oslo</ward><a><FIELD>Lupus</FIELD></a></r>" + each(120, "<r><ward>Oslo</ward><a><k#>x</k#></a></r>") + "</all>"},
		"JSON text":            {"t.csv": "ward,extra\nOslo,\"{\"\"a\"\": [{\"\"FIELD\"\": \"\"Lupus\"\"}]}\"\n"},
		"Python text":          {"t.csv": "ward,extra\nOslo,{'FIELD': 'Lupus'}\n"},
		"XML text":             {"t.csv": "ward,extra\nOslo,<FIELD> Lupus </FIELD>\n"},
	}
	for name, files := range cases {
		cases[name] = map[string]string{}
		for file, content := range files {
			cases[name][strings.ReplaceAll(file, "FIELD", field)] = strings.ReplaceAll(content, "FIELD", field)
		}
	}
	cases["Parquet map"] = map[string]string{"t.parquet": parquetFile.String()}
	cases["Avro map"] = map[string]string{"t.avro": avroFile.String()}
	cases["sheet"] = map[string]string{"t.xlsx": sheet.String()}
	return cases
}

func TestACellStaysWithheldInWhateverColumnItLands(t *testing.T) {
	for field, rules := range map[string][]config.ColumnRule{"remark": {{Match: "*:remark", Share: config.ShareNone}}, "password": nil} {
		for name, files := range filesThatMoveCells(t, field) {
			t.Run(field+"/"+name, func(t *testing.T) {
				s := siteWith(t, files, rules...)
				if finds(t, s, "b", "Lupus") || !finds(t, s, "b", "Oslo") || finds(t, s, "a", "Lupus") != (rules == nil) || s.UnmatchedRules() != nil {
					report, _ := s.Discloser.Disclosure(t.Context())
					t.Errorf("%+v, %v, %v", report.Results, s.Problems(), s.UnmatchedRules())
				}
			})
		}
	}
}

func TestCellsThatStayInPlaceWithholdNothingElse(t *testing.T) {
	for name, content := range map[string]string{
		"every row ends with a comma": "id,phone,city\n" + each(9, "#,p#,Oslo,\n"),
		"last cells are empty":        "id,phone,city,note\n" + each(9, "#,p#,Oslo,\n"),
		"last cells are missing":      "city,floor,phone\n" + each(9, "Oslo,#,p#\nOslo,#\n"),
		"harmless JSON text":          "phone,city\n" + each(9, "p#,{'name': 'Oslo'}\n"),
	} {
		report, err := siteWith(t, map[string]string{"t.csv": content}).Discloser.Disclosure(t.Context())
		check(t, err)
		for _, c := range report.Results {
			if (c.Level == "schema") != (c.Column.Column == "phone") {
				t.Errorf("%s: %+v", name, c)
			}
		}
	}
}

func TestARuleOnAPartitionFolderCoversItsTable(t *testing.T) {
	files := map[string]string{"sales/region=eu/part-0.csv": "city,n\nOslo,1\n", "sales/region=us/part-0.csv": "city,n\nReno,2\n"}
	for _, match := range []string{"sales/region=eu/*", "sales/region=eu"} {
		if s := siteWith(t, files, config.ColumnRule{Match: match, Share: config.ShareNone}); finds(t, s, "b", "Oslo") || s.UnmatchedRules() != nil {
			t.Errorf("%s hides nothing: %v", match, s.UnmatchedRules())
		}
	}
}

func TestARuleThatMatchesNothingIsNamed(t *testing.T) {
	s := siteWith(t, map[string]string{"staff.csv": staff}, config.ColumnRule{Match: "staff:note", Share: config.ShareNone}, config.ColumnRule{Match: "staff:noet", Share: config.ShareNone})
	if warnings := s.UnmatchedRules(); len(warnings) != 1 || !strings.Contains(warnings[0], "staff:noet") {
		t.Errorf("got %q", warnings)
	}
}

func TestANarrowedIncludeActsWhileTheSourceIsAway(t *testing.T) {
	for _, leaveFolder := range []bool{false, true} {
		s := siteWith(t, map[string]string{"staff.csv": staff, "towns.csv": "town,n\nBern,1\n"})
		narrowed := *s.Settings()
		narrowed.Sources = slices.Clone(narrowed.Sources)
		narrowed.Sources[0].Include = []string{"towns*"}
		check(t, os.RemoveAll(narrowed.Sources[0].Path))
		if leaveFolder {
			check(t, os.Mkdir(narrowed.Sources[0].Path, 0o700))
		}
		check(t, s.Reconfigure(&narrowed))
		if finds(t, s, "b", "Oslo") {
			t.Error("the table is still searched")
		}
		if tables := manifestOf(t, refreshed(t, s)).Tables; len(tables) != 1 || tables[0].Name != "towns.csv" || !tables[0].Stale {
			t.Errorf("published %+v", tables)
		}
	}
}
