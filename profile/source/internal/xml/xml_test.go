package xml

import (
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/internal/nested"
	"aurum/profile/source/sourcetest"
)

func TestConformance(t *testing.T) {
	sourcetest.Run(t, func(t *testing.T) sourcetest.Fixture {
		folder := t.TempDir()
		return sourcetest.Fixture{
			Source:     files.New(files.Disk{Path: folder}, files.Options{Formats: []files.Format{Format(config.Reading{})}}),
			Schemaless: true,
			Put: func(name string, table sourcetest.Table) string {
				if err := os.WriteFile(filepath.Join(folder, name+".xml"), encode(table), 0o600); err != nil {
					t.Fatal(err)
				}
				return name + ".xml"
			},
			Drop: func(name string) {
				if err := os.Remove(filepath.Join(folder, name+".xml")); err != nil {
					t.Fatal(err)
				}
			},
		}
	})
}

func read(t *testing.T, text, records string) (string, source.Schema) {
	return sourcetest.Spell(func(emit source.Emit) (source.Schema, error) {
		return scan(t.Context(), strings.NewReader(text), config.Reading{Records: records}, emit)
	})
}

func encode(table sourcetest.Table) []byte {
	text := []byte("<table>")
	for _, row := range table.Rows {
		text = append(text, "<row>"...)
		for i, cell := range row {
			text = fmt.Appendf(text, `<field name="%s">%s</field>`, html.EscapeString(table.Columns[i]), html.EscapeString(cell))
		}
		text = append(text, "</row>"...)
	}
	return append(text, "</table>"...)
}

func TestEveryLayoutGivesTheSameTable(t *testing.T) {
	const a, b = "<id>1</id><city>Köln</city>", "<id>2</id><city>\n Évora\n</city>"
	for _, text := range []string{
		"<all><p>" + a + "</p><!-- c --><p>" + b + "</p></all>",
		"<p>" + a + "</p><p>" + b + "</p>",
		"<all><p1>" + a + "</p1><p2>" + b + "</p2></all>",
		`<?xml version="1.1"?><x><title>T</title><body><p>` + a + "</p><p>" + b + "</p></body></x>",
		`<all><p id="1"><city>K&ouml;ln</city></p><p id="2"><city><![CDATA[Évora]]></city></p></all>`,
		"<?xml version='1.0' encoding='ISO-8859-1'?><all><p id='1' city='K\xf6ln'/><p id='2' city='\xc9vora'/></all>",
		`<!DOCTYPE all [<!ENTITY k "Köln">]><n:all xmlns:n="u"><n:p xmlns="v" n:id="1" city="&k;"/><n:p n:id="2" city="Évora"/></n:all>`,
	} {
		if got, schema := read(t, text, ""); got != "id,city | 1,Köln | 2,Évora" || len(schema.Warnings) > 0 {
			t.Errorf("%s: got %s, warnings %q", text, got, schema.Warnings)
		}
	}
}

func TestReads(t *testing.T) {
	for text, want := range map[string]string{
		`<rows/>`:                         "",
		`<ids><id>1</id><id>2</id></ids>`: "id | 1 | 2",
		`<orders><order><item sku="a"/><item sku="b"/></order></orders>`: "item.sku | a+b",
		`<row id="1"><id>2</id><a:x>3</a:x><b:x>4</b:x></row>`:           "@id,id,a:x,b:x | 1,2,3,4",
		`<row><price unit="EUR">5</price><note xsi:nil="true"/></row>`:   "price,price.unit,note | 5,EUR,",
		"<a>\n<secret></a>": "line 2, column 13: " + errMismatch.Error(),
		"<a><b>":            "line 1, column 7: " + errCut.Error(),
	} {
		if got, _ := read(t, text, ""); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestExternalAndNestedEntitiesAreRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "outside")
	if err := os.WriteFile(path, []byte("outside"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, entity := range []string{`SYSTEM "` + path + `"`, `"&a;&a;"`} {
		if got, _ := read(t, `<!DOCTYPE r [<!ENTITY a "x"><!ENTITY e `+entity+`>]><r>&e;</r>`, ""); !strings.Contains(got, "external or nested") {
			t.Errorf("%s: got %s", entity, got)
		}
	}
}

func TestRecordsSettlesCompetingElements(t *testing.T) {
	const text = `<g><node id="1"/><node id="2"/><node id="3"/><edge to="2"/><edge to="3"/></g>`
	for records, want := range map[string]string{"": "id | 1 | 2 | 3", "edge": "to | 2 | 3", "g/edge": "to | 2 | 3"} {
		if got, schema := read(t, text, records); got != want || (len(schema.Warnings) > 0) != (records == "") {
			t.Errorf("records %q: got %s, warnings %q", records, got, schema.Warnings)
		}
	}
}

func TestAnEndlessTokenIsRefused(t *testing.T) {
	text := strings.NewReader("<rows><row>" + strings.Repeat("x", maxTokenBytes+1<<16))
	if _, err := scan(t.Context(), text, config.Reading{}, func(*source.Batch) error { return nil }); !errors.Is(err, nested.ErrCell) {
		t.Errorf("got %v", err)
	}
}

func FuzzScan(f *testing.F) {
	f.Add(`<!DOCTYPE a [<!ENTITY e "x">]><a><b c="1">&e;<field name="d">2</field></b><b/></a>`)
	f.Fuzz(func(t *testing.T, text string) {
		if got, _ := read(t, text, ""); strings.HasSuffix(got, files.ErrChanged.Error()) {
			t.Error("the two passes disagree")
		}
	})
}

func TestMarkupStaysInItsTextWhichIsTracedToIt(t *testing.T) {
	got, schema := read(t, "<l><r><f>H<sub>2</sub>O</f><g>CO<sub>2</sub></g></r><r><f>salt</f><g>air</g></r></l>", "")
	if want := "f.sub,f,g.sub,g | 2,H2O,2,CO2 | ,salt,,air"; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	if from := schema.Columns[1].Provenance; from == nil || len(from.Before) != 1 || from.Before[0] != "f.sub" {
		t.Errorf("got %+v", from)
	}
}
