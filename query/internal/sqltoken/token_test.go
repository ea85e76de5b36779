package sqltoken

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"aurum/profile/source/quote"
)

func TestSplit(t *testing.T) {
	for statement, want := range map[string]string{
		"\ufeffSELECT a$1,größe -- it's\n/* \" */;": "W:SELECT W:a$1 Y:, W:größe Y:;",
		`"a""b".[c[[d].` + "`e``f`":                 "Q:a\"b Y:. Q:c[[d Y:. Q:e`f",
		`'it''s'||x'0a'||max'--'`:                   "S:it's Y:|| B:x'0a' Y:|| W:max S:--",
		"-1.5e+3+.5->>0x1F 2024.csv 1e-a":           "Y:- N:1.5e+3 Y:+ N:.5 Y:->> N:0x1F N:2024.csv N:1e Y:- W:a",
		"? :a 'open'' ; x":                          "I:? I:: W:a I:'open'' ; x",
		"a /* open":                                 "W:a",
	} {
		var got []string
		for _, token := range Split(statement) {
			got = append(got, fmt.Sprintf("%c:%s", "EWQSBNYI"[token.Kind], token.Text))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %s", statement, got)
		}
	}
}

// FuzzSplit checks that quoted text is one token, and that a statement ends where SQLite says it does.
func FuzzSplit(f *testing.F) {
	for _, seed := range []string{`'a;''' AS "b;" /* ; */ -- ;` + "\n; 2", "1 [;]; x", "x'3b' `;\xff`;"} {
		f.Add(seed)
	}
	db, err := sqlite3.Open(":memory:")
	if err != nil {
		f.Fatal(err)
	}
	defer db.Close()
	f.Fuzz(func(t *testing.T, text string) {
		for kind, quoted := range map[Kind][]string{String: {quote.Text(text)}, QuotedName: {quote.Name(text), quote.MySQLName(text)}} {
			for _, spelt := range quoted {
				if got := Split(spelt + " a"); len(got) != 2 || got[0].Kind != kind || got[0].Text != text {
					t.Errorf("%q became %+v", spelt, got)
				}
			}
		}
		statement := "SELECT " + text
		tokens := Split(statement)
		stmt, tail, err := db.Prepare(statement)
		if err != nil {
			return
		}
		defer stmt.Close()
		if stmt.BindCount() > 0 || strings.ContainsAny(text, "\x00\v") {
			return
		}
		rest := ""
		for _, token := range tokens {
			if token.Kind == Illegal {
				t.Fatalf("%q: SQLite takes %q", statement, token.Text)
			}
			if token.Is(";") {
				rest = statement[token.End:]
				break
			}
		}
		if rest != tail {
			t.Errorf("%q: %q is left, and SQLite leaves %q", statement, rest, tail)
		}
	})
}
