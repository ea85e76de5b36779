package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestAStarterLoadsAsTheSourcesItWasGiven(t *testing.T) {
	folder := t.TempDir()
	odd := filepath.Join(folder, "null # ${HOME} $$ 'é'")
	if err := os.Mkdir(odd, 0o700); err != nil {
		t.Fatal(err)
	}
	given := []string{
		folder, odd, t.TempDir(), "postgres://ana:hunter2@db/shop", "mysql://a@b:hunter2@db:3306/shop?tls=true",
		"postgres://db:5432/x?sslmode=require&pass%77ord=hunter2", "trino://ana@db:8080/hive", "mongodb://ana:hunter2@db/shop",
	}
	text, variables, err := Starter(folder, given)
	if err != nil || strings.Contains(text, "hunter2") || len(variables) != 4 {
		t.Fatalf("got %v, %v and\n%s", err, variables, text)
	}
	for _, variable := range variables {
		t.Setenv(variable, "hunter2")
	}
	file := filepath.Join(folder, "aurum.yaml")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	loaded, err := Load(file)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.EqualFunc(loaded.Sources, given, func(s Source, place string) bool { return s.Path+s.URL == place }) {
		t.Errorf("got %+v", loaded.Sources)
	}
}

func TestAStarterRefusesAPasswordThatBreaksItsURL(t *testing.T) {
	for _, password := range []string{"12?hunter2", "12/hunter2", "12#hunter2", "hunter2%"} {
		if _, _, err := Starter(t.TempDir(), []string{"postgres://ana:" + password + "@db/shop"}); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", password, err)
		}
	}
}
