package profile

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"aurum/profile/catalog"
	"aurum/profile/internal/sketch"
	"aurum/profile/internal/valueindex"
	"aurum/profile/source"
)

// The limits of sampling for change.
const (
	// MinSampledRows is the size under which a table is read again rather than sampled.
	MinSampledRows = 10_000
	// MaxSampleRows bounds the sample of a huge table.
	MaxSampleRows = 50_000
	// sampleShare stays within 2% of a table that has lost a tenth of its rows.
	sampleShare = 0.018
	// A wide table's sample is cut to sampleCells, but not below wideSampleRows.
	sampleCells    = 1 << 20
	wideSampleRows = 1000
	// maxSampleValues bounds the memory of a sample with long lists. Beyond it the table is read again.
	maxSampleValues = 4 * sampleCells
)

var errSampleTooLarge = errors.New("the sample has too many values")

// passedSample says that a sample found a version of a table to be within a threshold of its profile.
type passedSample struct {
	version   string
	threshold float64
}

// unchanged reports whether the stored profile can be kept, and how many rows it sampled to tell.
func (r *refresh) unchanged(ctx context.Context, j job) (keep bool, sampled int64) {
	t := j.known
	if r.options.Full || t.record == nil || !t.Counted || t.damaged || t.unread || t.Settings != j.settings || r.tooOld(t.record) {
		return false, 0
	}
	now := passedSample{j.table.Version, r.options.Threshold}
	if now.version != "" && (now.version == t.Version || now == t.passed) {
		return r.intact(ctx, t), 0
	}
	sampler, can := j.source.(source.Sampler)
	size := sampleSize(t.Rows, len(t.Columns))
	if !can || t.Rows < MinSampledRows || alarmCount(int(size), r.options.Threshold) == 0 || !r.intact(ctx, t) {
		return false, 0
	}
	seen := &sketch.SampledRows{Key: r.store.options.Key}
	drifted, err := r.drifted(ctx, j, sampler, size, seen)
	if err != nil && !errors.Is(err, source.ErrNoSample) {
		// The read that follows reports the fault, if it lasts.
		r.store.options.Logger.Debug("cannot sample a table", "table", r.store.tableID(j.name), "cause", err)
	}
	if keep = err == nil && !drifted; keep {
		r.store.update(t.record, func(t *tableState) { t.passed, t.samples = now, t.samples+1 })
	}
	return keep, int64(seen.Rows)
}

func (r *refresh) tooOld(t *record) bool {
	return r.options.MaxAge > 0 && time.Since(time.UnixMilli(t.ReadAt)).Abs() >= r.options.MaxAge
}

// intact checks, once, a file that an earlier process wrote.
func (r *refresh) intact(ctx context.Context, t tableState) bool {
	return t.verified || r.store.withFile(t.Name, func(stored *record, f *valueindex.File) error { return stored.verify(ctx, f) }) == nil
}

func sampleSize(rows int64, columns int) int64 {
	return min(int64(sampleShare*float64(rows)), MaxSampleRows, int64(max(sampleCells/max(columns, 1), wideSampleRows)))
}

// drifted samples a table, and compares it with its last full profile, so that small changes add up.
func (r *refresh) drifted(ctx context.Context, j job, sampler source.Sampler, size int64, seen *sketch.SampledRows) (bool, error) {
	options := source.SampleOptions{Rows: size, KnownRows: j.known.Rows, Seed: xxh3.HashStringSeed(j.table.Version, j.known.samples)}
	sample, err := sampler.Sample(ctx, j.table, options, func(batch *source.Batch) error {
		defer batch.Release()
		if seen.Add(batch); seen.Values > maxSampleValues {
			return errSampleTooLarge
		}
		return ctx.Err()
	})
	if err != nil {
		return false, err
	}
	was, err := r.store.Profile(j.name.Source, j.name.Table)
	if err != nil {
		return false, err
	}
	alarm := alarmCount(seen.Rows, shareLeft(r.options.Threshold, was.Rows, sample))
	if alarm == 0 || !sameSchema(was, sample) {
		return true, nil
	}
	drifted := false
	err = r.store.withFile(j.name, func(stored *record, f *valueindex.File) (err error) {
		drifted, err = valuesDrifted(was, sample.Schema, seen, alarm, func(column string) sketch.Lookup {
			var list valueindex.List // empty for a column that was dropped for want of values
			if at := stored.index(column); at >= 0 {
				list = stored.Columns[at].Values
			}
			return func(hashes []uint64, found func(int)) error { return f.Intersect(ctx, list, hashes, found) }
		})
		return err
	})
	return drifted, err
}

// sameSchema compares all that a profile takes from a schema.
func sameSchema(was *catalog.Table, sample source.Sample) bool {
	now := sample.Schema
	comments := make(map[string]string, len(was.Columns))
	for _, column := range was.Columns {
		comments[column.Name] = column.Comment
	}
	var names []string
	for _, column := range now.Columns {
		comment, known := comments[column.Name]
		if !known && column.Unnamed {
			continue // dropped for want of values
		}
		if !known || comment != column.Comment {
			return false
		}
		names = append(names, column.Name)
	}
	sameKey := func(a catalog.ForeignKey, b source.ForeignKey) bool {
		return a.Parent == b.Parent && slices.Equal(a.Columns, b.Columns) && slices.Equal(a.ParentColumns, b.ParentColumns)
	}
	return (sample.PartialSchema || slices.EqualFunc(was.Columns, names, func(c catalog.Column, name string) bool { return c.Name == name })) &&
		was.Inherited == now.Inherited && slices.Equal(was.Partitions, now.Partitions) && was.Comment == now.Comment &&
		slices.Equal(was.PrimaryKey, now.PrimaryKey) && slices.EqualFunc(was.UniqueKeys, now.UniqueKeys, slices.Equal) &&
		slices.EqualFunc(was.ForeignKeys, now.ForeignKeys, sameKey)
}

// valuesDrifted reports whether alarm rows of a sample hold something new, or the nulls of a column have jumped.
func valuesDrifted(was *catalog.Table, schema source.Schema, seen *sketch.SampledRows, alarm int, lookupIn func(column string) sketch.Lookup) (bool, error) {
	positions, columns := make(map[string]int, len(schema.Columns)), slices.Clone(was.Columns)
	for i, column := range schema.Columns {
		positions[column.Name] = i
		if column.Unnamed && !slices.ContainsFunc(was.Columns, func(c catalog.Column) bool { return c.Name == column.Name }) {
			columns = append(columns, catalog.Column{Name: column.Name, Nulls: was.Rows})
		}
	}
	changed := map[int]bool{}
	for _, column := range columns {
		position, sampled := positions[column.Name]
		if !sampled {
			position = math.MaxInt // null in every row
		}
		novel, filled, err := seen.Compare(position, column.Type == catalog.Boolean, lookupIn(column.Name))
		if err != nil {
			return false, err
		}
		nulls := 0
		for row := range seen.Rows {
			if !filled[row] {
				nulls++
			}
			if novel[row] || !filled[row] && column.Nulls == 0 {
				changed[row] = true
			}
		}
		if len(changed) >= alarm || nullsJumped(nulls, seen.Rows, float64(column.Nulls)/float64(was.Rows), alarm) {
			return true, nil
		}
	}
	return false, nil
}
