package share

import (
	"slices"

	"aurum/config"
	"aurum/profile/catalog"
)

// DoubtfulNames reports whether the names of a private profile's columns may be data.
func DoubtfulNames(private *catalog.Table) bool {
	return private.DoubtfulNames || headerIsRow(private)
}

// exposure is how much of a subject its history may tell.
type exposure int

const (
	exposeNothing exposure = iota
	exposeSchema
	exposeCounts
)

func exposureAt(level config.Share) exposure {
	switch level {
	case config.ShareNone:
		return exposeNothing
	case config.ShareSchema:
		return exposeSchema
	default:
		return exposeCounts
	}
}

// exposureOf hides a column that is shared under another name than its own.
func exposureOf(d Decision) exposure {
	if d.SharedAs != d.Column {
		return exposeNothing
	}
	return exposureAt(d.Level)
}

func (p *Policy) subjectExposure(s catalog.Subject) exposure {
	id := catalog.TableID{Source: s.Source, Table: s.Table}
	if s.Column == nil {
		return p.tableExposure(&catalog.Table{ID: id, Columns: s.Columns})
	}
	return exposureOf(p.Decide(&catalog.Table{ID: id, DoubtfulNames: s.DoubtfulNames, Columns: []catalog.Column{*s.Column}})[0])
}

// tableExposure is that of the most open column, as in a signature.
func (p *Policy) tableExposure(table *catalog.Table) (most exposure) {
	if len(table.Columns) == 0 {
		return exposureAt(p.setting(table.ID, "").level)
	}
	for _, d := range p.Decide(table) {
		most = max(most, exposureAt(d.Level))
	}
	return most
}

// ShowsRename reports whether other sites may know both names in a rename.
func (p *Policy) ShowsRename(event catalog.PrivateEvent) bool {
	return min(p.subjectExposure(event.Before), p.subjectExposure(event.After)) > exposeNothing
}

// History returns what may be known of the events of a table, which come oldest first, with the newest first.
// An event is held to the strictest level among the names that its subject had then and has had since.
func (p *Policy) History(private *catalog.Table, events []catalog.PrivateEvent) (shown []catalog.Event) {
	table, since := p.tableExposure(private), map[string]exposure{}
	for _, d := range p.Decide(private) {
		since[d.Column] = exposureOf(d)
	}
	for _, event := range slices.Backward(events) {
		allowed := table
		if event.Kind == catalog.TableRenamed {
			table = min(table, p.subjectExposure(event.Before))
			allowed = table
		} else if event.After.Column != nil {
			allowed = min(table, p.columnExposure(private.ID, event, since))
		}
		for _, other := range event.Others {
			allowed = min(allowed, p.columnExposure(private.ID, catalog.PrivateEvent{Before: other, After: other}, since))
		}
		needed := exposeSchema
		if event.Kind == catalog.RowsJumped || event.Kind == catalog.NullsJumped || event.Kind == catalog.RuleWorse || event.Kind.IsOfJoin() {
			needed = exposeCounts
		}
		if allowed >= needed {
			shown = append(shown, event.Event)
		}
	}
	return shown
}

// columnExposure judges a column's event, and passes the verdict on to the earlier events of that column.
func (p *Policy) columnExposure(now catalog.TableID, event catalog.PrivateEvent, since map[string]exposure) exposure {
	allowed := exposeCounts
	if later, known := since[event.After.Name()]; known {
		allowed = later
	}
	for _, subject := range []catalog.Subject{event.Before, event.After} {
		allowed = min(allowed, p.subjectExposure(subject))
		subject.Source, subject.Table = now.Source, now.Table
		allowed = min(allowed, p.subjectExposure(subject))
	}
	if later, known := since[event.Before.Name()]; known {
		allowed = min(allowed, later)
	}
	since[event.Before.Name()] = allowed
	return allowed
}

// ColumnNames lists those of a table's columns whose names may be known.
func (p *Policy) ColumnNames(private *catalog.Table) (shown []string) {
	for _, d := range p.Decide(private) {
		if exposureOf(d) > exposeNothing {
			shown = append(shown, d.Column)
		}
	}
	return shown
}
