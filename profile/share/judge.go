package share

import (
	"slices"
	"strings"

	"aurum/config"
	"aurum/profile/catalog"
	"aurum/profile/names"
)

// Judge answers, for what people write, whether the name of a source, a table or a column may leave the site.
// It remembers its verdicts, so it serves for one pass and one goroutine.
type Judge struct {
	Policy *Policy
	// Tables lists the tables of a source that have a private profile, and Profile returns one or nil.
	Tables  func(source string) []string
	Profile func(catalog.TableID) *catalog.Table

	judged map[catalog.TableID]*judgedTable
}

type judgedTable struct {
	shared, doubtfulNames bool
	decisions             []Decision
}

// table is nil without a profile.
func (j *Judge) table(id catalog.TableID) *judgedTable {
	judged, done := j.judged[id]
	if done {
		return judged
	}
	if private := j.Profile(id); private != nil {
		shared, decisions := j.Policy.Table(private)
		judged = &judgedTable{shared != nil, DoubtfulNames(private), decisions}
	}
	if j.judged == nil {
		j.judged = map[catalog.TableID]*judgedTable{}
	}
	j.judged[id] = judged
	return judged
}

// Shares judges a name whose later parts may be empty. With values, the column's signature must leave too.
// What has no profile is known only if the settings withhold it.
func (j *Judge) Shares(id catalog.ColumnID, values bool) (shared, known bool) {
	if id.Table == "" || id.Column == "" && names.IsSchema(id.Table) && j.table(id.TableID) == nil {
		return j.sharesSource(id.TableID), true
	}
	table := j.table(id.TableID)
	switch {
	case table == nil && j.Policy.Hides(id.TableID), table != nil && !table.shared:
		return false, true
	case id.Column == "":
		counted := func(d Decision) bool { return d.Level == config.ShareSignatures }
		return table != nil && (!values || slices.ContainsFunc(table.decisions, counted)), table != nil
	case table == nil:
		table = &judgedTable{}
	}
	open := func(d Decision) bool {
		return d.SharedAs == id.Column && (!values || d.Level == config.ShareSignatures)
	}
	if slices.ContainsFunc(table.decisions, open) {
		return true, true
	}
	if slices.ContainsFunc(table.decisions, func(d Decision) bool { return d.Column == id.Column || d.SharedAs == id.Column }) {
		return false, true
	}
	byName := j.Policy.Decide(&catalog.Table{ID: id.TableID, DoubtfulNames: table.doubtfulNames, Columns: []catalog.Column{{Name: id.Column}}})
	return false, !open(byName[0])
}

// sharesSource agrees with Outline. It also judges a schema, by the tables in it.
func (j *Judge) sharesSource(id catalog.TableID) bool {
	tables := j.Tables(id.Source)
	if len(tables) == 0 {
		return id.Table == "" && !j.Policy.Hides(id)
	}
	return slices.ContainsFunc(tables, func(name string) bool {
		if !strings.HasPrefix(name, id.Table) {
			return false
		}
		table := j.table(catalog.TableID{Site: id.Site, Source: id.Source, Table: name})
		return table != nil && table.shared
	})
}
