package sql

import (
	"strings"
	"testing"
)

func TestMaskLeavesNoValue(t *testing.T) {
	known := func(name string) bool { return name == "sales/2024.csv" }
	for statement, want := range map[string]string{
		"SELECT a1, größe2\n FROM t WHERE b = 'O''Neil' AND c > -1.5e+3":     "SELECT a1, größe2 FROM t WHERE b = ? AND c > -?",
		"SELECT x'00ff', 0xFF, .5, 1_000, max'a'":                            "SELECT ?, ?, ?, ?, max?",
		`SELECT 1 FROM "sales/2024.csv" WHERE a IN ("Ann", [Bo], ` + "`Cy`)": `SELECT ? FROM "sales/2024.csv" WHERE a IN ("?", "?", "?")`,
		"SELECT a -- Ann's\n/* Bo's\n */ FROM t /* Cy":                       "SELECT a FROM t",
		"SELECT '--', 'never closed":                                         "SELECT ?, ?",
	} {
		if got := Mask(statement, known); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", statement, got, want)
		}
	}
}

func FuzzMaskHidesAnyText(f *testing.F) {
	f.Add("it's -- \"a\" /* \n\xff")
	f.Fuzz(func(t *testing.T, text string) {
		statement := "SELECT '" + strings.ReplaceAll(text, "'", "''") + "' FROM t"
		if got := Mask(statement, func(string) bool { return true }); got != "SELECT ? FROM t" {
			t.Errorf("%q became %q", statement, got)
		}
	})
}
