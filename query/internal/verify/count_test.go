package verify

import (
	"context"
	"errors"
	"math/rand"
	"slices"
	"testing"
	"testing/quick"

	"aurum/profile/catalog"
	"aurum/query/internal/snapshot"
)

// pagedHashes serves each column's hashes three at a time.
type pagedHashes struct {
	snapshot.ExactIndex
	of map[string][]uint64
}

func (p pagedHashes) Hashes(_ context.Context, column catalog.ColumnID, skip int64) ([]uint64, error) {
	rest := p.of[column.Column][skip:]
	return rest[:min(len(rest), 3)], nil
}

func cursorOver(hashes []uint64, total int) *hashCursor {
	return &hashCursor{index: pagedHashes{of: map[string][]uint64{"": hashes}}, total: int64(total)}
}

func TestMergeAgreesWithALookUpAcrossPages(t *testing.T) {
	members := func(bits uint32) (set []uint64) {
		for i := range uint64(32) {
			if bits>>i&1 == 1 {
				set = append(set, i)
			}
		}
		return set
	}
	agrees := func(a, b uint32) bool {
		left, right, found := members(a), members(b), map[bool][]uint64{}
		err := merge(t.Context(), cursorOver(left, len(left)), cursorOver(right, len(right)), func(hash uint64, held bool) bool {
			found[held] = append(found[held], hash)
			return true
		})
		return err == nil && slices.Equal(found[true], members(a&b)) && slices.Equal(found[false], members(a&^b))
	}
	if err := quick.Check(agrees, &quick.Config{Rand: rand.New(rand.NewSource(1))}); err != nil || !agrees(0, 5) || !agrees(5, 0) {
		t.Error("merge disagrees:", err)
	}
}

func TestMergeRefusesHashesThatDisagreeWithTheSignature(t *testing.T) {
	for _, claimed := range []int{2, 5} {
		err := merge(t.Context(), cursorOver([]uint64{9}, 1), cursorOver([]uint64{1, 2, 3}, claimed), func(uint64, bool) bool { return true })
		if _, refused := errors.AsType[*UncountedError](err); !refused {
			t.Errorf("3 hashes passed for %d: %v", claimed, err)
		}
	}
}
