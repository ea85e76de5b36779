package files

import (
	"os"
	"path/filepath"
	"testing"
)

type directory struct{ closed bool }

func (d *directory) Close() error {
	d.closed = true
	return nil
}

func TestWhatIsKeptLastsUntilItsFileChanges(t *testing.T) {
	folder := t.TempDir()
	store := &keeper{Store: Disk{Path: folder}}
	read := func(content string) *directory {
		t.Helper()
		if content != "" {
			if err := os.WriteFile(filepath.Join(folder, "a.zip"), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		file, err := store.Open(t.Context(), "a.zip")
		if err != nil {
			t.Fatal(err)
		}
		kept, _ := Keep(file, func() (*directory, error) { return &directory{}, nil })
		_ = file.Close()
		store.mu.Lock()
		defer store.mu.Unlock()
		store.idle[file].Stop() // so that a slow machine does not end it
		return kept
	}
	first := read("one")
	if read("") != first || first.closed {
		t.Error("the second table opened the file again")
	}
	changed := read("another")
	if store.drop(everyFile); changed == first || !first.closed || !changed.closed {
		t.Errorf("got %+v, and after a change %+v", first, changed)
	}
}
