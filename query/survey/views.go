package survey

import (
	"slices"

	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/query/knowledge"
	"aurum/query/lineage"
)

// View traces a source's view. If that fails, it may read any column of each table that its text names.
func (t *Tables) View(id catalog.TableID, view source.View) knowledge.Flow {
	flow := knowledge.Flow{Kind: knowledge.DatabaseView}
	if flow.ID = id; view.Materialized {
		flow.Kind = knowledge.MaterializedView
	}
	home := Home{Site: id.Site, Source: id.Source, Within: true, Prefix: view.Prefix, Schema: view.Schema}
	// Each parser reads some statements of the others' dialects that their own does not.
	analysis, err := lineage.Trace(view.SQL, t.ColumnsOf(home), lineage.Dialect(view.Dialect), lineage.Postgres)
	switch {
	case view.SQL == "":
		flow.Untraced = "the role may not see its definition"
	case err != nil:
		flow.Untraced = err.Error()
	case len(analysis.Columns) != len(view.Columns):
		flow.Untraced = "it reads a table or a function whose columns are not known"
	default:
		for i, name := range view.Columns {
			analysis.Columns[i].Name = name
		}
		t.Fill(&flow, analysis)
		return flow
	}
	for _, name := range lineage.Names(view.SQL) {
		if used, found := t.Find(name, home); found && used != id && !slices.Contains(flow.Uses, used) {
			flow.Uses = append(flow.Uses, used)
		}
	}
	flow.Opaque = flow.Uses
	return flow
}

// Fill gives a flow the lineage of its statement. A column that is made from anything unknown may repeat a name that
// is kept out of the catalog, so its known origins count for the whole flow.
func (t *Tables) Fill(flow *knowledge.Flow, analysis *lineage.Analysis) {
	flow.Uses, flow.Conditions = slices.DeleteFunc(analysis.Tables, unknown), t.known(analysis.Conditions)
	for _, column := range analysis.Columns {
		origins := t.known(column.Origins)
		if len(origins) == len(column.Origins) && column.Name != "" {
			flow.Columns = append(flow.Columns, knowledge.ViewColumn{Name: column.Name, Origins: origins})
			continue
		}
		for _, origin := range origins {
			if !slices.Contains(flow.Conditions, origin) {
				flow.Conditions = append(flow.Conditions, origin)
			}
		}
	}
}
