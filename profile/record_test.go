package profile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"aurum/config"
	"aurum/profile/source/registry"
	"aurum/profile/values"
)

func TestAnUntracedRecordIsReadAgain(t *testing.T) {
	cfg := config.Source{Path: filepath.Join(t.TempDir(), "t.csv")}
	opened, openErr := registry.Open(cfg, registry.Options{})
	store, storeErr := Open(t.TempDir(), Options{Key: values.DefaultKey()})
	if err := errors.Join(openErr, storeErr, os.WriteFile(cfg.Path, []byte("a,b\n1,2\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	src := Source{Name: "s", Config: cfg, Source: opened}
	for range 2 {
		if _, err := store.Refresher.Refresh(t.Context(), []Source{src}, RefreshOptions{}); err != nil {
			t.Fatal(err)
		}
		traced, _ := store.Entry("s", "t.csv")
		if private, err := store.Profile("s", "t.csv"); err != nil || private.Untraced {
			t.Fatalf("after a refresh: %+v, %v", private, err)
		}
		store.tables[tableName{"s", "t.csv"}].Traced = false
		store.tables[tableName{"s", "t.csv"}].Counted = false
		untraced, _ := store.Entry("s", "t.csv")
		if private, err := store.Profile("s", "t.csv"); err != nil || !private.Untraced || untraced.Revision == traced.Revision {
			t.Fatalf("an old record gave %+v, %v", private, err)
		}
	}
}
