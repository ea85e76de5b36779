package cluster

import (
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"aurum/config/datadir"
	"aurum/federation"
)

func fingerprintAt(t *testing.T, path string) string {
	t.Helper()
	seed, err := KeySeed(path, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	return federation.Fingerprint(seed)
}

// If this changed, an upgrade would make every site a stranger to the others.
func TestAStoredKeyKeepsItsFingerprintWhileEitherCopyIsWhole(t *testing.T) {
	const want = "waqn-tosa-qz7i-qgkh-r5ee-4sft-ldv5-2uee"
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(folder, "key-1")
	for _, damaged := range [][]string{nil, {path}, {path + datadir.CopySuffix}, {path, path + datadir.CopySuffix}} {
		for _, file := range damaged {
			if err := os.Truncate(file, 10); err != nil {
				t.Fatal(err)
			}
		}
		if got := fingerprintAt(t, path); (got == want) != (len(damaged) < 2) || got != fingerprintAt(t, path) {
			t.Errorf("with %v damaged, the fingerprint is %s", damaged, got)
		}
	}
}
