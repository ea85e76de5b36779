package query

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"aurum/config"
)

func vocabularyOf(t *testing.T, functions string) (Vocabulary, error) {
	t.Helper()
	settings := &config.Config{Functions: filepath.Join(t.TempDir(), "team.srql"), Glossary: [][]string{{"plz", "zip code"}}}
	if err := os.WriteFile(settings.Functions, []byte(functions), 0o600); err != nil {
		t.Fatal(err)
	}
	return LoadVocabulary(settings)
}

func TestFaultsInFunctionsArePlaced(t *testing.T) {
	for functions, want := range map[string]string{
		"f() = table(\"a\")\ng() = [1 2]":  "team.srql: line 2, column 10",
		"f() = 1\nf()":                     "team.srql: line 2, column 1: expected a function's definition",
		"f() = 1\nf() = 2":                 "team.srql: line 2, column 1: the function f is defined twice",
		"f() =\n  table([shemaSearch(1)])": `team.srql: line 2, column 10: unknown function "shemaSearch"; did you mean schemaSearch?`,
	} {
		if _, err := vocabularyOf(t, functions); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", functions, err, want)
		}
	}
}

func TestVocabularyServesQueries(t *testing.T) {
	vocabulary, err := vocabularyOf(t, "# ours\npostal() = find(\"plz\")\nfind(x) = schemaSearch(x)\nbroken() = table(nothing)\n")
	if err != nil {
		t.Fatal(err)
	}
	engine := New(shop())
	for program, want := range map[string]string{
		`postal()`: "zip_code",
		"postal() = schemaSearch(\"email\")\npostal()": "email",
		`broken()`:                      `line 4, column 18: in team.srql: unknown variable "nothing"`,
		`find(table("orders"))`:         "in team.srql",
		`postal() AND table(somewhere)`: `line 1, column 20: unknown variable`,
	} {
		var got string
		if result, err := engine.Query(t.Context(), program, Options{Vocabulary: vocabulary}); err != nil {
			got = err.Error()
		} else if len(result.Items) == 1 {
			got = result.Items[0].ID.Column
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", program, got, want)
		}
	}
}
