package json

import (
	stdjson "encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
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
			Source:     files.New(files.Disk{Path: folder}, files.Options{Formats: []files.Format{Format(config.Reading{})}}),
			Schemaless: true,
			Put: func(name string, table sourcetest.Table) string {
				if err := os.WriteFile(filepath.Join(folder, name+".json"), encode(table), 0o600); err != nil {
					t.Fatal(err)
				}
				return name + ".json"
			},
			Drop: func(name string) {
				if err := os.Remove(filepath.Join(folder, name+".json")); err != nil {
					t.Fatal(err)
				}
			},
		}
	})
}

func read(t *testing.T, text, records string) (string, source.Schema) {
	return sourcetest.Spell(func(emit source.Emit) (source.Schema, error) {
		return scan(t.Context(), strings.NewReader(text), false, config.Reading{Records: records}, "", emit)
	})
}

func encode(table sourcetest.Table) []byte {
	var text []byte
	for _, row := range table.Rows {
		text = append(text, '{')
		for i, cell := range row {
			key, _ := stdjson.Marshal(table.Columns[i])
			value, _ := stdjson.Marshal(cell)
			text = fmt.Appendf(text, "%s:%s,", key, value)
		}
		text = append(text[:len(text)-1], "}\n"...)
	}
	return text
}

func TestEveryLayoutGivesTheSameTable(t *testing.T) {
	const a, b = `{"id":1,"city":"Köln"}`, `{"id":2,"city":"Évora"}`
	for _, text := range []string{
		"[" + a + "," + b + "]",
		"\ufeff" + a + "\r\n\r\n\ufeff" + b,
		a + b,
		"```json\n[" + a + "," + b + "]\n```\n",
		a + ",\n" + b + ",",
		"[" + a + "]\n[" + b + "]",
		"// export\n[" + a + ", /* last */" + b + ",]",
		"[{\"id\":1,\"city\":\"K\xf6ln\"},{\"id\":2,\"city\":\"\xc9vora\"}]",
		`{"count":2,"tags":["x"],"response":{"page":{"people":[` + a + "," + b + `]}}}`,
		`{"schema":{"fields":[{"name":"id"},{"name":"city"}]},"data":[` + a + "," + b + `]}`,
		`{"0":` + a + `,"1":` + b + `}`,
		`[["id","city"],[1,"Köln"],[2,"Évora"]]`,
		`["id","city"] [1,"Köln"] [2,"Évora"]`,
		`{"columns":["id","city"],"index":[0,1],"data":[[1,"Köln"],[2,"Évora"]]}`,
		`{"id":{"0":1,"1":2},"city":{"0":"K\u00f6ln","1":"Évora"}}`,
		`{"id":[1,2],"city":["Köln","Évora"]}`,
	} {
		if got, schema := read(t, text, ""); got != "id,city | 1,Köln | 2,Évora" || schema.DoubtfulNames || len(schema.Warnings) > 0 && utf8.ValidString(text) {
			t.Errorf("%s: got %s, %+v", text, got, schema)
		}
	}
}

func TestReads(t *testing.T) {
	for text, want := range map[string]string{
		`[]`:                                    "",
		`{"total":0,"data":[]}`:                 "",
		`[1,null,"x"]`:                          "value | 1 |  | x",
		`[[1,2],[3,4,5]]`:                       "column_1,column_2,column_3 | 1,2, | 3,4,5",
		`{"a":1,"tags":["x","y"]}`:              "a,tags | 1,x+y",
		`{"ann":{"n":1},"bob":{"n":2}}`:         "_key,n | ann,1 | bob,2",
		`{"n":{"7":1,"9":2},"m":{"7":3,"9":4}}`: "_key,n,m | 7,1,3 | 9,2,4",
		`[{"n":90000000000000000001,"x":NaN,"y":-Infinity,"s":"\ud83d\ude00\ud83d"}]`: "n,x,y,s | 90000000000000000001,NaN,-Infinity,😀\ufffd",
		`[{"a":null,"b":[],"c":{}},{"a":{"x":1}}]`:                                    "a.x,b,c | ,, | 1,,",
		`[{"a.b":1,"a":{"b":2}}]`:                                                     `"a.b",a.b | 1,2`,
		`[{"items":[{"sku":null},{"sku":"p"},{"sku":["q"]}]}]`:                        "items.sku | p+q",
		"[{\"a\":1},\n{\"a\":secret}]":                                                "line 2, byte 21: " + errValue.Error(),
		`[{"a":1},{"a":"cut`:                                                          "line 1, byte 18: " + errCut.Error(),
		strings.Repeat("[", 1000):                                                     "line 1, byte 101: values are nested more than 100 deep",
	} {
		if got, _ := read(t, text, ""); got != want {
			t.Errorf("%.80s: got %s, want %s", text, got, want)
		}
	}
}

func TestManyKeysOfOneObjectAreData(t *testing.T) {
	for value, want := range map[string]string{"7": "_key,value | p0,7 | ", "[7,8]": "_key,value | p0,7+8 | ", `{"n":7}`: "_key,n | p0,7 | "} {
		var text []byte
		for i := range 101 {
			text = fmt.Appendf(text, `"p%d":%s,`, i, value)
		}
		if got, _ := read(t, "{"+string(text)+"}", ""); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %.60s", value, got)
		}
	}
}

func TestRecordsSettlesCompetingArrays(t *testing.T) {
	const text = `{"graph":{"nodes":[{"id":1},{"id":2}],"edges":[{"to":2}]}}`
	for records, want := range map[string]string{"": "id | 1 | 2", "edges": "to | 2", "graph.edges": "to | 2", ".": "graph.nodes.id,graph.edges.to | 1+2,2"} {
		if got, schema := read(t, text, records); got != want || slices.Equal(schema.Further, []string{"graph.edges"}) != (records == "") {
			t.Errorf("records %q: got %s, and %q", records, got, schema.Further)
		}
	}
}

// FuzzParser checks that any text is safe to read, and that valid JSON means what it means to encoding/json.
func FuzzParser(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-2.5e3,{"b":"\u00e9\ud83d\ude00\n"}],"c":null}`, `[["a"],[true]]`, `{"a":{"0":1},"b":{"0":[2]}}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		read(t, text, "")
		var want any
		decoder := stdjson.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		if !utf8.ValidString(text) || !stdjson.Valid([]byte(text)) || decoder.Decode(&want) != nil || strings.Count(text, "[")+strings.Count(text, "{") > 100 {
			return
		}
		p := newParser(iotest.OneByteReader(strings.NewReader(text)))
		if got := decode(p, p.next()); p.err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, error %v, want %v", got, p.err, want)
		}
	})
}

func decode(p *parser, t token) any {
	switch t {
	case '{':
		object := map[string]any{}
		p.members(func(t token) { key := string(p.key); object[key] = decode(p, t) })
		return object
	case '[':
		list := []any{}
		p.items(func(t token) { list = append(list, decode(p, t)) })
		return list
	case tokenString:
		return string(p.text)
	case tokenNumber:
		return stdjson.Number(p.text)
	case tokenBoolean:
		return string(p.text) == "true"
	}
	return nil
}

func TestASecondArrayIsATableToo(t *testing.T) {
	const text = `{"orders":[{"id":1},{"id":2}],"shops":[{"name":"A"}],"u12345":[{"x":1}],"errors":[{"code":1}]}`
	columns, _, err := sourcetest.Columns(func(emit source.Emit) (source.Schema, error) {
		return scan(t.Context(), strings.NewReader(text), false, config.Reading{}, "shops", emit)
	})
	if _, schema := read(t, text, ""); err != nil || columns["name"] != "A" || !slices.Equal(schema.Further, []string{"shops"}) || len(schema.Warnings) != 1 {
		t.Errorf("%v, %v, %+v", columns, err, schema)
	}
}

func TestExtendedJSON(t *testing.T) {
	for value, want := range map[string]string{
		`{"$oid":"65f0"}`: "v | 65f0", `{"$numberLong":"9007199254740993"}`: "v | 9007199254740993", `{"$numberDecimal":"1.10"}`: "v | 1.10",
		`{"$date":"2024-01-31T10:00:00Z"}`: "v | 2024-01-31T10:00:00Z", `{"$date":{"$numberLong":"-1000"}}`: "v | 1969-12-31 23:59:59", `{"$date":1000}`: "v | 1970-01-01 00:00:01",
		`{"$binary":{"base64":"AAECAwQFBgcICQoLDA0ODw==","subType":"04"}}`: "v | 00010203-0405-0607-0809-0a0b0c0d0e0f", `{"$binary":"aGk=","$type":"00"}`: "v | hi",
		`{"$timestamp":{"t":60,"i":1}}`: "v | 1970-01-01 00:01:00", `{"$regularExpression":{"pattern":"a+","options":"i"}}`: "v | /a+/i",
		`[{"$oid":"a"},{"$oid":"b"}]`: "v | a+b", `{"$ref":"shops","$id":{"$oid":"a"}}`: "v.$ref,v.$id | shops,a", `{"$date":"x","by":"Ann"}`: "v,v.by | x,Ann",
	} {
		if got, _ := read(t, `[{"v":`+value+`}]`, ""); got != want {
			t.Errorf("%s: got %s, want %s", value, got, want)
		}
	}
}
