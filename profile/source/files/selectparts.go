package files

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"aurum/profile/source"
)

// selectParts reads the parts in turn. What a part lacks is its partition key of that name, or else null.
func selectParts(ctx context.Context, store Store, t table, selection source.Selection, emit source.Emit) error {
	found := make([]bool, len(selection.Columns))
	for _, p := range t.parts {
		if p.Size == 0 {
			continue
		}
		if err := selectPart(ctx, store, p, selection, found, emit); err != nil {
			return fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	if at := slices.Index(found, false); at >= 0 {
		return source.NoColumnError(selection.Columns[at])
	}
	return nil
}

func selectPart(ctx context.Context, store Store, p part, selection source.Selection, found []bool, emit source.Emit) error {
	_, keys, _ := placeOfPart(p.Name)
	defaults := make([][]byte, len(selection.Columns))
	for _, key := range keys {
		for i, name := range selection.Columns {
			if name == key.name && len(defaults[i]) == 0 {
				defaults[i], found[i] = []byte(key.value), true
			}
		}
	}
	return readStable(ctx, store, p.Name, p.format, func(file *File) error {
		if file.Version != p.Version {
			return ErrChanged
		}
		// No filter is passed on, because a key may stand in for a null.
		stored := slices.Clone(selection.Columns)
		for {
			places := make([]int, len(selection.Columns))
			for i, name := range selection.Columns {
				places[i] = slices.Index(stored, name)
			}
			err := p.format.Select(ctx, file, p.Name, source.Selection{Columns: stored}, func(batch *source.Batch) error {
				return emit(batch.Pick(places, defaults))
			})
			lacking, lacks := errors.AsType[source.NoColumnError](err)
			if at := slices.Index(stored, string(lacking)); lacks && at >= 0 {
				stored = slices.Delete(stored, at, at+1)
				continue
			}
			for i, place := range places {
				found[i] = found[i] || place >= 0
			}
			return err
		}
	})
}
