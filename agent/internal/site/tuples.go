package site

import (
	"context"
	"slices"
	"sync"

	"aurum/config"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/form"
	"aurum/profile/source"
)

// TupleReader reads tables again for composite keys, one at a time. It opens sources of its own, so that no
// withdrawal waits for it.
type TupleReader struct {
	site     *Site
	settings *config.Config
	lock     sync.Mutex
	listed   map[string]*listedSource
	opened   []source.Source
}

type listedSource struct {
	source source.Source
	tables map[string]source.Table
	err    error
}

// TupleReader returns a reader, which the caller closes.
func (s *Site) TupleReader() *TupleReader {
	return &TupleReader{site: s, settings: s.Settings(), listed: map[string]*listedSource{}}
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
	own, found := r.settings.Source(id.Source)
	if err != nil || !found {
		return nil, err
	}
	var shared, private [][]string
	for _, columns := range wanted {
		var names []string
		for _, column := range columns {
			if d, open := decided.open(column); open {
				names = append(names, d.Column)
			}
		}
		if len(names) == len(columns) {
			shared, private = append(shared, columns), append(private, names)
		}
	}
	tuples, err := r.site.Store.Tuples.Get(ctx, id, private, own.Reading, r.locate(ctx, own, id.Table))
	for i := range tuples {
		tuples[i].Columns = shared[i]
	}
	return tuples, err
}

// Groups implements polymorphic.Reader. It gives none unless both columns share their signatures.
func (r *TupleReader) Groups(ctx context.Context, id catalog.TableID, by, of string) (groups []catalog.Group) {
	decided, err := r.site.decisionsOn(id)
	own, found := r.settings.Source(id.Source)
	grouping, byOpen := decided.open(by)
	if grouped, ofOpen := decided.open(of); err == nil && found && byOpen && ofOpen {
		groups, err = r.site.Store.Tuples.Groups(ctx, id, grouping.Column, grouped.Column, own.Reading, r.locate(ctx, own, id.Table))
	}
	if err != nil && ctx.Err() == nil {
		r.site.options.Logger.Warn("cannot read a table for its polymorphic keys", "source", id.Source, "table", id.Table, "cause", err)
	}
	return groups
}

// locate opens and lists a source when the first of its tables has to be read.
func (r *TupleReader) locate(ctx context.Context, own config.Source, name string) profile.Locate {
	return func() (source.Source, source.Table, error) {
		r.lock.Lock()
		defer r.lock.Unlock()
		if r.listed[own.Name] == nil {
			r.listed[own.Name] = r.list(ctx, own)
		}
		listed := r.listed[own.Name]
		table, found := source.Find(name, func(name string) (source.Table, bool) {
			table, found := listed.tables[name]
			return table, found
		})
		if listed.err == nil && !found {
			return nil, table, profile.ErrUnknown
		}
		return listed.source, table, listed.err
	}
}

func (r *TupleReader) list(ctx context.Context, own config.Source) *listedSource {
	opened, err := OpenSource(r.settings, own)
	if err != nil {
		return &listedSource{err: err}
	}
	r.opened = append(r.opened, opened.Source)
	listing, err := opened.Source.List(ctx)
	listed := &listedSource{opened.Source, map[string]source.Table{}, err}
	for _, table := range listing.Tables {
		listed.tables[table.Name] = table
	}
	return listed
}

// Close closes the sources that were read.
func (r *TupleReader) Close() {
	for _, opened := range r.opened {
		if err := opened.Close(); err != nil {
			r.site.options.Logger.Warn("a source did not close cleanly", "cause", err)
		}
	}
	r.site.Store.Tuples.Prune()
}

// Examples reads one of this site's tables again for the rows of suspects, which go by their shared names.
// Columns at the level none are left out. It is for the site's own API, and no peer call leads here.
func (s *Site) Examples(ctx context.Context, id catalog.TableID, suspects []profile.Suspect) (header []string, rows [][]profile.Example, err error) {
	private, err := s.Store.Profile(id.Source, id.Table)
	if err != nil {
		return nil, nil, err
	}
	var shown []string
	for _, d := range s.Policy().Decide(private) {
		if d.Level != config.ShareNone {
			shown, header = append(shown, d.Column), append(header, d.SharedAs)
		}
	}
	suspects = slices.Clone(suspects)
	for i := range suspects {
		column, f := form.Cut(suspects[i].Column)
		at := slices.Index(header, column)
		if at < 0 {
			return nil, nil, profile.ErrUnknown
		}
		suspects[i].Column = f.On(shown[at])
	}
	reader := s.TupleReader()
	defer reader.Close()
	own, found := reader.settings.Source(id.Source)
	if !found {
		return nil, nil, profile.ErrUnknown
	}
	rows, err = s.Store.Examples(ctx, id, suspects, shown, own.Reading, reader.locate(ctx, own, id.Table))
	return header, rows, err
}
