package source

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func fieldsIn(cell string) (fields []string, tooMany bool) {
	var found Fields
	column := Column{Name: "c"}
	found.AddText([]byte(cell))
	if found.TraceText(&column); column.Provenance == nil {
		return nil, false
	}
	return column.Provenance.Fields, column.Provenance.AnyField
}

func TestFieldsOfText(t *testing.T) {
	for cell, want := range map[string]string{
		`{"a": [{"b": 1}, {"c": "x:y"}], "d" : {}}`: "c.a c.a.b c.a.c c.d",
		` [{"caf\u00e9": "it's \"e\": f"}]`:         "c.café",
		`{'a': 1, 'cut': 'sho`:                      "c.a c.cut",
		`"a"=>"1", "b"=>NULL`:                       "c.a c.b",
		`<a><b x="1">y</b></a>`:                     "c.a c.b",
		`[INFO] 'a': b`:                             "",
		`"a": b`:                                    "",
	} {
		if got, _ := fieldsIn(cell); strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %s", cell, got, want)
		}
	}
}

// FuzzFields holds the scan of keys to a real parser.
func FuzzFields(f *testing.F) {
	f.Add(`{"a":{"b":[{"c":"}"},2],"e\n":"'"},"d":null}`)
	f.Add(`{}}}"a":<`)
	f.Fuzz(func(t *testing.T, cell string) {
		got, tooMany := fieldsIn(cell)
		var object map[string]any
		if tooMany || !utf8.ValidString(cell) || json.Unmarshal([]byte(cell), &object) != nil {
			return
		}
		var walk func(path string, value any)
		walk = func(path string, value any) {
			items, _ := value.([]any)
			for _, item := range items {
				walk(path, item)
			}
			members, _ := value.(map[string]any)
			for key, member := range members {
				if key == "" {
					continue
				}
				if !slices.Contains(got, path+"."+key) {
					t.Errorf("%q lacks %q", got, path+"."+key)
				}
				walk(path+"."+key, member)
			}
		}
		walk("c", object)
	})
}
