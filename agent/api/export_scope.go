package api

import (
	"slices"

	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/query"
)

// graphScope is the part of the graph that the parameters table, source and site choose.
type graphScope struct {
	tables         map[catalog.TableID]bool
	sources, sites []string
}

func graphScopeOf(engine *query.Engine, values params) (graphScope, error) {
	scope := graphScope{tables: map[catalog.TableID]bool{}, sources: values.Values["source"], sites: values.Values["site"]}
	all := engine.Catalog().Tables
	holdsAny := func(part graphScope) bool {
		return slices.ContainsFunc(all, func(table *catalog.Table) bool { return part.bounds(table.ID) })
	}
	for _, site := range scope.sites {
		if !holdsAny(graphScope{sites: []string{site}}) {
			return scope, refuse(wire.CodeName, "no table is at a site named %q", site)
		}
	}
	for _, source := range scope.sources {
		if !holdsAny(graphScope{sources: []string{source}, sites: scope.sites}) {
			return scope, refuse(wire.CodeName, "no table is in a source named %q", source)
		}
	}
	for _, name := range values.Values["table"] {
		number, err := engine.ResolveTable(name)
		if err != nil {
			return scope, err
		}
		if !scope.bounds(all[number].ID) {
			return scope, refuse(wire.CodeBadRequest, "%s is outside the chosen sources and sites", all[number].ID)
		}
		scope.tables[all[number].ID] = true
	}
	return scope, nil
}

func (s graphScope) bounds(id catalog.TableID) bool {
	return (len(s.sites) == 0 || slices.Contains(s.sites, id.Site)) &&
		(len(s.sources) == 0 || slices.Contains(s.sources, id.Source) || slices.Contains(s.sources, id.Site+"/"+id.Source))
}

func (s graphScope) holds(id catalog.TableID) bool {
	return s.bounds(id) && (len(s.tables) == 0 || s.tables[id])
}

// edges passes on those that touch a chosen table, and stay within the sources and sites.
func (s graphScope) edges(visit func(query.Edge) error) func(query.Edge) error {
	return func(edge query.Edge) error {
		if from, to := edge.From.TableID, edge.To.TableID; s.holds(from) && s.bounds(to) || s.holds(to) && s.bounds(from) {
			return visit(edge)
		}
		return nil
	}
}

// classes passes on those with a column in a chosen table, cut down to the sources and sites.
func (s graphScope) classes(visit func(query.Class) error) func(query.Class) error {
	return func(class query.Class) error {
		class.Columns = slices.DeleteFunc(class.Columns, func(id catalog.ColumnID) bool { return !s.bounds(id.TableID) })
		if len(class.Columns) > 1 && slices.ContainsFunc(class.Columns, func(id catalog.ColumnID) bool { return s.holds(id.TableID) }) {
			return visit(class)
		}
		return nil
	}
}
