package profile

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/zeebo/xxh3"

	"aurum/profile/catalog"
	"aurum/profile/internal/hashset"
	"aurum/profile/internal/sketch"
	"aurum/profile/internal/valueindex"
	"aurum/profile/source"
)

// sharedRows is the size from which a table's columns are worth finishing on several cores.
const sharedRows = 1000

// maxSharedBytes is the largest batch that is handed to a helper, so that huge rows do not pile up in memory.
const maxSharedBytes = 32 * source.BatchBytes

// sourceError is a failure of the source, as opposed to one of the store's own disk.
type sourceError struct{ error }

// read profiles one table in one pass, and writes its file.
func (r *refresh) read(ctx context.Context, j job) (*record, error) {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	space := hashset.NewSpace(r.budget, r.store.dir)
	defer space.Close()
	table := sketch.NewTable(r.store.options.Key, space)
	table.Formless = j.formless

	var work sync.WaitGroup
	schema, err := j.source.Scan(ctx, j.table, source.ScanOptions{Concurrent: true, Anew: r.options.Full}, func(batch *source.Batch) error {
		add := func() {
			defer batch.Release()
			if err := table.Add(batch); err != nil {
				abort(err)
			}
			r.progress.rows.Add(int64(batch.Rows))
		}
		if len(batch.Data) > maxSharedBytes {
			add()
		} else {
			r.helpers.do(&work, add)
		}
		return context.Cause(ctx)
	})
	work.Wait()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		return nil, sourceError{err}
	}

	schema.Warnings = slices.Concat(schema.Warnings, table.Settle(schema.Columns, j.reading))
	rows, columns := table.Rows(), table.Columns(len(schema.Columns))
	signatures := make([]catalog.Column, len(columns))
	finished := make([]sync.WaitGroup, len(columns))
	finish := func(i int) {
		defer finished[i].Done()
		var err error
		if signatures[i], err = columns[i].Finish(ctx, schema.Columns[i], rows, r.options.Shapes); err != nil {
			abort(err)
		}
	}
	for i := range finished {
		finished[i].Add(1)
	}
	defer work.Wait()
	// Early columns are written while later ones are finished.
	work.Go(func() {
		for i := range columns {
			if rows < sharedRows {
				finish(i)
			} else {
				r.helpers.do(&work, func() { finish(i) })
			}
		}
	})
	return r.store.write(j, schema, rows, columns, func(i int) (catalog.Column, error) {
		finished[i].Wait()
		return signatures[i], context.Cause(ctx)
	})
}

// write stores a table. signatureOf waits until a column is finished.
func (s *Store) write(j job, schema source.Schema, rows int64, columns []*sketch.Column, signatureOf func(int) (catalog.Column, error)) (*record, error) {
	next := &record{
		Name: j.name, Version: j.table.Version, Settings: j.settings, Rows: rows, Warnings: schema.Warnings,
		ReadAt: time.Now().UnixMilli(), Traced: true, Counted: true, Layout: schema.Layout, OwnNulls: schema.OwnNulls,
		Further: schema.Further, LeftOut: schema.LeftOut, file: rand.Text() + tableSuffix,
	}
	if j.known.record != nil {
		next.Sequence = j.known.Sequence + 1
	}
	profile := catalog.Table{
		ID:   catalog.TableID{Source: j.name.Source, Table: j.name.Table},
		Rows: rows, Comment: schema.Comment, PrimaryKey: schema.PrimaryKey, DoubtfulNames: schema.DoubtfulNames,
		Partitions: schema.Partitions, Inherited: schema.Inherited, UniqueKeys: schema.UniqueKeys,
	}
	for _, key := range schema.ForeignKeys {
		profile.ForeignKeys = append(profile.ForeignKeys, catalog.ForeignKey(key))
	}
	w, err := valueindex.Create(s.path(next.file), s.options.Key)
	if err != nil {
		return nil, err
	}
	defer w.Discard()
	var figures []catalog.Figures
	for i, column := range columns {
		signature, err := signatureOf(i)
		if err != nil {
			return nil, err
		}
		if schema.Columns[i].Unnamed && signature.Values == 0 {
			continue
		}
		lists := columnLists{Name: signature.Name, Position: i, Stored: schema.Columns[i].Stored, Hint: schema.Columns[i].Hint, Reading: column.Reading(), Derived: slices.Contains(schema.Derived, signature.Name)}
		if err := lists.write(w, column); err != nil {
			return nil, err
		}
		for _, reduced := range column.Reduced {
			under := columnLists{Name: reduced.Signature.Form.On(signature.Name)}
			if err := under.write(w, reduced.Column); err != nil {
				return nil, err
			}
			next.Reduced = append(next.Reduced, under)
		}
		if column.Doubt != "" {
			next.Warnings = append(next.Warnings, column.Doubt)
		}
		if figures = append(figures, column.Figures); !j.keepsCells {
			figures[len(figures)-1].Top = nil
		}
		next.Columns, profile.Columns = append(next.Columns, lists), append(profile.Columns, signature)
	}
	encoded, err := msgpack.Marshal(&profile)
	if err != nil {
		return nil, err
	}
	next.Revision = xxh3.Hash(encoded) // a profile holds no map, so it always encodes alike
	encodedFigures, err := msgpack.Marshal(figures)
	if err != nil {
		return nil, err
	}
	return next, w.Commit(header{next, encoded, encodedFigures})
}

func (l *columnLists) write(w *valueindex.Writer, column *sketch.Column) (err error) {
	if l.Values, err = w.WriteSet(&column.Values); err != nil {
		return err
	}
	further := func(spellings []hashset.Entry) uint64 { return uint64(hashset.RowsOf(spellings) - 1) }
	if l.Rows, err = w.WritePacked(&column.Values, uint64(max(column.MostRows-1, 0)), further); err != nil {
		return err
	}
	if column.Spelled {
		if l.Spellings, err = w.WritePacked(&column.Values, severalSpellings, storedSpelling); err != nil {
			return err
		}
	}
	l.Words, err = w.WriteSet(&column.Words)
	return err
}
