package addressbook

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestNewestAddressesSurvive(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, fileName), []byte("damaged"), 0o600); err != nil {
		t.Fatal(err)
	}
	book, err := Open(dir)
	if err == nil {
		t.Error("damage went unreported")
	}
	for _, address := range []string{"one", "two", "three", "two"} {
		book.Note("a", address)
	}
	if err := book.Save(); err != nil {
		t.Fatal(err)
	}
	if book, err = Open(dir); err != nil || !slices.Equal(book.Sites()["a"], []string{"two", "three"}) {
		t.Errorf("%v, %v", book.Sites(), err)
	}
}
