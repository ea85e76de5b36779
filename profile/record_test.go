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

func TestARecordWithoutPositionsIsReadAgain(t *testing.T) {
	cfg := config.Source{Path: filepath.Join(t.TempDir(), "t.csv")}
	opened, openErr := registry.Open(cfg, registry.Options{})
	store, storeErr := Open(t.TempDir(), Options{Key: values.DefaultKey()})
	if err := errors.Join(openErr, storeErr, os.WriteFile(cfg.Path, []byte("a,b\n1,2\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	src := Source{Name: "s", Config: cfg, Source: opened}
	for range 2 {
		if _, err := store.Refresh(t.Context(), []Source{src}, RefreshOptions{}); err != nil {
			t.Fatal(err)
		}
		rows, err := store.Rows(src, "t.csv")
		if err != nil {
			t.Fatal(err)
		}
		rows.record.Placed = false
		if _, err := store.Rows(src, "t.csv"); !errors.Is(err, ErrOutdated) {
			t.Fatalf("an old record gave %v", err)
		}
	}
}
