package site

import (
	"context"
	"slices"
	"sync"

	"aurum/agent/wire"
	"aurum/config"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/share"
	"aurum/profile/source"
)

// TupleReader reads tables again for composite keys, one at a time. It opens sources of its own, so that no
// withdrawal waits for it.
type TupleReader struct {
	site     *Site
	settings *config.Config
	listed   map[string]func() (listedSource, error)
	opened   []source.Source
}

type listedSource struct {
	source source.Source
	tables map[string]source.Table
}

// TupleReader returns a reader, which the caller closes.
func (s *Site) TupleReader() *TupleReader {
	return &TupleReader{site: s, settings: s.Settings(), listed: map[string]func() (listedSource, error){}}
}

// Tuples implements composite.Reader. It leaves out tuples with a column that does not share its signature,
// and all those of a table that cannot be read.
func (r *TupleReader) Tuples(ctx context.Context, id catalog.TableID, wanted [][]string) []catalog.Tuple {
	tuples, err := r.read(ctx, id, wanted)
	if err != nil && ctx.Err() == nil {
		r.site.options.Logger.Warn("cannot read a table for its composite keys", "source", id.Source, "table", id.Table, "cause", err)
	}
	return tuples
}

func (r *TupleReader) read(ctx context.Context, id catalog.TableID, wanted [][]string) ([]catalog.Tuple, error) {
	decided, err := r.site.decisionsOn(id)
	at := slices.IndexFunc(r.settings.Sources, func(own config.Source) bool { return own.Name == id.Source })
	if err != nil || at < 0 {
		return nil, err
	}
	var shared, private [][]string
	for _, columns := range wanted {
		if names, open := renamed(columns, decided.open); open {
			shared, private = append(shared, columns), append(private, names)
		}
	}
	own := r.settings.Sources[at]
	if r.listed[own.Name] == nil {
		r.listed[own.Name] = sync.OnceValues(func() (listedSource, error) { return r.list(ctx, own) })
	}
	tuples, err := r.site.Store.Tuples(ctx, id, private, own.Reading, func() (source.Source, source.Table, error) {
		listed, err := r.listed[own.Name]()
		table, found := listed.tables[id.Table]
		if err == nil && !found {
			err = profile.ErrUnknown
		}
		return listed.source, table, err
	})
	for i := range tuples {
		tuples[i].Columns = shared[i]
	}
	return tuples, err
}

func (r *TupleReader) list(ctx context.Context, own config.Source) (listedSource, error) {
	opened, err := OpenSource(r.settings, own)
	if err != nil {
		return listedSource{}, err
	}
	r.opened = append(r.opened, opened.Source)
	listing, err := opened.Source.List(ctx)
	listed := listedSource{opened.Source, map[string]source.Table{}}
	for _, table := range listing.Tables {
		listed.tables[table.Name] = table
	}
	return listed, err
}

// Close closes the sources that were read.
func (r *TupleReader) Close() {
	for _, opened := range r.opened {
		if err := opened.Close(); err != nil {
			r.site.options.Logger.Warn("a source did not close cleanly", "cause", err)
		}
	}
	r.site.Store.PruneTuples()
}

func renamed(columns []string, names map[string]string) (others []string, all bool) {
	for _, column := range columns {
		name, found := names[column]
		if !found {
			return nil, false
		}
		others = append(others, name)
	}
	return others, true
}

// disclosedTuples lists the tuples that have been read of a table, and may leave.
func (s *Site) disclosedTuples(private *catalog.Table, decided []share.Decision) (disclosed []wire.DisclosedTuple) {
	open, guessable := map[string]string{}, map[string]string{}
	for i, d := range decided {
		if d.Level == config.ShareSignatures {
			if open[d.Column] = d.SharedAs; len(share.Guessable(&private.Columns[i])) > 0 {
				guessable[d.Column] = d.SharedAs
			}
		}
	}
	for _, tuple := range s.Store.StoredTuples(private.ID) {
		if names, leaves := renamed(tuple.Columns, open); leaves {
			_, all := renamed(tuple.Columns, guessable)
			disclosed = append(disclosed, wire.DisclosedTuple{Columns: names, Hashes: len(tuple.Sample), Guessable: all})
		}
	}
	return disclosed
}
