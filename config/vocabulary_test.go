package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestVocabularySettings(t *testing.T) {
	for text, want := range map[string]string{
		"glossary: [[No, Account Holder]]":                       "[[No Account Holder]]",
		`shapes: [{name: code, pattern: '^A\d{2}$'}]`:            `[{code ^A\d{2}$}]`,
		"glossary: [customer, client]":                           "glossary[0]: expected a list",
		"glossary: [[customer]]":                                 "glossary[0]: expected two or more",
		"glossary: [[customer, '-']]":                            "glossary[0][1]: expected a word",
		"shapes: [{name: A b, pattern: x}]":                      "shapes[0].name: expected",
		"shapes: [{name: a, pattern: 'x)(y'}]":                   "shapes[0].pattern: not an RE2 expression",
		"shapes: [{name: a, pattern: x}, {name: a, pattern: y}]": "already the name of shapes[0]",
	} {
		path := filepath.Join(t.TempDir(), "aurum.yaml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		settings, err := Load(path)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(settings.Glossary, settings.Shapes)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
