package csv

import (
	"fmt"
	"strings"
	"testing"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/sourcetest"
)

// shown spells a table with | between cells and / between rows, and ! for each warning.
func shown(t *testing.T, text string, reading config.Reading) string {
	table, schema, err := sourcetest.Collect(func(emit source.Emit) (source.Schema, error) {
		return Scan(t.Context(), strings.NewReader(text), 0, reading, emit)
	})
	if err != nil {
		return err.Error()
	}
	rows := []string{strings.Join(table.Columns, "|")}
	for _, row := range table.Rows {
		rows = append(rows, strings.Join(row, "|"))
	}
	return strings.Join(rows, "/") + strings.Repeat("!", len(schema.Warnings))
}

func TestWaysOfSavingGiveTheCleanTable(t *testing.T) {
	const clean = "id,name,size\n1,Zoë,10\n2,Bob,20\n"
	with := func(old, other string) string { return strings.ReplaceAll(clean, old, other) }
	for _, text := range []string{
		with(",", ";"), with(",", "\t"), with(",", "~"), with(",", "\x01"), with(",", ":"), with(",", "   "),
		with("\n", "\r"), with("\n", "\r\r\n"), with("\n", "\n\n"), with("ë", "\xeb"), with("Bob", "Bob\x00\x00"),
		with("Bob", `="Bob"`), with("Bob", `"=""Bob"""`), with("2,", "# a remark\n2,"), with("2,", "\uFEFFid,name,size\n2,"),
		with("size\n", "size\n--,----,----\n"), with("size\n", "size\n,,(cm)\n"),
		"'id','name','size'\n1,'Zoë',10\n2,'Bob',20\n",
		"sep=;\n" + with(",", ";"),
		"# made by a tool, version 2, today\n#\n" + clean,
		"Sizes, as measured\n\n" + with(",", ";"),
		"Sizes, as measured\n" + clean,
		"Sizes,,\n,,\n" + clean + ",,\nSource: our survey,,\n",
		"Owner:,Ann\nDate:,2024-01-31\nPage:,1\n\n" + clean,
		"```csv\n" + clean + "```\n",
		clean + "\x1a", clean + "Total,,30\n", clean + "(2 rows)\n", clean + "\nAll sizes are rounded\n",
	} {
		if got := strings.ReplaceAll(shown(t, text, config.Reading{}), "ë", "e"); got != "id|name|size/1|Zoe|10/2|Bob|20" {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestQuotesAndLookalikes(t *testing.T) {
	for text, want := range map[string]string{
		"a,b\n1,\"open\n2,x\n":                 `a|b/1|"open/2|x!`,
		"a,b\n\"a \"big\", red one\",2\n":      `a|b/a "big", red one|2!`,
		"a,b\n\"5\\\", wide\",\"\\\"x\\\"\"\n": `a|b/5", wide|"x"`,
		"a,b\n\"C:\\\",1\n":                    `a|b/C:\|1`,
		"a,b,c\n1,\"x,2\n3,y,4\n5,6\",7\n":     "a|b|c/1|x,2\n3,y,4\n5,6|7!",
		"a,b\n'90s,rock 'n'\n":                 "a|b/'90s|rock 'n'",
		"price\n1,5\n2,25\n":                   "price/1,5/2,25",
		"name\nLee, Ann\nRay, Bob\nFox, Di\n":  "name/Lee, Ann/Ray, Bob/Fox, Di",
		"full name\nAnn Lee\nBob Ray\n":        "full name/Ann Lee/Bob Ray",
		"#,colour\n#1,red\n":                   "#|colour/#1|red",
		"# of legs,animal\n4,cat\n":            "# of legs|animal/4|cat",
		"1,5;2,5\n3,5;4,5\n":                   "column_1|column_2/1,5|2,5/3,5|4,5!",
		"\"a\",\"b\"\n\"1\",5,6\n\"2\",7,8\n":  "column_1|a|b/1|5|6/2|7|8",
		"id,name\n1,Ann\n2\n":                  "id|name/1|Ann/2|",
	} {
		if got := shown(t, text, config.Reading{}); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestSettings(t *testing.T) {
	for _, test := range []struct {
		text    string
		reading config.Reading
		want    string
	}{
		{"a,b\tc\n1,2\t3\n4,5\n", config.Reading{Separator: "tab"}, "a,b|c/1,2|3/4,5|"},
		{"x,\"y\r\n\r\na,b\r\n1,2\r\n", config.Reading{SkipLines: 2}, "a|b/1|2"},
		{strings.Repeat("x,y\r\n", 30_000) + "a;b\n1;2\n", config.Reading{SkipLines: 30_000}, "a|b/1|2"},
		{"a,b\nc,d\n", config.Reading{Header: new(false)}, "column_1|column_2/a|b/c|d"},
		{"a,b\n\xe4\xe0,1\n", config.Reading{Encoding: "windows-1251"}, "a|b/да|1"},
	} {
		if got := shown(t, test.text, test.reading); got != test.want {
			t.Errorf("%+v: got %q, want %q", test.reading, got, test.want)
		}
	}
}

func TestAnOpenQuoteSwallowsNothing(t *testing.T) {
	text := []byte("a,b\n0,\"open\n")
	for i := range 100_000 {
		text = fmt.Appendf(text, "%d,x\n", i)
	}
	if table, schema, err := read(t, string(text)); err != nil || len(table.Rows) != 100_001 || len(schema.Warnings) != 1 {
		t.Errorf("%d rows, warnings %q, error %v", len(table.Rows), schema.Warnings, err)
	}
}

func TestOnlyTablesAreClaimed(t *testing.T) {
	for text, want := range map[string]bool{
		"a|b\n1|2\n":                  true,
		"Stock\n\na\tb\n1\t2\n3\t4\n": true,
		"id,full name\n1,Ann Lee\n":   true,
		"":                            false,
		"one\ntwo\nthree\n":           false,
		"These files are ours, so take care.\nIf in doubt, ask the office.\n":          false,
		"2024-01-31 10:00:00,123 INFO it started\n2024-01-31 10:00:01,456 INFO done\n": false,
		strings.Repeat("\x02\x03,\x04\n", 50):                                          false,
	} {
		if got := isTabular(strings.NewReader(text), 0, config.Reading{}); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
