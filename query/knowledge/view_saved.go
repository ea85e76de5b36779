package knowledge

import (
	"maps"
	"slices"

	"aurum/profile/catalog"
)

// SavedView is a view that has not been dropped, with its origins under their present names. It must not be changed.
type SavedView struct {
	Flow
	// Entry created it, if it is Aurum's own. Entry.View has the names that its SQL uses.
	Entry *Entry
}

// Column returns the column with a name, or nil.
func (v *ViewRecord) Column(name string) *ViewColumn {
	if at := slices.IndexFunc(v.Columns, func(c ViewColumn) bool { return c.Name == name }); at >= 0 {
		return &v.Columns[at]
	}
	return nil
}

// Views holds the present views. The zero value has none.
type Views struct {
	saved   map[catalog.TableID]*SavedView
	ordered []*SavedView
	users   map[catalog.TableID][]*SavedView
}

// Views adds up the base's views and renames.
func (b Base) Views() Views {
	all := Views{saved: map[catalog.TableID]*SavedView{}}
	for _, entry := range b.inOrder(func(e *Entry) bool { return e.View != nil || e.Rename != nil }) {
		switch {
		case entry.View != nil && entry.View.Drop:
			delete(all.saved, entry.View.ID)
		case entry.View != nil:
			all.saved[entry.View.ID] = &SavedView{Flow{ViewRecord: *entry.View, Kind: OwnView}, entry}
		// Only its entry names a view and its columns, whatever the profiler takes for a rename.
		case entry.Rename != nil && all.Of(entry.Rename.From.TableID()) == nil:
			for _, view := range all.saved {
				view.follow(entry.Rename)
			}
		}
	}
	return all.indexed()
}

func (s Views) indexed() Views {
	s.ordered = slices.SortedFunc(maps.Values(s.saved), func(a, b *SavedView) int {
		return comparePlaces(TablePlace(a.ID), TablePlace(b.ID))
	})
	s.users = map[catalog.TableID][]*SavedView{}
	for _, view := range s.ordered {
		for _, used := range view.Uses {
			s.users[used] = append(s.users[used], view)
		}
	}
	return s
}

// follow copies what it changes, which the entry shares.
func (f *Flow) follow(rename *Rename) {
	at := slices.Index(f.Uses, rename.From.TableID())
	if at < 0 {
		return
	}
	renamed := func(columns []catalog.ColumnID) (all []catalog.ColumnID) {
		for _, column := range columns {
			all = append(all, rename.Follow(ColumnPlace(column)).ColumnID())
		}
		return all
	}
	f.Uses, f.Columns, f.Conditions = slices.Clone(f.Uses), slices.Clone(f.Columns), renamed(f.Conditions)
	f.Uses[at] = rename.Follow(TablePlace(f.Uses[at])).TableID()
	if opaque := slices.Index(f.Opaque, rename.From.TableID()); opaque >= 0 {
		f.Opaque = slices.Replace(slices.Clone(f.Opaque), opaque, opaque+1, f.Uses[at])
	}
	for i := range f.Columns {
		f.Columns[i].Origins = renamed(f.Columns[i].Origins)
	}
}

// Of returns the view with an id, or nil.
func (s Views) Of(id catalog.TableID) *SavedView { return s.saved[id] }

// All lists the views in the order of their names.
func (s Views) All() []*SavedView { return s.ordered }

// Using lists the views that name a table or a view.
func (s Views) Using(id catalog.TableID) []*SavedView { return s.users[id] }

// Ancestors lists the columns that a view's column is made from, through any number of views, nearest first.
func (s Views) Ancestors(column catalog.ColumnID) []catalog.ColumnID {
	if s.Of(column.TableID) == nil {
		return nil
	}
	found, seen := []catalog.ColumnID{column}, map[catalog.ColumnID]bool{column: true}
	for i := 0; i < len(found); i++ {
		for _, origin := range s.origins(found[i]) {
			if !seen[origin] {
				seen[origin], found = true, append(found, origin)
			}
		}
	}
	return found[1:]
}

func (s Views) origins(id catalog.ColumnID) []catalog.ColumnID {
	if view := s.Of(id.TableID); view != nil {
		if column := view.Column(id.Column); column != nil {
			return column.Origins
		}
	}
	return nil
}
