package history

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"aurum/config/datadir"
	"aurum/profile"
	"aurum/profile/catalog"
)

const (
	// RenameWindow is how long a vanished table may take to appear under another name.
	RenameWindow = 7 * 24 * time.Hour
	// The history of a vanished table stays for KeepGone, if it is among the last MaxGone.
	KeepGone = 90 * 24 * time.Hour
	MaxGone  = 10_000
)

// Profiles is a site's present tables. A profile.Store is one. It must allow concurrent calls.
type Profiles interface {
	Entries() []profile.Entry
	Profile(source, table string) (*catalog.Table, error)
}

func sortedNames[Value any](byName map[Name]Value) []Name {
	return slices.SortedFunc(maps.Keys(byName), compareNames)
}

// Observe records how the profiles differ from those last observed. What a failure leaves out is found the next time.
func (j *Journal) Observe(ctx context.Context, profiles Profiles, now time.Time) error {
	j.lock.Lock()
	defer j.lock.Unlock()
	// Renames are ordered by time, so it must rise even if the clock does not.
	j.latest = max(j.latest+1, now.UnixMilli())
	var changed, appeared []profile.Entry
	present := map[Name]bool{}
	for _, entry := range profiles.Entries() {
		name := Name{entry.Source, entry.Table}
		present[name] = true
		if known, ok := j.tables[name]; !ok || known.gone != 0 {
			appeared = append(appeared, entry)
		} else if known.revision != entry.Revision {
			changed = append(changed, entry)
		}
	}
	if err := j.markGone(present); err != nil {
		return err
	}
	formerly, err := j.recognise(profiles, appeared, present)
	if err != nil {
		return err
	}
	entries := slices.Concat(changed, appeared)
	if len(entries) > 0 {
		j.changed = j.latest
	}
	failures, stamp := make([]error, len(entries)), j.latest
	err = datadir.EachFile(ctx, len(entries), func(i int) error {
		name := Name{entries[i].Source, entries[i].Table}
		failures[i] = j.record(profiles, entries[i], cmp.Or(formerly[name], name), stamp)
		return nil
	})
	if err != nil {
		return err
	}
	return errors.Join(append(failures, j.forget(present))...)
}

func (j *Journal) markGone(present map[Name]bool) error {
	for name, known := range j.tables {
		if present[name] || known.gone != 0 {
			continue
		}
		p, err := j.read(name)
		if err != nil {
			return err
		}
		p.Gone, j.changed = j.latest, j.latest
		if err := j.write(p); err != nil {
			return err
		}
	}
	return nil
}

// recognise returns the former names of the tables that appeared.
func (j *Journal) recognise(profiles Profiles, appeared []profile.Entry, present map[Name]bool) (map[Name]Name, error) {
	formerly := map[Name]Name{}
	if len(appeared) == 0 {
		return formerly, nil
	}
	var before, after []*catalog.Table
	for _, name := range sortedNames(j.tables) {
		if gone := j.tables[name].gone; gone == 0 || j.latest-gone > RenameWindow.Milliseconds() {
			continue
		}
		p, err := j.read(name)
		if err != nil {
			return nil, err
		}
		if p.Last != nil {
			before = append(before, p.Last)
		}
	}
	if len(before) == 0 {
		return formerly, nil
	}
	for _, entry := range appeared {
		// A profile that cannot be read is reported when it is recorded.
		if private, err := profiles.Profile(entry.Source, entry.Table); err == nil {
			after = append(after, baseline(private))
		}
	}
	for is, was := range pairTables(before, after) {
		// A name that is in use again keeps its own history.
		if old := (Name{before[was].ID.Source, before[was].ID.Table}); !present[old] {
			formerly[Name{after[is].ID.Source, after[is].ID.Table}] = old
		}
	}
	return formerly, nil
}

// record continues the history of former with a table's present profile.
func (j *Journal) record(profiles Profiles, entry profile.Entry, former Name, stamp int64) error {
	private, err := profiles.Profile(entry.Source, entry.Table)
	if err != nil {
		return err
	}
	p, err := j.read(former)
	if err != nil {
		return err
	}
	next := baseline(private)
	if p.Gone != 0 && p.Last != nil && former == (Name{entry.Source, entry.Table}) {
		p.Events = append(p.Events, tableEvent(p.Last, catalog.TableDropped, p.Gone), tableEvent(next, catalog.TableReturned, stamp))
	}
	if p.Last != nil || len(p.Events) == 0 {
		events := compare(p.Last, next, stamp)
		p.followRenames(events)
		for _, event := range events {
			p.Events = append(p.Events, event)
			if event.Kind == catalog.TableRenamed || event.Kind == catalog.ColumnRenamed {
				p.Pending = append(p.Pending, event)
			}
		}
	}
	p.Name, p.Revision, p.Gone, p.Last = Name{entry.Source, entry.Table}, entry.Revision, 0, next
	if err := j.write(p); err != nil || former == p.Name {
		return err
	}
	return j.remove(former)
}

// forget removes the histories of tables that are long gone.
func (j *Journal) forget(present map[Name]bool) error {
	var gone []Name
	for name := range j.tables {
		if !present[name] && len(j.tables[name].rules) == 0 { // what a curator kept waits for the table's return
			gone = append(gone, name)
		}
	}
	slices.SortFunc(gone, func(a, b Name) int {
		return cmp.Or(cmp.Compare(j.tables[b].gone, j.tables[a].gone), compareNames(a, b))
	})
	for i, name := range gone {
		if i >= MaxGone || j.latest-j.tables[name].gone > KeepGone.Milliseconds() {
			if err := j.remove(name); err != nil {
				return err
			}
		}
	}
	return nil
}
