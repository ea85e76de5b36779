package history

import (
	"cmp"
	"slices"
	"strings"

	"aurum/profile/catalog"
)

// Past is a table's history. Last is its last reading, which may be nil.
type Past struct {
	Last *catalog.Table
	// Events come oldest first.
	Events []catalog.PrivateEvent
}

// Past returns a table's history, also after it has vanished.
func (j *Journal) Past(name Name) (Past, error) {
	p, err := j.read(name) // files are replaced whole, so this need not wait for Observe
	if err != nil {
		return Past{}, err
	}
	return Past{p.Last, p.allEvents()}, nil
}

func (p *tableHistory) allEvents() []catalog.PrivateEvent {
	events := slices.Concat(p.JoinEvents, p.Events)
	if p.Gone != 0 && p.Last != nil {
		events = append(events, tableEvent(p.Last, catalog.TableDropped, p.Gone))
	}
	slices.SortStableFunc(events, func(a, b catalog.PrivateEvent) int { return cmp.Compare(a.Time, b.Time) })
	return events
}

func tableEvent(table *catalog.Table, kind catalog.EventKind, time int64) catalog.PrivateEvent {
	return catalog.PrivateEvent{Event: catalog.Event{Time: time, Kind: kind}, Before: tableSubject(table), After: tableSubject(table)}
}

// Changed is a table with events After a time. A source's first reading is no change.
type Changed struct {
	Name
	After int64
}

// Changed lists the tables that a query asks about, the last to change first, and the time up to which all is recorded.
func (j *Journal) Changed(query catalog.ChangeQuery) (changed []Changed, settled int64) {
	j.summaries.Lock()
	defer j.summaries.Unlock()
	began, wanted := j.firstReadings(), strings.ToLower(query.Gone)
	for name, known := range j.tables {
		after := max(query.Since, began[name.Source])
		if known.last > after && (wanted == "" || known.gone != 0 && strings.Contains(strings.ToLower(name.Table), wanted)) {
			changed = append(changed, Changed{name, after})
		}
	}
	slices.SortFunc(changed, func(a, b Changed) int {
		return cmp.Or(cmp.Compare(j.tables[b.Name].last, j.tables[a.Name].last), compareNames(a.Name, b.Name))
	})
	return changed, j.settled
}

// firstReadings gives the time of each source's.
func (j *Journal) firstReadings() map[string]int64 {
	began := map[string]int64{}
	for name, known := range j.tables {
		if first := began[name.Source]; known.first != 0 && (first == 0 || known.first < first) {
			began[name.Source] = known.first
		}
	}
	return began
}
