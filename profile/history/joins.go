package history

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"aurum/config/datadir"
	"aurum/profile/catalog"
)

// joinsFile holds the time of the last look at joins that met a new source. Joins are no change when they are first seen.
const joinsFile = "joins"

// Join leads from a column to a table of any site.
type Join struct {
	Column string `msgpack:"Column"`
	Site   string `msgpack:"Site"`
	// Parent is the Digest of that table's name.
	Parent string `msgpack:"Parent"`
	// Print and KeyPrint are a few bits of the two columns' contents, which a rename keeps.
	Print    uint16 `msgpack:"Print"`
	KeyPrint uint16 `msgpack:"KeyPrint"`
}

func (j Join) continues(other Join) bool {
	return (j.Column == other.Column || j.Print == other.Print) && (j.Parent == other.Parent || j.KeyPrint == other.KeyPrint)
}

// Referring lists the tables that last had a join to one of some others, which are given by their digests.
func (j *Journal) Referring(parents map[string]bool) (children []Name) {
	j.summaries.Lock()
	defer j.summaries.Unlock()
	for name, known := range j.tables {
		if slices.ContainsFunc(known.joins, func(join Join) bool { return parents[join.Parent] }) {
			children = append(children, name)
		}
	}
	return children
}

// ObserveJoins records how the joins from some tables differ from those last observed. They get the time of the
// tables' last change if that is new, so that a change and what it broke stand together.
func (j *Journal) ObserveJoins(joins map[Name][]Join, now time.Time) error {
	j.lock.Lock()
	defer j.lock.Unlock()
	stamp := j.changed
	if stamp <= j.settled {
		j.latest = max(j.latest+1, now.UnixMilli())
		stamp = j.latest
	}
	path := filepath.Join(j.dir, joinsFile)
	if j.joinsSince == 0 {
		text, _ := os.ReadFile(path) // without it, all joins are seen for the first time
		j.joinsSince, _ = strconv.ParseInt(string(text), 10, 64)
	}
	began, metNew := j.firstReadings(), false
	for name, present := range joins {
		known, isKnown := j.tables[name]
		unseen := began[name.Source] > j.joinsSince
		if metNew = metNew || unseen; isKnown && known.gone == 0 && !slices.Equal(known.joins, present) {
			if err := j.recordJoins(name, present, stamp, unseen); err != nil {
				return err
			}
		}
	}
	if metNew {
		if err := datadir.WriteDerived(path, strconv.AppendInt(nil, stamp, 10)); err != nil {
			return err
		}
		j.joinsSince = stamp
	}
	j.summaries.Lock()
	defer j.summaries.Unlock()
	j.settled = stamp
	return nil
}

func (j *Journal) recordJoins(name Name, present []Join, stamp int64, silently bool) error {
	p, err := j.read(name)
	if err != nil {
		return err
	}
	note := func(kind catalog.EventKind, these, others []Join) {
		for _, join := range these {
			if subject, found := p.subjectOf(join.Column); found && !silently && !slices.ContainsFunc(others, join.continues) {
				event := catalog.Event{Time: stamp, Kind: kind, Column: join.Column, From: join.Site, To: join.Parent}
				p.JoinEvents = append(p.JoinEvents, catalog.PrivateEvent{Event: event, Before: subject, After: subject})
			}
		}
	}
	note(catalog.JoinBroke, p.Joins, present)
	note(catalog.JoinCame, present, p.Joins)
	p.Joins = present
	return j.write(p)
}

// subjectOf finds a column as it is, or as it last was.
func (p *tableHistory) subjectOf(column string) (catalog.Subject, bool) {
	if p.Last != nil {
		if at := slices.IndexFunc(p.Last.Columns, func(c catalog.Column) bool { return c.Name == column }); at >= 0 {
			return columnSubject(p.Last, at), true
		}
	}
	for _, event := range slices.Backward(p.Events) {
		if event.Before.Name() == column {
			return event.Before, true
		}
	}
	return catalog.Subject{}, false
}
