package blob

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAPatchIsAsSmallAsTheChange(t *testing.T) {
	for seed := range byte(50) {
		source := rand.NewChaCha8([32]byte{seed})
		random := rand.New(source)
		noise := func(size int) []byte {
			data := make([]byte, size)
			_, _ = source.Read(data)
			return data
		}
		old := noise(random.IntN(50_000))
		next, edits := slices.Clone(old), random.IntN(5)
		for range edits {
			at := random.IntN(len(next) + 1)
			next = slices.Replace(next, at, min(at+random.IntN(300), len(next)), noise(random.IntN(100))...)
		}
		patch := Diff(old, next)
		if got, err := Patch(old, patch); err != nil || !bytes.Equal(got, next) || len(patch) > 50+300*edits {
			t.Fatalf("seed %d: %d edits take %d bytes, and give %d of %d: %v", seed, edits, len(patch), len(got), len(next), err)
		}
	}
}

func FuzzPatch(f *testing.F) {
	f.Add(bytes.Repeat([]byte("abc"), 100), []byte{1, 'x', 2, 200, 1})
	f.Add(bytes.Repeat([]byte("abc"), 100), bytes.Repeat([]byte("bca"), 70))
	f.Fuzz(func(t *testing.T, old, other []byte) {
		_, _ = Patch(old, other)
		if got, err := Patch(old, Diff(old, other)); err != nil || !bytes.Equal(got, other) {
			t.Errorf("got %q, want %q: %v", got, other, err)
		}
	})
}
