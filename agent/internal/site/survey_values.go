package site

import (
	"context"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/query/survey"
)

// siteValues answers a survey's questions from the profiles, and remembers the answers while their tables stay the same.
type siteValues struct {
	store *profile.Store

	names  uint64 // the digest of all tables' and views' names, and of the views' columns
	index  *survey.Tables
	read   map[catalog.TableID]*readTable
	shared map[sharedQuestion]int64
}

type readTable struct {
	revision uint64
	columns  []catalog.Column
	names    []string
}

type sharedQuestion struct {
	a, b      catalog.ColumnID
	revisions [2]uint64
}

// maxSharedAnswers bounds the counts that are remembered.
const maxSharedAnswers = 100_000

// tables also reports whether any name may have changed since the last call.
func (v *siteValues) tables(site string, views []catalog.Table) (_ *survey.Tables, changed bool) {
	var ids []catalog.TableID
	digest, ofViews := xxh3.New(), map[catalog.TableID][]string{}
	for _, view := range views {
		ids, ofViews[view.ID] = append(ids, view.ID), namesOf(view.Columns)
		fmt.Fprintf(digest, "%q%q", view.ID, ofViews[view.ID])
	}
	for _, entry := range v.store.Entries() {
		id := catalog.TableID{Site: site, Source: entry.Source, Table: entry.Table}
		if _, isView := ofViews[id]; !isView {
			ids = append(ids, id)
			_, _ = digest.WriteString(entry.Source + "/" + entry.Table + "\x00") // a hash takes all
		}
		if old := v.read[id]; old != nil && old.revision != entry.Revision {
			delete(v.read, id)
			changed = !slices.Equal(old.names, v.table(id).names) || changed
		}
	}
	if changed = changed || v.index == nil || v.names != digest.Sum64(); changed {
		v.names, v.read = digest.Sum64(), map[catalog.TableID]*readTable{}
		v.index = survey.NewTables(ids, func(id catalog.TableID) []string {
			if columns, isView := ofViews[id]; isView {
				return columns
			}
			return v.table(id).names
		})
	}
	return v.index, changed
}

func namesOf(columns []catalog.Column) (names []string) {
	for i := range columns {
		names = append(names, columns[i].Name)
	}
	return names
}

// table has no columns if there is no profile.
func (v *siteValues) table(id catalog.TableID) *readTable {
	if v.read[id] == nil {
		entry, _ := v.store.Entry(id.Source, id.Table)
		v.read[id] = &readTable{revision: entry.Revision}
		if private, err := v.store.Profile(id.Source, id.Table); err == nil {
			private.DropSketches()
			v.read[id].columns, v.read[id].names = private.Columns, namesOf(private.Columns)
		}
	}
	return v.read[id]
}

// measuring implements survey.Values for one run.
type measuring struct {
	*siteValues
	ctx context.Context
}

func (v *siteValues) measuring(ctx context.Context) measuring { return measuring{v, ctx} }

func (m measuring) Column(id catalog.ColumnID) *catalog.Column {
	table := m.table(id.TableID)
	if at := slices.Index(table.names, id.Column); at >= 0 {
		return &table.columns[at]
	}
	return nil
}

func (m measuring) Shared(a, b catalog.ColumnID) (count int64, err error) {
	question := sharedQuestion{a, b, [2]uint64{m.table(a.TableID).revision, m.table(b.TableID).revision}}
	if count, known := m.shared[question]; known {
		return count, nil
	}
	if m.shared == nil || len(m.shared) == maxSharedAnswers {
		m.shared = map[sharedQuestion]int64{}
	}
	if count, err = m.store.Index.Shared(m.ctx, a, b); err == nil {
		m.shared[question] = count
	}
	return count, err
}
