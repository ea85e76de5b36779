package share

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"aurum/config"
	"aurum/profile/catalog"
)

// ViewSource is the source whose tables are a site's views, unless the configuration has a source of that name.
const ViewSource = "views"

// Lineage says what a view is made from, under the names at the site.
type Lineage struct {
	Name    string
	Columns []ColumnLineage
	// Conditions filter, join or group its rows.
	Conditions []catalog.ColumnID
	Tables     []catalog.TableID
	// Stale marks a view whose profile may hold values that its sources no longer have.
	Stale bool
	// Outdated marks one whose profile was made from earlier data, which may have been at a stricter level.
	Outdated bool
}

// ColumnLineage is a column of a view, and the columns that its values come from.
type ColumnLineage struct {
	Name    string
	Origins []catalog.ColumnID
}

// WithViews returns the policy that also holds each view to what its sources share. A view comes after those that
// it uses. profileOf returns nil for a table that has no private profile.
func (p *Policy) WithViews(views []Lineage, profileOf func(catalog.TableID) *catalog.Table) *Policy {
	if len(views) == 0 || p.byName[ViewSource] != nil {
		return p
	}
	next := *p
	next.sources, next.views = append(slices.Clone(p.sources), config.Source{Name: ViewSource}), map[string]map[string]setting{}
	in := inheritance{policy: &next, views: views, profileOf: profileOf, decided: map[catalog.TableID]map[string]Decision{}}
	for _, view := range views {
		next.views[view.Name] = in.settings(view)
	}
	next.fingerprint = xxh3.HashSeed(fmt.Appendf(nil, "%#v", next.views), p.fingerprint)
	return &next
}

// viewSetting with an empty column gives the level of the view's most open column.
func (p *Policy) viewSetting(view, column string) setting {
	most := setting{level: config.ShareNone, reason: "it is no longer among the views"}
	for name, columns := range p.views {
		if view != "" && name != view {
			continue
		}
		for name, set := range columns {
			if (column == "" || name == column) && !set.stricter(most) {
				most = set
			}
		}
	}
	return most
}

type inheritance struct {
	policy    *Policy
	views     []Lineage
	profileOf func(catalog.TableID) *catalog.Table
	decided   map[catalog.TableID]map[string]Decision
}

func (in inheritance) settings(view Lineage) map[string]setting {
	rows := setting{level: config.ShareExact, reason: "its origins"}
	for _, id := range view.Conditions {
		rows.tighten(in.level(id), "its rows depend on "+nameAtSite(id))
	}
	// Any result tells something of how many rows a table has, even one that reads none of its columns.
	for _, table := range view.Tables {
		most := setting{level: config.ShareNone}
		for _, d := range in.decisions(table) {
			if set := (setting{level: d.Effective()}); most.stricter(set) {
				most = set
			}
		}
		rows.tighten(most.level, "its rows depend on "+table.Source+"/"+table.Table)
	}
	if view.Stale {
		rows.tighten(config.ShareSchema, "the view cannot be read now")
	}
	if view.Outdated {
		rows.tighten(config.ShareSchema, "its tables have changed since the view was read")
	}
	settings := map[string]setting{}
	for _, column := range view.Columns {
		set := setting{level: config.ShareExact, reason: "its origins"}
		if len(column.Origins) == 0 {
			set.tighten(config.ShareSchema, "its values come from the SQL text")
		}
		for _, id := range column.Origins {
			set.tighten(in.level(id), "its origin "+nameAtSite(id))
			renamed := in.decisions(id.TableID)[id.Column].SharedAs != id.Column
			set.nameless = set.nameless || renamed && strings.Contains(strings.ToLower(column.Name), strings.ToLower(id.Column))
		}
		set.tighten(rows.level, rows.reason)
		settings[column.Name] = set
	}
	return settings
}

// level is none for a column that has gone, since nothing says what it held.
func (in inheritance) level(id catalog.ColumnID) config.Share {
	if d, known := in.decisions(id.TableID)[id.Column]; known {
		return d.Effective()
	}
	return config.ShareNone
}

func (in inheritance) decisions(id catalog.TableID) map[string]Decision {
	if known, ok := in.decided[id]; ok {
		return known
	}
	private := in.profileOf(id)
	if at := slices.IndexFunc(in.views, func(v Lineage) bool { return v.Name == id.Table }); private == nil && id.Source == ViewSource && at >= 0 {
		private = in.views[at].Outline(id)
	}
	in.decided[id] = in.policy.DecideByName(private)
	return in.decided[id]
}

// Outline stands in for the profile of a view that has not been read.
func (v Lineage) Outline(id catalog.TableID) *catalog.Table {
	table := &catalog.Table{ID: id}
	for _, column := range v.Columns {
		table.Columns = append(table.Columns, catalog.Column{Name: column.Name, Type: catalog.Text})
	}
	return table
}

func nameAtSite(id catalog.ColumnID) string { return id.Source + "/" + id.Table + ":" + id.Column }
