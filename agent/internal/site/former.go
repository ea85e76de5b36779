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
