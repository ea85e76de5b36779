package catalog

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestSamplesJudgeAsTheWholeKeyWould(t *testing.T) {
	hashes := rapid.SliceOfNDistinct(rapid.Uint64Range(0, 60), 1, 40, rapid.ID)
	rapid.Check(t, func(t *rapid.T) {
		child, key := slices.Sorted(slices.Values(hashes.Draw(t, "child"))), slices.Sorted(slices.Values(hashes.Draw(t, "key")))
		sample := key[:rapid.IntRange(1, len(key)).Draw(t, "sampled")]
		var wantHeld, wantWitnesses int
		for _, hash := range child {
			if len(sample) == len(key) || hash <= slices.Max(sample) {
				if wantWitnesses++; slices.Contains(key, hash) {
					wantHeld++
				}
			}
		}
		if held, witnesses := included(child, sample, int64(len(key))); held != wantHeld || witnesses != wantWitnesses {
			t.Fatalf("got %d of %d, want %d of %d", held, witnesses, wantHeld, wantWitnesses)
		}
	})
}
