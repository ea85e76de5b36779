package site

import (
	"slices"

	"aurum/profile/catalog"
	"aurum/profile/history"
)

// ShowsFormerColumn reports whether a table has lost a column, and its history may say so.
func (s *Site) ShowsFormerColumn(id catalog.TableID, column string) bool {
	decided, err := s.Decisions(id)
	if _, present := decided[column]; present || err != nil || s.Journal == nil {
		return false
	}
	events, _, _ := s.shownHistory(history.Name{Source: id.Source, Table: id.Table}) // a failure shows nothing
	return slices.ContainsFunc(events, func(e catalog.Event) bool { return e.Kind == catalog.ColumnDropped && e.Column == column })
}

// ReportsRule reports whether the share policy lets a table's history say that a rule got worse.
func (s *Site) ReportsRule(id catalog.TableID, rule catalog.Rule) bool {
	event, found := s.Journal.RuleEvent(history.Name{Source: id.Source, Table: id.Table}, rule)
	private, err := s.Store.Profile(id.Source, id.Table)
	return found && err == nil && len(s.Policy().History(private, []catalog.PrivateEvent{event})) > 0
}
