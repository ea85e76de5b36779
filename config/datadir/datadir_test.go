package datadir

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOpenLocksAndCleansUp(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "data")
	dir, err := Open(path)
	must(t, err)
	must(t, WriteFile(dir.Path("a", "b", "kept"), []byte("old")))
	must(t, WriteDerived(dir.Path("a", "b", "kept"), []byte("new")))
	must(t, os.WriteFile(dir.Path("a", TempPrefix+"1"), nil, fileMode))
	if _, err := Open(path); err == nil || !strings.Contains(err.Error(), "another agent") {
		t.Fatalf("a second Open returned %v", err)
	}
	must(t, dir.Close())

	dir, err = Open(path)
	must(t, err)
	defer dir.Close()
	text, err := os.ReadFile(dir.Path("a", "b", "kept"))
	if entries, _ := os.ReadDir(dir.Path("a")); err != nil || string(text) != "new" || len(entries) != 1 {
		t.Errorf("read %q, %v, beside %v", text, err, entries)
	}
	for _, name := range []string{"", "a", "a/b/kept"} {
		if info, err := os.Stat(dir.Path(name)); err != nil || (info.Mode()&0o077 != 0 && runtime.GOOS != "windows") {
			t.Errorf("%q is not private: %v", name, err)
		}
	}
}

func TestOpenAfterACrashInTheFirstOpen(t *testing.T) {
	path := t.TempDir()
	must(t, os.WriteFile(filepath.Join(path, lockFile), nil, fileMode))
	must(t, os.WriteFile(filepath.Join(path, TempPrefix+"1"), nil, fileMode))
	dir, err := Open(path)
	must(t, err)
	must(t, dir.Close())
}

func TestOpenRefusesUntouched(t *testing.T) {
	for name, want := range map[string]string{formatFile: "newer version", "report.csv": "not Aurum's"} {
		path := t.TempDir()
		must(t, os.WriteFile(filepath.Join(path, name), []byte("3\n"), fileMode))
		_, err := Open(path)
		if entries, _ := os.ReadDir(path); err == nil || !strings.Contains(err.Error(), want) || len(entries) != 1 {
			t.Errorf("%s: error %v, files %v", name, err, entries)
		}
	}
}

func TestSeal(t *testing.T) {
	data := Seal(3, []byte("payload"))
	if payload, version, err := Unseal(data, 4); err != nil || version != 3 || string(payload) != "payload" || &payload[0] != &data[16] {
		t.Errorf("got %q, %d, %v", payload, version, err)
	}
	if _, _, err := Unseal(data, 2); !errors.Is(err, ErrNewer) {
		t.Errorf("newer data: %v", err)
	}
	for i := range data {
		flipped := bytes.Clone(data)
		flipped[i] ^= 0x10
		for _, damaged := range [][]byte{flipped, data[:i]} {
			if _, _, err := Unseal(damaged, 3); !errors.Is(err, ErrDamaged) {
				t.Errorf("damage at byte %d: %v", i, err)
			}
		}
	}
}

func TestAFailedWriteNamesNoTemporaryFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "taken")
	if err := os.Mkdir(path, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := WriteFile(path, nil); err == nil || !strings.Contains(err.Error(), path) || strings.Contains(err.Error(), TempPrefix) {
		t.Errorf("the error is %v", err)
	}
}
