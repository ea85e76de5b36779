package valueindex

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"aurum/config/datadir"
	"aurum/profile/values"
)

func writeList(t *testing.T, path string, hashes []uint64) List {
	t.Helper()
	w, err := Create(path, values.DefaultKey())
	if err != nil {
		t.Fatal(err)
	}
	defer w.Discard()
	w.Append(hashes)
	list := w.EndList()
	if err := w.Commit(list); err != nil {
		t.Fatal(err)
	}
	return list
}

func TestIntersectAgreesWithSearching(t *testing.T) {
	path := filepath.Join(t.TempDir(), "list")
	rapid.Check(t, func(r *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(r, "seed"), 0))
		spread := rapid.SampledFrom([]uint64{1, 0x9e3779b97f4a7c15, 1<<64 - 1}).Draw(r, "spread")
		draw := func() []uint64 {
			hashes := make([]uint64, rapid.SampledFrom([]int{0, 1, 5, 300, 9000}).Draw(r, "count"))
			for i := range hashes {
				hashes[i] = random.Uint64N(9000) * spread
			}
			slices.Sort(hashes)
			return slices.Compact(hashes)
		}
		stored, wanted := draw(), draw()
		list := writeList(t, path, stored)
		var got, want []int
		for i, hash := range wanted {
			if _, found := slices.BinarySearch(stored, hash); found {
				want = append(want, i)
			}
		}
		f, err := Open(path)
		if err != nil {
			r.Fatal(err)
		}
		defer f.Close()
		if err := f.Intersect(t.Context(), list, wanted, func(i int) { got = append(got, i) }); err != nil || !slices.Equal(got, want) {
			r.Fatalf("found %d (%v), want %d", len(got), err, len(want))
		}
	})
}

func TestEveryChangedByteAndEveryCutIsDamage(t *testing.T) {
	path := filepath.Join(t.TempDir(), "list")
	writeList(t, path, []uint64{1, 2, 3})
	good, _ := os.ReadFile(path)
	for i := range good {
		changed := slices.Clone(good)
		changed[i] ^= 0x80
		for _, data := range [][]byte{changed, good[:i]} {
			if err := os.WriteFile(path, data, 0o600); err != nil {
				t.Fatal(err)
			}
			f, err := Open(path)
			if err != nil {
				t.Fatal(err)
			}
			var list List
			if err = f.Header(values.DefaultKey(), &list); err == nil {
				err = f.Each(t.Context(), list, func([]uint64) {})
			}
			f.Close()
			if !errors.Is(err, datadir.ErrDamaged) {
				t.Errorf("byte %d of %d: got %v", i, len(data), err)
			}
		}
	}
}
